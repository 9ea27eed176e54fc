package rules

import (
	"strings"

	"github.com/pleat/pleat/internal/lines"
	"github.com/pleat/pleat/internal/render"
)

type fate uint8

const (
	open fate = iota
	kept
	omitted
)

// A Sheet records what becomes of each line of an output. The first decision
// about a line stands, and a line that nobody claims is shown.
type Sheet struct {
	Doc       *lines.Doc
	fates     []fate // indexed by line number
	omissions []render.Omission
	omitted   int
}

// NewSheet returns a sheet on which every line of doc is open.
func NewSheet(doc *lines.Doc) *Sheet { return &Sheet{Doc: doc, fates: make([]fate, doc.Len()+2)} }

// IsOmitted reports whether line n is omitted.
func (s *Sheet) IsOmitted(n int) bool { return s.fates[n] == omitted }

// Omitted returns how many lines are omitted.
func (s *Sheet) Omitted() int { return s.omitted }

// Keep shows the open lines of span, whatever is decided later.
func (s *Sheet) Keep(span lines.Span) {
	for n := span.First; n <= span.Last; n++ {
		if s.fates[n] == open {
			s.fates[n] = kept
		}
	}
}

// Omit leaves out the open lines of span, which hold count of kind; 0 counts nothing.
func (s *Sheet) Omit(span lines.Span, kind string, count int) {
	for n := span.First; n <= span.Last; n++ {
		if s.fates[n] != open {
			continue
		}
		s.fates[n] = omitted
		s.omitted++
		if last := len(s.omissions) - 1; last >= 0 && s.omissions[last].Last == n-1 && s.omissions[last].Kind == kind {
			s.omissions[last].Last = n
			s.omissions[last].Count += count
		} else {
			s.omissions = append(s.omissions, render.Omission{Span: lines.One(n), Kind: kind, Count: count})
		}
		count = 0
	}
}

// Adopt takes over another compactor's omission. Its count holds only if all its lines are open.
func (s *Sheet) Adopt(o render.Omission) {
	span := o.Within(s.Doc.All())
	for n := span.First; n <= span.Last; n++ {
		if s.fates[n] != open {
			o.Count = 0
		}
	}
	s.Omit(span, o.Kind, o.Count)
}

// Exact returns the lines that were omitted, and no others.
func (s *Sheet) Exact() []render.Omission { return s.omissions }

// Omissions returns the omitted lines, with the blank ones that touch them, so
// that one marker serves where blank lines would have made several.
func (s *Sheet) Omissions() []render.Omission {
	isBlank := func(n int) bool {
		return s.Doc.All().Contains(n) && s.fates[n] == open && strings.TrimSpace(s.Doc.Text(n)) == ""
	}
	for i := range s.omissions {
		o := &s.omissions[i]
		for ; isBlank(o.Last + 1); o.Last++ {
			s.fates[o.Last+1] = omitted
		}
		for ; isBlank(o.First - 1); o.First-- {
			s.fates[o.First-1] = omitted
		}
	}
	return s.omissions
}
