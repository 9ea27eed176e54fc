package formats

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// maxDepth is how deeply a document may nest. A deeper one is plain text.
const maxDepth = 1000

// A visitor is told a nested document in order. JSON, YAML and XML all speak
// to it, so that none of them is ever held as a tree. Items of a list, and
// whole documents, have an empty key.
type visitor interface {
	open(key string, list bool, line int)
	value(key, text string, span lines.Span)
	close(line int)
}

// A walk reads a document to a visitor, and reports whether it is well formed.
type walk func(visitor) bool

// A tree is the visitor that learns a document's shape, finds its errors, and
// picks the items of a list that are like earlier ones.
type tree struct {
	in       Input
	xml      bool
	itemKind string // what the documents of a stream are called
	shapes   shapes
	stack    []frame // stack[0] is the stream of documents
	opened   int
	repeated bool // an object has the same key twice
	errors   dataErrors
	omitted  []render.Omission
}

// A frame is an open object or list.
type frame struct {
	node
	list     bool
	serial   int
	children int
	lastLine int // of the child before

	label    label
	message  string
	pending  []dataError
	inError  bool
	details  []string // the first values inside an error
	hasLevel bool

	seen map[uint64]bool // the likenesses of the items so far
	runs []run
	like int // items in runs
	tail int // where the last item starts, if it is in a run; else 0
}

// A node is what a parent needs to know of any child.
type node struct {
	lines.Span
	key      string
	index    int // in a list, or among the XML elements of its name
	role     role
	shape    *shape // nil past the limits of the outline
	keys     uint64 // which keys it and its children have
	states   uint64 // which states it and its children are in
	striking bool   // it holds an error or an unusual value
}

// A label is how people would refer to an object.
type label struct {
	kind, name string
	line       int
}

func (l label) String() string {
	if l.kind == "" {
		return render.Clip(unquoted(l.name), 80)
	}
	return render.Clip(unquoted(l.kind)+"/"+unquoted(l.name), 80)
}

// A run is a span of like items. While it is a single item it knows its name's line.
type run struct {
	lines.Span
	count, nameLine int
}

const (
	// maxNamed is how many like items may each keep the line with their name.
	maxNamed      = 64
	maxLikenesses = 2000
	longList      = 50
	longNamedList = 12
)

func newTree(in Input, itemKind string) *tree {
	t := &tree{in: in, itemKind: itemKind}
	t.stack = []frame{{list: true, node: node{shape: &t.shapes.root}}}
	return t
}

func (t *tree) top() *frame { return &t.stack[len(t.stack)-1] }

// enter places a new child under the open frame.
func (t *tree) enter(key string, line int) node {
	parent := t.top()
	n := node{Span: lines.One(line), key: key, index: parent.children, shape: t.shapes.child(parent.shape, key, parent.list)}
	parent.children++
	if s := n.shape; s != nil {
		if s.parentSerial != parent.serial {
			s.parentSerial, s.siblings = parent.serial, 0
		}
		if s.siblings++; !parent.list {
			n.index, t.repeated = s.siblings-1, t.repeated || s.siblings > 1
		}
		n.role = s.role
		parent.keys += s.hash * uint64(max(0, 2-s.siblings))
	} else {
		n.role = roleOf(key)
	}
	if parent.list && parent.role == errorRole {
		n.role = errorRole
	}
	return n
}

func (t *tree) open(key string, list bool, line int) {
	n := t.enter(key, line)
	parent := t.top()
	// Among the properties of a schema or the packages of a lock file, "error" is just a name.
	if n.role == errorRole && slices.Contains([]string{"properties", "definitions", "schemas", "dependencies", "packages"}, parent.key) {
		n.role = plainRole
	}
	t.opened++
	t.stack = append(t.stack, frame{node: n, list: list, serial: t.opened, lastLine: line, inError: parent.inError || n.role == errorRole && !list})
}

func (t *tree) value(key, text string, span lines.Span) {
	n := t.enter(key, span.First)
	n.Span = span
	f := t.top()
	if s := n.shape; s != nil {
		s.cover(span)
		choice := s.values.add(text)
		// A clock that has just ticked is a new value too, but not an unusual one.
		n.striking = choice > 0 && s.values.choices[choice].count == 1 && s.values.count > 4*len(s.values.choices) &&
			!strings.ContainsAny(text, "0123456789")
	}
	switch n.role {
	case stateRole, successRole:
		n.states = 1 << (hashOf(text) % 64)
		if f.hasLevel = true; key == "kind" {
			f.label.kind = text
		}
	case nameRole:
		if f.label.name == "" || strings.HasSuffix(key, "name") {
			f.label.name, f.label.line = text, span.First
		}
	case messageRole:
		f.message = cmp.Or(f.message, text)
	}
	t.inspect(&n, text)
	if span.First > f.lastLine && t.isMechanical(key, text, span) {
		t.omitted = append(t.omitted, render.Omission{Span: span, Kind: render.Clip(key, 60) + " data"})
	}
	t.leave(n, label{})
}

// isMechanical matches a value that is alone on its lines and not meant for reading.
func (t *tree) isMechanical(key, text string, span lines.Span) bool {
	return key == "kubectl.kubernetes.io/last-applied-configuration" && span.Len() <= 2 && !strings.Contains(t.in.Doc.Raw(span.First), `"metadata":{`) ||
		isBase64(text) && len(t.in.Doc.Slice(span)) < len(text)+len(key)+100
}

func (t *tree) close(line int) {
	f := t.top()
	f.Last = max(line, f.First)
	t.report()
	t.omitRuns()
	if f.key == "managedFields" && f.list {
		t.omitted = append(t.omitted, render.Omission{Span: lines.Span{First: f.First + 1, Last: f.Last}, Kind: "managed fields"})
	}
	if f.shape != nil {
		f.shape.closed(f)
	}
	if f.hasLevel && len(t.stack) == 2 {
		f.keys += uint64(lines.TemplateOf(f.message)) // a log record is as rare as its message
	}
	n, name := f.node, f.label
	t.stack = t.stack[:len(t.stack)-1]
	if parent := t.top(); n.key == "metadata" && parent.label.name == "" {
		parent.label.name, parent.label.line = name.name, name.line
	}
	t.leave(n, name)
}

// leave hands a finished child to its parent, which adds it to a run if it is like an earlier one.
func (t *tree) leave(n node, name label) {
	f := t.top()
	if f.states |= n.states; n.index == 0 { // the first item speaks for a list
		f.keys += n.keys * 31
	}
	f.striking = f.striking || n.striking
	above := f.lastLine
	f.lastLine = n.Last
	if !f.list && !t.xml || n.Last == f.First {
		return
	}
	likeness := n.keys ^ n.states
	if t.xml {
		likeness += hashOf(n.key)
	}
	const examples, largeItem = 3, 8
	like := f.seen[likeness] && !n.striking && (f.children > examples || n.Len() >= largeItem)
	if f.seen == nil {
		f.seen = map[uint64]bool{}
	}
	if !like && len(f.seen) < maxLikenesses {
		f.seen[likeness] = true
	}
	joins := f.tail > 0
	f.tail = 0
	last := len(f.runs) - 1
	switch {
	case !like:
		if last >= 0 {
			f.runs[last].Last = min(f.runs[last].Last, n.First-1)
		}
		return
	case joins && (f.like >= maxNamed || name.line == 0 || n.Len() < largeItem):
		f.runs[last].Last, f.runs[last].count, f.runs[last].nameLine = n.Last, f.runs[last].count+1, 0
	case joins:
		f.runs = append(f.runs, run{lines.Span{First: above + 1, Last: n.Last}, 1, name.line})
	default:
		f.runs = append(f.runs, run{lines.Span{First: max(n.First, above+1), Last: n.Last}, 1, name.line})
	}
	f.like, f.tail = f.like+1, n.First
}

// interrupt ends the open run, because a line that is no part of the data follows.
func (t *tree) interrupt() { t.top().tail = 0 }

// omitRuns settles the like items of the frame that is closing.
func (t *tree) omitRuns() {
	f := t.top()
	if f.like == 0 {
		return
	}
	named := f.like <= maxNamed && !slices.ContainsFunc(f.runs, func(r run) bool { return r.nameLine == 0 || r.Len() < 8 })
	if !t.in.thins(f.like, longList) && (!named || !t.in.thins(f.like, longNamedList)) {
		return
	}
	// A short last item stays: in a log or a series it is the latest.
	if last := &f.runs[len(f.runs)-1]; f.tail > 0 && last.Last-f.tail < 3 {
		last.Last, last.count = f.tail-1, last.count-1
	}
	kind := "like items"
	if len(t.stack) == 1 {
		kind = "like " + t.itemKind
	}
	for _, r := range f.runs {
		if !named {
			t.omitted = append(t.omitted, render.Omission{Span: r.Span, Kind: kind, Count: r.count})
			continue
		}
		for _, span := range lines.Complement([]lines.Span{lines.One(r.nameLine)}, r.Span) {
			t.omitted = append(t.omitted, render.Omission{Span: span})
		}
	}
}

// omissions ends the stream, and returns the outermost omissions less the lines of errors.
func (t *tree) omissions() []render.Omission {
	t.report()
	t.omitRuns()
	slices.SortStableFunc(t.omitted, func(a, b render.Omission) int {
		return cmp.Or(cmp.Compare(a.First, b.First), cmp.Compare(b.Last, a.Last))
	})
	var outer []render.Omission
	for _, o := range t.omitted {
		if o.Len() > 0 && (len(outer) == 0 || o.Last > outer[len(outer)-1].Last) {
			outer = append(outer, o)
		}
	}
	return render.Without(outer, t.errors.lines())
}

// result compacts a document that has been walked; data is the span that it takes up.
func (t *tree) result(name string, data lines.Span, again walk) Result {
	switch root := t.shapes.document(); {
	case t.xml || root == nil || root.containers > 1:
	case root.has("cells") && root.has("nbformat"):
		return notebook(t.in, again)
	case isSchema(root):
		return schema(t.in, root, again)
	}
	result := t.in.data(name, t.omissions(), func(p *page) {
		p.showAround(data)
		p.Share(2, func() { t.errors.describe(p) })
		p.Share(4, func() { p.showFailures(data) })
		t.describe(p)
	})
	result.Errors = t.errors.list()
	return result
}

func hashOf(text string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text[:min(len(text), 64)])) // cannot fail
	return hash.Sum64()
}
