package fold

import (
	"slices"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// showEnds shows the last lines, which hold the verdict, and the first, which say what ran.
func (v logView) showEnds(page *rank.Page, isNoise func(n int) bool) {
	const last, first = 3, 2
	take := func(n, step, count int) {
		for taken := 0; taken < count && n >= 1 && n <= v.doc.Len(); n += step {
			if isNoise(n) || v.report.Kind(n) == kinds.Blank {
				continue
			}
			if f := v.report.FailureAt(n); f != nil && f.Kind != scan.Error || !page.Show(v.report.UnitAt(n)) {
				return
			}
			taken++
		}
	}
	end := min(v.report.End(), v.unit.parts[len(v.unit.parts)-1].Last)
	if count := v.report.LastCount(); count > 0 && !isNoise(count) {
		page.ShowLines(count)
	}
	take(end, -1, 1)
	page.Share(4, func() { take(end, -1, last) })
	if !v.report.IsJob() {
		page.Share(12, func() { take(v.unit.parts[0].First, 1, first) })
	}
}

// showBothEnds is for an output with nothing to point at, which is best known by its ends.
func (v logView) showBothEnds(page *rank.Page) {
	size := v.target
	if v.source.File == "" {
		size = size.Min(v.budget(successBudget))
	}
	page.UpTo(size, func() {
		page.Share(2, func() {
			for _, span := range v.rest {
				if !page.ShowStart(span) {
					break
				}
			}
		})
		for _, span := range slices.Backward(v.rest) {
			if span.Last = min(span.Last, v.report.End()); !page.ShowEnd(span) {
				break
			}
		}
	})
}

// showOpening fills size with the start of what the reader asked for, and a little of its end.
func (v logView) showOpening(page *rank.Page, size rank.Size) {
	const endShare = 5
	part := v.unit.parts[0]
	page.UpTo(page.Spent().Plus(size), func() {
		page.Share(endShare, func() { page.ShowEnd(v.unit.parts[len(v.unit.parts)-1].Span) })
		for _, span := range lines.Complement(render.Spans(part.Noise), lines.Span{First: part.First, Last: v.unit.parts[len(v.unit.parts)-1].Last}) {
			if !page.ShowOpening(span) {
				break
			}
		}
	})
}
