package stash

import (
	"errors"
	"slices"
	"syscall"
	"time"
)

// An Item is one blob of a listing.
type Item struct {
	Location
	Bytes          int64
	LastUse        time.Time
	Pinned, Pushed bool
}

// List returns the blobs of every local store, the most recently used first.
// The outputs of killed runs are among them; for the rest, see [Stash.Unfinished].
func (s *Stash) List() ([]Item, error) {
	var items []Item
	for _, store := range s.Stores() {
		store.Salvage()
		entries, err := store.List()
		if err != nil && !errors.Is(err, syscall.ENOTDIR) {
			return nil, err
		}
		for _, e := range entries {
			items = append(items, Item{Location{store, e.Digest}, e.Bytes, e.LastUse, e.Pinned, e.Pushed})
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return b.LastUse.Compare(a.LastUse) })
	return items, nil
}
