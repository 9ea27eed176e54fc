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
	"slices"
	"syscall"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/redact"
)

// A Scrubber scrubs stores.
type Scrubber struct {
	// Redactor returns the rules for output from a source, or for any other text when that is zero.
	Redactor func(fold.Source) *redact.Redactor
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
	redactor := s.redactorFor(runs)
	if change.Runs = s.scrubRuns(runs); len(runs) > 0 {
		change.Run = runs[len(runs)-1]
	}
	// A run that was killed after it wrote the redirect has left the old blob behind.
	current, err := store.Resolve(d.Ref())
	if err != nil {
		current = d
	}
	data, err := store.Peek(current)
	if errors.Is(err, cas.ErrDamaged) {
		change.Values, err = countSecrets(redactor, store.Path(d))
		change.Damaged, current = change.Values > 0, d
	} else {
		data, change.Values = redactor.Bytes(data)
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

// redactorFor returns the milder rules for source code only if every run read the blob as such.
func (s *Scrubber) redactorFor(runs []cas.Run) *redact.Redactor {
	strict := s.Redactor(fold.Source{})
	chosen := strict
	for _, run := range runs {
		if chosen = s.Redactor(fold.Source{Command: run.Command, File: run.File}); chosen == strict {
			break
		}
	}
	return chosen
}

// scrubRuns redacts runs in place, and returns how many changed.
func (s *Scrubber) scrubRuns(runs []cas.Run) (changed int) {
	redactor := s.Redactor(fold.Source{})
	for i, was := range runs {
		run := &runs[i]
		run.Command, run.File, run.Dir = redactor.Args(was.Command), redactor.String(was.File), redactor.String(was.Dir)
		if !slices.Equal(run.Command, was.Command) || run.File != was.File || run.Dir != was.Dir {
			changed++
		}
	}
	return changed
}
