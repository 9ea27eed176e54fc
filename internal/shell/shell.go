// Package shell is the one reader and quoter of command lines. It finds which
// programs wrote an output and what they were asked for, and runs nothing.
package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxLineBytes bounds the parser's recursion: running out of stack cannot be recovered from.
const maxLineBytes = 32 << 10

func parse(line string) *syntax.File {
	if len(line) > maxLineBytes {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	return file
}

// Plain returns the words of a line that is one command and nothing more: no
// pipe, list, variable, substitution, assignment or redirection but a last 2>&1.
// Globs stay as they were typed. For any other line it returns nil.
func Plain(line string) []string {
	file := parse(line)
	if file == nil || len(file.Stmts) != 1 {
		return nil
	}
	stmt := file.Stmts[0]
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || stmt.Negated || stmt.Background || stmt.Coprocess || len(call.Assigns) > 0 {
		return nil
	}
	for _, r := range stmt.Redirs {
		if r.Op != syntax.DplOut || r.N == nil || r.N.Value != "2" || r.Word.Lit() != "1" || call.End().After(r.Pos()) {
			return nil
		}
	}
	words := make([]string, len(call.Args))
	for i, arg := range call.Args {
		if words[i], ok = literal(arg); !ok {
			return nil
		}
	}
	return words
}

// Calls returns the words of each command that a line calls, with "" for a word
// that is computed.
func Calls(line string) [][]string {
	file := parse(line)
	if file == nil {
		return nil
	}
	var calls [][]string
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			words := make([]string, len(call.Args))
			for i, arg := range call.Args {
				words[i], _ = literal(arg)
			}
			calls = append(calls, words)
		}
	}
	return calls
}

// Name returns a program's name without its folder and its .exe.
func Name(program string) string {
	_, name := path.Split(strings.ReplaceAll(program, `\`, "/"))
	return strings.TrimSuffix(name, ".exe")
}

func literal(word *syntax.Word) (string, bool) {
	for node := range syntax.Preorder(word) {
		switch node.(type) {
		case *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			return "", false
		}
	}
	// The empty quotes in front keep a tilde from being looked up.
	quoted := &syntax.Word{Parts: append([]syntax.WordPart{&syntax.SglQuoted{}}, word.Parts...)}
	if syntax.SplitBraces(quoted) && slices.ContainsFunc(quoted.Parts, isBraces) {
		return "", false
	}
	fields, err := expand.Fields(&expand.Config{}, quoted)
	if err != nil || len(fields) != 1 {
		return "", false
	}
	return fields[0], true
}

// textOf returns a word without its quotes, and with "$" for each expansion.
func textOf(word *syntax.Word) string {
	if text, exact := literal(word); exact {
		return text
	}
	return roughText(word.Parts)
}

func textsOf(words []*syntax.Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = textOf(word)
	}
	return texts
}

func roughText(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(roughText(part.Parts))
		default:
			text.WriteByte('$')
		}
	}
	return text.String()
}

func isBraces(part syntax.WordPart) bool {
	_, ok := part.(*syntax.BraceExp)
	return ok
}

// Quote returns text as one word for any POSIX shell.
func Quote(text string) string {
	// Interactive shells expand ! and ^.
	if quoted, err := syntax.Quote(text, syntax.LangPOSIX); err == nil && quoted == text && !strings.ContainsAny(text, "!^") {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Join returns the line that runs argv, of which the first words may be assignments.
func Join(argv []string) string {
	words, assigning := make([]string, len(argv)), true
	for i, word := range argv {
		words[i] = Quote(word)
		if assigning = assigning && IsAssignment(word); assigning {
			name, value, _ := strings.Cut(word, "=")
			words[i] = name + "=" + Quote(value)
		}
	}
	return strings.Join(words, " ")
}
