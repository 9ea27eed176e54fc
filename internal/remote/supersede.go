package remote

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/app/stash"
)

// supersede makes every name of blob lead to d, which is in the bucket, and
// deletes the less masked copies on the way. It returns the names that it redirected.
func (r *Remote) supersede(b *bucket, ref cas.Ref, blob stash.Blob, d cas.Digest) (redirected []cas.Digest, _ error) {
	var names []cas.Digest
	if typed, ok := blob.Store.Expand(ref); ok {
		names = append(names, typed)
	}
	names = append(names, blob.Digest)
	// Evidence has a second name, under which its bytes may have been pushed.
	if plain := sum(blob.Data); isEvidence(blob) && plain != d {
		there, err := b.stat(object{plain, blobSuffix})
		if err != nil {
			return nil, err
		}
		if local, err := r.local.Stash.Locate(plain.String()); there.exists || err == nil && local.Digest == plain {
			names = append(names, plain)
		}
	}
	for _, name := range names {
		if name == d || slices.Contains(redirected, name) {
			continue
		}
		route, err := r.route(b, name, d, int64(len(blob.Data)))
		if err != nil {
			return nil, err
		}
		next := d
		for _, old := range slices.Backward(route) {
			if err := b.redirect(old, next); err != nil {
				return nil, err
			}
			next = old
		}
		redirected = append(redirected, route...)
	}
	return redirected, nil
}

// route returns the names through which name should lead to d. It keeps the
// redirects of earlier pushes, so that a withdrawal finds them all, unless they
// end at a copy that need not go.
func (r *Remote) route(b *bucket, name, d cas.Digest, size int64) ([]cas.Digest, error) {
	route := []cas.Digest{name}
	for len(route) < maxHops-1 {
		redirect := object{route[len(route)-1], movedSuffix}
		there, err := b.stat(redirect)
		if err != nil {
			return nil, err
		}
		if !there.intact {
			break
		}
		next, err := b.target(redirect)
		if err != nil || next == d {
			return route, err
		}
		if slices.Contains(route, next) {
			break
		}
		route = append(route, next)
	}
	if len(route) > 1 {
		if leaks, err := r.mayLeak(b, route[len(route)-1], size); !leaks {
			return route[:1], err
		}
	}
	return route, nil
}

// mayLeak reports whether the bucket has a blob d, of about size bytes, that
// today's rules would change or that cannot be checked.
func (r *Remote) mayLeak(b *bucket, d cas.Digest, size int64) (bool, error) {
	if there, err := b.stat(object{d, blobSuffix}); err != nil || !there.exists {
		return false, err
	}
	data, run, err := b.getBlob(d, max(2*size, r.local.Settings.StashLimits.MaxBlobBytes))
	if Unavailable(err) {
		return false, err
	}
	masked := r.mask(data, run)
	return err != nil || masked.values+masked.changedRuns > 0, nil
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
