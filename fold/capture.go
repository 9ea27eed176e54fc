package fold

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/pleat/pleat/internal/text/buffer"
	"github.com/pleat/pleat/redact"
)

// An Original is an output after redaction: what is stashed, and what a display
// selects from. Only a [Capture] makes one, so nothing unredacted can be folded.
type Original struct {
	data    []byte
	masked  int
	dropped int64
}

// Bytes returns the redacted output, which the caller must not change.
func (o Original) Bytes() []byte { return o.data }

// Masked returns how many secrets were replaced.
func (o Original) Masked() int { return o.masked }

// Dropped returns how many bytes a capture's limit cut from the middle.
func (o Original) Dropped() int64 { return o.dropped }

// Redacted returns the Original of an output that is already in memory.
// A nil redactor applies the built-in rules.
func Redacted(output []byte, redactor *redact.Redactor) Original {
	data, masked := orBuiltIn(redactor).Bytes(output)
	return Original{data: data, masked: masked}
}

func orBuiltIn(redactor *redact.Redactor) *redact.Redactor {
	if redactor == nil {
		return new(redact.Redactor)
	}
	return redactor
}

// A Capture collects an output as it is written, redacted and in bounded memory.
// It is not safe for concurrent use.
type Capture struct {
	redacting *redact.Writer
	kept      headAndTail
}

// NewCapture returns a Capture that keeps at most limit bytes: past that, the
// start and the end. A limit of 0 keeps everything. If live is not nil, it gets
// every redacted line at once. A nil redactor applies the built-in rules.
func NewCapture(redactor *redact.Redactor, limit int, live io.Writer) *Capture {
	c := &Capture{kept: headAndTail{limit: limit, live: live}}
	if limit > 0 {
		c.kept.limit = max(limit, 4*noteBytes)
	}
	c.redacting = orBuiltIn(redactor).NewWriter(&c.kept)
	return c
}

// Write never fails, so that the command behind it never blocks.
func (c *Capture) Write(p []byte) (int, error) { return c.redacting.Write(p) }

// Peek returns the redacted output so far, from offset on, with what is safe to
// show of an unfinished line. It is empty once the limit has been passed.
func (c *Capture) Peek(offset int) []byte {
	if c.kept.total > int64(len(c.kept.data)) {
		return nil
	}
	complete, pending := c.kept.data, c.redacting.Pending()
	if offset > len(complete) {
		return pending[min(len(pending), offset-len(complete)):]
	}
	return append(complete[offset:len(complete):len(complete)], pending...)
}

// Finish ends the capture.
func (c *Capture) Finish() Original {
	_ = c.redacting.Close() // it only fails when headAndTail does, which is never
	data, dropped := c.kept.join()
	return Original{data: data, masked: c.redacting.Masked(), dropped: dropped}
}

// headAndTail fills data up to limit, then uses its second half as a ring.
type headAndTail struct {
	data  []byte
	limit int
	next  int // the oldest byte of the ring, from its start
	total int64
	live  io.Writer
}

// noteBytes is the room for the line that says what was dropped.
const noteBytes = 80

func (h *headAndTail) Write(p []byte) (int, error) {
	written := len(p)
	h.total += int64(written)
	if h.live != nil {
		_, _ = h.live.Write(p) // a reader that left must not stop the capture
	}
	room := len(p)
	if h.limit > 0 {
		room = min(room, h.limit-len(h.data))
		h.reserve(room)
	}
	h.data, p = append(h.data, p[:room]...), p[room:]
	for ring := h.data[min(h.limit/2, len(h.data)):]; len(p) > 0; {
		n := copy(ring[h.next:], p)
		h.next, p = (h.next+n)%len(ring), p[n:]
	}
	return written, nil
}

// reserve takes the room for a large output at once. Untouched pages cost
// nothing, while growing step by step would copy the output several times.
func (h *headAndTail) reserve(n int) {
	const small, step = 256 << 10, 64 << 20
	if need := len(h.data) + n; need > cap(h.data) && need > small {
		h.data = append(buffer.New(min(h.limit, max(step, 2*need))), h.data...)
	}
}

func (h *headAndTail) join() (data []byte, dropped int64) {
	if h.total <= int64(len(h.data)) {
		return h.data, 0
	}
	ring := h.data[h.limit/2:]
	tail := append(bytes.Clone(ring[h.next:]), ring[:h.next]...)
	head := h.data[:h.limit/2-noteBytes]
	head, tail = head[:lastBreak(head)], tail[firstBreak(tail):]
	dropped = h.total - int64(len(head)+len(tail))
	if !bytes.HasSuffix(head, []byte("\n")) {
		head = append(head, '\n')
	}
	head = fmt.Appendf(head, "[pleat: %d bytes dropped here, past the capture limit]\n", dropped)
	return append(head, tail...), dropped
}

// breakSearch is how far a cut moves to fall between lines, not just characters.
const breakSearch = 4096

func lastBreak(head []byte) int {
	from := max(0, len(head)-breakSearch)
	if i := bytes.LastIndexByte(head[from:], '\n'); i >= 0 {
		return from + i + 1
	}
	end := len(head) - 1
	for end > len(head)-utf8.UTFMax && !utf8.RuneStart(head[end]) {
		end--
	}
	return end
}

func firstBreak(tail []byte) int {
	if i := bytes.IndexByte(tail[:min(len(tail)/2, breakSearch)], '\n'); i >= 0 {
		return i + 1
	}
	start := 0
	for start < utf8.UTFMax-1 && !utf8.RuneStart(tail[start]) {
		start++
	}
	return start
}
