package formats

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// A dataError is an error inside a document, with the others of its wording.
type dataError struct {
	node
	weight   weight
	path     string
	text     string
	message  string
	names    []string // of the objects that have it
	count    int
	lastLine int
}

// A weight is how surely a value is an error.
type weight int

const (
	byWording weight = iota // any text that reads like a failure
	byState
	byKey
)

type dataErrors struct {
	distinct []*dataError
	index    map[uint64]*dataError
	unlisted int
}

const (
	maxErrors = 300
	maxNames  = 12
)

// inspect notes a value that is, or is part of, an error.
func (t *tree) inspect(n *node, text string) {
	const maxDetails, maxPending, sentence = 5, 4, 12
	f := t.top()
	var w weight
	switch {
	case f.inError:
		if len(f.details) < maxDetails && !isNothing(text) {
			f.details = append(f.details, strings.TrimPrefix(render.Clip(n.key, 40)+": ", ": ")+clipMessage(text))
		}
		return
	case alarming(n.role, n.key, text):
		if w = byState; n.role == errorRole {
			w = byKey
		}
	case len(text) < sentence || !strings.Contains(text[:min(len(text), 80)], " ") || !kinds.Of(unquoted(text[:min(len(text), 1000)])).IsFailure():
		return
	}
	n.striking = true
	if len(f.pending) < maxPending || f.list && len(f.pending) < maxErrors {
		f.pending = append(f.pending, dataError{node: *n, weight: w, text: text})
	} else if w == byKey {
		f.pending[len(f.pending)-1] = dataError{node: *n, weight: w, text: text}
	}
}

// report files the errors of the frame that is closing, now that its name and message are known.
func (t *tree) report() {
	f := t.top()
	if len(f.details) > 0 {
		f.striking = true
		if parent := &t.stack[len(t.stack)-2]; parent.inError {
			parent.details = append(parent.details, f.details[:max(0, min(len(f.details), 5-len(parent.details)))]...)
		} else {
			t.file(dataError{node: f.node, weight: byKey, text: "{" + strings.Join(f.details, ", ") + "}"}, len(t.stack)-1)
		}
	}
	var strongest weight
	for _, found := range f.pending {
		strongest = max(strongest, found.weight)
	}
	for _, found := range f.pending {
		if found.weight == strongest {
			if found.text != f.message {
				found.message = clipMessage(f.message)
			}
			found.text = clipMessage(found.text)
			t.file(found, len(t.stack))
		}
	}
}

// file records an error whose ancestors are the first depth frames.
func (t *tree) file(found dataError, depth int) {
	all := &t.errors
	id := hashOf(found.key) + uint64(lines.TemplateOf(found.text+" "+found.message))
	first := all.index[id]
	if first == nil {
		if len(all.distinct) >= maxErrors && (found.weight == byWording || len(all.distinct) >= 2*maxErrors) {
			all.unlisted++
			return
		}
		if all.index == nil {
			all.index = map[uint64]*dataError{}
		}
		first = new(found)
		first.path = t.pathTo(found.node, depth)
		all.index[id], all.distinct = first, append(all.distinct, first)
	}
	first.count, first.lastLine = first.count+1, found.First
	for i := depth - 1; i > 0 && i >= depth-6 && len(first.names) < maxNames; i-- {
		if name := t.stack[i].label; name.name != "" {
			first.names = append(first.names, name.String())
			break
		}
	}
}

// pathTo returns the jq expression, or the XPath, of n.
func (t *tree) pathTo(n node, depth int) string {
	const longPath = 40
	if depth > longPath {
		if t.xml {
			return "//" + n.key
		}
		return ".. | objects | " + jqKey("", cmp.Or(n.key, t.stack[depth-1].key)) + " // empty"
	}
	path := ""
	for i := 1; i <= depth; i++ {
		step := n
		if i < depth {
			step = t.stack[i].node
		}
		switch {
		case t.xml && step.key == textKey:
		case t.xml:
			if path += "/" + step.key; step.index > 0 {
				path += "[" + strconv.Itoa(step.index+1) + "]"
			}
		case i == 1:
		case t.stack[i-1].list:
			path = cmp.Or(path, ".") + "[" + strconv.Itoa(step.index) + "]"
		default:
			path = jqKey(path, step.key)
		}
	}
	return cmp.Or(path, ".")
}

func (all *dataErrors) lines() []lines.Span {
	spans := make([]lines.Span, len(all.distinct))
	for i, found := range all.distinct {
		spans[i] = lines.One(found.First)
	}
	return spans
}

func (all *dataErrors) list() []Error {
	list := make([]Error, len(all.distinct))
	for i, found := range all.distinct {
		list[i] = Error{Span: found.Span, Message: strings.TrimSuffix(found.key+": "+found.text+", "+found.message, ", ")}
	}
	return list
}

func (all *dataErrors) describe(p *page) {
	sorted := slices.Clone(all.distinct)
	slices.SortStableFunc(sorted, func(a, b *dataError) int { return cmp.Compare(b.weight, a.weight) })
	var entries []string
	for _, found := range sorted {
		// A line that is on the page already needs no second copy.
		if !p.Has(found.First) || found.count > 1 && !p.Has(found.lastLine) || found.Len() > 1 || len(p.in.Doc.Raw(found.First)) > shownWidth {
			entries = append(entries, found.entry(p))
		}
	}
	p.Untold += p.NoteSome(entries, len(entries)+all.unlisted, "errors")
}

func (f *dataError) entry(p *page) string {
	entry := f.path + " = " + f.text
	if f.message != "" {
		entry += ", " + f.message
	}
	entry += " (" + p.Where(f.Span)
	if f.count > 1 {
		entry += fmt.Sprintf("; %s times", number(f.count))
	}
	if f.lastLine > f.Last {
		entry += ", last at " + p.Where(lines.One(f.lastLine))
	}
	if names := slices.Compact(slices.Clone(f.names)); len(names) > 0 {
		entry += "; in " + strings.Join(names, ", ")
		if f.count > maxNames {
			entry += ", …"
		}
	}
	return entry + ")"
}
