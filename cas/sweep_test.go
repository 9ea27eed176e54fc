package cas

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const day = 24 * time.Hour

// withClock returns a store and a way to move its clock.
func withClock(t *testing.T, limits Limits) (*Store, func(time.Duration)) {
	s, now := Open(t.TempDir(), limits), time.Now()
	s.now = func() time.Time { return now }
	return s, func(d time.Duration) { now = now.Add(d) }
}

func TestExpiryCountsFromLastUse(t *testing.T) {
	s, wait := withClock(t, Limits{TTL: 7 * day})
	idle, used, pinned := mustPut(t, s, "idle"), mustPut(t, s, "used"), mustPut(t, s, "pinned")
	must(t, s.Pin(pinned, true))
	wait(6 * day)
	wantBlob(t, s, used, "used")
	wait(2 * day)
	mustPut(t, s, "new")
	wantError(t, s, idle, ErrExpired)
	wantBlob(t, s, used, "used")
	wantBlob(t, s, pinned, "pinned")

	wait(40 * day)
	mustPut(t, s, "newer")
	wantError(t, s, idle, ErrUnknown)
}

func TestFullStoreEvictsLeastRecentlyUsed(t *testing.T) {
	s, wait := withClock(t, Limits{MaxDirBytes: 3500})
	blob := func(c string) string { return strings.Repeat(c, 1000) }
	put := func(data string) Digest {
		wait(time.Second)
		return mustPut(t, s, data)
	}
	a, b, c := put(blob("a")), put(blob("b")), put(blob("c"))
	wait(time.Second)
	wantBlob(t, s, a, blob("a"))
	put(blob("d"))
	wantError(t, s, b, ErrExpired)
	wantBlob(t, s, c, blob("c"))

	// An index counts, and goes with its blob.
	must(t, os.Mkdir(s.DerivedDir(a), 0o700))
	must(t, os.WriteFile(filepath.Join(s.DerivedDir(a), "index"), make([]byte, 1000), 0o600))
	wait(time.Second)
	s.Grew(c, 1000)
	wantError(t, s, a, ErrExpired)
	if s.marked(a, derivedSuffix) {
		t.Error("the index outlived its blob")
	}

	huge := strings.Repeat("x", 9000)
	wantBlob(t, s, put(huge), huge)
}

func TestSweepTakesOnlyItsOwnLeftovers(t *testing.T) {
	s, wait := withClock(t, Limits{TTL: day})
	d := mustPut(t, s, "a")
	temp, err := s.TempDir()
	must(t, err)
	abandoned, foreign := filepath.Join(temp, "put-1"), filepath.Join(filepath.Dir(s.Path(d)), "notes.txt")
	must(t, os.WriteFile(abandoned, nil, 0o600))
	must(t, os.WriteFile(foreign, nil, 0o600))
	for _, step := range []struct {
		wait time.Duration
		left bool
	}{{time.Second, true}, {2 * day, false}} {
		wait(step.wait)
		_, err = s.Sweep()
		must(t, err)
		if _, err := os.Stat(abandoned); (err == nil) != step.left {
			t.Errorf("after %v the temp file gives %v", step.wait, err)
		}
	}
	_, err = os.Stat(foreign)
	must(t, err)
}

func TestGarbledUsageOrClockSetBackTriggersASweep(t *testing.T) {
	s, wait := withClock(t, Limits{TTL: day})
	d := mustPut(t, s, "a")
	if s.sweepDue() {
		t.Error("a sweep is due right after one")
	}
	must(t, os.WriteFile(s.usagePath(), []byte("\x00junk"), 0o600))
	if !s.sweepDue() {
		t.Error("a garbled usage file goes unnoticed")
	}
	mustPut(t, s, "b")

	wait(-365 * day)
	mustPut(t, s, "c")
	must(t, s.Verify(d))
	wait(2 * day)
	mustPut(t, s, "d")
	wantError(t, s, d, ErrExpired) // not a year from now
}
