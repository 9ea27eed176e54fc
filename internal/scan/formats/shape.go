package formats

import "github.com/pleat/pleat/internal/text/lines"

// A shape is all the values that share one path, with the items of a list as one.
type shape struct {
	key      string
	item     bool // of a list
	role     role
	hash     uint64
	depth    int
	children []*shape
	byKey    map[string]*shape
	items    *shape

	span       lines.Span // from the first value to the last
	values     field
	containers int
	lists      int
	width      int // the most children that one value has
	labels     []label

	parentSerial, siblings int // how often it has occurred in the open parent
}

// The outline knows this much of a document, which bounds its memory. Errors
// are found at any depth and under any key.
const (
	outlineDepth   = 14
	maxKeys        = 200
	shapesPerDepth = 3000
	maxLabels      = 200
)

type shapes struct {
	root    shape // the stream of documents
	atDepth [outlineDepth + 1]int
}

func (all *shapes) document() *shape { return all.root.items }

// child returns nil past the limits.
func (all *shapes) child(parent *shape, key string, item bool) *shape {
	if parent == nil {
		return nil
	}
	known := parent.items
	if !item {
		known = parent.byKey[key]
	}
	if known != nil || parent.depth == outlineDepth || len(parent.children) == maxKeys || all.atDepth[parent.depth] == shapesPerDepth {
		return known
	}
	all.atDepth[parent.depth]++
	s := &shape{key: key, item: item, role: roleOf(key), hash: hashOf(key), depth: parent.depth + 1}
	if item {
		parent.items = s
		return s
	}
	if parent.byKey == nil {
		parent.byKey = map[string]*shape{}
	}
	parent.byKey[key], parent.children = s, append(parent.children, s)
	return s
}

func (s *shape) has(key string) bool { return s.byKey[key] != nil }

func (s *shape) count() int { return s.containers + s.values.count }

func (s *shape) cover(span lines.Span) {
	if s.span.First == 0 {
		s.span = span
	}
	s.span.First, s.span.Last = min(s.span.First, span.First), max(s.span.Last, span.Last)
}

func (s *shape) closed(f *frame) {
	s.cover(f.Span)
	if s.containers++; f.list {
		s.lists++
	} else {
		s.width = max(s.width, f.children)
	}
	if f.label.name != "" && len(s.labels) < maxLabels {
		s.labels = append(s.labels, label{f.label.kind, f.label.name, f.First})
	}
}
