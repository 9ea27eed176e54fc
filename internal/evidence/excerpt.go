package evidence

import (
	"bytes"
	"fmt"
	"io"
	"math"

	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// A Range is the lines that a caller asked for. An end that was not given is 0.
type Range struct{ Start, End int }

// span fills in the open ends: from the first line, and for length lines, or to
// the last one when length is 0.
func (r Range) span(length int) lines.Span {
	span := lines.Span{First: max(r.Start, 1), Last: r.End}
	if r.End == 0 {
		span.Last = math.MaxInt
		if length > 0 && span.First < math.MaxInt-length {
			span.Last = span.First + length - 1
		}
	}
	return span
}

// Why lines are left out: the kind of an omitted section.
const (
	kindPassing   = "passing tests"
	kindUnchanged = "unchanged"
	kindOutside   = "outside range"
)

// An excerpt is some of the lines of an original, exactly.
type excerpt struct {
	span  lines.Span // 1-0 when the original is empty
	total int
	bytes *io.SectionReader
}

// cut finds want in original, which it numbers as lines.Doc does, but in
// constant memory. The span may run past the end, but must start inside.
func cut(original *io.SectionReader, want lines.Span) (excerpt, error) {
	from, to := int64(0), original.Size()
	feeds, offset, unfinished := 0, int64(0), false
	err := eachChunk(original, func(chunk []byte) error {
		count := bytes.Count(chunk, []byte{'\n'})
		mark := func(feed int, at *int64) {
			if feeds < feed && feed <= feeds+count {
				*at = offset + int64(afterFeed(chunk, feed-feeds))
			}
		}
		mark(want.First-1, &from)
		mark(want.Last, &to)
		feeds, offset, unfinished = feeds+count, offset+int64(len(chunk)), chunk[len(chunk)-1] != '\n'
		return nil
	})
	if err != nil {
		return excerpt{}, err
	}
	total := feeds
	if unfinished {
		total++
	}
	if want.First > max(total, 1) {
		return excerpt{}, fmt.Errorf("line %d is past the end; give a lower --start-line (the last line is %d)", want.First, total)
	}
	return excerpt{want.Within(lines.Span{First: 1, Last: total}), total, io.NewSectionReader(original, from, to-from)}, nil
}

// afterFeed returns the offset that follows the nth line feed in chunk.
func afterFeed(chunk []byte, n int) (offset int) {
	for range n {
		offset += bytes.IndexByte(chunk[offset:], '\n') + 1
	}
	return offset
}

// omitting returns the sections of an original of total lines that are not shown.
func omitting(shown lines.Span, total int, kind string) []render.Gap {
	gaps := []render.Gap{}
	for _, span := range lines.Complement([]lines.Span{shown}, lines.Span{First: 1, Last: total}) {
		gaps = append(gaps, render.Gap{Span: span, Label: kind})
	}
	return gaps
}

var nothing = lines.Span{First: 1, Last: 0}

// An Excerpt is the part that the replies of read and retrieve share.
type Excerpt struct {
	lines.Span
	TotalLines int          `json:"total_lines"`
	Omitted    []render.Gap `json:"omitted_sections"`
	Encoding   string       `json:"encoding"`
	Content    string       `json:"content"` // last: see writeReply
}

// describe returns e as a reply gives it; kind says why the other lines are left out.
func (e excerpt) describe(kind string) (Excerpt, content, error) {
	c, err := inspect(e.bytes)
	described := Excerpt{Span: e.span, TotalLines: e.total, Omitted: omitting(e.span, e.total, kind), Encoding: "utf-8"}
	if c.binary {
		described.Encoding = "base64"
	}
	if e.span.Len() == 0 {
		described.Span = lines.Span{}
	}
	return described, c, err
}
