package cas

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// What belongs to a blob lies beside it, under its name and one of these.
const (
	runsSuffix    = ".runs"
	pinSuffix     = ".pin"
	pushedSuffix  = ".pushed"
	derivedSuffix = ".derived"
	movedSuffix   = ".moved" // holds the digest that replaced this one
	goneSuffix    = ".gone"  // holds why the blob was evicted
)

const digestDigits = 2 * len(Digest{})

// splitName parts a file name into its digest and suffix.
func splitName(name string) (d Digest, suffix string, ok bool) {
	if len(name) < digestDigits {
		return d, "", false
	}
	d, err := ParseDigest(name[:digestDigits])
	return d, name[digestDigits:], err == nil
}

func readNames(dir string) ([]string, error) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return f.Readdirnames(-1)
}

// matching returns the digests under prefix that can be read, and those that are gone.
func (s *Store) matching(prefix string) (live, gone []Digest, err error) {
	names, err := readNames(s.shard(prefix))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	for _, name := range names {
		if !strings.HasPrefix(name, prefix) {
			continue
		}
		switch d, suffix, ok := splitName(name); {
		case !ok:
		case suffix == goneSuffix:
			gone = append(gone, d)
		case (suffix == "" || suffix == movedSuffix) && !slices.Contains(live, d):
			live = append(live, d)
		}
	}
	return live, gone, nil
}

// Ref returns the shortest ref, of 12 digits or more, that names only d.
func (s *Store) Ref(d Digest) Ref {
	name := d.String()
	digits := refDigits
	live, gone, _ := s.matching(name[:digits])
	for _, other := range append(live, gone...) {
		for other != d && strings.HasPrefix(other.String(), name[:digits]) {
			digits++
		}
	}
	return Ref{name[:digits]}
}

// Resolve returns the blob that ref names, following [Store.Replace].
func (s *Store) Resolve(ref Ref) (Digest, error) {
	if ref.IsZero() {
		return Digest{}, fmt.Errorf("an empty ref is %w", ErrNotHash)
	}
	live, gone, err := s.matching(ref.hex)
	switch {
	case err != nil:
		return Digest{}, err
	case len(live) == 1:
		return s.follow(live[0], ref)
	case len(live) > 1:
		return Digest{}, fmt.Errorf("ref %s is %w: it starts %d blobs, such as %s and %s",
			ref, ErrAmbiguous, len(live), s.Ref(live[0]), s.Ref(live[1]))
	case len(gone) > 0:
		return Digest{}, s.missing(gone[0], ref)
	}
	return Digest{}, fmt.Errorf("ref %s is %w", ref, ErrUnknown)
}

// follow walks redirects to the blob at their end.
func (s *Store) follow(d Digest, ref Ref) (Digest, error) {
	const maxHops = 64 // one for each change of the redaction rules; more is a loop
	for range maxHops {
		target, err := os.ReadFile(s.Path(d) + movedSuffix)
		if err != nil {
			if _, err := os.Lstat(s.Path(d)); err != nil {
				return Digest{}, s.missing(d, ref)
			}
			return d, nil
		}
		if d, err = ParseDigest(strings.TrimSpace(string(target))); err != nil {
			break
		}
	}
	return Digest{}, fmt.Errorf("ref %s is %w: its redirect leads nowhere", ref, ErrDamaged)
}

func (s *Store) missing(d Digest, ref Ref) error {
	why, err := os.ReadFile(s.Path(d) + goneSuffix)
	if err != nil {
		return fmt.Errorf("ref %s is %w", ref, ErrUnknown)
	}
	return fmt.Errorf("ref %s has %w: %.80s", ref, ErrExpired, strings.TrimSpace(string(why)))
}
