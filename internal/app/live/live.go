// Package live decides what a reader sees while a command is still running.
package live

import (
	"bytes"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/redact"
)

// A command counts as waiting, like a server, once it has run for patience and
// been silent for quiet. These and the allowances are guesses: enough for a
// start-up message, little next to a preview.
const (
	patience = 2 * time.Second
	quiet    = time.Second
	tick     = 250 * time.Millisecond

	allowance = 3000 // bytes shown early, in all

	// Past the allowance, a longer silence earns a glimpse of the last lines.
	longQuiet    = 5 * time.Second
	maxGlimpses  = 2
	glimpseLines = 4
	glimpseBytes = 600
)

// A Stream captures one stream of a command, and shows some or all of it early.
type Stream struct {
	mu        sync.Mutex
	capture   *fold.Capture
	out       io.Writer
	echo      *echo
	timer     *time.Timer
	lastWrite time.Time
	seen      int // bytes shown from the start
	glimpses  int
	settled   bool // nothing new since the last look
	finished  bool
}

// Held returns a Stream that shows nothing early.
func Held(redactor *redact.Redactor, limit int) *Stream {
	return &Stream{capture: fold.NewCapture(redactor, limit, nil)}
}

// WhenQuiet returns a Stream that shows the few lines of a command that is waiting.
func WhenQuiet(redactor *redact.Redactor, limit int, out io.Writer) *Stream {
	s := Held(redactor, limit)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.out = out
	s.timer = time.AfterFunc(patience, s.look)
	return s
}

// Always returns a Stream that shows every line as it comes.
func Always(redactor *redact.Redactor, limit int, out io.Writer) *Stream {
	e := &echo{out: out}
	s := &Stream{capture: fold.NewCapture(redactor, limit, e), echo: e}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.timer = time.AfterFunc(tick, s.look)
	return s
}

// Write captures p. It fails only when a reader of every line has left.
func (s *Stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	n, err := s.capture.Write(p)
	s.lastWrite, s.settled = time.Now(), false
	if s.echo != nil {
		err = s.echo.err
	}
	return n, err
}

// Finish ends the stream. It returns the output, and how many bytes at its
// start the reader has seen.
func (s *Stream) Finish() (original fold.Original, seen int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.finished = true; s.timer != nil {
		s.timer.Stop()
	}
	original = s.capture.Finish()
	if s.echo != nil {
		return original, len(original.Bytes())
	}
	if original.Dropped() > 0 {
		return original, 0 // the cut may have moved what was seen
	}
	return original, s.seen
}

func (s *Stream) look() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.finished {
		return
	}
	defer s.timer.Reset(tick)
	silence := time.Since(s.lastWrite)
	switch {
	case s.settled:
	case s.echo != nil:
		s.echo.showEarly(s.capture.Peek(s.echo.shown))
	case silence >= quiet:
		s.showPending(silence)
	}
}

func (s *Stream) showPending(silence time.Duration) {
	pending := s.capture.Peek(s.seen)
	switch {
	case bytes.IndexByte(pending, 0) >= 0:
		s.settled = true
	case s.seen+len(pending) <= allowance && s.glimpses == 0:
		_, _ = s.out.Write(pending)
		s.seen, s.settled = s.seen+len(pending), true
	case silence >= longQuiet && s.glimpses < maxGlimpses:
		s.glimpses, s.settled = s.glimpses+1, true
		_, _ = fmt.Fprintf(s.out, "[pleat: still running; its last lines, with the rest to follow at its end]\n%s\n", lastLines(pending))
	}
}

func lastLines(text []byte) []byte {
	text = bytes.TrimRight(text[max(0, len(text)-glimpseBytes):], "\n")
	all := bytes.Split(bytes.ToValidUTF8(text, nil), []byte("\n"))
	return bytes.Join(all[max(0, len(all)-glimpseLines):], []byte("\n"))
}

// An echo passes redacted text on, less the start of a line that it showed early.
type echo struct {
	out            io.Writer
	written, shown int
	err            error
}

func (e *echo) Write(p []byte) (int, error) {
	fresh := p[min(len(p), e.shown-e.written):]
	e.written += len(p)
	e.showEarly(fresh)
	return len(p), nil
}

func (e *echo) showEarly(p []byte) {
	e.shown += len(p)
	if len(p) > 0 && e.err == nil {
		_, e.err = e.out.Write(p)
	}
}
