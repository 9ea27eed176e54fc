package remote

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/internal/evidence"
	"github.com/pleat/pleat/redact"
)

// A Progress is told how many compressed bytes have been sent, from any goroutine.
type Progress func(sent, total int64)

// Pushed says what a push did.
type Pushed struct {
	Sent   int64 // 0 when the blob was there already
	Bytes  int64 // of the blob, which a reader's blob limit must allow
	Masked int   // values that only today's redaction found
}

// renewAfter is the age at which a blob is uploaded again. A lifecycle rule
// counts from the upload, and a ref shared today must not expire tomorrow.
const renewAfter = 24 * time.Hour

// Push uploads a blob that the user knows as ref. If today's redaction changes
// it, or a scrub already has, only the changed blob leaves, and ref is
// redirected to it both in the bucket and in the stash.
func (r *Remote) Push(ref cas.Ref, blob stash.Blob, progress Progress) (Pushed, error) {
	if evidence.KeptUnredacted(blob.Location) {
		return Pushed{}, errors.New("evidence kept with --no-redact never leaves this machine; capture it again without that flag")
	}
	b, err := r.open()
	if err != nil {
		return Pushed{}, err
	}
	runs := blob.Store.Runs(blob.Digest)
	if isEvidence(blob) {
		runs = evidence.Runs(blob.Location)
	}
	masked := r.mask(blob.Data, runs...)
	digest := sum(masked.data)
	pushed := Pushed{Bytes: int64(len(masked.data)), Masked: masked.values}
	if pushed.Sent, err = r.putBlob(b, digest, masked, progress); err != nil {
		return Pushed{}, err
	}
	replaced, err := r.supersede(b, ref, blob, digest)
	if err != nil {
		return Pushed{}, err
	}
	r.notePush(blob, masked, replaced)
	return pushed, nil
}

// isEvidence tells by the hash that names the blob.
func isEvidence(blob stash.Blob) bool { return blob.Store.Sum(nil) != sum(nil) }

func (r *Remote) putBlob(b *bucket, d cas.Digest, masked output, progress Progress) (sent int64, _ error) {
	o := object{d, blobSuffix}
	there, err := b.stat(o)
	if err != nil {
		return 0, err
	}
	if there.intact && there.age < renewAfter {
		if run, err := b.getRun(d); err != nil || !r.outdated(run, masked.runs) {
			return 0, err
		}
	}
	encoded, err := encode(masked.data, masked.lastRun())
	if err != nil {
		return 0, err
	}
	return int64(len(encoded)), b.put(o, encoded, progress)
}

// outdated reports whether a run in the bucket is missing, or shows a value that
// is masked here. A scrub may have known one that today's rules do not, from a variable.
func (r *Remote) outdated(pushed cas.Run, ours []cas.Run) bool {
	if pushed.Time.IsZero() {
		return len(ours) > 0
	}
	masks := func(run cas.Run) int { return strings.Count(strings.Join(run.Command, " ")+run.File, redact.Marker) }
	return r.mask(nil, pushed).changedRuns > 0 ||
		slices.ContainsFunc(ours, func(run cas.Run) bool { return run.Time.Equal(pushed.Time) && masks(run) > masks(pushed) })
}

// notePush makes the stash hold what the bucket does, marked for scrub-cache.
// A stash that cannot be written does not undo a push.
func (r *Remote) notePush(blob stash.Blob, masked output, replaced []cas.Digest) {
	for _, store := range r.local.Stash.Stores() {
		for _, old := range replaced {
			_, _ = store.Replace(old, masked.data)
		}
	}
	location := stash.Location{Store: blob.Store, Digest: sum(masked.data)}
	if isEvidence(blob) { // which is never rewritten
		var err error
		if location, err = r.local.Stash.Put(masked.data); err != nil {
			return
		}
	}
	store, d := location.Store, location.Digest
	if kept := r.mask(nil, store.Runs(d)...); kept.changedRuns > 0 {
		_ = store.SetRuns(d, kept.runs)
	} else if len(kept.runs) == 0 && len(masked.runs) > 0 {
		_ = store.Record(d, masked.lastRun())
	}
	_ = store.MarkPushed(d, true)
}

// Withdraw deletes ref from the bucket, with whatever it is redirected to. The
// stash keeps its copy.
func (r *Remote) Withdraw(ref cas.Ref) error {
	b, err := r.open()
	if err != nil {
		return err
	}
	removed := false
	// A name can have both a blob and a redirect, and a trail shows one at a time.
	for range 2 {
		trail, err := b.trail(r.spelledOut(ref))
		if err != nil {
			return err
		}
		// The blob first, so that a second try can still find what a failed one left.
		for i := len(trail) - 1; i >= 0; i-- {
			if err := b.remove(trail[i]); err != nil {
				return err
			}
			removed = true
			for _, store := range r.local.Stash.Stores() {
				_ = store.MarkPushed(trail[i].digest, false)
			}
		}
	}
	if !removed {
		return fmt.Errorf("%w; it was never pushed, or has expired or been withdrawn", unknown(ref, "in "+b.String()))
	}
	return nil
}
