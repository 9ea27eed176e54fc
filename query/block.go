package query

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/internal/text/lines"
)

// maxReach is how far a block may extend on each side of its hit.
const maxReach = 60

// block returns the lines that belong with line n, the most telling first: the
// rest of its traceback, test section or JSON object. It returns none for a
// line that stands alone.
func block(doc *lines.Doc, x *index.Index, n int) []int {
	b := blockFinder{doc}
	if b.indent(n) < 0 {
		return nil
	}
	var found []int
	head, below := b.parent(n), b.nested(n)
	switch own, library := x.FailureAt(n, maxReach); {
	case len(own)+len(library) > 0:
		return append(byDistance(own, n), byDistance(library, n)...)
	case len(below) > 0:
		return below
	case head > 0 && opens(doc.Text(head)):
		found = append([]int{head}, byDistance(b.nested(head), n)...)
	case head > 0:
		found = []int{head}
	}
	return found
}

type blockFinder struct{ doc *lines.Doc }

// indent returns how far line n is indented, or -1 if it is blank.
func (b blockFinder) indent(n int) int {
	text := b.doc.Text(n)
	body := strings.TrimLeft(text, " \t")
	if body == "" {
		return -1
	}
	return len(text) - len(body)
}

// opens reports whether text starts an object, a list or a labelled section.
func opens(text string) bool {
	text = strings.TrimSpace(text)
	return text != "" && strings.ContainsAny(text[len(text)-1:], "{[(:")
}

// parent returns the nearest line above n that is indented less, or 0.
func (b blockFinder) parent(n int) int {
	depth := b.indent(n)
	for above := n - 1; depth > 0 && above >= max(1, n-maxReach); above-- {
		if indent := b.indent(above); indent >= 0 && indent < depth {
			return above
		}
	}
	return 0
}

// nested returns the lines under line n: those indented more, with their closing
// bracket, or the paragraph that follows a title.
func (b blockFinder) nested(n int) (under []int) {
	text, depth := b.doc.Text(n), b.indent(n)
	titled := isHeading(text) || strings.HasSuffix(text, ":") && b.indent(n+1) <= depth
	for next := n + 1; next <= min(b.doc.Len(), n+maxReach); next++ {
		line := b.doc.Text(next)
		switch indent := b.indent(next); {
		case indent < 0 && (len(under) == 0 || b.indent(next+1) > depth):
		case indent > depth, titled && indent == depth && !isHeading(line) && !strings.HasPrefix(line, "##["):
			under = append(under, next)
		case indent == depth && strings.ContainsAny(line[indent:indent+1], "}])"):
			return append(under, next)
		default:
			return under
		}
	}
	return under
}

// byDistance orders lines by how near they are to line n, those after it first.
func byDistance(numbers []int, n int) []int {
	distance := func(line int) int { return max(2*(line-n)-1, 2*(n-line)) }
	slices.SortFunc(numbers, func(a, b int) int { return distance(a) - distance(b) })
	return numbers
}
