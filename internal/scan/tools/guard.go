package tools

import (
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// sparingFailures cuts failure lines out of omissions, unless the same text
// about the same place is shown elsewhere. That is how identical failures share
// a traceback while every failing name stays.
func sparingFailures(in Input, omitted []render.Omission) []render.Omission {
	if len(omitted) == 0 {
		return nil
	}
	spans := make([]lines.Span, len(omitted))
	for i, o := range omitted {
		spans[i] = o.Span
	}
	shown := map[scan.Identity]bool{}
	for _, span := range lines.Complement(spans, in.Doc.All()) {
		for n := range in.Failures.FailureLines(span) {
			shown[in.Failures.Identity(n)] = true
		}
	}
	var spared []lines.Span
	for _, span := range lines.Merge(spans) {
		for n := range in.Failures.FailureLines(span) {
			if id := in.Failures.Identity(n); !shown[id] {
				shown[id] = true
				spared = append(spared, lines.One(n))
				if place := in.Failures.Place(n); place > 0 {
					spared = append(spared, lines.One(place))
				}
			}
		}
	}
	return render.Without(omitted, spared)
}
