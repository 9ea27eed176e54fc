package evidence

import (
	"math"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// A Summary is the display in a receipt.
type Summary struct {
	Format  string       `json:"format"` // text or base64
	Filter  string       `json:"filter"`
	Omitted []render.Gap `json:"omitted_sections"`
	Content string       `json:"content"` // last: see writeReply
}

// The filters of a summary.
const (
	filterNone      = "none"
	filterUnittest  = "unittest"
	filterUnchanged = "unchanged"
)

// maxFilterBytes bounds the one step that holds an output in memory. It is
// about three million passing tests.
const maxFilterBytes = 256 << 20

func wholeSummary(whole content) Summary {
	summary := Summary{Format: "text", Filter: filterNone, Omitted: []render.Gap{}}
	if whole.binary {
		summary.Format = "base64"
	}
	return summary
}

func unchangedSummary(whole content) (Summary, content, error) {
	all, err := cut(whole.bytes, lines.Span{First: 1, Last: math.MaxInt})
	return Summary{Format: "text", Filter: filterUnchanged, Omitted: omitting(nothing, all.total, kindUnchanged)}, textContent(""), err
}

// filteredSummary leaves out the passing lines of a complete unittest run.
func filteredSummary(whole content, argv []string, exit int) (Summary, content, error) {
	summary := wholeSummary(whole)
	namesUnittest := slices.ContainsFunc(argv, func(arg string) bool { return strings.Contains(arg, "unittest") })
	if !namesUnittest || whole.binary || whole.bytes.Size() > maxFilterBytes {
		return summary, whole, nil
	}
	data := make([]byte, whole.bytes.Size())
	if n, err := whole.bytes.ReadAt(data, 0); n < len(data) {
		return summary, whole, err
	}
	doc := lines.New(data)
	passing, ok := passingUnittests(doc, argv, exit)
	if !ok {
		return summary, whole, nil
	}
	// Not render.Style: it tidies lines, and these must stay exact.
	var text strings.Builder
	next := 1
	for _, span := range lines.Merge(passing) {
		gap := render.Gap{Span: span, Label: kindPassing}
		if marker := gap.Marker() + "\n"; len(marker) < len(doc.Slice(span)) {
			text.WriteString(doc.Slice(lines.Span{First: next, Last: span.First - 1}))
			text.WriteString(marker)
			summary.Filter, summary.Omitted, next = filterUnittest, append(summary.Omitted, gap), span.Last+1
		}
	}
	if len(summary.Omitted) == 0 {
		return summary, whole, nil
	}
	text.WriteString(doc.Slice(lines.Span{First: next, Last: doc.Len()}))
	return summary, textContent(text.String()), nil
}

// passingUnittests keeps a fault in the compactor from costing the receipt.
func passingUnittests(doc *lines.Doc, argv []string, exit int) (passing []lines.Span, ok bool) {
	defer func() { _ = recover() }()
	return tools.PassingUnittests(doc, argv, exit)
}
