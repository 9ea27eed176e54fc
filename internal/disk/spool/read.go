package spool

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"github.com/pleat/pleat/internal/text/buffer"
)

// Info describes a spool.
type Info struct {
	Record []byte
	// Writing is false once the writer is dead, and the output final.
	Writing bool
	// Bytes counts all that was written, with what the limit has dropped since.
	Bytes     int64
	LastWrite time.Time
}

// Stat describes the spool in dir. The error is fs.ErrNotExist if there is none.
func Stat(dir string) (Info, error) {
	info := Info{Writing: locked(dir)}
	for _, offset := range pieces(dir) {
		if file, err := os.Stat(piecePath(dir, offset)); err == nil {
			info.Bytes, info.LastWrite = offset+file.Size(), file.ModTime()
			break
		}
	}
	var err error
	info.Record, err = os.ReadFile(filepath.Join(dir, recordFile))
	return info, err
}

// locked goes by the lock and not by a process id, which means nothing across containers.
func locked(dir string) bool {
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	free, err := lock.TryRLock()
	return !free && !errors.Is(err, fs.ErrNotExist)
}

// pieces returns the offsets of the pieces, the newest first.
func pieces(dir string) (offsets []int64) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if offset, err := strconv.ParseInt(entry.Name(), 10, 64); err == nil {
			offsets = append(offsets, offset)
		}
	}
	slices.SortFunc(offsets, func(a, b int64) int { return cmp.Compare(b, a) })
	return offsets
}

// Read returns the output so far. Where the limit has dropped bytes, a line says so.
func Read(dir string) (data []byte, dropped int64, info Info, err error) {
	writing := locked(dir)
	// A fast writer can replace every later piece between the listing and the reading.
	const tries = 5
	for range tries {
		if data, dropped, err = readPieces(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	// The record is read last: a spool that still has it was not half removed.
	info, gone := Stat(dir)
	info.Writing = writing
	return data, dropped, info, cmp.Or(gone, err)
}

func readPieces(dir string) (data []byte, dropped int64, err error) {
	var head, tail []*io.SectionReader
	var tailStart, total int64
	for i, offset := range pieces(dir) {
		f, err := os.Open(piecePath(dir, offset))
		if errors.Is(err, fs.ErrNotExist) && i > 0 {
			continue
		} else if err != nil {
			return nil, 0, err
		}
		defer func() { _ = f.Close() }()
		file, err := f.Stat()
		if err != nil {
			return nil, 0, err
		}
		piece, end := io.NewSectionReader(f, 0, file.Size()), offset+file.Size()
		total = max(total, end)
		if i == 0 || end == tailStart {
			tail, tailStart = slices.Insert(tail, 0, piece), offset
		} else if offset == 0 {
			head = append(head, piece)
		}
	}
	if data, err = concat(tail); err != nil || tailStart == 0 {
		return data, 0, err
	}
	first, err := concat(head)
	data, dropped = buffer.JoinEnds(first, data, total)
	return data, dropped, err
}

func concat(pieces []*io.SectionReader) ([]byte, error) {
	size := 0
	for _, piece := range pieces {
		size += int(piece.Size())
	}
	data := buffer.New(size)
	for _, piece := range pieces {
		// The last piece shrinks when what was written ahead is taken back.
		n, err := piece.ReadAt(data[len(data):len(data)+int(piece.Size())], 0)
		if data = data[:len(data)+n]; err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
	}
	return data, nil
}

// Remove deletes the spool of a dead writer.
func Remove(dir string) error {
	return errors.Join(os.RemoveAll(filepath.Join(dir, recordFile)), os.RemoveAll(dir))
}

// IsRemains reports whether dir is what a killed Create or Remove left of a spool
// that has some output.
func IsRemains(dir string) bool {
	if len(pieces(dir)) == 0 || locked(dir) {
		return false
	}
	_, err := os.Lstat(filepath.Join(dir, recordFile))
	return errors.Is(err, fs.ErrNotExist)
}
