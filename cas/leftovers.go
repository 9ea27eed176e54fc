package cas

import (
	"path/filepath"
	"slices"
)

// Leftovers returns the paths that hold data but belong to no blob: the entries
// of [Store.TempDir], and the runs and derived data of blobs that are gone. A
// recent one may be in use by a writer, whose write fails if it is removed.
func (s *Store) Leftovers() ([]string, error) {
	dir := filepath.Join(s.root, tempFolder)
	names, _ := readNames(dir)
	var paths []string
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	err := s.eachFamily(func(d Digest, suffixes []string) {
		for _, suffix := range [...]string{runsSuffix, derivedSuffix} {
			if slices.Contains(suffixes, suffix) && !s.marked(d, "") {
				paths = append(paths, s.Path(d)+suffix)
			}
		}
	})
	return paths, err
}
