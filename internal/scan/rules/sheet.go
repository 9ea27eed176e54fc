package rules

import (
	"math"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// A fate is open, kept, or the place of an omitted line's kind in Sheet.kinds.
type fate uint16

const (
	open fate = iota
	kept
	unlabelled
)

// A Sheet records what becomes of each line of an output. The first decision
// about a line stands, and a line that nobody claims is shown.
type Sheet struct {
	Doc     *lines.Doc
	texts   []string // indexed by line number; every table of a rule reads every line
	fates   []fate   // indexed by line number
	counts  []int32  // of the things that start at each line
	kinds   []string
	fateOf  map[string]fate
	omitted int
}

// NewSheet returns a sheet on which every line of doc is open.
func NewSheet(doc *lines.Doc) *Sheet {
	s := NewLeanSheet(doc)
	s.texts = make([]string, doc.Len()+2)
	for n, text := range doc.Lines(doc.All()) {
		s.texts[n] = text
	}
	return s
}

// NewLeanSheet is [NewSheet] for a caller that applies no rule, and so need not keep each line's text at hand.
func NewLeanSheet(doc *lines.Doc) *Sheet {
	return &Sheet{
		Doc: doc, fates: make([]fate, doc.Len()+2), counts: make([]int32, doc.Len()+2),
		kinds: make([]string, unlabelled+1), fateOf: map[string]fate{"": unlabelled},
	}
}

// Text returns line n, tidied.
func (s *Sheet) Text(n int) string {
	if s.texts == nil {
		return s.Doc.Text(n)
	}
	return s.texts[n]
}

// IsOmitted reports whether line n is omitted.
func (s *Sheet) IsOmitted(n int) bool { return s.fates[n] >= unlabelled }

// KindAt returns the kind as which line n is omitted, if any.
func (s *Sheet) KindAt(n int) string { return s.kinds[s.fates[n]] }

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
	f, known := s.fateOf[kind]
	if !known {
		if f = unlabelled; len(s.kinds) < math.MaxUint16 {
			f = fate(len(s.kinds))
			s.kinds, s.fateOf[kind] = append(s.kinds, kind), f
		}
	}
	perLine := count == span.Len()
	for n := span.First; n <= span.Last; n++ {
		if s.fates[n] != open {
			continue
		}
		if perLine {
			count = 1
		}
		s.fates[n], s.counts[n], count = f, int32(count), 0
		s.omitted++
	}
}

// Omissions returns the omitted lines, in order. Blank lines that touch them go
// too, so that one marker serves for several. A line that mayReturn gets an
// omission of its own, so that showing it leaves its neighbours' counts right.
func (s *Sheet) Omissions(mayReturn func(n int) bool) []render.Omission {
	s.absorbBlanks()
	var all []render.Omission
	joinable := false
	for n := 1; n <= s.Doc.Len(); n++ {
		if !s.IsOmitted(n) {
			joinable = false
			continue
		}
		kind, alone := s.KindAt(n), mayReturn(n)
		if last := len(all) - 1; !joinable || alone || kind != "" && all[last].Kind != "" && all[last].Kind != kind {
			all = append(all, render.Omission{Span: lines.One(n)})
		}
		o := &all[len(all)-1]
		if o.Last, joinable = n, !alone; kind != "" {
			o.Kind, o.Count = kind, o.Count+int(s.counts[n])
		}
	}
	return all
}

func (s *Sheet) absorbBlanks() {
	absorb := func(n, neighbour int) {
		if s.fates[n] == open && s.IsOmitted(neighbour) && strings.TrimSpace(s.Text(n)) == "" {
			s.fates[n] = unlabelled
		}
	}
	for n := 1; n <= s.Doc.Len(); n++ {
		absorb(n, n-1)
	}
	for n := s.Doc.Len(); n >= 1; n-- {
		absorb(n, n+1)
	}
}
