package cas

import "os"

// Expand returns the one digest known to the store that starts with ref. Unlike
// [Store.Resolve] it follows no redirect, and the blob need not exist any more.
func (s *Store) Expand(ref Ref) (d Digest, ok bool) {
	if ref.IsZero() {
		return d, false
	}
	live, gone, _ := s.matching(ref.hex)
	if len(live) == 0 {
		live = gone
	}
	if len(live) != 1 {
		return d, false
	}
	return live[0], true
}

// Redirect is [Store.Replace] for a blob d that is already in the store, and an
// old one that need never have been.
func (s *Store) Redirect(old, d Digest) error {
	if _, err := os.Lstat(s.Path(d)); err != nil {
		return s.readError(d, err)
	}
	if old == d {
		return nil
	}
	if err := os.MkdirAll(s.shard(old.String()), 0o700); err != nil {
		return err
	}
	if err := s.inherit(d, old); err != nil {
		return err
	}
	if err := s.writeFile(s.Path(old)+movedSuffix, []byte(d.String()+"\n")); err != nil {
		return err
	}
	return s.removeFiles(old)
}
