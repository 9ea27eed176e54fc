package fold

import (
	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// bridge shows the gaps that cost little more than their marker: a block with holes reads badly.
func (v logView) bridge(page *rank.Page, isNoise func(n int) bool) {
	for _, gap := range lines.Complement(page.Shown(), v.doc.All()) {
		little := rank.Marker.Times(2)
		if v.report.Kind(gap.First - 1).IsFailure() {
			little = rank.Marker.Times(5) // what follows a failure often explains it
		}
		if !isNoise(gap.First) && !isNoise(gap.Last) && v.cheaperThan(gap, little) {
			page.Show(gap)
		}
	}
}

// withoutBlankEdges gives the blank lines next to a marker to that marker.
func (v logView) withoutBlankEdges(shown []lines.Span) []lines.Span {
	if v.unit.role != scan.Log {
		return shown
	}
	isInside := lines.Covering(render.Spans(v.omitted))
	isEmpty := func(n int) bool { return v.report.Kind(n) == kinds.Blank }
	for i := range shown {
		span := &shown[i]
		for opensGap := span.First > 1 && (isInside(span.First-1) || i > 0); opensGap && span.Len() > 0 && isEmpty(span.First); {
			span.First++
		}
		for span.Last < v.doc.Len() && span.Len() > 0 && isEmpty(span.Last) {
			span.Last--
		}
	}
	return lines.Merge(shown)
}

// labels says what the omitted lines hold, where noise does not.
func (v logView) labels(noise []render.Omission) []render.Omission {
	repeats := v.omitted[len(noise):]
	return append(render.Without(noise, render.Spans(repeats)), repeats...)
}
