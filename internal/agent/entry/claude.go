package entry

import (
	"strings"

	"github.com/pleat/pleat/internal/shell"
)

// Claude Code gives its prefix one line, whose shape it does not document:
//
//	SET-UP && eval 'COMMAND' < /dev/null && pwd -P >| FILE
//
// A command of one word has no quotes, and one that has an input of its own gets no /dev/null.
const (
	claudeEval    = " && eval "
	claudeNoInput = " < /dev/null"
	claudePwd     = " && pwd -P >| "
)

// ClaudeLine returns such a line, for trying the entry without Claude Code.
func ClaudeLine(setUp, command, cwdFile string) string {
	return setUp + claudeEval + shell.Quote(command) + claudeNoInput + claudePwd + shell.Quote(cwdFile)
}

// typedInClaude recovers the command. It does not parse the line, which may be
// long and hold zsh's own syntax.
func typedInClaude(line string) (string, bool) {
	end := strings.LastIndex(line, claudePwd)
	if end < 0 {
		return "", false
	}
	// The set-up may have an eval too, but only the command's word reaches the end.
	for rest := strings.TrimSuffix(line[:end], claudeNoInput); ; {
		var found bool
		if _, rest, found = strings.Cut(rest, claudeEval); !found {
			return "", false
		}
		if typed, ok := unquote(rest); ok {
			return typed, true
		}
	}
}

// unquote returns the text of one word that expands nothing.
func unquote(word string) (string, bool) {
	var text strings.Builder
	for word != "" {
		switch first := word[:1]; {
		case first == "'" || first == `"`:
			quoted, rest, closed := strings.Cut(word[1:], first)
			if !closed || first == `"` && strings.ContainsAny(quoted, "$`\\") {
				return "", false
			}
			text.WriteString(quoted)
			word = rest
		case first == `\` && len(word) > 1:
			text.WriteByte(word[1])
			word = word[2:]
		case strings.ContainsAny(first, " \t\n;&|<>()$`\\"):
			return "", false
		default:
			text.WriteString(first)
			word = word[1:]
		}
	}
	return text.String(), true
}
