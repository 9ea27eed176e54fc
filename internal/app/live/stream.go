package live

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"sync"
	"syscall"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/stash"
)

// An output gets a spool once it is spoolAge old, so that a kill loses less than
// a second, or once it has spoolBytes, which will be stashed in any case.
const (
	spoolAge   = 400 * time.Millisecond
	spoolBytes = 256 << 10
)

// A stream takes one of a command's streams, or both together. It redacts them
// into memory and, in time, into a spool. It is safe for concurrent use.
type stream struct {
	name   string
	ref    cas.Ref
	limit  int64
	screen *Screen
	// newSpool is nil for a stream that needs none.
	newSpool func(soFar []byte, dropped int64, broken *stash.Spool) (*stash.Spool, error)

	mu      sync.Mutex
	capture *fold.Capture
	// settled counts the bytes that redaction has passed on, and lines their line
	// feeds. ahead is the safe part of what it still holds.
	settled int64
	lines   int
	ahead   []byte
	stale   bool // ahead is out of date

	firstWrite, lastWrite time.Time
	// heldSince is when redaction may have begun to hold back the lines that it holds now.
	heldSince time.Time

	spool       *stash.Spool
	toSpool     *bufio.Writer // empty whenever mu is free
	spoolFailed bool          // the spool must be replaced
	spoolErr    error         // why there can be none

	// A stream that passes through prints every byte as it comes; sent counts them.
	passesThrough bool
	sent          int64

	readerLeft bool
	cut        string // why reading stopped early
}

// Write takes what the command printed. It fails only when the reader has left.
func (s *stream) Write(p []byte) (n int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.readerLeft || errors.Is(s.screen.failure(), syscall.EPIPE) {
		s.cut = "its reader left"
		err = syscall.EPIPE
	} else if s.cut != "" {
		return len(p), nil
	}
	defer func() {
		if fault := recover(); fault != nil { // text that cannot be redacted cannot be kept
			s.cut = fmt.Sprintf("the rest was discarded after an internal fault (%T)", fault)
		}
	}()
	if s.lastWrite, s.stale = time.Now(), true; s.firstWrite.IsZero() {
		s.firstWrite = s.lastWrite
	}
	before := s.settled
	_, _ = s.capture.Write(p) // it never fails
	if s.settled > before || s.heldSince.IsZero() {
		s.heldSince = s.lastWrite
	}
	s.flushSpool()
	if s.settled >= spoolBytes || s.spoolFailed {
		s.openSpool()
	}
	return len(p), err
}

// redacted is the side of a stream that the capture writes to.
type redacted struct{ *stream }

func (s redacted) Write(p []byte) (int, error) {
	if s.spool != nil {
		_, _ = s.toSpool.Write(p) // Flush returns the error
	}
	s.send(p)
	s.settled, s.lines, s.ahead = s.settled+int64(len(p)), s.lines+bytes.Count(p, []byte("\n")), s.ahead[min(len(p), len(s.ahead)):]
	return len(p), nil
}

// send prints what is new in p, which follows the settled bytes, if the stream passes through.
func (s *stream) send(p []byte) {
	if end := s.settled + int64(len(p)); s.passesThrough && end > s.sent {
		_ = s.screen.write(p[max(0, s.sent-s.settled):]) // the screen keeps its error
		s.sent = end
	}
}

func (s *stream) flushSpool() {
	if s.spool != nil && s.toSpool.Flush() != nil {
		s.spoolFailed = true
	}
}

// openSpool makes sure of a spool. One that a full disk has broken gives way to one elsewhere.
func (s *stream) openSpool() {
	var broken *stash.Spool
	if s.spoolFailed {
		broken, s.spool, s.spoolFailed = s.spool, nil, false
		defer broken.Discard() // only once there is another, so that the ref always leads somewhere
	}
	if s.spool == nil && s.spoolErr == nil && s.newSpool != nil {
		soFar, dropped := s.soFar()
		s.spool, s.spoolErr = s.newSpool(soFar, dropped, broken)
		// Redaction passes on a few kilobytes at a time, which cost twice as much to write and hash.
		s.toSpool, s.stale = bufio.NewWriterSize(s.spool, spoolBytes), true
	}
}

// soFar returns what the capture holds of the settled bytes.
func (s *stream) soFar() (data []byte, dropped int64) {
	all := s.capture.Snapshot()
	return all.Bytes()[:len(all.Bytes())-len(s.capture.Pending())], all.Dropped()
}

// flush brings the spool and the screen up to date with an unfinished line. With
// named set, the stream's ref is about to be printed, so even an empty one gets
// its spool. It returns why there is none.
func (s *stream) flush(named bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.heldSince.IsZero() && time.Since(s.heldSince) >= spoolAge {
		s.capture.Flush()
		s.flushSpool()
		s.heldSince, s.stale = time.Time{}, true
	}
	if aged := !s.firstWrite.IsZero() && time.Since(s.firstWrite) >= spoolAge; aged || named || s.spoolFailed {
		s.openSpool()
	}
	if s.stale {
		s.ahead, s.stale = s.capture.Pending(), false
		s.spoolFailed = s.spool != nil && s.spool.WriteAhead(s.ahead) != nil
		s.send(s.ahead)
	}
	return s.spoolErr
}

// passThrough prints all that follows the first seen bytes, now and from now on.
func (s *stream) passThrough(seen int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.passesThrough {
		return
	}
	soFar, _ := s.soFar()
	_ = s.screen.write(soFar[min(int64(len(soFar)), seen):]) // the screen keeps its error
	s.passesThrough, s.sent, s.stale = true, max(seen, s.settled), true
}

func (s *stream) hangUp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.readerLeft = true
}

// A status is a stream at one moment.
type status struct {
	bytes         int64
	lines         int
	silence       time.Duration
	passesThrough bool
}

func (s *stream) status() status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return status{s.settled + int64(len(s.ahead)), s.lines, time.Since(s.lastWrite), s.passesThrough}
}

// A piece is some of a stream's bytes.
type piece struct {
	data []byte
	// If skipped is set, the piece starts later than was asked: at offset, in line.
	skipped bool
	offset  int64
	line    int
}

// read returns up to size bytes from offset on. If that is more than backlog
// behind, or has been dropped, it returns the last bytes instead.
func (s *stream) read(offset int64, size int, backlog int64) piece {
	s.mu.Lock()
	defer s.mu.Unlock()
	if offset >= s.settled {
		return piece{data: bytes.Clone(s.ahead[min(int64(len(s.ahead)), offset-s.settled):])}
	}
	p := piece{data: make([]byte, min(int64(size), s.settled-offset))}
	if _, err := s.capture.ReadAt(p.data, offset); err != nil || s.settled-offset > backlog {
		p.data = p.data[:min(int64(len(p.data)), s.limit/2)] // the capture holds that much of the end
		offset = s.settled - int64(len(p.data))
		_, _ = s.capture.ReadAt(p.data, offset)
		p.skipped, p.offset, p.line = true, offset, s.lines+1-bytes.Count(p.data, []byte("\n"))
	}
	if offset+int64(len(p.data)) == s.settled {
		p.data = append(p.data, s.ahead...)
	}
	return p
}

func (s *stream) snapshot() fold.Original {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.capture.Snapshot()
}

// finish ends the stream. The spool is nil if the output needed none, or if none could hold it.
func (s *stream) finish() (fold.Original, *stash.Spool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	original := s.capture.Finish()
	s.flushSpool() // a spool that falls short is not taken for the blob
	return original, s.spool
}
