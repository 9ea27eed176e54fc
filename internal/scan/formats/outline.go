package formats

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// A branch is one entry of an outline: a path, and the shapes that it selects.
type branch struct {
	path     string
	key      string
	shapes   []*shape
	total    shape // their sum
	mixed    bool  // the path also selects values that cannot be indexed
	partial  bool  // or nothing
	sampled  bool  // it selects more than the shapes know of
	fields   []string
	unlisted int // keys past the limits
	children []*branch
	listed   bool
}

// describe outlines the document, the upper levels first, and prints it in its own order.
func (t *tree) describe(p *page) {
	if t.shapes.document() == nil {
		return
	}
	root := t.branch(&branch{}, "", []*shape{t.shapes.document()})
	if t.xml {
		root.path = "/" + root.shapes[0].key
	}
	oneLine := root.total.span.Len() == 1
	room := p.room() * 5 / 6 // the deepest paths are the least read
	width := max(40, p.room()/4)
	var named *branch
	for queue := []*branch{root}; len(queue) > 0; queue = queue[1:] {
		b := queue[0]
		t.expand(b)
		cost := entryCost(t.entry(p, b, width, oneLine))
		if cost > room {
			continue
		}
		b.listed, room = true, room-cost
		queue = append(queue, b.children...)
		if named == nil && len(b.total.labels) > 1 && b.total.values.count == 0 {
			if _, numbered := parseNumber(unquoted(b.total.labels[0].name)); !numbered && b.total.containers <= maxLabels {
				named, room = b, room*2/3
			}
		}
	}
	var note func(*branch)
	note = func(b *branch) {
		if b.listed && p.Note(t.entry(p, b, width, oneLine)) {
			for _, child := range b.children {
				note(child)
			}
		}
	}
	note(root)
	if named != nil {
		noteNames(p, named, oneLine)
	}
}

func noteNames(p *page, b *branch, oneLine bool) {
	title := cmp.Or(b.path, ".") + " by name"
	if !oneLine {
		title += ", with first line"
	}
	var names []string
	for _, l := range b.total.labels {
		name := l.String()
		if !oneLine {
			name += " " + p.Doc.InWhole(lines.One(l.line)).String()
		}
		names = append(names, name)
	}
	p.noteList(title, names, b.total.containers)
}

// branch sums up shapes. A list is described by its items, under the path of those.
func (t *tree) branch(parent *branch, path string, shapes []*shape) *branch {
	b := &branch{path: path, shapes: shapes, mixed: parent.mixed, sampled: parent.sampled}
	var items []*shape
	for _, s := range shapes {
		b.total.cover(s.span)
		b.total.values.merge(&s.values)
		b.total.containers += s.containers
		b.total.lists += s.lists
		b.total.width = max(b.total.width, s.width)
		b.total.item = s.item
		b.total.labels = append(b.total.labels, s.labels[:min(len(s.labels), maxLabels-len(b.total.labels))]...)
		if s.items != nil {
			items = append(items, s.items)
		}
	}
	b.partial = parent.partial || b.total.count() < parent.total.containers && !b.total.item
	b.mixed = b.mixed || b.total.containers > 0 && (b.total.values.count > 0 || b.total.lists > 0 && b.total.lists < b.total.containers)
	if len(items) > 0 && b.total.lists*2 > b.total.containers {
		return t.branch(b, b.each(), items)
	}
	return b
}

func (b *branch) each() string {
	if b.mixed || b.partial {
		return cmp.Or(b.path, ".") + "[]?"
	}
	return cmp.Or(b.path, ".") + "[]"
}

// expand finds the fields and the children of b.
func (t *tree) expand(b *branch) {
	var keys []string
	var all []*shape
	byKey := map[string][]*shape{}
	for _, s := range b.shapes {
		for _, child := range s.children {
			if byKey[child.key] == nil {
				keys = append(keys, child.key)
			}
			byKey[child.key], all = append(byKey[child.key], child), append(all, child)
		}
	}
	if !t.xml {
		b.unlisted = max(0, b.total.width-len(keys))
	}
	if !t.xml && isIndex(keys, all) {
		for _, key := range keys {
			b.fields = append(b.fields, render.Clip(key, 80))
		}
		b.children = []*branch{t.branch(b, b.each(), all)}
		b.children[0].sampled = b.sampled || b.unlisted > 0
		return
	}
	for _, key := range keys {
		path := b.path + "/" + key
		if !t.xml {
			if path = jqKey(b.path, key); b.mixed {
				path += "?"
			}
		}
		child := t.branch(b, path, byKey[key])
		child.key = render.Clip(key, 80)
		switch values := child.total.values.String(); {
		case child.total.containers > child.total.lists || child.total.count() > 2*b.total.containers:
			b.children = append(b.children, child)
		case child.total.item:
			b.fields = append(b.fields, child.key+" ["+values+"]")
		default:
			b.fields = append(b.fields, child.key+" "+cmp.Or(values, "[]"))
		}
	}
}

// isIndex reports whether keys are data, such as the names of packages: they
// lead to objects, most of which have some key in common.
func isIndex(keys []string, shapes []*shape) bool {
	having, most := map[string]int{}, 0
	for _, s := range shapes {
		if s.containers == 0 {
			return false
		}
		for _, child := range s.children {
			having[child.key]++
			most = max(most, having[child.key])
		}
	}
	return len(keys) >= 3 && (most*10 >= len(shapes)*7 || len(keys) >= maxKeys)
}

func (t *tree) entry(p *page, b *branch, width tokens.Count, oneLine bool) string {
	var facts []string
	switch count := b.total.count(); {
	case b.sampled:
		facts = append(facts, "the first "+number(count))
	case b.path == "" && count > 1:
		facts = append(facts, render.Counted(count, t.itemKind))
	case b.total.item && b.path != "" && !t.xml:
		facts = append(facts, render.Counted(count, "items"))
	case !t.xml && b.total.containers > 0 && b.total.values.count > 0: // an error that is mostly null
		facts = append(facts, number(b.total.containers)+" of "+number(count))
	case count > 1:
		facts = append(facts, "×"+number(count))
	}
	if !oneLine {
		facts = append(facts, p.Where(b.total.span))
	}
	var fields []string
	for _, child := range b.children {
		if !child.listed && child.key != "" {
			fields = append(fields, child.key+" {…}")
		}
	}
	fields = slices.Concat(b.fields, fields)
	if len(fields) == 0 && b.total.values.count > 0 {
		fields = []string{b.total.values.String()}
	}
	entry := cmp.Or(b.path, ".")
	if len(facts) > 0 {
		entry += " (" + strings.Join(facts, ", ") + ")"
	}
	if len(fields) == 0 {
		return entry
	}
	return entry + ": " + listed(fields, len(fields)+b.unlisted, width)
}

// jqKey returns the jq expression for key in the object at path.
func jqKey(path, key string) string {
	plain := key != "" && !lines.IsDigit(key[0]) && !strings.ContainsFunc(key, func(r rune) bool {
		return r > 'z' || r != '_' && !lines.IsDigit(byte(r)) && (byte(r)|0x20)-'a' >= 26
	})
	if plain {
		return path + "." + key
	}
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(key) // a string always encodes
	return cmp.Or(path, ".") + "[" + strings.TrimSuffix(quoted.String(), "\n") + "]"
}
