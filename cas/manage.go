package cas

import (
	"errors"
	"os"
	"path/filepath"
	"time"
)

// DerivedDir returns the folder for data computed from blob d, such as its
// index. It may not exist yet. It counts toward the size limit, and goes when
// the blob goes.
func (s *Store) DerivedDir(d Digest) string { return s.Path(d) + derivedSuffix }

// CacheDir returns the folder for derived files that several blobs share. It
// may not exist yet. A sweep evicts its files one by one, by modification time.
func (s *Store) CacheDir() string { return filepath.Join(s.root, cacheFolder) }

// Pin exempts blob d from eviction, or ends that.
func (s *Store) Pin(d Digest, pinned bool) error { return s.mark(d, pinSuffix, pinned) }

// MarkPushed records whether a copy of blob d is in a remote store.
func (s *Store) MarkPushed(d Digest, pushed bool) error { return s.mark(d, pushedSuffix, pushed) }

func (s *Store) mark(d Digest, suffix string, set bool) error {
	if !set {
		return os.RemoveAll(s.Path(d) + suffix)
	}
	if _, err := os.Lstat(s.Path(d)); err != nil {
		return s.readError(d, err)
	}
	return os.WriteFile(s.Path(d)+suffix, nil, 0o600)
}

func (s *Store) marked(d Digest, suffix string) bool {
	_, err := os.Lstat(s.Path(d) + suffix)
	return err == nil
}

// Remove deletes blob d, pinned or not, with all that belongs to it.
func (s *Store) Remove(d Digest) error {
	s.leaveTombstone(d, "it was removed")
	return s.removeFiles(d)
}

func (s *Store) leaveTombstone(d Digest, why string) {
	// On a full disk this fails, and the ref reads as unknown instead.
	_ = os.WriteFile(s.Path(d)+goneSuffix, []byte(why+" on "+s.now().Format(time.DateOnly)+"\n"), 0o600)
}

// removeFiles takes the blob last, so that a second try finds what a killed one left.
func (s *Store) removeFiles(d Digest) error {
	return errors.Join(s.removeSidecars(d), os.RemoveAll(s.Path(d)))
}

func (s *Store) removeSidecars(d Digest) error {
	var errs []error
	for _, suffix := range [...]string{derivedSuffix, runsSuffix, pinSuffix, pushedSuffix} {
		errs = append(errs, os.RemoveAll(s.Path(d)+suffix))
	}
	return errors.Join(errs...)
}

// Replace makes every ref to old name data instead, and deletes old. The new
// blob takes over the runs, the pin and the time of last use. If the process
// dies midway, refs name one blob or the other, and a second call finishes.
func (s *Store) Replace(old Digest, data []byte) (Digest, error) {
	info, err := os.Lstat(s.Path(old))
	if err != nil {
		return Digest{}, s.readError(old, err)
	}
	lastUse := info.ModTime()
	d := s.Sum(data)
	if d == old {
		return d, nil
	}
	if existing, err := os.Lstat(s.Path(d)); err == nil && existing.ModTime().After(lastUse) {
		lastUse = existing.ModTime()
	}
	// No limits: masking can lengthen a blob, and a rewrite must evict nothing.
	if _, err := s.unlimited().Put(data); err != nil {
		return Digest{}, err
	}
	if err := s.inherit(d, old); err != nil {
		return Digest{}, err
	}
	_ = os.Chtimes(s.Path(d), lastUse, lastUse)
	if err := s.writeFile(s.Path(old)+movedSuffix, []byte(d.String()+"\n")); err != nil {
		return Digest{}, err
	}
	return d, s.removeFiles(old)
}

func (s *Store) unlimited() *Store {
	same := *s
	same.limits = Limits{}
	return &same
}

func (s *Store) inherit(d, old Digest) error {
	if s.marked(old, pinSuffix) {
		if err := s.Pin(d, true); err != nil {
			return err
		}
	}
	if runs := s.Runs(old); len(runs) > 0 && len(s.Runs(d)) == 0 {
		return s.SetRuns(d, runs)
	}
	return nil
}
