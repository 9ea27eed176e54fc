package fold

import (
	"bytes"
	"errors"
	"io"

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
		c.kept.limit = max(limit, 4*buffer.NoteBytes)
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

// Flush stops waiting for later lines to decide on a value, and masks it. See [redact.Writer.Flush].
func (c *Capture) Flush() { _ = c.redacting.Flush() } // as in Finish, it cannot fail

// Pending returns what is safe to show of the text that redaction still holds
// back, such as a prompt. It follows all that ReadAt can return.
func (c *Capture) Pending() []byte { return c.redacting.Pending() }

// ReadAt reads the redacted output so far, by its offsets before any cut. It
// fails at bytes that the limit has dropped.
func (c *Capture) ReadAt(p []byte, offset int64) (int, error) { return c.kept.readAt(p, offset) }

// Snapshot returns a copy of the output so far, with what is pending. The capture goes on.
func (c *Capture) Snapshot() Original {
	kept := c.kept
	kept.data = bytes.Clone(kept.data)
	data, dropped := kept.join()
	return Original{data: append(data, c.Pending()...), masked: c.redacting.Masked(), dropped: dropped}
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
	return buffer.JoinEnds(h.data[:h.limit/2-buffer.NoteBytes], tail, h.total)
}

func (h *headAndTail) readAt(p []byte, offset int64) (n int, err error) {
	half := int64(h.limit / 2)
	for at := offset; n < len(p); at = offset + int64(n) {
		held := h.data
		switch ring := int64(len(h.data)) - half; {
		case at >= h.total:
			return n, io.EOF
		case h.total <= int64(len(h.data)):
			held = held[at:]
		case at < half:
			held = held[at:half]
		case at < h.total-ring:
			return n, errors.New("these bytes were dropped at the capture limit")
		default:
			held = held[half+(at-half)%ring:]
			held = held[:min(int64(len(held)), h.total-at)]
		}
		n += copy(p[n:], held)
	}
	return n, nil
}
