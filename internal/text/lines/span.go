package lines

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
)

// A Span is a run of lines, numbered from 1, with both ends included.
type Span struct {
	First int `json:"start_line"`
	Last  int `json:"end_line"`
}

// One returns the span that holds line n alone.
func One(n int) Span { return Span{n, n} }

// Len returns the number of lines in s.
func (s Span) Len() int { return max(0, s.Last-s.First+1) }

// Contains reports whether line n is in s.
func (s Span) Contains(n int) bool { return s.First <= n && n <= s.Last }

// Within returns the part of s that lies in bounds, which may be empty.
func (s Span) Within(bounds Span) Span {
	return Span{max(s.First, bounds.First), min(s.Last, bounds.Last)}
}

// String returns s as --lines takes it.
func (s Span) String() string {
	if s.First == s.Last {
		return strconv.Itoa(s.First)
	}
	return strconv.Itoa(s.First) + "-" + strconv.Itoa(s.Last)
}

// Merge returns the lines of spans as sorted spans that neither overlap nor touch.
func Merge(spans []Span) []Span {
	sorted := slices.Clone(spans)
	slices.SortFunc(sorted, func(a, b Span) int { return cmp.Compare(a.First, b.First) })
	merged := sorted[:0]
	for _, s := range sorted {
		switch last := len(merged) - 1; {
		case s.Len() == 0:
		case last >= 0 && s.First <= merged[last].Last+1:
			merged[last].Last = max(merged[last].Last, s.Last)
		default:
			merged = append(merged, s)
		}
	}
	return merged
}

// Complement returns the lines of bounds that are in none of spans.
func Complement(spans []Span, bounds Span) []Span {
	var rest []Span
	next := bounds.First
	for _, s := range Merge(spans) {
		if gap := (Span{next, s.First - 1}).Within(bounds); gap.Len() > 0 {
			rest = append(rest, gap)
		}
		next = max(next, s.Last+1)
	}
	if next <= bounds.Last {
		rest = append(rest, Span{next, bounds.Last})
	}
	return rest
}

// Covering returns a test of whether a line is in one of spans.
func Covering(spans []Span) func(n int) bool {
	merged := Merge(spans)
	return func(n int) bool {
		i := sort.Search(len(merged), func(i int) bool { return merged[i].Last >= n })
		return i < len(merged) && merged[i].Contains(n)
	}
}

// Each returns a span for each line.
func Each(numbers []int) []Span {
	spans := make([]Span, len(numbers))
	for i, n := range numbers {
		spans[i] = One(n)
	}
	return spans
}
