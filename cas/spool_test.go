package cas

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func newSpool(t *testing.T, s *Store, digits string, data []byte) (*Spool, Ref) {
	t.Helper()
	ref := Ref{digits}
	sp, err := s.NewSpool(Run{Spool: ref, Command: []string{"serve"}}, 1<<20)
	if err == nil {
		_, err = sp.Write(data)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(sp.Abandon)
	return sp, ref
}

func resolved(t *testing.T, s *Store, ref Ref) ([]byte, []Run) {
	t.Helper()
	d, err := s.Resolve(ref)
	if err != nil {
		t.Fatal(err)
	}
	data, err := s.Peek(d)
	if err != nil || len(s.Spools(Ref{})) > 0 {
		t.Fatalf("%v; spools: %v", err, s.Spools(Ref{}))
	}
	return data, s.Runs(d)
}

func TestSpoolBecomesTheBlobWithoutACopy(t *testing.T) {
	s, data := Open(t.TempDir(), Limits{}), []byte("ready\n")
	sp, ref := newSpool(t, s, "0123456789ab", data)
	piece, err := os.Stat(filepath.Join(s.spoolDir(ref), "0"))
	if err != nil {
		t.Fatal(err)
	}
	d, err := s.PutSpool(sp, data, Run{})
	if blob, _ := os.Stat(s.Path(d)); err != nil || d != s.Sum(data) || !os.SameFile(piece, blob) {
		t.Errorf("the blob is not the spool's file: %v", err)
	}
	if got, runs := resolved(t, s, ref); !bytes.Equal(got, data) || len(runs) != 1 || runs[0].Spool != ref {
		t.Errorf("the ref leads to %q of %+v", got, runs)
	}
}

func TestSpoolThatFellShortIsNotTakenForTheBlob(t *testing.T) {
	s := Open(t.TempDir(), Limits{})
	sp, ref := newSpool(t, s, "0123456789ab", []byte("one\n"))
	if _, err := s.PutSpool(sp, []byte("one\ntwo\n"), Run{}); err != nil {
		t.Fatal(err)
	}
	if got, _ := resolved(t, s, ref); string(got) != "one\ntwo\n" {
		t.Errorf("got %q", got)
	}
}

func TestSpoolEvictsOthersAndIsEvictedOnlyOnceDead(t *testing.T) {
	s := Open(t.TempDir(), Limits{MaxDirBytes: 50_000, TTL: time.Hour})
	old, err := s.Put(bytes.Repeat([]byte("old\n"), 5000))
	if err != nil {
		t.Fatal(err)
	}
	s.now = func() time.Time { return time.Now().Add(time.Minute) }
	data := bytes.Repeat([]byte("new\n"), 20_000)
	sp, ref := newSpool(t, s, "0123456789ab", data)
	sp.counting.Wait()
	if _, err := s.Peek(old); !errors.Is(err, ErrExpired) {
		t.Errorf("a growing spool made no room: %v", err)
	}
	s.now = func() time.Time { return time.Now().Add(48 * time.Hour) }
	if swept, _ := s.Sweep(); swept.KeptBytes < int64(len(data)) {
		t.Errorf("the sweep counts %d bytes", swept.KeptBytes)
	}
	if got, entry, err := s.ReadSpool(ref); err != nil || !bytes.Equal(got, data) || entry.Run.State != Running {
		t.Fatalf("a spool that is being written gives %d bytes, %+v, %v", len(got), entry, err)
	}
	sp.Abandon()
	_, _ = s.Sweep()
	if _, err := s.Resolve(ref); !errors.Is(err, ErrExpired) || s.DiskBytes() > 1000 {
		t.Errorf("a dead spool gives %v, with %d bytes left", err, s.DiskBytes())
	}
}

func TestSalvageRecordsOneKilledRun(t *testing.T) {
	s := Open(t.TempDir(), Limits{})
	sp, ref := newSpool(t, s, "0123456789ab", []byte("one\n"))
	if err := sp.WriteAhead([]byte("test_two ... ")); err != nil {
		t.Fatal(err)
	}
	sp.Abandon()
	s.Salvage()
	s.Salvage()
	if got, runs := resolved(t, s, ref); string(got) != "one\ntest_two ... " || len(runs) != 1 || runs[0].State != Killed || runs[0].Command[0] != "serve" {
		t.Errorf("got %q of %+v", got, runs)
	}
}
