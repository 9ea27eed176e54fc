// Package stash is where the command line keeps and finds blobs: the user's
// store, a private temp store for when that cannot be written, and any other
// source of refs.
package stash

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/agent/host"
)

// A Stash is a set of stores that act as one.
type Stash struct {
	dir     string
	main    *cas.Store // nil when the platform has no cache folder
	limits  cas.Limits
	tempDir string

	// Elsewhere are asked, in order, for a ref that no local store has. Each
	// returns an error that is cas.ErrUnknown when it does not have it either.
	Elsewhere []func(cas.Ref) (Blob, error)
}

// A Location is a blob's place.
type Location struct {
	Store  *cas.Store
	Digest cas.Digest
}

// Ref returns the short ref of the blob.
func (l Location) Ref() cas.Ref { return l.Store.Ref(l.Digest) }

// A Blob is a verified blob and its place or, with no Store, what a spool holds now.
type Blob struct {
	Location
	Data []byte
	// Spooled is the run that the ref named, if that was the ref of a spool.
	Spooled cas.Run
}

// Ref returns the short ref of the blob or spool; zero if it is neither.
func (b Blob) Ref() cas.Ref {
	if b.Store == nil {
		return b.Spooled.Spool
	}
	return b.Location.Ref()
}

// LastRun returns the run that the ref named or, failing that, the latest.
func (b Blob) LastRun() cas.Run {
	if b.Store == nil || !b.Spooled.Spool.IsZero() {
		return b.Spooled
	}
	return b.Location.LastRun()
}

// Open returns the stash whose main store is in dir.
func Open(dir string, limits cas.Limits) *Stash {
	s := &Stash{dir: dir, limits: limits}
	if dir != "" {
		s.main = cas.Open(dir, limits)
	}
	// One temp store for each main one, so that separate stashes stay separate.
	name := fmt.Sprintf("pleat-%d-%.8s", os.Getuid(), cas.Open("", limits).Sum([]byte(dir)))
	s.tempDir = filepath.Join(os.TempDir(), name)
	return s
}

// Stores returns the local stores, the main one first. Among them are the temp
// stores of commands that ran in an agent's sandbox.
func (s *Stash) Stores() []*cas.Store {
	var stores []*cas.Store
	if s.main != nil {
		stores = append(stores, s.main)
	}
	var seen []os.FileInfo // two paths may lead to one folder
	for _, parent := range append([]string{filepath.Dir(s.tempDir)}, host.TempDirs()...) {
		dir := filepath.Join(parent, filepath.Base(s.tempDir))
		info, err := os.Lstat(dir)
		if err == nil && isPrivateDir(dir) && !slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			stores, seen = append(stores, cas.Open(dir, s.limits)), append(seen, info)
		}
	}
	return stores
}

// Put stores data in the main store or, failing that, in the temp store.
func (s *Stash) Put(data []byte) (location Location, err error) {
	err = s.inWritable(func(store *cas.Store) error {
		digest, err := store.Put(data)
		if err == nil {
			location = Location{store, digest}
		}
		return err
	})
	return location, err
}

// sources yields the places that may have a ref, in the order in which an output can move between them:
// a run makes its blob before it removes its spool, and a spool in the temp folder before it leaves a full disk.
func (s *Stash) sources(yield func(func(cas.Ref) (Blob, error)) bool) {
	tries := func(store *cas.Store) bool { return yield(spoolsOf(store)) && yield(From(store)) }
	if s.main != nil && !tries(s.main) {
		return
	}
	for _, store := range s.Stores() {
		if store != s.main && !tries(store) {
			return
		}
	}
	for _, source := range s.Elsewhere {
		if !yield(source) {
			return
		}
	}
}

// inWritable calls write with the main store and, if that fails, with the temp store.
func (s *Stash) inWritable(write func(*cas.Store) error) error {
	err := errors.New("no cache folder is known")
	if s.main != nil {
		if err = write(s.main); err == nil {
			return nil
		}
	}
	if os.MkdirAll(s.tempDir, 0o700) == nil && isPrivateDir(s.tempDir) && write(cas.Open(s.tempDir, s.limits)) == nil {
		return nil
	}
	return fmt.Errorf("%w; set PLEAT_STASH_DIR to a writable folder", err)
}

// Locate finds a ref, as typed, in the local stores, without reading the blob.
func (s *Stash) Locate(typed string) (Location, error) {
	ref, err := cas.ParseRef(typed)
	if err != nil {
		return Location{}, err
	}
	failure := unknown(ref)
	for _, store := range s.Stores() {
		store.Salvage()
		if spools := store.Spools(ref); len(spools) == 1 && spools[0].Run.State == cas.Running {
			return Location{}, StillRunning(ref)
		}
		digest, err := store.Resolve(ref)
		if err == nil {
			return Location{store, digest}, nil
		}
		failure = moreTelling(failure, err)
	}
	return Location{}, withNextMove(failure)
}

// Get returns the verified blob of a ref, as typed, from wherever it is.
func (s *Stash) Get(typed string) (Blob, error) {
	ref, err := cas.ParseRef(typed)
	if err != nil {
		return Blob{}, err
	}
	failure := unknown(ref)
	for source := range s.sources {
		blob, err := source(ref)
		if err == nil {
			return blob, nil
		}
		if failure = moreTelling(failure, err); errors.Is(err, cas.ErrAmbiguous) {
			break
		}
	}
	// Banners give short refs, so a whole hash is most likely that of evidence.
	if _, err := cas.ParseDigest(ref.String()); err == nil && errors.Is(failure, cas.ErrUnknown) {
		return Blob{}, fmt.Errorf("%w; for evidence, run this in the folder where it was captured, or below; list other refs with: pleat stash ls", failure)
	}
	return Blob{}, withNextMove(failure)
}

// From returns the source of refs that reads store.
func From(store *cas.Store) func(cas.Ref) (Blob, error) {
	return func(ref cas.Ref) (Blob, error) {
		digest, err := store.Resolve(ref)
		if err != nil {
			return Blob{}, err
		}
		data, err := store.Get(digest)
		return Blob{Location: Location{store, digest}, Data: data, Spooled: spooledRun(store, digest, ref)}, err
	}
}

func unknown(ref cas.Ref) error { return fmt.Errorf("ref %s is %w", ref, cas.ErrUnknown) }

// moreTelling prefers any other fault to a blob that is simply not there.
func moreTelling(known, next error) error {
	if errors.Is(next, cas.ErrUnknown) && !errors.Is(known, cas.ErrUnknown) || errors.Is(next, syscall.ENOTDIR) || errors.Is(known, cas.ErrDamaged) {
		return known
	}
	return next
}

func withNextMove(err error) error {
	for kind, move := range map[error]string{
		cas.ErrUnknown:   "check it against the banner, or list refs with: pleat stash ls",
		cas.ErrExpired:   "run the command again",
		cas.ErrAmbiguous: "give more of its digits",
		cas.ErrDamaged:   "run the command again to replace it",
	} {
		if errors.Is(err, kind) {
			return fmt.Errorf("%w; %s", err, move)
		}
	}
	return err
}
