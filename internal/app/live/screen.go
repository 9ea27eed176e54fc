package live

import (
	"errors"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/pleat/pleat/internal/app/ledger"
)

// A Screen is a file on which the reader gets a command's lines and pleat's
// notices.
type Screen struct {
	file     *os.File
	stopping <-chan struct{}

	// printed and lines count what print has printed. Only one goroutine calls that.
	printed ledger.Size
	lines   int

	mu      sync.Mutex
	midLine bool
	err     error
}

// stallLimit is how long a write may block once pleat has been told to stop.
const stallLimit = 3 * time.Second

var errStalled = errors.New("its reader takes no more")

// Write prints p. After an error it prints nothing more, and returns that error.
func (s *Screen) Write(p []byte) (int, error) {
	if err := s.write(p); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (s *Screen) write(p []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(p) == 0 || s.err != nil {
		return s.err
	}
	s.midLine = p[len(p)-1] != '\n'
	// pleat outlasts signals to print its display, but not behind a reader that is stuck.
	written := make(chan error, 1)
	go func() {
		_, err := s.file.Write(p)
		written <- err
	}()
	select {
	case s.err = <-written:
	case <-s.stopping:
		select {
		case s.err = <-written:
		case <-time.After(stallLimit):
			s.err = errStalled
		}
	}
	return s.err
}

// print prints text, and counts it as shown early.
func (s *Screen) print(text string) {
	if text != "" && s.write([]byte(text)) == nil {
		s.printed, s.lines = s.printed.Plus(ledger.SizeOf(text)), s.lines+strings.Count(text, "\n")
	}
}

// lineBreak returns what ends the line that the screen is in the middle of, if it is.
func (s *Screen) lineBreak() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.midLine {
		return "\n"
	}
	return ""
}

func (s *Screen) printLine(text string) { s.print(s.lineBreak() + text) }

func (s *Screen) failure() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}
