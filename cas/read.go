package cas

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/pleat/pleat/internal/text/buffer"
)

// Get returns blob d, checked against its hash, and counts as a use of it.
func (s *Store) Get(d Digest) ([]byte, error) {
	data, err := s.Peek(d)
	if err == nil {
		s.touch(s.Path(d))
	}
	return data, err
}

// Peek is Get for upkeep: it does not put off the blob's eviction.
func (s *Store) Peek(d Digest) ([]byte, error) {
	f, err := os.Open(s.Path(d))
	if err != nil {
		return nil, s.readError(d, err)
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	data := buffer.New(int(info.Size()))[:info.Size()]
	sum, err := s.fill(data, f)
	switch {
	case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		return nil, err
	case err != nil || sum != d:
		return nil, damaged(d)
	}
	return data, nil
}

// fill reads r into data, and hashes each piece while it reads the next.
func (s *Store) fill(data []byte, r io.Reader) (sum Digest, err error) {
	const pieceBytes = 512 << 10
	pieces := make(chan []byte, len(data)/pieceBytes+1)
	go func() {
		defer close(pieces)
		for piece := range slices.Chunk(data, pieceBytes) {
			if _, err = io.ReadFull(r, piece); err != nil {
				return
			}
			pieces <- piece
		}
	}()
	h := s.newHash()
	for piece := range pieces {
		h.Write(piece)
	}
	return Digest(h.Sum(nil)), err
}

// Verify checks blob d against its hash, in constant memory.
func (s *Store) Verify(d Digest) error {
	f, err := os.Open(s.Path(d))
	if err != nil {
		return s.readError(d, err)
	}
	defer func() { _ = f.Close() }()
	h := s.newHash()
	if _, err := io.Copy(h, f); err != nil {
		return err
	}
	if Digest(h.Sum(nil)) != d {
		return damaged(d)
	}
	return nil
}

func damaged(d Digest) error {
	return fmt.Errorf("ref %.12s is %w: its bytes no longer match its hash", d, ErrDamaged)
}

func (s *Store) readError(d Digest, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return s.missing(d, d.Ref())
	}
	return err
}
