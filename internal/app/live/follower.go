package live

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/text/lines"
)

const (
	// pieceBytes is how much is judged between two looks at the clock.
	pieceBytes = 64 << 10
	// maxBacklog is how far a follower may lag before it skips to the end. The last display still sees everything.
	maxBacklog = 16 << 20
	// quiet is the silence after which a command counts as waiting.
	quiet = time.Second
)

// A follower reads one stream behind its writer, and prints what its picker chooses.
type follower struct {
	*stream
	picker *picker

	offset int64 // of the first byte that the picker has not had
	line   int   // the line that holds it
	// rest is what there is of that line, or its end if it is long.
	rest      string
	restBytes int64
	binary    bool
	paused    int64 // the size of the stream at its last pause

	// The reader has the first seen bytes, and the lines of shown. last is the latest of those.
	seen  int64
	shown []fold.Span
	last  int
	// begun is the unfinished line that was printed last.
	begun line
	// preview is the display that a signal brought about, of the first preview.Bytes bytes.
	preview fold.Display
}

// follow gives the picker what is new, until done says to stop.
func (f *follower) follow(backlog int64, done func() bool) {
	for !f.binary {
		p := f.read(f.offset, pieceBytes, backlog)
		if p.skipped {
			f.offset, f.line = p.offset, p.line
			f.picker.openingLeft = 0
		}
		end := bytes.LastIndexByte(p.data, '\n') + 1
		doc := lines.New(p.data[:end])
		if f.binary = bytes.IndexByte(p.data, 0) >= 0 && f.offset == 0; f.binary {
			return
		}
		first := 1
		if p.skipped && end > 0 { // its start is missing
			first, f.line = 2, f.line+1
		}
		for n, text := range doc.Lines(fold.Span{First: first, Last: doc.Len()}) {
			l := line{n: f.line, text: clip(text)}
			if f.picker.openingLeft > 0 {
				l.raw, l.end = doc.Slice(lines.One(n)), f.offset+int64(doc.Offset(n+1))
			}
			f.picker.add(l)
			f.line++
		}
		f.offset, f.rest = f.offset+int64(end), string(p.data[max(end, len(p.data)-2*lineBytes):])
		if f.restBytes = int64(len(p.data) - end); f.restBytes >= pieceBytes { // a line that never ends, such as a spinner's
			f.offset, f.restBytes = f.offset+f.restBytes-int64(len(f.rest)), int64(len(f.rest))
			f.picker.openingLeft = 0
		}
		f.picker.judge(true)
		if len(p.data) < pieceBytes || done() {
			return
		}
	}
}

// clip marks a line that it shortens.
func clip(text string) string {
	if len(text) <= lineBytes {
		return text
	}
	return strings.ToValidUTF8(text[:lineBytes], "") + "…"
}

// waits reports whether the command has gone quiet, and the picker has had all that it printed.
func (f *follower) waits(now status) bool { return now.silence >= quiet && f.caughtUp(now) }

func (f *follower) caughtUp(now status) bool {
	return now.bytes == f.offset+f.restBytes && f.picker.next == len(f.picker.recent) && !f.binary
}

// release prints the whole lines that have been picked.
func (f *follower) release() {
	if now := f.status(); f.waits(now) && f.paused != now.bytes {
		f.paused = now.bytes
		f.picker.pause()
	}
	if p := f.picker; p.keepsWhole && p.openingLeft == 0 && f.seen == 0 {
		// It is too long to come through, so the last display will do better with all of it.
		p.picked = slices.DeleteFunc(p.picked, func(l line) bool { return l.opening })
	}
	if !f.picker.news { // its failures are kept for a signal
		count := slices.IndexFunc(append(f.picker.picked, line{}), func(l line) bool { return !l.opening })
		f.print(f.picker.picked[:count])
		f.picker.picked = f.picker.picked[count:]
		return
	}
	f.printPicked()
}

func (f *follower) printPicked() {
	f.print(f.picker.picked)
	f.picker.picked = nil
}

func (f *follower) print(chosen []line) {
	var out strings.Builder
	for _, l := range chosen {
		text, goesOn := f.word(l)
		if out.Len() == 0 && text != "" && !goesOn {
			out.WriteString(f.screen.lineBreak())
		}
		out.WriteString(text)
	}
	f.screen.print(out.String())
}

// word returns the text that shows l, and whether that goes on from an unfinished
// line on the screen. It notes that the reader has the line.
func (f *follower) word(l line) (text string, goesOn bool) {
	if l.n <= f.last {
		return "", false
	}
	l.text += "\n"
	text, goesOn = f.unshown(l)
	if l.opening {
		f.seen = l.end
	} else if len(l.text) <= lineBytes+1 { // it was not clipped
		f.shown = append(f.shown, fold.Span{First: max(f.last+1, l.n-l.blanksAbove), Last: l.n})
	}
	f.last = l.n
	return text, goesOn
}

// unshown returns the part of l that the screen lacks, after the marker of any gap.
func (f *follower) unshown(l line) (text string, goesOn bool) {
	text, had := l.text, f.begun.text
	if l.opening {
		text, had = l.raw, f.begun.raw
	}
	if rest, found := strings.CutPrefix(text, had); found && l.n == f.begun.n {
		return rest, true
	}
	return f.marker(l) + text, false
}

// marker returns the line that stands for what lies between the last line shown and l.
func (f *follower) marker(l line) string {
	gap := fold.Span{First: max(f.last, min(f.begun.n, l.n-1)) + 1, Last: l.n - 1}
	switch {
	case gap.Len() <= l.blanksAbove:
		return ""
	case f.offset > f.limit: // the stash numbers these lines in another way
		return "[…]\n"
	}
	return fmt.Sprintf("[… %s]\n", gap)
}
