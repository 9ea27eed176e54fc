package stash

import (
	"errors"
	"slices"
	"syscall"
	"time"

	"github.com/pleat/pleat/cas"
)

// An Item is one blob of a listing.
type Item struct {
	Location
	Bytes          int64
	LastUse        time.Time
	Pinned, Pushed bool
}

// A Listed is an output as a list of runs shows it. The JSON names are those of stash ls.
type Listed struct {
	Ref     cas.Ref   `json:"ref"`
	Bytes   int64     `json:"bytes"`
	LastUse time.Time `json:"last_use"`
	Pinned  bool      `json:"pinned"`
	Run     cas.Run   `json:"run,omitzero"`
}

// Recent returns the running commands and then the blobs used last: most of them,
// or all if that is 0. It also counts the rest.
func (s *Stash) Recent(most int) (rows []Listed, rest int, _ error) {
	rows = []Listed{}
	for _, entry := range s.Unfinished(cas.Ref{}) {
		rows = append(rows, Listed{Ref: entry.Run.Spool, Bytes: entry.Bytes, LastUse: entry.LastWrite.UTC(), Run: entry.Run})
	}
	items, err := s.List()
	if most <= 0 {
		most = len(rows) + len(items)
	}
	rest = max(0, len(rows)+len(items)-most)
	for _, item := range items[:max(0, len(items)-rest)] {
		rows = append(rows, Listed{item.Ref(), item.Bytes, item.LastUse.UTC(), item.Pinned, item.LastRun()})
	}
	return rows[:min(len(rows), most)], rest, err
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
