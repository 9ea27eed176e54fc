package cas_test

import (
	"errors"
	"testing"

	"github.com/pleat/pleat/cas"
)

func TestRedirectFromABlobThatWasNeverHere(t *testing.T) {
	store := cas.Open(t.TempDir(), cas.Limits{})
	old := store.Sum([]byte("unmasked"))
	if err := store.Redirect(old, store.Sum([]byte("masked"))); !errors.Is(err, cas.ErrUnknown) {
		t.Errorf("a redirect to a missing blob gave %v", err)
	}
	d, err := store.Put([]byte("masked"))
	if err = errors.Join(err, store.Redirect(old, d), store.Redirect(d, d)); err != nil {
		t.Fatal(err)
	}
	ref := store.Ref(old)
	if got, err := store.Resolve(ref); got != d || err != nil {
		t.Errorf("Resolve = %s, %v; want %s", got, err, d)
	}
	if got, ok := store.Expand(ref); got != old || !ok {
		t.Errorf("Expand = %s, %t; want %s", got, ok, old)
	}
	if _, ok := store.Expand(cas.Digest{}.Ref()); ok {
		t.Error("Expand knows a ref that the store never had")
	}
}
