package render

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/pleat/pleat/internal/text/lines"
)

// An Omission is a span that a display leaves out, and what it held.
type Omission struct {
	lines.Span
	// Kind names what was left out, as a plural: "passing tests". It may be empty.
	Kind string
	// Count is how many of Kind the span holds, or 0 when that is not counted.
	Count int
}

// Without returns omissions less the lines of shown. An omission that is split
// loses its count, unless it counted its lines.
func Without(omissions []Omission, shown []lines.Span) []Omission {
	shown = lines.Merge(shown)
	var rest []Omission
	for _, o := range omissions {
		from := sort.Search(len(shown), func(i int) bool { return shown[i].Last >= o.First })
		to := sort.Search(len(shown), func(i int) bool { return shown[i].First > o.Last })
		if from >= to {
			rest = append(rest, o)
			continue
		}
		for _, span := range lines.Complement(shown[from:to], o.Span) {
			piece := Omission{Span: span, Kind: o.Kind}
			if o.Count == o.Len() {
				piece.Count = span.Len()
			}
			rest = append(rest, piece)
		}
	}
	return rest
}

// A Gap is one marker in a display: a run of omitted lines between shown ones.
type Gap struct {
	lines.Span
	Label string `json:"kind"`
}

// Marker returns the line that stands for g.
func (g Gap) Marker() string {
	if g.Label == "" {
		return "[… " + g.String() + "]"
	}
	return "[… " + g.String() + ": " + g.Label + "]"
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
		if stem, found := strings.CutSuffix(plural, "sses"); found {
			return "1 " + stem + "ss"
		}
		return "1 " + strings.TrimSuffix(plural, "s")
	}
	return humanize.Comma(int64(count)) + " " + plural
}

// Label returns the gaps that shown leaves in bounds. Each names what it holds,
// if omissions account for most of it.
func Label(shown []lines.Span, bounds lines.Span, omissions []Omission) (gaps []Gap) {
	rest := Without(omissions, shown)
	slices.SortStableFunc(rest, func(a, b Omission) int { return cmp.Compare(a.First, b.First) })
	for _, span := range lines.Complement(shown, bounds) {
		inside, covered, named := 0, 0, 0
		for ; inside < len(rest) && rest[inside].First <= span.Last; inside++ {
			if covered += rest[inside].Len(); rest[inside].Kind != "" {
				named += rest[inside].Len()
			}
		}
		gap := Gap{Span: span}
		if covered*4 >= span.Len()*3 && named*10 >= span.Len() {
			gap.Label = label(rest[:inside])
		}
		gaps, rest = append(gaps, gap), rest[inside:]
	}
	return gaps
}

// Spans returns the lines of omissions.
func Spans(omissions []Omission) []lines.Span {
	spans := make([]lines.Span, len(omissions))
	for i, o := range omissions {
		spans[i] = o.Span
	}
	return spans
}

// Extend omits line n as one more of kind, in the last omission if that ends just above it.
func Extend(omitted []Omission, n int, kind string) []Omission {
	if last := len(omitted) - 1; last >= 0 && omitted[last].Last == n-1 && omitted[last].Kind == kind {
		omitted[last].Last++
		omitted[last].Count++
		return omitted
	}
	return append(omitted, Omission{Span: lines.One(n), Kind: kind, Count: 1})
}
