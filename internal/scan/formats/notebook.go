package formats

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// A trail is the part of a visitor that knows where in the document it is.
type trail []step

type step struct {
	key  string
	line int
}

func (t *trail) push(key string, line int) { *t = append(*t, step{key, line}) }

func (t *trail) pop(line int) (key string, span lines.Span) {
	last := (*t)[len(*t)-1]
	*t = (*t)[:len(*t)-1]
	return last.key, lines.Span{First: last.line, Last: line}
}

// key returns the key of the open container at depth, where the document is at 0.
func (t trail) key(depth int) string {
	if depth < 0 || depth >= len(t) {
		return ""
	}
	return t[depth].key
}

// A jupyter is the visitor that keeps a notebook's sources and errors.
type jupyter struct {
	trail
	in      Input
	cells   []cell
	omitted []render.Omission
	line    int // of the value before
}

type cell struct {
	lines.Span
	kind, opening string
	errorName     string
	errorValue    string
	errorLine     int
}

// The depths of a notebook: the list of cells, a cell, its keys, an output, its keys, a MIME type.
const (
	cellsDepth = iota + 1
	cellDepth
	cellKeyDepth
	outputDepth
	outputKeyDepth
	mimeDepth
)

func notebook(in Input, again walk) Result {
	j := &jupyter{in: in}
	again(j)
	result := in.data("notebook", nil, j.describe)
	result.Omitted = j.omitted
	for _, c := range j.cells {
		if c.errorLine > 0 {
			result.Errors = append(result.Errors, Error{Span: lines.Span{First: c.errorLine, Last: c.Last}, Message: c.errorName + ": " + c.errorValue})
		}
	}
	return result
}

func (j *jupyter) inCell() bool { return len(j.trail) > cellDepth && j.key(cellsDepth) == "cells" }

func (j *jupyter) open(key string, _ bool, line int) {
	if j.push(key, line); j.inCell() && len(j.trail) == cellDepth+1 {
		j.cells = append(j.cells, cell{})
	}
}

func (j *jupyter) value(key, text string, span lines.Span) {
	if !j.inCell() {
		return
	}
	c, startsLine := &j.cells[len(j.cells)-1], span.First > j.line
	j.line = span.Last
	switch depth := len(j.trail); {
	case depth == cellKeyDepth && key == "cell_type":
		c.kind = render.Clip(jsonString(text), 20)
	case depth == cellKeyDepth && key == "source", j.key(cellKeyDepth) == "source":
		if c.opening == "" {
			first, _, _ := strings.Cut(strings.TrimSpace(jsonString(text)), "\n")
			c.opening = render.Clip(first, 60)
		}
	case depth == outputKeyDepth && key == "ename":
		c.errorName, c.errorLine = render.Clip(jsonString(text), 100), span.First
	case depth == outputKeyDepth && key == "evalue":
		c.errorValue = clipMessage(jsonString(text))
	case startsLine && isBase64(text) && len(j.in.Doc.Slice(span)) < len(text)+200:
		j.omitted = append(j.omitted, render.Omission{Span: span, Kind: render.Clip(cmp.Or(key, "base64"), 40) + " data"})
	}
}

func (j *jupyter) close(line int) {
	inCell := j.inCell()
	key, span := j.pop(line)
	inner := lines.Span{First: span.First + 1, Last: span.Last - 1}
	const longOutput, ends = 30, 8
	switch depth := len(j.trail); {
	case inCell && depth == cellDepth:
		j.cells[len(j.cells)-1].Span = span
	case inner.Len() < 5:
	case key == "widgets" || key == "metadata" && inCell && depth == cellKeyDepth && inner.Len() > ends:
		j.omitted = append(j.omitted, render.Omission{Span: inner, Kind: key})
	case !inCell || j.key(cellKeyDepth) != "outputs":
	case depth == mimeDepth && key != "text/plain" && key != "text/markdown" && strings.Contains(key, "/"):
		j.omitted = append(j.omitted, render.Omission{Span: inner, Kind: render.Clip(key, 60) + " data"})
	case (key == "text" || key == "text/plain") && inner.Len() > longOutput && !j.in.Whole:
		middle := lines.Span{First: inner.First + ends, Last: inner.Last - ends}
		j.omitted = append(j.omitted, render.Omission{Span: middle, Kind: "output lines", Count: middle.Len()})
	}
}

func (j *jupyter) describe(p *page) {
	var errors, entries []string
	for i, c := range j.cells {
		if c.errorLine > 0 {
			errors = append(errors, fmt.Sprintf(".cells[%d].outputs (%s): %s: %s", i, p.Where(lines.One(c.errorLine)), c.errorName, c.errorValue))
		}
	}
	for i, c := range j.cells[:p.AtMost(len(j.cells))] {
		entries = append(entries, fmt.Sprintf(".cells[%d] (%s, %s): %s", i, c.kind, p.Where(c.Span), c.opening))
	}
	p.Share(2, func() { p.Untold += p.NoteSome(errors, len(errors), "errors") })
	p.NoteSome(entries, len(j.cells), "cells")
}
