package formats

import (
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// IsCode reports whether doc reads as source code. It looks at the start and
// at the middle, so that a report which opens with a quotation is not taken for code.
func IsCode(doc *lines.Doc) bool {
	const window = 60
	t := text{doc: doc, gutter: gutterOf(doc)}
	if opensAsCode(t) {
		return true
	}
	var all, shaped, statements int
	for _, first := range [...]int{1, max(1+window, doc.Len()/2), max(1+2*window, doc.Len()-window)} {
		for n := first; n < min(first+window, doc.Len()+1); n++ {
			text := t.line(n)
			if lines.StartsWithAny(text, "@@ -", "diff --git ", "```", "goroutine ", "Traceback ") {
				return false
			}
			text = strings.TrimSpace(text[:min(len(text), 400)])
			// Comments are no evidence either way: Markdown and YAML have lines like them.
			if text == "" || lines.StartsWithAny(text, "//", "/*", "*", "# ") || text == "#" {
				continue
			}
			all++
			if isStatement(text) {
				statements++
			} else if !isCodeShaped(text) {
				continue
			}
			shaped++
		}
	}
	return statements >= 3 && statements*8 >= all && shaped*10 >= all*6
}

// opensAsCode reports whether the first line that is no comment can only start a program.
func opensAsCode(t text) bool {
	const longLicence = 60
	for n := 1; n <= min(longLicence, t.doc.Len()); n++ {
		text := t.line(n)
		switch words := strings.Fields(text[:min(len(text), 200)]); {
		case n == 1 && lines.StartsWithAny(text, "#!", "<?php"):
			return true
		case len(words) == 0 || lines.StartsWithAny(text, "//", "/*", " *", "# ") || text == "#":
		default:
			return lines.StartsWithAny(text, "#include ", "#ifndef ", "#pragma ", `"""`, `"use strict"`, `'use strict'`) && !strings.Contains(text, `""",`) ||
				len(words) == 2 && (words[0] == "package" || words[0] == "import") && !strings.HasSuffix(text, ".") ||
				len(words) >= 4 && words[0] == "from" && words[2] == "import"
		}
	}
	return false
}

// IsCodeLine reports whether a line reads as a line of a program.
func IsCodeLine(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && (isStatement(line) || isCodeShaped(line))
}

// isStatement wants a keyword and punctuation, since a sentence may start with "if" too.
func isStatement(text string) bool {
	word := text
	if end := strings.IndexAny(text, " (:;"); end >= 0 {
		word = text[:end]
	}
	rest := text[len(word):]
	switch word {
	case "package", "import", "use", "using", "#include", "#define", "#if", "#ifdef", "#ifndef", "#endif", "return", "else", "try", "end", "fi", "done":
		return !strings.HasPrefix(rest, ": ") && (strings.Count(rest, " ") <= 3 || strings.ContainsAny(rest, `(;"'`))
	case "from":
		return strings.Contains(rest, " import ")
	case "func", "fn", "def", "class", "function", "pub", "impl", "struct", "enum", "interface", "type", "typedef", "namespace",
		"const", "let", "var", "val", "static", "public", "private", "protected", "export", "async", "await", "void", "int",
		"if", "elif", "for", "while", "switch", "case", "match", "with", "except", "catch", "raise", "throw", "defer", "assert":
		return !strings.HasPrefix(rest, ":") && strings.ContainsAny(rest, "(={;:")
	}
	return false
}

func isCodeShaped(text string) bool {
	name, _, assigns := strings.Cut(text, "= ")
	return assigns && strings.Count(name, " ") <= 3 ||
		strings.ContainsAny(text[len(text)-1:], ";{}(),") && !lines.StartsWithAny(text, "at ", `File "`) || text[0] == '@'
}
