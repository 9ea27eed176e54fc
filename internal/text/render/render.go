// Package render is the one place where lines of an original become text for a
// reader. It tidies and cuts lines and marks omissions, and writes nothing else.
package render

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pleat/pleat/internal/text/lines"
)

// A Style says how lines are printed.
type Style struct {
	// Width is the most bytes of one line to show; 0 means no limit.
	Width int
	// Focus, if set, finds the offset in a long line that a cut must keep, or -1.
	Focus func(text string) int
	// Numbered puts "N:" before each line.
	Numbered bool
}

// Line returns line n of doc, without a line feed.
func (s Style) Line(doc *lines.Doc, n int) string { return s.format(n, doc.Text(n)) }

// Places returns line n of doc with width bytes round each of the offsets, which are in order.
func Places(doc *lines.Doc, n int, offsets []int, width int) string {
	text, shown := doc.Text(n), 0
	var out strings.Builder
	for _, offset := range offsets {
		from, to := max(shown, offset-width/3), min(len(text), offset+width*2/3)
		out.WriteString(elide(n, text, shown, from) + text[boundary(text, from):boundary(text, to)])
		shown = to
	}
	return out.String() + elide(n, text, shown, len(text))
}

// Spans returns the lines of spans, in the order given.
func (s Style) Spans(doc *lines.Doc, spans ...lines.Span) string {
	var out strings.Builder
	for _, span := range spans {
		s.write(&out, doc, span)
	}
	return out.String()
}

// Display returns all of doc, with a marker in place of each gap.
func (s Style) Display(doc *lines.Doc, gaps []Gap) string {
	var out strings.Builder
	next := 1
	for _, gap := range gaps {
		s.write(&out, doc, lines.Span{First: next, Last: gap.First - 1})
		out.WriteString(gap.Marker())
		out.WriteByte('\n')
		next = gap.Last + 1
	}
	s.write(&out, doc, lines.Span{First: next, Last: doc.Len()})
	return out.String()
}

// Outline labels entries as pleat's description of data, so that nobody takes
// them for lines of the output.
func Outline(entries []string) string {
	if len(entries) == 0 {
		return ""
	}
	return "[outline]\n" + strings.Join(entries, "\n") + "\n"
}

func (s Style) write(out *strings.Builder, doc *lines.Doc, span lines.Span) {
	for n, text := range doc.Lines(span) {
		out.WriteString(s.format(n, text))
		out.WriteByte('\n')
	}
}

func (s Style) format(n int, text string) string {
	// The slack keeps a cut from adding more than it removes.
	const slack = 64
	if s.Width > 0 && len(text) > s.Width+slack {
		text = s.cut(n, text)
	}
	if s.Numbered {
		return strconv.Itoa(n) + ":" + text
	}
	return text
}

// cut keeps the start and the end of a line, and the focus if it lies between.
func (s Style) cut(n int, text string) string {
	head, tail := s.Width*2/3, s.Width/3
	focus := -1
	if s.Focus != nil {
		focus = s.Focus(text)
	}
	if focus < head*3/4 || focus >= len(text)-tail {
		return text[:boundary(text, head)] + elide(n, text, head, len(text)-tail) + text[boundary(text, len(text)-tail):]
	}
	head, tail = s.Width/5, s.Width/8
	from := max(head, focus-s.Width/6)
	to := min(len(text)-tail, from+s.Width-head-tail)
	return text[:boundary(text, head)] + elide(n, text, head, from) +
		text[boundary(text, from):boundary(text, to)] +
		elide(n, text, to, len(text)-tail) + text[boundary(text, len(text)-tail):]
}

func elide(n int, text string, from, to int) string {
	from, to = boundary(text, from), boundary(text, to)
	if from >= to {
		return ""
	}
	return fmt.Sprintf("[… line %d, bytes %d-%d]", n, from+1, to)
}

// boundary moves offset back to the start of the character that it is in.
func boundary(text string, offset int) int {
	for back := 1; back < utf8.UTFMax && offset > 0 && offset < len(text) && !utf8.RuneStart(text[offset]); back++ {
		offset--
	}
	return offset
}
