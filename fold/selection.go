package fold

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// A selection is what was chosen from some parts of an output.
type selection struct {
	render.Layout
	shown   []lines.Span
	outline []string
	size    rank.Size
	// omitted says what some of the other lines hold. Of those, name omitted the most: nameLines.
	omitted   []render.Omission
	name      string
	nameLines int
	// overflowed is set when a part was over its limit, and folded when more than noise is left out.
	overflowed, folded bool

	// hidden are the failures that are neither shown nor counted, and hiddenCauses how many causes they have.
	hidden       []*scan.Failure
	hiddenCauses int
	// unnamed is set when some failures are only counted.
	unnamed bool
	// untold counts the errors of data that the outline had no room for.
	untold int
	// preface comes before the first line.
	preface []string
}

func selectionOf(page *rank.Page) selection {
	s := selection{Layout: render.Layout{Cuts: map[int]string{}, Notes: map[int][]string{}}, outline: page.Outline(), size: page.Spent()}
	for _, span := range page.Shown() {
		s.shown = append(s.shown, page.Doc.InWhole(span))
	}
	for n, cut := range page.Cuts {
		s.Cuts[page.Doc.InWhole(lines.One(n)).First] = cut
	}
	return s
}

// omit notes what a profile or format left out.
func (s *selection) omit(name string, omitted []render.Omission) {
	count := 0
	for _, o := range omitted {
		count += o.Len()
	}
	if s.omitted = append(s.omitted, omitted...); name != "" && (count > s.nameLines || s.name == "" && count > 0) {
		s.name, s.nameLines = name, count
	}
}

func (s *selection) add(other selection) {
	maps.Copy(s.Cuts, other.Cuts)
	maps.Copy(s.Notes, other.Notes)
	s.shown, s.outline, s.omitted = append(s.shown, other.shown...), append(s.outline, other.outline...), append(s.omitted, other.omitted...)
	if other.name != "" && (s.name == "" || other.nameLines > s.nameLines) {
		s.name, s.nameLines = other.name, other.nameLines
	}
	s.overflowed, s.folded, s.unnamed = s.overflowed || other.overflowed, s.folded || other.folded, s.unnamed || other.unnamed
	s.hidden, s.hiddenCauses, s.untold = append(s.hidden, other.hidden...), s.hiddenCauses+other.hiddenCauses, s.untold+other.untold
	s.preface = append(s.preface, other.preface...)
}

const shownAbove = "shown above"

// finish turns a selection into a plan.
func (j *job) finish(s selection, needed bool) plan {
	p := plan{label: Compacted, name: cmp.Or(s.name, "tidy"), needed: needed, hiddenCauses: s.hiddenCauses, listsMore: s.unnamed || len(s.hidden) > 0}
	if s.folded {
		p.label, p.name = Folded, cmp.Or(s.name, "fold")
	}
	if j.report.IsJob() && !j.NoCompact && !j.isAllQuoted() {
		p.name = "ci-log"
	}
	seen := j.seen()
	shown := lines.Complement(append(lines.Complement(s.shown, j.doc.All()), seen...), j.doc.All())
	omitted := render.Without(s.omitted, seen)
	for _, span := range seen {
		omitted = append(omitted, render.Omission{Span: span, Kind: shownAbove})
	}
	isSeen := lines.Covering(seen)
	p.gaps = slices.DeleteFunc(render.Label(shown, j.doc.All(), omitted), func(gap render.Gap) bool {
		return !isSeen(gap.First) && !isSeen(gap.Last) && j.cheaperThan(gap.Span, rank.SizeOfLine(gap.Marker()))
	})
	countHidden(p.gaps, s.hidden)
	s.Gaps = p.gaps
	p.body = s.Display(j.doc) + render.Outline(s.outline)
	if len(s.preface) > 0 {
		p.body = strings.Join(s.preface, "\n") + "\n" + p.body
	}
	p.notes = j.account(s, p.gaps)
	return p
}

func (j *job) isAllQuoted() bool {
	return !slices.ContainsFunc(j.report.Parts, func(part scan.Part) bool { return !part.Quotes })
}

// seen returns the whole lines that the reader has been shown already.
func (j *job) seen() []lines.Span {
	seen := []lines.Span{{First: 1, Last: bytes.Count(j.original.data[:j.source.Seen], []byte("\n"))}}
	for _, span := range j.source.Shown {
		seen = append(seen, span.Within(j.doc.All()))
	}
	return lines.Merge(seen)
}

// cheaperThan reports whether the lines of span cost no more than limit, so that a marker for them would be a loss.
func (j *job) cheaperThan(span lines.Span, limit rank.Size) bool {
	const longest = 256
	for _, text := range j.doc.Lines(span) {
		if limit.Tokens -= rank.SizeOfLine(text[:min(len(text), longest)]).Tokens; limit.Tokens < 0 || len(text) > longest {
			return false
		}
	}
	return span.Len() <= 4
}

// countHidden makes each marker count the failures that are hidden in its range.
func countHidden(gaps []render.Gap, hidden []*scan.Failure) {
	counts := make([]int, len(gaps))
	for _, f := range hidden {
		if at := sort.Search(len(gaps), func(i int) bool { return gaps[i].Last >= f.Title.First }); at < len(gaps) && gaps[at].Contains(f.Title.First) {
			counts[at]++
		}
	}
	for i, count := range counts {
		if count > 0 {
			gaps[i].Label = render.Counted(count, "failures")
		}
	}
}

// account returns what the banner says about failures.
func (j *job) account(s selection, gaps []render.Gap) (notes []string) {
	r := j.report
	counts, causes := map[scan.FailureKind]int{}, 0
	for _, cause := range r.Causes {
		if lead := cause.Failures[0]; cause.IsStructured() && (!lead.InData || lead.Kind == scan.Test) {
			counts[lead.Kind], causes = counts[lead.Kind]+len(cause.Failures), causes+1
		}
	}
	total, more := counts[scan.Test]+counts[scan.Finding], ""
	if r.Unread > 0 {
		more = "over "
	}
	switch {
	case total > 0 && !r.Disputed:
		noun := "failures"
		if counts[scan.Test] == 0 {
			noun = "findings"
		}
		if note := more + render.Counted(total, noun); causes < total {
			notes = append(notes, note+", "+render.Counted(causes, "causes"))
		} else {
			notes = append(notes, note)
		}
	default:
		if n := j.firstFailureShown(gaps); n > 0 {
			notes = append(notes, fmt.Sprintf("failure at line %d", n))
		}
	}
	if s.hiddenCauses > 0 {
		notes = append(notes, render.Counted(s.hiddenCauses, "causes")+" hidden")
	}
	if s.untold > 0 {
		notes = append(notes, render.Counted(s.untold, "errors")+" hidden")
	}
	return notes
}

// firstFailureShown prefers a crash. In a run that did not fail, nothing else counts.
func (j *job) firstFailureShown(gaps []render.Gap) int {
	spans := make([]lines.Span, len(gaps))
	for i, gap := range gaps {
		spans[i] = gap.Span
	}
	isOmitted, first := lines.Covering(spans), 0
	for _, f := range j.report.Failures {
		switch n := cmp.Or(f.Message, f.Title.First); {
		case isOmitted(n) || f.InData:
		case f.Crashed():
			return n
		case first == 0 && (j.source.Exit == nil || *j.source.Exit != 0):
			first = n
		}
	}
	return first
}
