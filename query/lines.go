package query

import (
	"cmp"
	"fmt"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/text/lines"
)

// LinesOptions adjust [Output.Lines].
type LinesOptions struct {
	// Budget bounds the page; 5,000 tokens by default.
	Budget Tokens
	// FromByte and ToByte, counted from 1, select part of the first line's tidied text.
	FromByte, ToByte int
	// MaxBytes and MaxLines, if set, bound the page too.
	MaxBytes, MaxLines int
}

// Lines returns the lines of spans, or of the whole output when there are none.
// No line is shortened: one that exceeds the budget continues on the next page.
func (o *Output) Lines(spans []Span, options LinesOptions) (Page, error) {
	spans = o.within(spans)
	if len(spans) == 0 {
		return Page{}, nil
	}
	p := newPager(o.doc.Text, rank.Tokens(cmp.Or(max(options.Budget, 0), linesBudget)).Min(rank.Bytes(options.MaxBytes)).Min(rank.Lines(options.MaxLines)))
	first := spans[0].First
	text, restByte, err := excerpt(o.doc.Text(first), options.FromByte, options.ToByte, p.Left().Tokens, p.Left().Bytes)
	if err != nil {
		return Page{}, fmt.Errorf("line %d: %w", first, err)
	}
	p.add(Line{first, text})
	if restByte > 0 {
		p.page.Rest, p.page.RestByte = spans, restByte
	} else {
		spans[0].First++
		p.fill(lines.Merge(spans))
	}
	return p.finish(), nil
}

// excerpt returns bytes from to to of text, or as many as fit the limits and
// where the rest starts. It cuts between characters, and between lines if it can.
func excerpt(text string, from, to int, budget Tokens, maxBytes int) (part string, restByte int, err error) {
	if from > max(1, len(text)) {
		return "", 0, fmt.Errorf("byte %d is past the end; there are %d", from, len(text))
	}
	start := runeStart(text, max(from, 1)-1)
	if to > 0 && to < len(text) {
		text = text[:max(runeStart(text, to), start)]
	}
	text = text[start:]
	most := min(len(text), maxBytes)
	if most/maxBytesPerToken > int(budget) {
		most = int(budget) * maxBytesPerToken
	} else if most == len(text) && costOf(text) <= budget {
		return text, 0, nil
	}
	end := sort.Search(most, func(n int) bool { return costOf(text[:n+1]) > budget })
	end = runeStart(text, min(len(text), max(end, utf8.UTFMax)))
	if line := strings.LastIndexByte(text[:end], '\n'); line >= 0 {
		end = line + 1
	}
	if end == len(text) {
		return text, 0, nil
	}
	return text[:end], start + end + 1, nil
}

// runeStart moves offset back to the start of the character that it is in.
func runeStart(text string, offset int) int {
	for start := offset; start >= 0 && start > offset-utf8.UTFMax && start < len(text); start-- {
		if _, size := utf8.DecodeRuneInString(text[start:]); size > 1 && start+size > offset {
			return start
		}
	}
	return offset
}

// Raw returns the exact bytes of spans, or of the whole output when there are
// none. The lines of UTF-16 text come as UTF-8.
func (o *Output) Raw(spans []Span) []byte {
	if len(spans) == 0 {
		return o.data
	}
	var raw []byte
	for _, span := range o.within(spans) {
		raw = append(raw, o.doc.Slice(span)...)
	}
	return raw
}

func numbered(shown []Line) string {
	var out strings.Builder
	for _, line := range shown {
		out.WriteString(strconv.Itoa(line.Number))
		out.WriteByte(':')
		out.WriteString(line.Text)
		out.WriteByte('\n')
	}
	return out.String()
}
