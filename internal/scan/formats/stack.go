package formats

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// A call is one frame of a trace, with the lines that belong to it.
type call struct {
	lines.Span
	position string
	library  bool
	python   bool
}

// callAt returns the frame whose position is on line n.
func (in Input) callAt(n int) (call, bool) {
	kind := in.Kinds.Kind(n)
	if !kind.IsFrame() {
		return call{}, false
	}
	text := in.Doc.Text(n)
	c := call{Span: lines.One(n), position: strings.TrimSpace(text), library: kind == kinds.LibraryFrame}
	switch next := in.Doc.Text(n + 1); {
	case in.Kinds.Kind(n+1) == kind && lines.Indent(next) > lines.Indent(text) && (strings.Contains(next, ".go:") || isNumberedCall(text)):
		return call{}, false // the function of the next line's frame
	case strings.HasPrefix(c.position, `File "`): // the source and its carets follow
		c.python = true
		for next := in.Doc.Text(n + 1); lines.Indent(next) > lines.Indent(text) && c.Len() < 12; next = in.Doc.Text(c.Last + 1) {
			c.Last++
		}
	case strings.Contains(c.position, ": in "): // as pytest shortens them
		c.python = true
		for c.Len() < 12 && in.Kinds.Kind(c.Last+1) == kind && lines.Indent(in.Doc.Text(c.Last+1)) > lines.Indent(text) {
			c.Last++
		}
	case strings.HasPrefix(c.position, "/") && strings.Contains(text, ".go:") && n > 1: // Go names the function first
		c.First--
	case strings.HasPrefix(c.position, "at ") && isNumberedCall(in.Doc.Text(n-1)): // and so does Rust
		c.First--
	}
	return c, true
}

func isNumberedCall(text string) bool {
	number, _, found := strings.Cut(strings.TrimLeft(text, " "), ": ")
	return found && number != "" && strings.Trim(number, "0123456789") == ""
}

// libraryFrames omits the frames of runtimes and dependencies, those of a
// recursion, and those that an earlier trace has. The frame that raised stays, and so does the user's innermost.
func libraryFrames(in Input, span lines.Span) []render.Omission {
	var omitted []render.Omission
	var trace []call
	shown := map[string]bool{}
	settle := func() {
		omitted, trace = append(omitted, noiseInTrace(trace, shown)...), trace[:0]
	}
	for n := span.First; n <= span.Last; n++ {
		if c, ok := in.callAt(n); ok {
			if len(trace) > 0 && c.First != trace[len(trace)-1].Last+1 {
				settle()
			}
			trace, n = append(trace, c), c.Last
		}
	}
	settle()
	return omitted
}

func noiseInTrace(trace []call, shown map[string]bool) []render.Omission {
	const rounds, mostShown = 2, 10_000 // two rounds of a recursion show its cycle
	if len(trace) == 0 {
		return nil
	}
	isUsers := func(c call) bool { return !c.library }
	raised, innermost := 0, slices.IndexFunc(trace, isUsers)
	if trace[0].python {
		for raised, innermost = len(trace)-1, len(trace)-1; innermost > 0 && !isUsers(trace[innermost]); {
			innermost--
		}
	}
	var omitted []render.Omission
	seen := map[string]int{}
	for i, c := range trace {
		position, _, _ := strings.Cut(c.position, " +0x")
		wasShown := shown[position] && seen[position] == 0
		if seen[position]++; len(shown) < mostShown {
			shown[position] = true
		}
		kind := "library frames"
		switch {
		case i == raised, i == innermost:
			continue
		case c.library:
		case seen[position] > rounds, wasShown:
			kind = "repeated frames"
		default:
			continue
		}
		if last := len(omitted) - 1; last >= 0 && omitted[last].Last == c.First-1 && omitted[last].Kind == kind {
			omitted[last].Last, omitted[last].Count = c.Last, omitted[last].Count+1
		} else {
			omitted = append(omitted, render.Omission{Span: c.Span, Kind: kind, Count: 1})
		}
	}
	return omitted
}

// likeGoroutines omits the goroutines of a dump that wait where an earlier one does.
func likeGoroutines(in Input) []render.Omission {
	var omitted []render.Omission
	seen := map[string]bool{}
	for n := 3; n <= in.Doc.Len(); n++ {
		if kind := in.Kinds.Kind(n); !kind.IsFrame() || !strings.HasPrefix(in.Doc.Raw(n-2), "goroutine ") {
			continue
		}
		span := lines.Span{First: n - 2, Last: n}
		var positions strings.Builder
		for c, ok := in.callAt(n); ok; c, ok = in.callAt(c.Last + 2) {
			position, _, _ := strings.Cut(c.position, " ")
			positions.WriteString(position)
			span.Last = c.Last
		}
		if n = span.Last; in.Kinds.Kind(n+1) == kinds.Blank && n < in.Doc.Len() {
			span.Last++
		}
		if seen[positions.String()] {
			omitted = append(omitted, render.Omission{Span: span, Kind: "like goroutines", Count: 1})
		}
		seen[positions.String()] = true
	}
	return omitted
}
