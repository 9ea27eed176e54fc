package cas

// IsArchive reports whether s came from [OpenArchive]. An archive holds blobs
// only, and its bytes may be unredacted: derive nothing from them on disk.
func (s *Store) IsArchive() bool { return s.archive }
