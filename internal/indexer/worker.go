package indexer

import (
	"os"
	"os/exec"
	"path/filepath"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/internal/child"
	"github.com/pleat/pleat/internal/lines"
	"github.com/pleat/pleat/internal/settings"
	"github.com/pleat/pleat/internal/stash"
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

// Work indexes what is queued in the store in dir.
func Work(s *settings.Settings, dir string) error {
	store := cas.Open(dir, s.StashLimits)
	return Drain(store, func(d cas.Digest) {
		data, err := store.Peek(d)
		if err != nil || lines.New(data).Binary() {
			return
		}
		if x, err := index.Open(store, d, data); err == nil {
			_ = x.Close()
		}
	})
}
