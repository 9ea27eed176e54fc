package fold

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// A plan is a display before it has a ref.
type plan struct {
	label Label
	name  string
	gaps  []render.Gap
	body  string
	notes []string // for the banner
}

// A smaller saving is not worth the doubt that a marker raises in the reader.
const (
	minSaving        Tokens = 100
	minSavingPercent Tokens = 15
)

// plan decides what to show. It reports false when the output is best left alone.
func (f *folder) plan() (plan, bool) {
	switch {
	case f.Whole:
		return plan{}, false
	case f.doc.Binary():
		return f.describeBinary(), true
	case !f.oversized() && (f.NoCompact || f.size < minSaving):
		return plan{}, false
	}
	in := tools.Input{
		Doc: f.doc, Failures: scan.Scan(f.doc), Rules: f.rules, Effort: f.Mode.effort(), Limit: f.limit(),
		Command: f.source.Command, File: f.source.File, Exit: f.source.Exit,
	}
	if !f.oversized() && tools.IsSource(in) {
		return plan{}, false
	}
	noise := f.compact(in)
	for _, above := range lines.Merge(append([]Span{f.seen()}, f.source.Shown...)) {
		noise.Omitted = append(render.Without(noise.Omitted, []lines.Span{above}), render.Omission{Span: above, Kind: shownAbove})
	}
	p, fits := f.compacted(noise)
	if !fits || f.oversized() && in.Failures.IsJob() {
		return f.preview(in, noise), true
	}
	saving := f.size - tokens.Estimate(f.print(p, placeholderRef))
	return p, f.oversized() || saving >= minSaving && saving*100 >= f.size*minSavingPercent
}

const shownAbove = "shown above"

// seen returns the whole lines that the reader has been shown already.
func (f *folder) seen() lines.Span {
	return lines.Span{First: 1, Last: bytes.Count(f.original.data[:f.source.Seen], []byte("\n"))}
}

func (f *folder) compact(in tools.Input) (noise tools.Result) {
	if f.NoCompact {
		return noise
	}
	defer func() {
		if fault := recover(); fault != nil {
			f.problems = append(f.problems, fmt.Errorf("skipped a compactor after an internal fault: %v", fault))
		}
	}()
	return runCompactor(in)
}

// runCompactor is a variable so that a test can make it panic.
var runCompactor = tools.Run

// limit returns the size above which a compacted output is folded.
func (f *folder) limit() Tokens {
	limit := f.Threshold
	if f.Mode == Aggressive && f.Budget == 0 {
		limit = min(limit, failureBudget)
	}
	if f.MaxBytes > 0 {
		const bytesPerToken = 3 // a middling figure; the bytes are checked too
		limit = min(limit, Tokens(f.MaxBytes/bytesPerToken))
	}
	return limit
}

// compacted plans to show all but the noise, and reports whether that is small enough.
func (f *folder) compacted(noise tools.Result) (plan, bool) {
	p := plan{label: Compacted, name: cmp.Or(noise.Name, "tidy"), gaps: f.worthMarking(render.Gaps(noise.Omitted))}
	limit := f.limit()
	mustFit := f.oversized() || f.Mode == Aggressive
	var tidy Tokens
	rawBytes := 0
	for _, span := range lines.Complement(spansOf(p.gaps), f.doc.All()) {
		rawBytes += len(f.doc.Slice(span))
		for _, text := range f.doc.Lines(span) {
			if tidy += tokens.Estimate(text); tidy > limit && mustFit {
				return p, false
			}
		}
	}
	p.body = render.Style{}.Display(f.doc, p.gaps)
	text := f.print(p, placeholderRef)
	size := tokens.Estimate(text)
	// Dropping time stamps and colours alone does not spare a long log the fold.
	untidy := Tokens(int64(f.size) * int64(rawBytes) / int64(max(1, len(f.doc.Content()))))
	small := size <= limit && (untidy <= limit || noise.Summarise != nil || size <= f.Mode.scale(failureBudget))
	return p, !mustFit || small && (f.MaxBytes == 0 || len(text) <= f.MaxBytes)
}

// worthMarking drops the gaps whose marker would cost more than their lines.
func (f *folder) worthMarking(gaps []render.Gap) []render.Gap {
	return slices.DeleteFunc(gaps, func(gap render.Gap) bool {
		return gap.Label != shownAbove && f.cheaperThan(gap.Span, tokens.Estimate(gap.Marker()))
	})
}

func (f *folder) cheaperThan(span lines.Span, limit Tokens) bool {
	for _, text := range f.doc.Lines(span) {
		if limit -= max(1, tokens.Estimate(text[:min(len(text), 1024)])); limit < 0 {
			return false
		}
	}
	return true
}

func (f *folder) describeBinary() plan {
	return plan{
		label: Binary, name: "binary", gaps: []render.Gap{{Span: f.doc.All(), Label: "binary"}},
		notes: []string{fmt.Sprintf("%s of %s", humanize.Bytes(uint64(len(f.original.data))), http.DetectContentType(f.original.data))},
	}
}

func spansOf(gaps []render.Gap) []lines.Span {
	spans := make([]lines.Span, len(gaps))
	for i, gap := range gaps {
		spans[i] = gap.Span
	}
	return spans
}
