package cas

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// An Entry describes one blob.
type Entry struct {
	Digest  Digest
	Bytes   int64
	LastUse time.Time
	Pinned  bool
	Pushed  bool
}

// List returns every blob, the most recently used first.
func (s *Store) List() ([]Entry, error) {
	var entries []Entry
	err := s.eachFamily(func(d Digest, suffixes []string) {
		if entry, ok := s.entry(d, suffixes); ok {
			entries = append(entries, entry)
		}
	})
	slices.SortFunc(entries, func(a, b Entry) int { return b.LastUse.Compare(a.LastUse) })
	return entries, err
}

// DiskBytes returns the size of all files in the store.
func (s *Store) DiskBytes() int64 { return treeBytes(s.root) }

func (s *Store) entry(d Digest, suffixes []string) (Entry, bool) {
	info, err := os.Lstat(s.Path(d))
	if err != nil {
		return Entry{}, false
	}
	return Entry{
		Digest: d, Bytes: info.Size(), LastUse: info.ModTime(),
		Pinned: slices.Contains(suffixes, pinSuffix),
		Pushed: slices.Contains(suffixes, pushedSuffix),
	}, true
}

// eachFamily visits each digest that has files, with their suffixes. Names that
// the store did not write are passed over.
func (s *Store) eachFamily(visit func(d Digest, suffixes []string)) error {
	shards := []string{""}
	if !s.archive {
		var err error
		if shards, err = readNames(s.blobs); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, shard := range shards {
		names, _ := readNames(filepath.Join(s.blobs, shard))
		families := map[Digest][]string{}
		for _, name := range names {
			if d, suffix, ok := splitName(name); ok {
				families[d] = append(families[d], suffix)
			}
		}
		for d, suffixes := range families {
			visit(d, suffixes)
		}
	}
	return nil
}

// eachFile visits the files under root; one that vanishes meanwhile is no error.
func eachFile(root string, visit func(path string, info fs.FileInfo)) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				visit(path, info)
			}
		}
		return nil
	})
}

func treeBytes(root string) (total int64) {
	eachFile(root, func(_ string, info fs.FileInfo) { total += info.Size() })
	return total
}
