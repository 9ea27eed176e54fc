package kinds

import (
	"sort"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// An Identity is equal for two lines that tell the reader the same thing.
type Identity struct{ text, place string }

// Identity returns what line n says, and about which place.
func (t *Table) Identity(n int) Identity {
	id := Identity{text: strings.TrimSpace(t.Doc.Text(n))}
	if place := t.Place(n); place > 0 {
		id.place = strings.TrimSpace(t.Doc.Text(place))
	}
	return id
}

// Place returns the line that names the file for the failure on line n, or 0:
// the arrow that rustc and Ruff print below it, or the heading that ESLint prints above.
func (t *Table) Place(n int) int {
	switch {
	case t.Kind(n) < Warning || t.Kind(n) > Error:
		return 0
	case t.Kind(n+1).IsFrame() && isArrow(t.Doc.Text(n+1)):
		return n + 1
	case !IsRow(t.Doc.Text(n)):
		return 0
	}
	tables := t.tables()
	at := sort.Search(len(tables), func(i int) bool { return tables[i].Last >= n })
	if heading := tables[at].First - 1; t.Kind(heading) != Blank && lines.Indent(t.Doc.Text(heading)) == 0 {
		return heading
	}
	return 0
}

// arrows open the position under a diagnostic's message, as rustc prints it or at the corner of a drawn box.
var arrows = []string{"--> ", ",-[", "╭─[", "╭─ ", "┌─ "}

func isArrow(text string) bool { return lines.StartsWithAny(lines.TrimIndent(text), arrows...) }

// IsRow matches an indented line that starts with a position but no file: "  12:5  error".
func IsRow(text string) bool {
	body := lines.TrimIndent(text)
	position, _, _ := strings.Cut(body[:min(len(body), 16)], " ")
	return len(body) < len(text) && strings.Trim(position, "0123456789") == ":" && lines.IsDigit(body[0])
}

// findTables returns the runs of rows, in order.
func (t *Table) findTables() (tables []lines.Span) {
	for n, kind := range t.kinds {
		switch last := len(tables) - 1; {
		case kind < Warning || !IsRow(t.Doc.Text(n)):
		case last >= 0 && tables[last].Last == n-1:
			tables[last].Last = n
		default:
			tables = append(tables, lines.One(n))
		}
	}
	return tables
}
