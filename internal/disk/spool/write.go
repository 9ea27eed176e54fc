// Package spool keeps a growing output in a folder, within a limit, where other
// processes can read it and where it outlives its writer.
//
// The folder holds a lock, which the writer keeps, a record that the caller
// gives, and pieces of the output, each named by its offset. The spool exists
// as long as its record does. Piece 0 takes half of the limit. Later pieces
// take an eighth each, and the last four are kept.
package spool

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gofrs/flock"

	"github.com/pleat/pleat/internal/disk/aside"
)

const (
	lockFile   = "lock"
	recordFile = "run"
	tailPieces = 4
)

// A Writer appends to one spool. It is not safe for concurrent use.
type Writer struct {
	dir   string
	lock  *flock.Flock
	limit int64

	piece      *os.File
	start, end int64   // the offsets that piece holds, without ahead
	tail       []int64 // the pieces after the first
	ahead      []byte  // written after end, and not yet confirmed by Write
}

// Create makes the spool in dir, which takes about limit bytes at most.
func Create(dir string, record []byte, limit int64) (*Writer, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	w := &Writer{dir: dir, lock: flock.New(filepath.Join(dir, lockFile)), limit: max(limit, 2*tailPieces)}
	err := w.lock.Lock() // a reader holds it for an instant at most
	if err == nil {
		err = w.startPiece()
	}
	if err == nil {
		err = aside.Writer{Dir: dir}.WriteBytes(filepath.Join(dir, recordFile), record)
	}
	if err != nil {
		w.Remove()
		return nil, err
	}
	return w, nil
}

func piecePath(dir string, offset int64) string {
	return filepath.Join(dir, strconv.FormatInt(offset, 10))
}

func (w *Writer) startPiece() error {
	next, err := os.OpenFile(piecePath(w.dir, w.end), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if w.piece != nil {
		err = w.piece.Close()
		w.tail = append(w.tail, w.end)
	}
	w.piece, w.start = next, w.end
	// Windows keeps a piece that is being read; the next call tries again.
	for len(w.tail) > tailPieces && os.RemoveAll(piecePath(w.dir, w.tail[0])) == nil {
		w.tail = w.tail[1:]
	}
	return err
}

// room returns how many more bytes the current piece takes.
func (w *Writer) room() int64 {
	size := w.limit / 2
	if w.start > 0 {
		size /= tailPieces
	}
	return max(w.start+size-w.end, int64(len(w.ahead)))
}

// Write appends p.
func (w *Writer) Write(p []byte) (int, error) {
	if common := min(len(p), len(w.ahead)); !bytes.Equal(p[:common], w.ahead[:common]) {
		if err := w.WriteAhead(nil); err != nil {
			return 0, err
		}
	}
	for rest := p; len(rest) > 0; {
		if w.room() == 0 {
			if err := w.startPiece(); err != nil {
				return len(p) - len(rest), err
			}
		}
		n, err := w.piece.WriteAt(rest[:min(int64(len(rest)), w.room())], w.end-w.start)
		w.end, w.ahead, rest = w.end+int64(n), w.ahead[min(n, len(w.ahead)):], rest[n:]
		if err != nil {
			return len(p) - len(rest), err
		}
	}
	return len(p), nil
}

// WriteAhead lets readers see p, which Write is expected to bring next. If Write
// or WriteAhead brings something else, that takes its place.
func (w *Writer) WriteAhead(p []byte) error {
	if !bytes.HasPrefix(p, w.ahead) {
		if err := w.piece.Truncate(w.end - w.start); err != nil {
			return err
		}
	}
	w.ahead = p
	_, err := w.piece.WriteAt(p, w.end-w.start)
	return err
}

// Bytes returns about how much the pieces hold.
func (w *Writer) Bytes() int64 { return min(w.end, w.limit) }

// Link gives the output another name, without a copy. It fails unless the output
// is in one piece of that size.
func (w *Writer) Link(path string, size int64) error {
	if w.start > 0 || w.end != size || len(w.ahead) > 0 {
		return errors.New("the spool is not the output in one piece")
	}
	// A network folder may report a failed write no sooner than this.
	if err := w.piece.Close(); err != nil {
		return err
	}
	return os.Link(piecePath(w.dir, 0), path)
}

// Close leaves the spool as a killed writer would.
func (w *Writer) Close() {
	_ = w.piece.Close()
	_ = w.lock.Close()
}

// Remove deletes the spool. The record goes while the lock is held, so that no
// reader takes the writer for killed.
func (w *Writer) Remove() {
	_ = os.Remove(filepath.Join(w.dir, recordFile))
	w.Close()
	_ = os.RemoveAll(w.dir) // a sweep takes what is left
}
