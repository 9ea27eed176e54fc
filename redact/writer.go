package redact

import (
	"bytes"
	"io"
	"sync"
	"sync/atomic"
)

const (
	// window is how much text is scanned at once. A longer line is scanned a window at a time.
	window     = 128 << 10
	batchBytes = 8 << 10
	// sharedBytes is about the most that two cores share at a time.
	sharedBytes = 512 << 10
	// overlap is how much of a long line is in sight on each side of a window. It holds any private key.
	overlap = 16 << 10
	// maxPasses bounds the rescans of a line, which go on while masking one value uncovers another.
	maxPasses = 8
)

// A Writer masks the secrets in a stream. Its output does not depend on how the input is split across writes,
// and it holds back no more than the unfinished line, or about 150 KB of it. It is not safe for concurrent use.
type Writer struct {
	r      *Redactor
	dst    io.Writer
	err    error
	masked int
	block  block

	held []byte // the unfinished line
	// Of a line longer than a window, held starts with scanned bytes that are redacted already. The first sent
	// of those have been passed on, and stay as context.
	scanned, sent int
	// swallowing is set while a secret runs on past the end of a window.
	swallowing bool

	batches []*batch
	line    view
	out     []byte
}

// NewWriter returns a Writer that passes redacted text on to w.
func (r *Redactor) NewWriter(w io.Writer) *Writer { return &Writer{r: r, dst: w} }

// Masked reports how many values have been masked in the text passed on so far.
func (w *Writer) Masked() int { return w.masked }

// Write passes on every line that p completes. After an error from the underlying writer it passes on nothing more.
func (w *Writer) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0 && w.err == nil; {
		rest = rest[w.consume(rest):]
	}
	if w.err != nil {
		return 0, w.err
	}
	return len(p), nil
}

// Close passes on the unfinished last line. It does not close the underlying writer.
func (w *Writer) Close() error {
	w.finishHeld(nil)
	return w.err
}

// consume handles a prefix of p, and returns its length.
func (w *Writer) consume(p []byte) int {
	if w.swallowing {
		n := wordEnd.find(p, 0)
		w.swallowing = n == len(p)
		return n
	}
	room := window - (len(w.held) - w.scanned)
	head := p[:min(len(p), room)]
	if len(w.held) == 0 {
		if n := shortLinesEnd(p); n > 0 {
			w.writeLines(p[:n])
			return n
		}
	} else if n := lineEnd(head, 0); n < len(head) {
		w.held = append(w.held, head[:n]...)
		w.finishHeld(head[n : n+1])
		return n + 1
	}
	if w.held = append(w.held, head...); len(head) == room {
		w.writeWindow()
	}
	return len(head)
}

// shortLinesEnd returns the length of some leading lines of p, each complete and no longer than a window.
func shortLinesEnd(p []byte) (end int) {
	for end < sharedBytes {
		ahead := p[end:min(len(p), end+window)]
		n := len(ahead) - len(lineBefore(ahead, len(ahead), len(ahead)))
		if n == 0 {
			break
		}
		end += n
	}
	return end
}

// A batch is complete lines. One scan of them all finds the few that have to be rewritten.
type batch struct {
	view
	suspects []span
	scanned  chan struct{} // holds a value once suspects is set
}

func (b *batch) scan(r *Redactor) {
	b.load(b.raw)
	b.suspects = (&scanner{r: r, text: b.text}).suspects()
	b.scanned <- struct{}{}
}

// split cuts complete lines into batches. It reuses the memory of earlier ones.
func (w *Writer) split(raw []byte) []*batch {
	count := 0
	for ; len(raw) > 0; count++ {
		size := len(raw)
		if size > batchBytes {
			size = lineEnd(raw, batchBytes-1) + 1
		}
		if count == len(w.batches) {
			w.batches = append(w.batches, new(batch))
		}
		b := w.batches[count]
		b.raw, b.scanned, raw = raw[:size], make(chan struct{}, 1), raw[size:]
	}
	return w.batches[:count]
}

// writeLines passes on complete lines. A second core scans ahead, and this one joins in whenever it would wait.
func (w *Writer) writeLines(raw []byte) {
	batches := w.split(raw)
	var claimed atomic.Int64
	scanNext := func() bool {
		i := int(claimed.Add(1)) - 1
		if i < len(batches) {
			batches[i].scan(w.r)
		}
		return i < len(batches)
	}
	if len(batches) > 1 {
		var helper sync.WaitGroup
		defer helper.Wait()
		helper.Go(func() {
			for scanNext() {
			}
		})
	}
	for _, b := range batches {
		for len(b.scanned) == 0 && scanNext() {
		}
		<-b.scanned
		w.writeBatch(b)
		if len(b.raw) > 2*batchBytes {
			b.view = view{} // or every batch would in time hold the memory for a long line
		}
	}
}

func (w *Writer) writeBatch(b *batch) {
	raw, suspects := b.raw, b.suspects
	out, copied := w.out[:0], 0
	for next := 0; next < len(raw); {
		if w.block.kind == noBlock {
			for len(suspects) > 0 && b.rawPosition(suspects[0].start) < next {
				suspects = suspects[1:]
			}
			if len(suspects) == 0 {
				break
			}
			suspect := b.rawPosition(suspects[0].start)
			next = suspect - len(lineBefore(raw, suspect, suspect))
		}
		end := lineEnd(raw, next)
		before := w.masked
		if line := w.redactLine(raw[next:end], 0, 0); w.masked > before {
			out, copied = append(append(out, raw[copied:next]...), line...), end
		}
		next = end + 1
	}
	if copied > 0 {
		out = append(out, raw[copied:]...)
		w.out, raw = out, out
	}
	w.send(raw)
}

func (w *Writer) finishHeld(lineBreak []byte) {
	if len(w.held) > 0 {
		line := w.redactLine(w.held, w.sent, 0)
		w.send(append(line, lineBreak...)[w.sent:])
	}
	w.held, w.scanned, w.sent = w.held[:0], 0, 0
}

// writeWindow passes on a long line up to the overlap, where a secret may be incomplete.
func (w *Writer) writeWindow() {
	last := w.held[len(w.held)-1]
	line := w.redactLine(w.held, w.sent, overlap)
	w.swallowing = runByte.has(last) && bytes.HasSuffix(line, []byte(Marker))
	cut := max(len(line)-overlap, w.sent)
	w.send(line[w.sent:cut])
	w.sent = min(cut, overlap)
	w.held = append(w.held[:0], line[cut-w.sent:]...)
	w.scanned = len(w.held)
}

// redactLine masks the secrets that start in line, apart from its first head and last tail bytes.
// It scans its own result until nothing changes, so that redacting twice gives the same text as once.
func (w *Writer) redactLine(line []byte, head, tail int) []byte {
	entering := w.block
	for pass := range maxPasses {
		w.line.load(line)
		s := scanner{r: w.r, text: w.line.text, block: entering}
		s.findBlocks()
		s.scan()
		// A caller's rule may mask the very line that opens a block.
		if pass == 0 || s.block.kind == keyBlock || w.block.kind != keyBlock {
			w.block = s.block
		}
		var out []byte
		copied, limit := 0, len(line)-tail
		for _, secret := range s.merged() {
			raw := w.line.rawSpan(secret)
			if raw.start < head || raw.start >= limit {
				continue
			}
			out, copied = w.line.appendMarker(append(out, line[copied:raw.start]...), secret), raw.end
			if pass == 0 || !contains(s.text[secret.start:secret.end], Marker) {
				w.masked++
			}
		}
		if copied == 0 {
			break
		}
		tail = min(tail, len(line)-copied)
		line = append(out, line[copied:]...)
	}
	return line
}

func (w *Writer) send(p []byte) {
	if w.err == nil && len(p) > 0 {
		_, w.err = w.dst.Write(p)
	}
}
