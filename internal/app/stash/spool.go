package stash

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/cas"
)

// NewRef draws the ref of a spool. It has as many digits as the ref of a blob.
func NewRef() cas.Ref {
	var random [6]byte
	rand.Read(random[:])
	ref, _ := cas.ParseRef(hex.EncodeToString(random[:])) // these are hex digits
	return ref
}

// A Spool is the output of a running command, in one of the local stores.
type Spool struct {
	*cas.Spool
	stash   *Stash
	store   *cas.Store
	sibling cas.Ref
	kept    Location
}

// NewSpool starts the spool of run with the output so far, in the first store that takes it.
// One that replaces a broken spool goes to another store.
func (s *Stash) NewSpool(run cas.Run, limit int64, soFar []byte, broken *Spool) (spool *Spool, err error) {
	err = s.inWritable(func(store *cas.Store) error {
		if broken != nil && store.CacheDir() == broken.store.CacheDir() {
			return errors.New("the output no longer fits in the stash")
		}
		files, err := store.NewSpool(run, limit)
		if err != nil {
			return err
		}
		if _, err := files.Write(soFar); err != nil {
			files.Discard()
			return err
		}
		spool = &Spool{Spool: files, stash: s, store: store, sibling: run.Sibling}
		return nil
	})
	return spool, err
}

// Keep turns the spool into the blob of data. A second call gives the same place.
func (sp *Spool) Keep(data []byte, run cas.Run) (Location, error) {
	run.Sibling = sp.sibling
	put := func(store *cas.Store) error {
		digest, err := store.PutSpool(sp.Spool, data, run)
		if err == nil {
			sp.kept = Location{store, digest}
		}
		return err
	}
	if sp.kept.Store != nil || put(sp.store) == nil {
		return sp.kept, nil
	}
	err := sp.stash.inWritable(put)
	return sp.kept, err
}

// Unfinished returns the spools whose refs start with prefix; the zero Ref gives
// all. These are the running commands, and killed ones that cannot be salvaged.
func (s *Stash) Unfinished(prefix cas.Ref) (entries []cas.SpoolEntry) {
	for _, store := range s.Stores() {
		store.Salvage()
		entries = append(entries, store.Spools(prefix)...)
	}
	// Most commands never write to a stderr that was kept apart.
	return slices.DeleteFunc(entries, func(e cas.SpoolEntry) bool { return prefix.IsZero() && e.Bytes == 0 && e.Run.Stream == "stderr" })
}

// StillRunning is the error for what only a finished output allows.
func StillRunning(ref cas.Ref) error {
	return fmt.Errorf("the command of ref %s is still running; try again when it has ended", ref)
}

// spoolsOf returns the source of refs that reads the spools of store.
func spoolsOf(store *cas.Store) func(cas.Ref) (Blob, error) {
	return func(ref cas.Ref) (Blob, error) {
		spools := store.Spools(ref)
		switch {
		case len(spools) == 0:
			return Blob{}, unknown(ref)
		case len(spools) > 1:
			return Blob{}, fmt.Errorf("ref %s is %w: it starts %d running commands", ref, cas.ErrAmbiguous, len(spools))
		case spools[0].Run.State == cas.Killed:
			store.Salvage()
		}
		data, entry, err := store.ReadSpool(spools[0].Run.Spool)
		return Blob{Data: data, Spooled: entry.Run}, err
	}
}

// spooledRun returns the run of blob d whose spool had ref. Other runs may have printed the same bytes.
func spooledRun(store *cas.Store, d cas.Digest, ref cas.Ref) cas.Run {
	if !strings.HasPrefix(d.String(), ref.String()) {
		for _, run := range store.Runs(d) {
			if strings.HasPrefix(run.Spool.String(), ref.String()) {
				return run
			}
		}
	}
	return cas.Run{}
}
