package scan

import (
	"sort"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// An Identity is equal for two lines that tell the reader the same thing.
type Identity struct{ text, place string }

// Identity returns what line n says, and about which place.
func (r *Report) Identity(n int) Identity {
	id := Identity{text: strings.TrimSpace(r.doc.Text(n))}
	if place := r.Place(n); place > 0 {
		id.place = strings.TrimSpace(r.doc.Text(place))
	}
	return id
}

// Place returns the line that names the file for the failure on line n, or 0:
// the arrow that rustc and Ruff print below it, or the heading that ESLint prints above.
func (r *Report) Place(n int) int {
	switch {
	case r.Kind(n) != Cause:
		return 0
	case r.Kind(n+1).isFrame() && isArrow(r.doc.Text(n+1)):
		return n + 1
	case !isRow(r.doc.Text(n)):
		return 0
	}
	tables := r.tables()
	at := sort.Search(len(tables), func(i int) bool { return tables[i].Last >= n })
	if heading := tables[at].First - 1; r.Kind(heading) != Blank && indentOf(r.doc.Text(heading)) == 0 {
		return heading
	}
	return 0
}

func isArrow(text string) bool { return strings.HasPrefix(trimIndent(text), "--> ") }

// isRow matches an indented line that starts with a position but no file: "  12:5  error".
func isRow(text string) bool {
	body := trimIndent(text)
	position, _, _ := strings.Cut(body[:min(len(body), 16)], " ")
	return len(body) < len(text) && strings.Trim(position, "0123456789") == ":" && isDigit(body[0])
}

// findTables returns the runs of rows, in order.
func (r *Report) findTables() (tables []lines.Span) {
	for n, kind := range r.kinds {
		switch last := len(tables) - 1; {
		case kind < Warning || !isRow(r.doc.Text(n)):
		case last >= 0 && tables[last].Last == n-1:
			tables[last].Last = n
		default:
			tables = append(tables, lines.One(n))
		}
	}
	return tables
}
