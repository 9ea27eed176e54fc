// Package marks keeps a set of blobs as a folder of empty files, which any
// number of processes can change without a lock.
package marks

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/pleat/pleat/cas"
)

// Add puts d in the set in dir, as its newest member.
func Add(dir string, d cas.Digest) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, d.String()), nil, 0o600)
}

// Remove takes d out of the set, if it is there.
func Remove(dir string, d cas.Digest) error { return os.RemoveAll(filepath.Join(dir, d.String())) }

// List returns the set, the newest first.
func List(dir string) []cas.Digest {
	entries, _ := os.ReadDir(dir)
	since := map[cas.Digest]time.Time{}
	var digests []cas.Digest
	for _, entry := range entries {
		d, err := cas.ParseDigest(entry.Name())
		if info, gone := entry.Info(); err == nil && gone == nil && entry.Name() == d.String() {
			digests, since[d] = append(digests, d), info.ModTime()
		}
	}
	slices.SortFunc(digests, func(a, b cas.Digest) int { return since[b].Compare(since[a]) })
	return digests
}
