package stash

import (
	"errors"
	"fmt"

	"github.com/pleat/pleat/cas"
)

// Stats say how much the local stores hold. The JSON names are those of stash stats.
type Stats struct {
	Dir       string `json:"dir"`
	Blobs     int    `json:"blobs"`
	Pinned    int    `json:"pinned"`
	BlobBytes int64  `json:"blob_bytes"`
	DiskBytes int64  `json:"disk_bytes"`
	MaxBytes  int64  `json:"max_dir_bytes"`
}

// Stats measures the local stores.
func (s *Stash) Stats() (Stats, error) {
	items, err := s.List()
	stats := Stats{Dir: s.dir, Blobs: len(items), MaxBytes: s.limits.MaxDirBytes}
	for _, item := range items {
		if stats.BlobBytes += item.Bytes; item.Pinned {
			stats.Pinned++
		}
	}
	for _, store := range s.Stores() {
		stats.DiskBytes += store.DiskBytes()
	}
	return stats, err
}

// Sweep sweeps every local store.
func (s *Stash) Sweep() (total cas.Swept, _ error) {
	for _, store := range s.Stores() {
		swept, err := store.Sweep()
		if err != nil {
			return total, fmt.Errorf("%w; check that the stash is writable", err)
		}
		total.Blobs += swept.Blobs
		total.FreedBytes += swept.FreedBytes
		total.KeptBytes += swept.KeptBytes
	}
	return total, nil
}

// Verify checks every blob against its hash, and returns a fault for each damaged one.
func (s *Stash) Verify() (checked int, damaged []error, _ error) {
	items, err := s.List()
	for _, item := range items {
		// A blob that was evicted since the listing is not damaged.
		if err := item.Store.Verify(item.Digest); err != nil && !errors.Is(err, cas.ErrExpired) && !errors.Is(err, cas.ErrUnknown) {
			damaged = append(damaged, fmt.Errorf("%w; remove it with: pleat stash rm %s", err, item.Ref()))
		}
	}
	return len(items), damaged, err
}
