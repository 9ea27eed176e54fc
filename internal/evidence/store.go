// Package evidence is pleat's strict face: receipts, exact reads, and a store in
// the project that is never evicted. docs/evidence.md describes its files, which
// every later release will read.
//
// Call [Current], then a method of the [Session].
package evidence

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/internal/disk/aside"
)

// formatVersion is in every receipt and record.
const formatVersion = 1

const (
	pleatFolder    = ".pleat"
	outputFolder   = "output"
	evidenceFolder = "evidence"

	// In the store:
	blobsFolder      = "blobs"
	tempFolder       = "tmp"
	operationsFolder = "operations"
	unredactedFolder = "unredacted" // an empty file for each blob kept with --no-redact
)

// A Store holds the exact output of one workspace. Any number of processes may share it.
type Store struct {
	Workspace string // resolved
	dir       string
	blobs     *cas.Store
}

// Open returns the store of a workspace, as [Folder] names it. It creates nothing.
func Open(workspace string) *Store {
	return openAt(workspace, filepath.Join(workspace, pleatFolder, outputFolder))
}

func openAt(workspace, dir string) *Store {
	return &Store{Workspace: workspace, dir: dir, blobs: cas.OpenArchive(dir)}
}

// Confined checks that the store lies under the .pleat of its workspace.
func (s *Store) Confined() error { return inPleat(s.Workspace, s.dir) }

// prepare creates the store, its temp folder and one more of its folders.
func (s *Store) prepare(folder string) error {
	if err := MakeIgnored(s.Workspace, s.dir); err != nil {
		return err
	}
	for _, name := range []string{tempFolder, folder} {
		dir := filepath.Join(s.dir, name)
		if err := inPleat(s.Workspace, dir); err != nil {
			return err
		}
		if err := makeDir(dir); err != nil {
			return err
		}
	}
	return nil
}

// A Hash is the SHA-256 of retained bytes.
type Hash cas.Digest

// ParseHash reads 64 hex digits.
func ParseHash(text string) (Hash, error) {
	d, err := cas.ParseDigest(text)
	return Hash(d), err
}

func (h Hash) String() string { return cas.Digest(h).String() }

// MarshalText makes a Hash a string in JSON.
func (h Hash) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText is [ParseHash] for decoders.
func (h *Hash) UnmarshalText(text []byte) (err error) {
	*h, err = ParseHash(string(text))
	return err
}

func (h Hash) is(asserted *Hash) bool { return asserted != nil && *asserted == h }

// Retained names a blob in the store.
type Retained struct {
	SHA256 Hash   `json:"sha256"`
	Bytes  int64  `json:"bytes"`
	Path   string `json:"path"`
}

// retain returns once the store holds a synced copy of original, and that copy
// has been read back. The caller closes the copy.
func (s *Store) retain(original *spool, unredacted bool) (*Retained, *os.File, error) {
	h := original.sum()
	d := cas.Digest(h)
	// The mark comes first, so that no crash leaves such a blob without it.
	if unredacted {
		if err := s.markUnredacted(d); err != nil {
			return nil, nil, err
		}
	}
	if err := s.prepare(blobsFolder); err != nil {
		return nil, nil, err
	}
	sweep(filepath.Join(s.dir, tempFolder))
	if _, err := os.Lstat(s.blobs.Path(d)); err == nil {
		// Its writer may have been killed before this step.
		if err := aside.SyncDir(filepath.Join(s.dir, blobsFolder)); err != nil {
			return nil, nil, err
		}
	} else if put, _, err := s.blobs.PutFrom(original.all()); err != nil {
		return nil, nil, err
	} else if put != d {
		return nil, nil, errors.New("another program changed the log while it was written")
	}
	return s.open(h)
}

// open returns a blob that has just been checked against its hash.
func (s *Store) open(h Hash) (*Retained, *os.File, error) {
	d := cas.Digest(h)
	if err := s.blobs.Verify(d); err != nil {
		return nil, nil, s.explain(d, err)
	}
	info, err := os.Stat(s.blobs.Path(d))
	if err != nil {
		return nil, nil, err
	}
	f, err := os.Open(s.blobs.Path(d))
	if err != nil {
		return nil, nil, err
	}
	return &Retained{h, info.Size(), f.Name()}, f, nil
}

// explain rewords the errors of package cas, whose advice is meant for a stash.
func (s *Store) explain(d cas.Digest, err error) error {
	switch {
	case errors.Is(err, cas.ErrDamaged):
		return fmt.Errorf("%s is damaged: its bytes no longer match its hash; move it aside, then capture or read the source again", s.blobs.Path(d))
	case errors.Is(err, cas.ErrUnknown), errors.Is(err, syscall.ENOTDIR):
		return fmt.Errorf("hash %s is unknown in %s; check it against the reply, and use the folder in which that was made", d, s.dir)
	}
	return err
}

func unredactedMark(blobPath string) string {
	return filepath.Join(filepath.Dir(filepath.Dir(blobPath)), unredactedFolder, filepath.Base(blobPath))
}

func (s *Store) markUnredacted(d cas.Digest) error {
	if err := s.prepare(unredactedFolder); err != nil {
		return err
	}
	return WriteSynced(filepath.Join(s.dir, tempFolder), unredactedMark(s.blobs.Path(d)), func(io.Writer) error { return nil })
}

// KeptUnredacted reports whether the blob at l is evidence that was kept with
// --no-redact, or may be. It is false for a blob in a stash.
func KeptUnredacted(l stash.Location) bool {
	if l.Store == nil {
		return false
	}
	_, err := os.Lstat(unredactedMark(l.Store.Path(l.Digest)))
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}
