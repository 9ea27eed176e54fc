// Package scrub applies today's redaction rules to what is already on disk.
//
// It keeps no journal. Each step leaves every ref readable, and what a step has
// yet to do can be seen from the store, so a second run finishes a killed one.
package scrub

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/redact"
)

// A Scrubber scrubs stores.
type Scrubber struct {
	// Redactor returns the rules for a run in a folder, or for any other text when both are zero.
	Redactor func(dir string, source fold.Source) *redact.Redactor
	DryRun   bool
	// OnChange is told of a change before it is made, so that a killed run has reported all that it did.
	OnChange func(Change)
	// OnProgress is told how many bytes of blobs have been checked.
	OnProgress func(done, total int64)
}

// A Change is what one blob needs.
type Change struct {
	Ref    cas.Ref
	Run    cas.Run // its latest, redacted
	Values int     // secrets in the blob
	Runs   int     // records of runs that hold a secret
	// Damaged says that the blob is removed. It no longer matches its hash, so no ref could read it.
	Damaged bool
	// Pushed says that a remote store has the blob, and a run of it, as they were.
	Pushed bool
}

// A Report sums up a scrub.
type Report struct {
	Checked, Blobs, Values, Runs int
	Indexes, Vectors, Leftovers  int // files and folders removed
	// Faults are the parts that could not be scrubbed. The rest was.
	Faults []error
}

func (r *Report) fault(err error) {
	// Another process may evict a blob meanwhile, and a stash need not exist.
	for _, harmless := range []error{cas.ErrUnknown, cas.ErrExpired, fs.ErrNotExist, syscall.ENOTDIR} {
		if errors.Is(err, harmless) {
			return
		}
	}
	if err != nil {
		r.Faults = append(r.Faults, err)
	}
}

// Scrub scrubs the stores.
func (s *Scrubber) Scrub(stores []*cas.Store) Report {
	var report Report
	var done, total int64
	entries := make([][]cas.Entry, len(stores))
	for i, store := range stores {
		s.scrubSpools(store, &report)
		var err error
		entries[i], err = store.List()
		report.fault(err)
		for _, entry := range entries[i] {
			total += entry.Bytes
		}
	}
	for i, store := range stores {
		for _, entry := range entries[i] {
			report.Checked++
			if err := s.scrubBlob(store, entry, &report); err != nil {
				report.fault(fmt.Errorf("%s is not scrubbed: %w", store.Ref(entry.Digest), err))
			}
			done += entry.Bytes
			s.OnProgress(done, total)
		}
		// These go last, as an indexer may have been at work on a blob that is now replaced.
		s.removeLeftovers(store, &report)
		s.removeVectors(store, &report)
	}
	return report
}

func (s *Scrubber) scrubBlob(store *cas.Store, entry cas.Entry, report *Report) error {
	d := entry.Digest
	change := Change{Ref: store.Ref(d)}
	runs := store.Runs(d)
	// A run that was killed after it wrote the redirect has left the old blob behind.
	current, err := store.Resolve(d.Ref())
	if err != nil {
		current = d
	}
	data, err := store.Peek(current)
	damaged := errors.Is(err, cas.ErrDamaged)
	if damaged {
		data, err = os.ReadFile(store.Path(d))
		current = d
	}
	data, change.Values, change.Runs = s.Mask(data, runs)
	if change.Damaged = damaged && change.Values > 0; len(runs) > 0 {
		change.Run = runs[len(runs)-1]
	}
	rewrite := change.Values > 0 || current != d
	if err != nil || !rewrite && change.Runs == 0 {
		return err
	}
	change.Pushed = entry.Pushed
	s.OnChange(change)
	_, noIndex := os.Lstat(store.DerivedDir(d))
	if !s.DryRun {
		if err := apply(store, d, change, runs, data, rewrite); err != nil {
			return err
		}
	}
	report.Values, report.Runs = report.Values+change.Values, report.Runs+change.Runs
	if rewrite {
		if report.Blobs++; noIndex == nil {
			report.Indexes++
		}
	}
	return nil
}

func apply(store *cas.Store, d cas.Digest, change Change, runs []cas.Run, data []byte, rewrite bool) error {
	if change.Damaged {
		return store.Remove(d)
	}
	// The runs come first, because the new blob inherits them.
	if change.Runs > 0 {
		if err := store.SetRuns(d, runs); err != nil {
			return err
		}
	}
	if !rewrite {
		return nil
	}
	_, err := store.Replace(d, data)
	return err
}
