package evidence

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/redact"
)

// Find is a source of refs for a stash. What was kept with --no-redact comes back
// redacted, with the same line numbers; warn is told if that changed it.
func Find(ref cas.Ref, redactor *redact.Redactor, warn func(...error)) (stash.Blob, error) {
	for i, store := range searched() {
		blob, err := stash.From(store.blobs)(ref)
		switch {
		case errors.Is(err, cas.ErrUnknown), errors.Is(err, syscall.ENOTDIR):
			continue
		case errors.Is(err, cas.ErrDamaged):
			return stash.Blob{}, store.explain(blob.Digest, err)
		case err == nil && KeptUnredacted(blob.Location):
			var masked int
			if blob.Data, masked = redactor.Bytes(blob.Data); masked > 0 {
				where := ""
				if i > 0 {
					where = ", run in " + store.Workspace
				}
				warn(fmt.Errorf("this evidence was kept with --no-redact, and is masked here; for its exact bytes%s: pleat output retrieve %s --raw", where, blob.Digest))
			}
		}
		return blob, err
	}
	return stash.Blob{}, fmt.Errorf("ref %s is %w", ref, cas.ErrUnknown)
}

// searched returns the session's store and, unless that is bound, each one above
// it up to the project's root.
func searched() []*Store {
	session, err := Current()
	if err != nil {
		return nil // a broken binding must not hide why the stash lacks the ref
	}
	stores := []*Store{session.Store}
	if os.Getenv(envWorkspace) != "" {
		return stores
	}
	for _, dir := range settings.PleatDirs() {
		if workspace := resolve(filepath.Dir(dir)); workspace != session.Workspace {
			stores = append(stores, Open(workspace))
		}
	}
	return stores
}
