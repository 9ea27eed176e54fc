package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/pleat/pleat/internal/lines"
)

// An Omission is a span that a display leaves out, and what it held.
type Omission struct {
	lines.Span
	// Kind names what was left out, as a plural: "passing tests". It may be empty.
	Kind string
	// Count is how many of Kind the span holds, or 0 when that is not counted.
	Count int
}

// A Gap is one marker in a display: a run of omitted lines between shown ones.
type Gap struct {
	lines.Span
	Label string `json:"kind"`
}

// Marker returns the line that stands for g.
func (g Gap) Marker() string {
	if g.Label == "" {
		return "[… " + g.Span.String() + "]"
	}
	return "[… " + g.Span.String() + ": " + g.Label + "]"
}

// maxKinds is how many kinds one marker names; more cost tokens and tell little.
const maxKinds = 2

// Gaps joins omissions that touch or overlap into sorted, separate gaps.
func Gaps(omissions []Omission) []Gap {
	sorted := slices.DeleteFunc(slices.Clone(omissions), func(o Omission) bool { return o.Len() == 0 })
	slices.SortStableFunc(sorted, func(a, b Omission) int { return cmp.Compare(a.First, b.First) })
	var gaps []Gap
	for len(sorted) > 0 {
		span, end := sorted[0].Span, 1
		for ; end < len(sorted) && sorted[end].First <= span.Last+1; end++ {
			span.Last = max(span.Last, sorted[end].Last)
		}
		gaps = append(gaps, Gap{span, label(sorted[:end])})
		sorted = sorted[end:]
	}
	return gaps
}

// label names the kinds that take up the most lines.
func label(omissions []Omission) string {
	type tally struct {
		kind         string
		count, lines int
	}
	var tallies []tally
	index := map[string]int{}
	for _, o := range omissions {
		if o.Kind == "" {
			continue
		}
		i, seen := index[o.Kind]
		if !seen {
			i, index[o.Kind] = len(tallies), len(tallies)
			tallies = append(tallies, tally{kind: o.Kind})
		}
		tallies[i].count += o.Count
		tallies[i].lines += o.Len()
	}
	slices.SortStableFunc(tallies, func(a, b tally) int { return cmp.Compare(b.lines, a.lines) })
	var names []string
	for _, t := range tallies[:min(len(tallies), maxKinds)] {
		if t.count > 0 {
			t.kind = Counted(t.count, t.kind)
		}
		names = append(names, t.kind)
	}
	if len(tallies) > maxKinds {
		names = append(names, "more")
	}
	return strings.Join(names, ", ")
}

// Counted returns "1,420 passing tests", or "1 passing test".
func Counted(count int, plural string) string {
	if count == 1 {
		if stem, found := strings.CutSuffix(plural, "ies"); found {
			return "1 " + stem + "y"
		}
		return "1 " + strings.TrimSuffix(plural, "s")
	}
	return humanize.Comma(int64(count)) + " " + plural
}
