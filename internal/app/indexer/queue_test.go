package indexer

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pleat/pleat/cas"
)

func TestManyFoldsStartOneWorker(t *testing.T) {
	store := cas.Open(t.TempDir(), cas.Limits{})
	var started atomic.Int32
	enqueue := func(n int) {
		if err := Enqueue(store, store.Sum([]byte{byte(n)}), func() error { started.Add(1); return nil }); err != nil {
			t.Error(err)
		}
	}
	var folds sync.WaitGroup
	for n := range 64 {
		folds.Go(func() { enqueue(n) })
	}
	folds.Wait()
	worked := 0
	err := Drain(store, func(cas.Digest) {
		if worked++; worked <= 10 {
			enqueue(100 + worked)
		}
	})
	if err != nil || started.Load() != 1 || worked != 74 {
		t.Errorf("%d workers did %d blobs, want 1 and 74; %v", started.Load(), worked, err)
	}
	if enqueue(0); started.Load() != 2 {
		t.Error("no worker is started after the last one ended")
	}
}
