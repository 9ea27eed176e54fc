package remote

import (
	"errors"
	"fmt"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/evidence"
	"github.com/pleat/pleat/internal/stash"
)

// A Progress is told how many compressed bytes have been sent, from any goroutine.
type Progress func(sent, total int64)

// Pushed says what a push did.
type Pushed struct {
	Sent   int64 // 0 when the blob was there already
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
	data, values, run := r.mask(blob.Data, blob.Store.Runs(blob.Digest)...)
	digest := sum(data)
	pushed := Pushed{Masked: values}
	if pushed.Sent, err = b.putBlob(digest, data, run, progress); err != nil {
		return Pushed{}, err
	}
	names := map[cas.Digest]bool{blob.Digest: true}
	if typed, ok := blob.Store.Expand(ref); ok {
		names[typed] = true
	}
	delete(names, digest)
	for name := range names {
		if err := b.redirect(name, digest); err != nil {
			return Pushed{}, err
		}
	}
	r.notePush(blob, data)
	return pushed, nil
}

func (b *bucket) putBlob(d cas.Digest, data []byte, run cas.Run, progress Progress) (sent int64, _ error) {
	o := object{d, blobSuffix}
	if there, err := b.stat(o); err != nil || there.intact && there.age < renewAfter {
		return 0, err
	}
	encoded, err := encode(data, run)
	if err != nil {
		return 0, err
	}
	return int64(len(encoded)), b.put(o, encoded, progress)
}

// redirect deletes an earlier upload of old last, so that its ref works throughout.
func (b *bucket) redirect(old, d cas.Digest) error {
	if err := b.put(object{old, movedSuffix}, []byte(d.String()+"\n"), nil); err != nil {
		return err
	}
	stale := object{old, blobSuffix}
	there, err := b.stat(stale)
	if err == nil && there.exists {
		err = b.remove(stale)
	}
	if err != nil {
		return fmt.Errorf("the masked copy is pushed, but an earlier one may remain: %w", err)
	}
	return nil
}

// notePush makes the stash hold what the bucket does, marked for scrub-cache.
// A stash that cannot be written does not undo a push.
func (r *Remote) notePush(blob stash.Blob, data []byte) {
	location := blob.Location
	var err error
	if isEvidence := blob.Store.Sum(nil) != sum(nil); isEvidence {
		location, err = r.local.Stash.Put(data) // evidence is never rewritten
	} else {
		location.Digest, err = blob.Store.Replace(blob.Digest, data)
	}
	if err == nil {
		_ = location.Store.MarkPushed(location.Digest, true)
	}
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
