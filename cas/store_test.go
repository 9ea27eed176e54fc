package cas

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustPut(t *testing.T, s *Store, data string) Digest {
	t.Helper()
	d, err := s.Put([]byte(data))
	must(t, err)
	return d
}

// fetch reads a blob as a user does, by its short ref.
func fetch(s *Store, d Digest) (string, error) {
	d, err := s.Resolve(Ref{d.String()[:refDigits]})
	if err != nil {
		return "", err
	}
	data, err := s.Get(d)
	return string(data), err
}

func wantBlob(t *testing.T, s *Store, d Digest, want string) {
	t.Helper()
	if got, err := fetch(s, d); err != nil || got != want {
		t.Errorf("got %.40q, %v; want %.40q", got, err, want)
	}
}

func wantError(t *testing.T, s *Store, d Digest, want error) {
	t.Helper()
	if _, err := fetch(s, d); !errors.Is(err, want) {
		t.Errorf("got error %v, want %v", err, want)
	}
}

func TestEachFaultHasItsOwnError(t *testing.T) {
	s := Open(t.TempDir(), Limits{MaxBlobBytes: 10})
	wantError(t, s, Digest{1}, ErrUnknown)
	d := mustPut(t, s, "\xff\x00a\r\n")
	wantBlob(t, s, d, "\xff\x00a\r\n")

	must(t, os.WriteFile(s.Path(d), []byte("rot"), 0o600))
	wantError(t, s, d, ErrDamaged)
	wantBlob(t, s, mustPut(t, s, "\xff\x00a\r\n"), "\xff\x00a\r\n")

	must(t, s.Remove(d))
	wantError(t, s, d, ErrExpired)

	_, putErr := s.Put(make([]byte, 11))
	_, _, streamErr := s.PutFrom(bytes.NewReader(make([]byte, 11)))
	if !errors.Is(putErr, ErrTooLarge) || !errors.Is(streamErr, ErrTooLarge) {
		t.Errorf("got %v and %v", putErr, streamErr)
	}
}

func TestCollidingRefsGrow(t *testing.T) {
	s := Open(t.TempDir(), Limits{})
	d := mustPut(t, s, "a")
	twin := d
	twin[7] ^= 0x01 // the 16th digit
	must(t, os.WriteFile(s.Path(twin), nil, 0o600))
	wantError(t, s, d, ErrAmbiguous)
	ref := s.Ref(d)
	if got, err := s.Resolve(ref); len(ref.String()) != 16 || got != d || err != nil {
		t.Errorf("ref %s resolves to %s, %v", ref, got, err)
	}
}

func TestParseRef(t *testing.T) {
	for _, typed := range []string{"7c1e09b4d2aa", " 7C1E09B4D2AA\n", "§ref:7c1e09b4d2aa§"} {
		if ref, err := ParseRef(typed); err != nil || ref.String() != "7c1e09b4d2aa" {
			t.Errorf("ParseRef(%q) = %s, %v", typed, ref, err)
		}
	}
	for _, typed := range []string{"", "../../x", "abcd/../abcd", "abc", "7c1e 09b4", strings.Repeat("a", 65)} {
		if _, err := ParseRef(typed); !errors.Is(err, ErrNotHash) {
			t.Errorf("ParseRef(%q): %v", typed, err)
		}
	}
}

func TestFilesArePrivate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "stash")
	s := Open(dir, Limits{MaxDirBytes: 1 << 20})
	d := mustPut(t, s, "a")
	must(t, errors.Join(s.Record(d, Run{}), s.Pin(d, true)))
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestRunsStayBounded(t *testing.T) {
	s := Open(t.TempDir(), Limits{})
	d := mustPut(t, s, "a")
	for i := range 300 {
		must(t, s.Record(d, Run{File: fmt.Sprint(i), Dir: strings.Repeat("d", 1000)}))
	}
	if runs := s.Runs(d); len(runs) > 40 || runs[len(runs)-1].File != "299" {
		t.Errorf("%d runs, the last %q", len(runs), runs[len(runs)-1].File)
	}
}

func TestReplaceKeepsOldRefs(t *testing.T) {
	s := Open(t.TempDir(), Limits{})
	first := mustPut(t, s, "one")
	must(t, errors.Join(s.Record(first, Run{File: "f"}), s.Pin(first, true), os.Mkdir(s.DerivedDir(first), 0o700)))
	second, err := s.Replace(first, []byte("two"))
	must(t, err)
	third, err := s.Replace(second, []byte("three"))
	must(t, err)
	wantBlob(t, s, first, "three")
	entries, err := s.List()
	must(t, err)
	if len(entries) != 1 || !entries[0].Pinned || len(s.Runs(third)) != 1 || s.marked(first, derivedSuffix) {
		t.Errorf("entries %+v, runs %+v", entries, s.Runs(third))
	}
	wantBlob(t, s, mustPut(t, s, "one"), "one")
}

func TestArchive(t *testing.T) {
	dir := t.TempDir()
	s := OpenArchive(dir)
	d := mustPut(t, s, "proof")
	if want := filepath.Join(dir, "blobs", fmt.Sprintf("%x", sha256.Sum256([]byte("proof")))); s.Path(d) != want {
		t.Errorf("path %s, want %s", s.Path(d), want)
	}
	if _, _, err := s.PutFrom(io.MultiReader(strings.NewReader("half"), iotest.ErrReader(io.ErrUnexpectedEOF))); err == nil {
		t.Error("a partial write was stored")
	}
	must(t, os.WriteFile(s.Path(d), []byte("forged"), 0o600))
	if _, err := s.Put([]byte("proof")); !errors.Is(err, ErrDamaged) {
		t.Errorf("a damaged blob was overwritten: %v", err)
	}
	if size := s.DiskBytes(); size != int64(len("forged")) {
		t.Errorf("%d bytes are left", size)
	}
}
