package remote

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/app/stash"
)

// Fetch downloads a ref, verifies it and keeps it in the stash. It is a source
// for stash.Stash.Elsewhere.
func (r *Remote) Fetch(ref cas.Ref) (stash.Blob, error) {
	b, err := r.open()
	if err != nil {
		return stash.Blob{}, notFetched(ref, err)
	}
	trail, err := b.trail(r.spelledOut(ref))
	switch {
	case errors.Is(err, cas.ErrAmbiguous):
		return stash.Blob{}, err
	case err != nil:
		return stash.Blob{}, notFetched(ref, err)
	case len(trail) == 0:
		return stash.Blob{}, unknown(ref, "here and in "+b.String())
	case trail[len(trail)-1].suffix != blobSuffix:
		return stash.Blob{}, fmt.Errorf("ref %s has %w: its masked copy is no longer in %s", ref, cas.ErrExpired, b)
	}
	first, last := trail[0].digest, trail[len(trail)-1].digest
	data, run, err := b.getBlob(last, r.local.Settings.StashLimits.MaxBlobBytes)
	if err != nil {
		return stash.Blob{}, notFetched(ref, err)
	}
	// The sender's redaction may have been older than this machine's.
	masked := r.mask(data, run)
	blob, err := r.keep(masked, first, last)
	if err != nil {
		return stash.Blob{}, notFetched(ref, err)
	}
	// Evidence is named by its SHA-256, so its redirect can be verified after all.
	if first != last && first != sha256.Sum256(data) {
		r.notify(fmt.Errorf("%s has ref %s only as %.12s, a copy with more values masked", b, ref, last))
	}
	if blob.Digest != last || masked.changedRuns > 0 {
		r.notify(fmt.Errorf("the copy in %s holds values that are masked here; replace it with: pleat stash push %s", b, ref))
	}
	return blob, nil
}

func notFetched(ref cas.Ref, cause error) error {
	return fmt.Errorf("cannot fetch ref %s: %w", ref, cause)
}

func (b *bucket) getBlob(d cas.Digest, limit int64) (data []byte, run cas.Run, _ error) {
	encoded, err := b.get(object{d, blobSuffix}, maxObjectBytes(limit))
	if errors.Is(err, cas.ErrTooLarge) {
		err = tooLarge(limit)
	}
	if err == nil {
		data, run, err = decode(encoded, limit)
	}
	if err == nil && sum(data) != d {
		err = errWrongBytes
	}
	switch {
	case errors.Is(err, errNotZstd), errors.Is(err, errWrongBytes):
		return nil, run, fmt.Errorf("the copy in %s is damaged: %w; where it was made, run: pleat stash rm --remote %.12s && pleat stash push %.12[3]s", b, err, d)
	case errors.Is(err, cas.ErrTooLarge):
		return nil, run, fmt.Errorf("the copy in %s is %w", b, err)
	}
	return data, run, err
}

var errWrongBytes = errors.New("its bytes do not match its hash")

// keep stashes a verified blob under the names at both ends of its trail.
func (r *Remote) keep(o output, first, last cas.Digest) (stash.Blob, error) {
	data, run := o.data, o.lastRun()
	location, err := r.local.Stash.Put(data)
	if err != nil {
		return stash.Blob{}, err
	}
	// The blob is safe. Without the rest it lists less well, or is fetched again.
	store, d := location.Store, location.Digest
	if !run.Time.IsZero() && len(store.Runs(d)) == 0 {
		_ = store.Record(d, run)
	}
	_, _ = store.Redirect(first, d), store.Redirect(last, d)
	if d == last {
		_ = store.MarkPushed(d, true)
	}
	return stash.Blob{Location: location, Data: data}, nil
}
