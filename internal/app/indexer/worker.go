package indexer

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/internal/app/child"
	"github.com/pleat/pleat/internal/app/heap"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/internal/ask/ollama"
	"github.com/pleat/pleat/internal/text/lines"
)

// Command is the hidden command of pleat that calls [Work].
const Command = "index-queued"

// Schedule has a blob indexed in the background, unless the settings say not
// to. A failure costs only time, since a question builds what is missing.
func Schedule(s *settings.Settings, blob stash.Location) {
	if s.LazyIndex || blob.Store == nil || blob.Store.IsArchive() {
		return
	}
	_ = Enqueue(blob.Store, blob.Digest, func() error {
		self, err := os.Executable()
		if err != nil {
			return err
		}
		// The worker leaves the caller's folder, which may be about to be deleted or unmounted.
		cache, err := filepath.Abs(blob.Store.CacheDir())
		if err != nil {
			return err
		}
		worker := exec.Command(self, Command, filepath.Dir(filepath.Dir(cache)))
		worker.Dir = filepath.VolumeName(cache) + string(filepath.Separator)
		return child.Detach(worker)
	})
}

// Work indexes what is queued in the store in dir. Embedding takes far longer
// than full text, so it gives way whenever another blob is queued.
func Work(s *settings.Settings, dir string) error {
	store := cas.Open(dir, s.StashLimits)
	var unembedded []cas.Digest
	return Drain(store, func(d cas.Digest) {
		withIndex(store, d, func(*index.Index) {
			if s.EmbedModel != "" {
				unembedded = append(unembedded, d)
			}
		})
		for len(unembedded) > 0 && !Waiting(store) {
			last, interrupted := len(unembedded)-1, false
			withIndex(store, unembedded[last], func(x *index.Index) { interrupted = embed(s, store, x) })
			if !interrupted {
				unembedded = unembedded[:last]
			}
		}
	})
}

func withIndex(store *cas.Store, d cas.Digest, use func(*index.Index)) {
	data, err := store.Peek(d)
	if err != nil || lines.New(data).Binary() {
		return
	}
	defer heap.Bound(len(data))()
	if x, err := index.Open(store, d, data); err == nil {
		use(x)
		_ = x.Close()
	}
}

// embed leaves any fault for a question to meet and report.
func embed(s *settings.Settings, store *cas.Store, x *index.Index) (interrupted bool) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if model, err := ollama.Connect(ctx, s.Ollama()); err == nil {
		_ = x.Embed(ctx, model, index.EmbedOptions{Progress: func(int, int) {
			if Waiting(store) {
				cancel()
			}
		}})
	}
	return ctx.Err() != nil
}
