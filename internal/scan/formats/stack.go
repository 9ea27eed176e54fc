package formats

import (
	"strings"

	"github.com/pleat/pleat/internal/scan"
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

func isFrame(kind scan.Kind) bool { return kind == scan.Frame || kind == scan.LibraryFrame }

// callAt returns the frame whose position is on line n.
func (in Input) callAt(n int) (call, bool) {
	kind := in.Failures.Kind(n)
	if !isFrame(kind) {
		return call{}, false
	}
	text := in.Doc.Text(n)
	c := call{Span: lines.One(n), position: strings.TrimSpace(text), library: kind == scan.LibraryFrame}
	switch {
	case strings.HasPrefix(c.position, `File "`): // the source and its carets follow
		c.python = true
		for next := in.Doc.Text(n + 1); indentOf(next) > indentOf(text) && c.Len() < 12; next = in.Doc.Text(c.Last + 1) {
			c.Last++
		}
	case strings.HasPrefix(text, "\t/") && n > 1: // Go names the function first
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
// recursion, and traces that have been shown before. The frame that raised stays.
func libraryFrames(in Input, span lines.Span) []render.Omission {
	var omitted []render.Omission
	var trace []call
	traces := map[string]bool{}
	settle := func() {
		if len(trace) == 0 {
			return
		}
		whole := lines.Span{First: trace[0].First, Last: trace[len(trace)-1].Last}
		if text := in.Doc.Slice(whole); traces[text] {
			omitted = append(omitted, render.Omission{Span: whole, Kind: "same frames as above"})
		} else {
			traces[text] = true
			omitted = append(omitted, noiseInTrace(trace)...)
		}
		trace = trace[:0]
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
	return longRuns(omitted)
}

func noiseInTrace(trace []call) []render.Omission {
	const rounds = 2 // of a recursion, which show its cycle
	raised := 0
	if trace[0].python {
		raised = len(trace) - 1
	}
	var omitted []render.Omission
	seen := map[string]int{}
	for i, c := range trace {
		kind := "library frames"
		switch seen[c.position]++; {
		case i == raised:
			continue
		case c.library:
		case seen[c.position] > rounds:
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

// LikeGoroutines omits the goroutines of a dump that wait where an earlier one does.
func LikeGoroutines(in Input) []render.Omission {
	var omitted []render.Omission
	seen := map[string]bool{}
	for n := 3; n <= in.Doc.Len(); n++ {
		if kind := in.Failures.Kind(n); !isFrame(kind) || !strings.HasPrefix(in.Doc.Raw(n-2), "goroutine ") {
			continue
		}
		span := lines.Span{First: n - 2, Last: n}
		var positions strings.Builder
		for c, ok := in.callAt(n); ok; c, ok = in.callAt(c.Last + 2) {
			position, _, _ := strings.Cut(c.position, " ")
			positions.WriteString(position)
			span.Last = c.Last
		}
		if n = span.Last; in.Failures.Kind(n+1) == scan.Blank && n < in.Doc.Len() {
			span.Last++
		}
		if seen[positions.String()] {
			omitted = append(omitted, render.Omission{Span: span, Kind: "like goroutines", Count: 1})
		}
		seen[positions.String()] = true
	}
	return omitted
}
