// Package cas is an immutable store of blobs, each named by its hash.
//
// Call [Open], then [Store.Put] to get a short ref, and [Store.Resolve] and
// [Store.Get] to read it back verified. docs/stash.md describes the files, which
// every later release will read.
package cas

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/zeebo/blake3"

	"github.com/pleat/pleat/internal/disk/aside"
)

// formatVersion names the folder that holds everything, so that a later format
// can sit beside this one.
const formatVersion = "v1"

// Limits say when blobs are refused or evicted. A zero field sets no limit.
type Limits struct {
	TTL          time.Duration // since last use
	MaxDirBytes  int64         // all files, indexes included
	MaxBlobBytes int64
}

// A Store is a folder of blobs. It is safe for concurrent use.
type Store struct {
	root, blobs string
	limits      Limits
	archive     bool
	now         func() time.Time
}

// Open returns the stash in dir: blobs named by BLAKE3 and evicted by limits.
// Nothing is created until the first write.
//
// Any number of processes may share a stash on a local file system, and none
// waits for another. A killed process loses nothing that Put had returned. A
// power cut may, because a stash is not synced; Get then reports the damage.
func Open(dir string, limits Limits) *Store {
	root := filepath.Join(dir, formatVersion)
	return &Store{root: root, blobs: filepath.Join(root, "blobs"), limits: limits, now: time.Now}
}

// OpenArchive returns a store for evidence, whose blobs lie in dir/blobs under
// their SHA-256. A blob is synced before Put returns, and is never overwritten
// or evicted.
func OpenArchive(dir string) *Store {
	return &Store{root: dir, blobs: filepath.Join(dir, "blobs"), archive: true, now: time.Now}
}

func (s *Store) newHash() hash.Hash {
	if s.archive {
		return sha256.New()
	}
	return blake3.New()
}

// Sum returns the digest that data has in this store.
func (s *Store) Sum(data []byte) Digest {
	h := s.newHash()
	h.Write(data)
	return Digest(h.Sum(nil))
}

// Path returns the file that holds blob d.
func (s *Store) Path(d Digest) string {
	name := d.String()
	return s.shard(name) + separator + name
}

// separator joins parts that are known to be clean. Cleaning them again took a twentieth of a search.
const separator = string(filepath.Separator)

func (s *Store) shard(name string) string {
	if s.archive {
		return s.blobs
	}
	return s.blobs + separator + name[:2]
}

// Put stores data, and sweeps the store if that is due. The sweep spares the
// new blob. In a stash, putting the same data again repairs a damaged copy.
func (s *Store) Put(data []byte) (Digest, error) {
	if limit := s.limits.MaxBlobBytes; limit > 0 && int64(len(data)) > limit {
		return Digest{}, fmt.Errorf("a blob of %d bytes is %w: the limit is %d", len(data), ErrTooLarge, limit)
	}
	sum := make(chan Digest, 1)
	go func() { sum <- s.Sum(data) }()
	temp, size, err := s.stage(bytes.NewReader(data))
	d := <-sum
	if err != nil {
		return Digest{}, err
	}
	return d, s.commit(temp, d, size)
}

// PutFrom is Put for a stream, in constant memory. It also returns the size.
func (s *Store) PutFrom(r io.Reader) (Digest, int64, error) {
	h := s.newHash()
	limit := s.limits.MaxBlobBytes
	if limit > 0 {
		r = io.LimitReader(r, limit+1)
	}
	temp, size, err := s.stage(io.TeeReader(r, h))
	if err != nil {
		return Digest{}, 0, err
	}
	if limit > 0 && size > limit {
		_ = os.Remove(temp)
		return Digest{}, 0, fmt.Errorf("the blob is %w: the limit is %d bytes", ErrTooLarge, limit)
	}
	d := Digest(h.Sum(nil))
	return d, size, s.commit(temp, d, size)
}

// TempDir creates and returns the folder in which to build files before they
// are renamed into the store. A sweep removes what is abandoned there: at once,
// if the name starts with the id of a process that has ended and a dash.
func (s *Store) TempDir() (string, error) {
	dir := filepath.Join(s.root, tempFolder)
	return dir, os.MkdirAll(dir, 0o700)
}

func (s *Store) writer() (aside.Writer, error) {
	dir, err := s.TempDir()
	return aside.Writer{Dir: dir, Sync: s.archive}, err
}

// stage copies r to a temp file.
func (s *Store) stage(r io.Reader) (temp string, size int64, err error) {
	w, err := s.writer()
	if err != nil {
		return "", 0, err
	}
	temp, err = w.Stage(func(f io.Writer) (err error) {
		size, err = io.Copy(f, r)
		return err
	})
	return temp, size, err
}

// writeFile replaces path in one step.
func (s *Store) writeFile(path string, data []byte) error {
	w, err := s.writer()
	if err != nil {
		return err
	}
	return w.WriteBytes(path, data)
}

func (s *Store) commit(temp string, d Digest, size int64) error {
	defer func() { _ = os.Remove(temp) }()
	path := s.Path(d)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if s.archive {
		return s.commitOnce(temp, d)
	}
	if _, err := os.Lstat(path); err == nil {
		size = 0
	}
	s.touch(temp)
	if err := os.Rename(temp, path); err != nil {
		return err
	}
	// These bytes exist again, so what stood in for them is void.
	_ = os.Remove(path + goneSuffix)
	_ = os.Remove(path + movedSuffix)
	s.Grew(d, size)
	return nil
}

// commitOnce links instead of renaming, because a link never replaces a file.
func (s *Store) commitOnce(temp string, d Digest) error {
	path := s.Path(d)
	if err := os.Link(temp, path); errors.Is(err, fs.ErrExist) {
		if err := s.Verify(d); err != nil {
			return err
		}
	} else if err != nil {
		return err
	}
	return errors.Join(aside.SyncDir(filepath.Dir(path)), aside.SyncDir(s.root))
}

// touch records a use. Reading must work in a read-only stash, so it may fail.
func (s *Store) touch(path string) {
	if !s.archive {
		now := s.now()
		_ = os.Chtimes(path, now, now)
	}
}
