// Package indexer builds indexes in the background. A fold leaves a marker in
// the store's queue, and at most one detached worker empties that queue.
package indexer

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/disk/marks"
)

// The queue is in the cache, where a sweep removes the markers that no worker came for.
func queueDir(store *cas.Store) string { return filepath.Join(store.CacheDir(), "index-queue") }

// The lock is outside the cache, since evicting it would admit a second worker.
func lockOf(store *cas.Store) *flock.Flock {
	return flock.New(filepath.Join(filepath.Dir(store.CacheDir()), "index.lock"))
}

// startingFile marks that a worker has been started and has yet to take the
// lock, which at the lowest priority on a busy machine can be a while.
const (
	startingFile = "starting"
	startLimit   = 30 * time.Second
)

// Enqueue asks for blob d to be indexed, and calls start unless a worker is at
// work or on its way.
func Enqueue(store *cas.Store, d cas.Digest, start func() error) error {
	dir := queueDir(store)
	if err := marks.Add(dir, d); err != nil {
		return err
	}
	lock := lockOf(store)
	free, err := lock.TryLock()
	if err = errors.Join(err, lock.Close()); !free || err != nil {
		return err
	}
	starting := filepath.Join(dir, startingFile)
	if info, err := os.Stat(starting); err == nil && time.Since(info.ModTime()).Abs() > startLimit {
		_ = os.Remove(starting)
	}
	file, err := os.OpenFile(starting, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return nil // another process is starting one
	}
	if err = errors.Join(file.Close(), start()); err != nil {
		_ = os.Remove(starting)
	}
	return err
}

// Drain calls work for each queued blob, the newest first, until none is left.
// It returns at once when another worker has the queue.
func Drain(store *cas.Store, work func(cas.Digest)) error {
	lock := lockOf(store)
	defer func() { _ = lock.Close() }()
	// A blob queued just before the unlock started no worker, so look again after it.
	for first := true; first || Waiting(store); first = false {
		held, err := tryBriefly(lock)
		_ = os.Remove(filepath.Join(queueDir(store), startingFile))
		if !held {
			return err
		}
		for batch := queued(store); len(batch) > 0; batch = queued(store) {
			for _, d := range batch {
				// The marker goes first, so that a blob that kills its worker is tried only once.
				if err := marks.Remove(queueDir(store), d); err != nil {
					return err
				}
				work(d)
			}
		}
		if err := lock.Unlock(); err != nil {
			return err
		}
	}
	return nil
}

// tryBriefly outwaits an Enqueue that is only testing the lock.
func tryBriefly(lock *flock.Flock) (bool, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	held, err := lock.TryLockContext(ctx, 10*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		err = nil
	}
	return held, err
}

// Waiting reports whether any blob is queued.
func Waiting(store *cas.Store) bool { return len(queued(store)) > 0 }

func queued(store *cas.Store) []cas.Digest { return marks.List(queueDir(store)) }
