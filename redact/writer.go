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
)

// A Writer masks the secrets in a stream, and goes on masking each value that it has masked once. Its output does not
// depend on how the input is split across writes. It holds back the unfinished line, or about 150 KB of it. It holds
// back complete lines only from a value on that the next ones may show to be a secret, and at most 64 of those.
// It is not safe for concurrent use.
type Writer struct {
	r      *Redactor
	dst    io.Writer
	err    error
	masked int
	state  state

	// These are set at the first text that is worth it.
	known                *memory
	allSource, everyLine bool

	history []byte // the last lines that were passed on, as they came
	// unmentioned counts the bytes of history that have not been searched for the names of source files.
	unmentioned int
	waiting     []byte // complete lines, of which the first is undecided
	held        []byte // the unfinished line
	// Of a line longer than a window, held starts with scanned bytes that are redacted already. The first sent
	// of those have been passed on, and stay as context.
	scanned, sent int
	// swallowing is set while a secret runs on past the end of a window.
	swallowing   bool
	longIsSource bool
	flushing     bool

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

// Flush passes on the complete lines that are held back, for a reader who cannot wait for the next ones. It masks any
// value that those might have spared.
func (w *Writer) Flush() error {
	if len(w.waiting) > 0 {
		w.flushing = true
		w.writeLines(nil, false)
		w.flushing = false
	}
	return w.err
}

// Close passes on what is held back. It does not close the underlying writer.
func (w *Writer) Close() error {
	w.finishHeld(nil, true)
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
			w.writeLines(p[:n], false)
			return n
		}
	} else if n := lineEnd(head, 0); n < len(head) {
		w.held = append(w.held, head[:n]...)
		w.finishHeld(head[n:n+1], false)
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
	version  int64         // of the memory, when it was scanned
	scanned  chan struct{} // holds a value once suspects is set
}

func (b *batch) scan(r *Redactor, source bool, known *memory) {
	b.load(b.raw)
	b.version = known.version()
	s := scanner{r: r, text: b.text, source: source}
	s.scan()
	s.findKnown(known)
	b.suspects = merge(s.secrets)
	b.scanned <- struct{}{}
}

// split cuts complete lines into batches. It reuses the memory of earlier ones.
func (w *Writer) split(raw []byte) []*batch {
	count := 0
	for ; len(raw) > 0; count++ {
		size := len(raw)
		if size > batchBytes {
			size = min(size, lineEnd(raw, batchBytes-1)+1)
		}
		if count == len(w.batches) {
			w.batches = append(w.batches, new(batch))
		}
		b := w.batches[count]
		b.raw, b.scanned, raw = raw[:size], make(chan struct{}, 1), raw[size:]
	}
	return w.batches[:count]
}

// prepare reads what the run says about its output. Most commands print too little to need that.
func (w *Writer) prepare(text []byte) {
	switch run := w.r.run; {
	case w.known != nil || len(text) < minText:
	case run == nil:
		w.known, w.allSource = new(memory), w.r.source
	default:
		w.known, w.allSource, w.everyLine = run.known(), w.r.source || run.reading().allCode, run.reading().asksSecret
	}
}

// writeLines passes on the lines that wait, and then raw, up to a line that is undecided.
// A second core scans ahead, and this one joins in whenever it would wait.
func (w *Writer) writeLines(raw []byte, final bool) {
	if len(w.waiting) > 0 {
		raw, w.waiting = append(w.waiting, raw...), nil
	}
	w.prepare(raw)
	batches := w.split(raw)
	var claimed atomic.Int64
	scanNext := func() bool {
		i := int(claimed.Add(1)) - 1
		if i < len(batches) {
			batches[i].scan(w.r, w.allSource, w.known)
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
	done := 0
	for _, b := range batches {
		for len(b.scanned) == 0 && scanNext() {
		}
		<-b.scanned
		n := w.writeBatch(b, raw, done, final)
		if done += n; n < len(b.raw) {
			w.waiting = bytes.Clone(raw[done:])
			break
		}
		if len(b.raw) > 2*batchBytes {
			b.view = view{} // or every batch would in time hold the memory for a long line
		}
	}
	w.remember(raw[:done])
}

// remember keeps as much of the lines that were passed on as a rule may look back at.
func (w *Writer) remember(raw []byte) {
	const needed = lookBehind + 1
	if len(w.history) > 2*needed {
		w.history = append(w.history[:0], w.history[len(w.history)-needed:]...)
	}
	w.history, w.unmentioned = append(w.history, raw[max(0, len(raw)-needed):]...), w.unmentioned+len(raw)
}

// writeBatch passes on a batch that starts at offset in all, and returns how many of its bytes were decided.
func (w *Writer) writeBatch(b *batch, all []byte, offset int, final bool) int {
	out, copied, decided := w.out[:0], 0, len(b.raw)
	for start := w.nextSuspect(b, 0); start < len(b.text); {
		end := lineEnd(b.text, start)
		line := span{0, b.rawPosition(end)}
		if start > 0 {
			line.start = b.rawPosition(start-1) + 1
		}
		around := surroundings{w.history, all[:offset+line.start], all[min(len(all), offset+line.end+1):], final}
		v := w.judge(b.raw[line.start:line.end], &around, 0, 0, w.known)
		if v.undecided && !w.flushing {
			decided = line.start
			break
		}
		if w.accept(v, len(around.before)); v.masked > 0 {
			out, copied = append(append(out, b.raw[copied:line.start]...), v.line...), line.end
		}
		start = w.nextSuspect(b, end+1)
	}
	if copied == 0 {
		w.send(b.raw[:decided])
	} else {
		out = append(out, b.raw[copied:decided]...)
		w.send(out)
		w.out = out
	}
	return decided
}

// accept takes the verdict on a line that starts that many bytes after the history.
func (w *Writer) accept(v verdict, offset int) {
	w.state, w.masked = v.state, w.masked+v.masked
	if v.readMentions {
		w.unmentioned = -offset
	}
}

// nextSuspect returns the start of the first line, from position i of a batch's text on, that needs a closer look.
func (w *Writer) nextSuspect(b *batch, i int) int {
	if w.state.block.kind != noBlock || w.state.nest.kind != noNest || w.everyLine || i >= len(b.text) {
		return i
	}
	for len(b.suspects) > 0 && b.suspects[0].end <= i {
		b.suspects = b.suspects[1:]
	}
	next := len(b.text)
	if len(b.suspects) > 0 {
		next = max(i, b.suspects[0].start)
		next -= len(lineBefore(b.text, next, next-i))
	}
	// What has been learned since the scan is sought now. Short steps keep the time linear.
	for from := i; from < next && b.version != w.known.version(); {
		const step = 1 << 10
		text := b.text[from:lineEnd(b.text[:next], min(next, from+step))]
		w.known.find(text, func(found span) { next = min(next, from+found.start-len(lineBefore(text, found.start, found.start))) })
		from += len(text) + 1
	}
	for i < next && w.state.hunk.inFile {
		end := lineEnd(b.text, i)
		w.state.hunk.advance(b.text[i:end])
		i = end + 1
	}
	return next
}

func (w *Writer) finishHeld(lineBreak []byte, final bool) {
	if w.scanned == 0 {
		w.held = append(w.held, lineBreak...)
		w.writeLines(w.held, final)
	} else {
		w.send(append(w.judgeLong(0), lineBreak...)[w.sent:])
	}
	w.held, w.scanned, w.sent = w.held[:0], 0, 0
}

// judgeLong redacts what is held of a line that is longer than a window. No rule looks past such a line.
func (w *Writer) judgeLong(tail int) []byte {
	w.writeLines(nil, true)
	w.prepare(w.held)
	v := w.judge(w.held, &surroundings{earlier: w.history, final: true}, w.sent, tail, w.known)
	w.accept(v, 0)
	w.history = w.history[:0]
	return v.line
}

// writeWindow passes on a long line up to the overlap, where a secret may be incomplete.
func (w *Writer) writeWindow() {
	last := w.held[len(w.held)-1]
	line := w.judgeLong(overlap)
	w.swallowing = runByte.has(last) && bytes.HasSuffix(line, []byte(Marker))
	cut := max(len(line)-overlap, w.sent)
	w.send(line[w.sent:cut])
	w.sent = min(cut, overlap)
	w.held = append(w.held[:0], line[cut-w.sent:]...)
	w.scanned = len(w.held)
}

func (w *Writer) send(p []byte) {
	if w.err == nil && len(p) > 0 {
		_, w.err = w.dst.Write(p)
	}
}
