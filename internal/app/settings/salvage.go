package settings

import (
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A RedactionProblem is a fault in the user's file that may have cost a redaction pattern.
type RedactionProblem struct{ Err error }

func (p RedactionProblem) Error() string { return p.Err.Error() }
func (p RedactionProblem) Unwrap() error { return p.Err }

// salvageRedaction takes the redaction lists from a file that cannot be read as it stands, because a slip must not
// uncover secrets. A list of patterns gives up its strings even if the slip is in it. An allow list must be sound,
// since a misread entry could turn redaction off.
func (s *Settings) salvageRedaction(text string) {
	// A statement starts with a header or a key, which may be in an inline table.
	statements := regexp.MustCompile(`(?im)^[ \t]*(?:\[+[\w. ]+\]*[ \t\r]*(?:#.*)?$|(?:[\w.-]+|"[\w.-]+")[ \t]*[=:]|patterns\b)|[{,\]][ \t]*(?:patterns|allow)[ \t]*=`).
		FindAllStringIndex(text, -1)
	for i, found := range statements {
		end := len(text)
		if i+1 < len(statements) {
			end = statements[i+1][0]
		}
		key := strings.ToLower(strings.Trim(text[found[0]:found[1]], " \t\"'=:{,[]"))
		value := text[found[1]:end]
		var sound struct{ List []string }
		err := toml.Unmarshal([]byte("List = "+value), &sound)
		switch key = key[strings.LastIndexByte(key, '.')+1:]; {
		case key == "allow" && err == nil:
			s.RedactAllow = append(s.RedactAllow, sound.List...)
		case key != "patterns" && key != "pattern":
		case err == nil:
			s.RedactPatterns = append(s.RedactPatterns, sound.List...)
		default:
			s.RedactPatterns = append(s.RedactPatterns, stringsIn(value)...)
		}
	}
}

// stringsIn returns the strings in a list that is not valid TOML. One may lack a quote, have the curly quotes of
// a word processor, or have backslashes that should have been doubled.
func stringsIn(list string) (all []string) {
	pieces := regexp.MustCompile(`#.*|'''.*?'''|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|[“‘][^”’\n]*[”’]?|[^\s,\[\]{}][^\s"']*["']?`)
	for _, piece := range pieces.FindAllString(list, -1) {
		var sound struct{ Text string }
		if piece[0] == '#' {
			continue
		}
		if toml.Unmarshal([]byte("Text = "+piece), &sound) != nil {
			sound.Text = strings.Trim(withoutListEnd(piece), `"'“”‘’`)
			if piece[0] == '"' {
				sound.Text = strings.ReplaceAll(sound.Text, `\\`, `\`)
			}
		}
		// Anything shorter is punctuation, or would mask too much.
		if len(sound.Text) >= len("a-b") {
			all = append(all, sound.Text)
		}
	}
	return all
}

// withoutListEnd drops the comma or the bracket that a string with no closing quote has taken in.
func withoutListEnd(piece string) string {
	piece = strings.TrimRight(piece, ", \t\r")
	if strings.Count(piece, "]") > strings.Count(piece, "[") {
		piece = strings.TrimSuffix(piece, "]")
	}
	return strings.TrimRight(piece, ", ")
}
