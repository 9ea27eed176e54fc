package cas

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/pleat/pleat/internal/disk/spool"
)

// A SpoolEntry describes one spool.
type SpoolEntry struct {
	// Run has the spool's ref, and the state Running or Killed.
	Run Run
	// Bytes counts all that was written, with what the limit has dropped since.
	Bytes     int64
	LastWrite time.Time
}

func entryOf(ref Ref, info spool.Info) SpoolEntry {
	entry := SpoolEntry{Bytes: info.Bytes, LastWrite: info.LastWrite}
	_ = json.Unmarshal(info.Record, &entry.Run) // an output is worth having without its run
	entry.Run.Spool, entry.Run.State = ref, Killed
	if info.Writing {
		entry.Run.State = Running
	}
	return entry
}

func (s *Store) spoolRefs() (refs []Ref) {
	names, _ := readNames(s.spoolDir(Ref{}))
	for _, name := range names {
		if ref, err := ParseRef(name); err == nil && ref.hex == name {
			refs = append(refs, ref)
		}
	}
	return refs
}

// Spools returns the spools whose refs start with prefix, the newest first. The zero Ref gives all.
func (s *Store) Spools(prefix Ref) (entries []SpoolEntry) {
	for _, ref := range s.spoolRefs() {
		if !strings.HasPrefix(ref.hex, prefix.hex) {
			continue
		}
		if info, err := spool.Stat(s.spoolDir(ref)); err == nil {
			entries = append(entries, entryOf(ref, info))
		}
	}
	slices.SortFunc(entries, func(a, b SpoolEntry) int { return b.Run.Time.Compare(a.Run.Time) })
	return entries
}

// ReadSpool returns what the spool with exactly this ref holds now. There is no
// hash to check it against yet.
func (s *Store) ReadSpool(ref Ref) ([]byte, SpoolEntry, error) {
	data, dropped, info, err := spool.Read(s.spoolDir(ref))
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("ref %s is %w", ref, ErrUnknown)
	}
	entry := entryOf(ref, info)
	entry.Run.Dropped += dropped
	return data, entry, err
}

// Salvage turns each spool whose writer has died into a blob, with a run in the
// state Killed. Every sweep does this too. A spool that cannot be saved, as in a
// read-only store, stays and can still be read.
func (s *Store) Salvage() {
	for _, ref := range s.spoolRefs() {
		dir := s.spoolDir(ref)
		info, err := spool.Stat(dir)
		switch {
		case info.Writing:
		case err == nil && s.salvage(ref) == nil, spool.IsRemains(dir), errors.Is(err, fs.ErrNotExist) && s.older(dir, abandonedAfter):
			_ = spool.Remove(dir)
		}
	}
}

// salvage takes no lock: two processes that do it at once store the same blob.
func (s *Store) salvage(ref Ref) error {
	if _, err := os.Lstat(s.redirectOf(ref)); err == nil {
		return nil // the writer had finished
	}
	data, entry, err := s.ReadSpool(ref)
	if err != nil {
		return err
	}
	d, err := s.unlimited().Put(data) // a sweep may be the caller
	if err != nil {
		return err
	}
	runs := s.Runs(d)
	if len(runs) == 0 {
		_ = os.Chtimes(s.Path(d), entry.LastWrite, entry.LastWrite) // being saved is not a use
	}
	if !slices.ContainsFunc(runs, func(run Run) bool { return run.Spool == ref }) {
		if err := s.Record(d, entry.Run); err != nil {
			return err
		}
	}
	return s.lead(ref, d)
}
