package formats

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pleat/pleat/internal/text/lines"
)

// A text is the lines of a file, which a command may have printed behind a gutter.
type text struct {
	doc       *lines.Doc
	files     []string
	firstLine int
	gutter    *regexp.Regexp // nil without one; its group is the file's line
}

// gutterPatterns are what git blame, cat -n and nl, and grep -n put before a line.
var gutterPatterns = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`^[\^*?]?[0-9a-f]{7,40}[ \t][^()]{0,200}?(?:\(.{0,120}?[ \t])?(\d+)\) ?`),
		regexp.MustCompile(`^ *(\d+)(?:\t|$|[:|→] ?|-)`),
		regexp.MustCompile(`^[^\s:]+\.\w+[:-](\d+)[:-]`),
	}
})

func newText(in Input) text {
	return text{doc: in.Doc, files: in.Files, firstLine: in.FirstLine, gutter: gutterOf(in.Doc)}
}

func gutterOf(doc *lines.Doc) *regexp.Regexp {
	const samples = 24
	var sample []string
	numbered := 0
	for n := 1; n <= doc.Len(); n += 1 + doc.Len()/samples {
		if line := doc.Text(n); strings.TrimSpace(line) != "" {
			if sample = append(sample, line[:min(len(line), 400)]); strings.ContainsAny(line[:min(len(line), 200)], "0123456789") {
				numbered++
			}
		}
	}
	most := func(count int) bool { return count > 0 && count*4 >= len(sample)*3 }
	if !most(numbered) {
		return nil
	}
	for _, gutter := range gutterPatterns() {
		if most(len(slices.DeleteFunc(slices.Clone(sample), func(line string) bool { return !gutter.MatchString(line) }))) {
			return gutter
		}
	}
	return nil
}

// line returns line n as the file has it, or its start if it is long.
func (t text) line(n int) string {
	const longest = 600
	line := t.doc.Text(n)
	line = line[:min(len(line), longest)]
	if t.gutter != nil {
		if at := t.gutter.FindStringIndex(line); at != nil {
			line = line[at[1]:]
		}
	}
	return strings.TrimRight(line, " \t")
}

// fileLine returns the file's own number for line n, or 0. The command's arguments
// are trusted first, since nl skips blank lines and may number only an extract.
func (t text) fileLine(n int) int {
	if t.firstLine > 0 {
		return t.firstLine + n - 1
	}
	if t.gutter != nil {
		if groups := t.gutter.FindStringSubmatch(t.doc.Text(n)); groups != nil {
			number, _ := strconv.Atoi(groups[1])
			return number
		}
	}
	return 0
}
