package formats

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pleat/pleat/internal/text/lines"
)

// alignedTable handles columns set apart by spaces, as ps and kubectl print
// them, or by drawn lines, as database clients do.
func alignedTable(in Input) (Result, bool) {
	const maxTitles, maxWidth = 8, 4096
	if in.reportsRun() {
		return Result{}, false
	}
	for n, text := range in.Doc.Lines(lines.Span{First: 1, Last: maxTitles}) {
		if len(text) > maxWidth || isRule(text) {
			continue
		}
		ruled := isRule(in.Doc.Text(n + 1))
		split := splitAtBars
		if !ruled || !strings.ContainsAny(text, "|│") {
			split = in.gutters(n).split
		}
		names := split(text)
		if !in.isHeader(n, names) || !ruled && (len(names) < 3 || slices.ContainsFunc(names, startsInLowerCase) || in.looksLikeProse(text)) {
			continue
		}
		t := newTable(in, names)
		for n, text := range in.Doc.Lines(lines.Span{First: n + 1, Last: in.Doc.Len()}) {
			if strings.TrimSpace(text) != "" && !isRule(text) {
				t.add(lines.One(n), split(text))
			}
		}
		return t.result("table")
	}
	return Result{}, false
}

// looksLikeProse is for a header with no rule under it, which needs a wide gap
// or capitals to be told from the first line of a text.
func (in Input) looksLikeProse(header string) bool {
	return !strings.Contains(strings.TrimSpace(header), "  ") && strings.ToUpper(header) != header ||
		in.Kinds.Repeats(lines.TemplateOf(header)) > 1 && in.looksLikeLog()
}

func startsInLowerCase(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsLower(first) || first == '['
}

func isRule(text string) bool {
	return len(text) >= 5 && strings.TrimLeft(text, " -=+|:─━═│┃┌┬┐├┼┤└┴┘┏┳┓┡╇┩╭╮╰╯╞╪╡") == "" && strings.ContainsAny(text, "-=─━═")
}

func splitAtBars(text string) []string {
	text = strings.ReplaceAll(strings.TrimSpace(text), "│", "|")
	if inner, framed := strings.CutPrefix(text, "|"); framed {
		text = strings.TrimSuffix(inner, "|")
	}
	return strings.Split(text, "|")
}

// gutters are the positions, in characters, that are blank between two columns.
type gutters []int

// gutters finds the gaps in the header at line n that nearly all rows below leave blank.
func (in Input) gutters(n int) gutters {
	const sampleRows = 100
	header := []rune(strings.TrimRight(in.Doc.Text(n), " "))
	used, rows := make([]int, len(header)), 0
	for _, text := range in.Doc.Lines(lines.Span{First: n + 1, Last: n + sampleRows}) {
		rows++
		for i, r := range []rune(text[:min(len(text), utf8.UTFMax*len(header))]) {
			if i < len(used) && r != ' ' {
				used[i]++
			}
		}
	}
	var found gutters
	best, named := -1, false
	for i, r := range header {
		switch {
		case r != ' ':
			if best >= 0 {
				found = append(found, best)
			}
			best, named = -1, true
		case named && used[i]*10 <= rows && (best < 0 || used[i] <= used[best]):
			best = i
		}
	}
	return found
}

// split returns nil for a line that is no row: too short, or running across most gutters.
func (g gutters) split(text string) []string {
	cells := make([]string, 0, len(g)+1)
	start, position, crossed := 0, 0, 0
	for i, r := range text {
		if len(cells) == len(g) {
			break
		}
		// A value that is too wide pushes the cut to the next space.
		if gutter := g[len(cells)]; position >= gutter && r == ' ' {
			cells, start = append(cells, strings.TrimSpace(text[start:i])), i
			if position > gutter {
				crossed++
			}
		}
		position++
	}
	if len(cells)*2 < len(g) || crossed*4 > len(g)*3 {
		return nil
	}
	cells = append(cells, strings.TrimSpace(text[start:]))
	return cells[:len(g)+1]
}
