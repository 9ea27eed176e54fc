// Package render is the one place where lines of an original become text for a
// reader. It tidies and cuts lines and marks omissions, and writes nothing else.
package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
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

// A Layout is all that a display does to an original.
type Layout struct {
	Gaps []Gap
	// Cuts are the shortened texts of long lines.
	Cuts map[int]string
	// Notes are pleat's own lines, by the line that they follow.
	Notes map[int][]string
}

// Display returns all of doc, with a marker in place of each gap.
func (l Layout) Display(doc *lines.Doc) string {
	var out strings.Builder
	write := func(span lines.Span) {
		for n, text := range doc.Lines(span) {
			out.WriteString(cmp.Or(l.Cuts[n], text) + "\n")
			for _, note := range l.Notes[n] {
				out.WriteString(note + "\n")
			}
		}
	}
	next, noted := 1, slices.Sorted(maps.Keys(l.Notes))
	for _, gap := range l.Gaps {
		write(lines.Span{First: next, Last: gap.First - 1})
		out.WriteString(gap.Marker() + "\n")
		for _, n := range noted {
			if gap.Contains(n) {
				out.WriteString(strings.Join(l.Notes[n], "\n") + "\n")
			}
		}
		next = gap.Last + 1
	}
	write(lines.Span{First: next, Last: doc.Len()})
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
	const marker = 28 // bytes; a shorter stretch is cheaper to show
	if to-from < marker {
		return text[from:max(from, to)]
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

// Clip returns about width bytes of text, on one line.
func Clip(text string, width int) string {
	cut := len(text) > width
	if cut {
		text = text[:width]
	}
	text = strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, ""), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), " ")
	if cut {
		text += "…"
	}
	return text
}
