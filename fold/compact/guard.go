package compact

import (
	"strings"

	"github.com/pleat/pleat/internal/lines"
	"github.com/pleat/pleat/internal/render"
)

// sparingFailures cuts failure lines out of omissions, unless the same text is
// shown elsewhere. That is how identical failures share a traceback while every
// failing name stays.
func sparingFailures(in Input, omitted []render.Omission) []render.Omission {
	if len(omitted) == 0 {
		return nil
	}
	spans := make([]lines.Span, len(omitted))
	for i, o := range omitted {
		spans[i] = o.Span
	}
	shown := map[string]bool{}
	for _, span := range lines.Complement(spans, in.Doc.All()) {
		for n := range in.Failures.FailureLines(span) {
			shown[strings.TrimSpace(in.Doc.Text(n))] = true
		}
	}
	var spared []lines.Span
	for _, span := range lines.Merge(spans) {
		for n := range in.Failures.FailureLines(span) {
			if text := strings.TrimSpace(in.Doc.Text(n)); !shown[text] {
				shown[text] = true
				spared = append(spared, lines.One(n))
			}
		}
	}
	return render.Without(omitted, spared)
}
