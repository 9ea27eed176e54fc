package lines

import (
	"fmt"
	"strconv"
	"strings"
)

// ParseRanges reads a list such as "5,10-20,90-" for a text of total lines and
// returns it merged. A range may run past the end, but must start inside.
func ParseRanges(list string, total int) ([]Span, error) {
	var spans []Span
	for part := range strings.SplitSeq(list, ",") {
		part = strings.TrimSpace(part)
		if part == "" {
			continue
		}
		span, ok := parseRange(part)
		switch {
		case !ok:
			return nil, fmt.Errorf("%q is not a line range; write A-B, A- or A, between 1 and %d", part, total)
		case span.First > total:
			return nil, fmt.Errorf("line %d is past the end; there are %d lines", span.First, total)
		case span.Last < span.First:
			return nil, fmt.Errorf("range %s runs backwards; write %d-%d (there are %d lines)", part, span.Last, span.First, total)
		}
		spans = append(spans, Span{span.First, min(span.Last, total)})
	}
	if len(spans) == 0 {
		return nil, fmt.Errorf("no line range given; write A-B, between 1 and %d", total)
	}
	return Merge(spans), nil
}

const openEnd = 1<<31 - 1

func parseRange(part string) (Span, bool) {
	// Other tools write 10:20 and 10..20, and prose writes an en dash.
	part = strings.NewReplacer(":", "-", "..", "-", "–", "-").Replace(part)
	from, to, isRange := strings.Cut(part, "-")
	first, ok := parseLineNumber(from)
	if !isRange || !ok {
		return One(first), ok
	}
	if strings.TrimSpace(to) == "" {
		return Span{first, max(first, openEnd)}, true
	}
	last, ok := parseLineNumber(to)
	return Span{first, last}, ok
}

func parseLineNumber(s string) (int, bool) {
	n, err := strconv.Atoi(strings.TrimSpace(s))
	return n, err == nil && n >= 1
}
