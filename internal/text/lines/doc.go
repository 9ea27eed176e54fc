// Package lines numbers the lines of an output. Previews, ranges, grep and
// answers all go through a Doc, so they agree on what line N is.
package lines

import (
	"bytes"
	"iter"
	"sort"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
)

// A Doc is an immutable text, split at line feeds. It is safe for concurrent use.
type Doc struct {
	text   string
	count  int
	stride int   // lines from one entry of starts to the next
	starts []int // offsets of lines 1, 1+stride, 1+2*stride…
	layout layout
	base   int
}

// minBytesPerEntry keeps the table of offsets under a quarter of the text,
// however short the lines are.
const minBytesPerEntry = 32

// New indexes data, which must not change afterwards. UTF-16 with a byte order
// mark is read as the text that it encodes.
func New(data []byte) *Doc {
	data = decodeUTF16(data)
	return index(unsafe.String(unsafe.SliceData(data), len(data)))
}

// Part returns the lines of s as a Doc of their own, numbered from 1.
func (d *Doc) Part(s Span) *Doc {
	part := index(d.Slice(s))
	part.base, part.layout.ciStamps = d.base+s.First-1, d.layout.ciStamps
	return part
}

// InWhole returns s as it is numbered in the output that d is a part of.
func (d *Doc) InWhole(s Span) Span { return Span{s.First + d.base, s.Last + d.base} }

func index(text string) *Doc {
	d := &Doc{text: text}
	middle := d.skip(len(text)/2, 1)
	var above, below int
	d.both(func() { above = strings.Count(d.text[:middle], "\n") }, func() { below = strings.Count(d.text[middle:], "\n") })
	if d.count = above + below; d.text != "" && !strings.HasSuffix(d.text, "\n") {
		d.count++
	}
	d.stride = 1 + d.count*minBytesPerEntry/(len(text)+4096)
	d.starts = make([]int, (d.count+d.stride-1)/d.stride)
	if middle == len(text) {
		above = d.count
	}
	split := (above + d.stride - 1) / d.stride
	d.both(func() { d.fill(d.starts[:split], 0) }, func() { d.fill(d.starts[split:], d.skip(middle, split*d.stride-above)) })
	d.layout = detectLayout(d)
	return d
}

// both does the work on the two halves of a text, at once if it is large.
func (d *Doc) both(first, second func()) {
	const parallelBytes = 1 << 20
	var group sync.WaitGroup
	if len(d.text) < parallelBytes {
		second()
	} else {
		group.Go(second)
	}
	first()
	group.Wait()
}

func (d *Doc) fill(starts []int, offset int) {
	for i := range starts {
		starts[i], offset = offset, d.skip(offset, d.stride)
	}
}

func decodeUTF16(data []byte) []byte {
	marked := bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff})
	if !marked || len(data)%2 != 0 {
		return data
	}
	// The decoder replaces what it cannot read, so it has no error to return.
	decoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	return decoded
}

// skip returns the offset that lies count lines after offset.
func (d *Doc) skip(offset, count int) int {
	for range count {
		i := strings.IndexByte(d.text[offset:], '\n')
		if i < 0 {
			return len(d.text)
		}
		offset += i + 1
	}
	return offset
}

// Len returns the number of lines.
func (d *Doc) Len() int { return d.count }

// All returns the span of every line.
func (d *Doc) All() Span { return Span{1, d.count} }

// Content returns the whole text.
func (d *Doc) Content() string { return d.text }

// Offset returns where line n starts in Content; past the last line, its length.
func (d *Doc) Offset(n int) int {
	if n > d.count {
		return len(d.text)
	}
	n = max(n, 1) - 1
	return d.skip(d.starts[n/d.stride], n%d.stride)
}

// LineAt returns the line that holds the byte at offset in Content.
func (d *Doc) LineAt(offset int) int {
	entry := sort.SearchInts(d.starts, offset+1) - 1
	if entry < 0 {
		return 0
	}
	return 1 + entry*d.stride + strings.Count(d.text[d.starts[entry]:min(offset, len(d.text))], "\n")
}

// Slice returns the exact text of s, line ends included.
func (d *Doc) Slice(s Span) string {
	if s.Len() == 0 {
		return ""
	}
	return d.text[d.Offset(s.First):d.Offset(s.Last+1)]
}

// Raw returns line n without its line feed, or "" when there is no such line.
func (d *Doc) Raw(n int) string {
	if n < 1 {
		return ""
	}
	return strings.TrimSuffix(d.Slice(One(n)), "\n")
}

// Text returns line n as a reader should see it; see [Doc.Tidy].
func (d *Doc) Text(n int) string { return d.Tidy(d.Raw(n)) }

// Lines yields the number and [Doc.Text] of each line of s.
func (d *Doc) Lines(s Span) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		s = s.Within(d.All())
		n := s.First
		for raw := range strings.Lines(d.Slice(s)) {
			if !yield(n, d.Tidy(strings.TrimSuffix(raw, "\n"))) {
				return
			}
			n++
		}
	}
}
