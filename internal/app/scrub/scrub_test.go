package scrub_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/scrub"
	"github.com/pleat/pleat/internal/testkit/fakesecret"
	"github.com/pleat/pleat/redact"
)

var secret = fakesecret.New(1).GitHubToken()

const childStash = "SCRUB_TEST_STASH"

func TestMain(m *testing.M) {
	if dir := os.Getenv(childStash); dir != "" {
		run(dir, func(scrub.Change) { fmt.Println("changing") })
		return
	}
	m.Run()
}

func run(dir string, onChange func(scrub.Change)) scrub.Report {
	var rules redact.Redactor
	scrubber := scrub.Scrubber{
		Redactor: func(string, fold.Source) *redact.Redactor { return &rules },
		OnChange: onChange, OnProgress: func(_, _ int64) {},
	}
	return scrubber.Scrub([]*cas.Store{cas.Open(dir, cas.Limits{})})
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func plant(dir string) error {
	return errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "terms"), []byte(secret), 0o600))
}

// putLeak stores an output as a release with no rule for the secret would have.
func putLeak(t *testing.T, store *cas.Store, n int) cas.Digest {
	t.Helper()
	d, err := store.Put(fmt.Appendf(nil, "run %d\nusing %s\nend\n", n, secret))
	must(t, err, store.Record(d, cas.Run{Time: time.Now(), Command: []string{"deploy", secret}}), plant(store.DerivedDir(d)))
	return d
}

func checkClean(t *testing.T, dir string) {
	t.Helper()
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(secret)) {
			t.Errorf("%s holds the secret", path)
		}
		return err
	}))
}

func read(t *testing.T, store *cas.Store, old cas.Digest) string {
	t.Helper()
	d, err := store.Resolve(old.Ref())
	must(t, err)
	data, err := store.Get(d)
	must(t, err)
	return string(data)
}

func TestKilledScrubLosesNothing(t *testing.T) {
	dir := t.TempDir()
	store := cas.Open(dir, cas.Limits{})
	digests := make([]cas.Digest, 120)
	for n := range digests {
		digests[n] = putLeak(t, store, n)
	}
	must(t, plant(store.CacheDir()))
	check := func(allowed ...string) {
		t.Helper()
		for n, d := range digests {
			got := read(t, store, d)
			middle, _ := strings.CutSuffix(strings.TrimPrefix(got, fmt.Sprintf("run %d\nusing ", n)), "\nend\n")
			if middle != allowed[0] && middle != allowed[len(allowed)-1] {
				t.Fatalf("blob %d reads %q", n, got)
			}
		}
	}
	for round := range 20 {
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), childStash+"="+dir)
		out, err := child.StdoutPipe()
		must(t, err, child.Start())
		bufio.NewScanner(out).Scan()
		for start := time.Now(); time.Since(start) < time.Duration(round)*40*time.Microsecond; {
			continue // a sleep is too coarse to land inside a step
		}
		_, _ = child.Process.Kill(), child.Wait()
		check(secret, redact.Marker)
	}
	must(t, run(dir, func(scrub.Change) {}).Faults...)
	check(redact.Marker)
	checkClean(t, dir)
	entries, err := store.List()
	must(t, err)
	for _, entry := range entries {
		if runs := store.Runs(entry.Digest); len(runs) != 1 || runs[0].Command[1] != redact.Marker {
			t.Errorf("runs are %v", runs)
		}
	}
	if len(entries) != len(digests) {
		t.Errorf("%d blobs, want %d", len(entries), len(digests))
	}
}

func TestOldBlobBehindARedirectGoesUnderOtherRules(t *testing.T) {
	dir := t.TempDir()
	store := cas.Open(dir, cas.Limits{})
	const text = "a value that only the killed run knew\n"
	old, err := store.Put([]byte(text))
	must(t, err)
	_, err = store.Replace(old, []byte(redact.Marker+"\n"))
	must(t, err, os.WriteFile(store.Path(old), []byte(text), 0o600))
	must(t, run(dir, func(scrub.Change) {}).Faults...)
	if _, err := os.Stat(store.Path(old)); err == nil || read(t, store, old) != redact.Marker+"\n" {
		t.Errorf("the old blob is still there, or its ref reads %q", read(t, store, old))
	}
}

func TestDamagedPushedAndOrphaned(t *testing.T) {
	dir := t.TempDir()
	store := cas.Open(dir, cas.Limits{})
	damaged, pushed, orphaned := putLeak(t, store, 1), putLeak(t, store, 2), putLeak(t, store, 3)
	harmless, err := store.Put([]byte("no secret\n"))
	must(t, err, os.WriteFile(store.Path(harmless), []byte("no sec"), 0o600))
	must(t, os.WriteFile(store.Path(damaged), []byte(secret), 0o600), store.MarkPushed(pushed, true), os.Remove(store.Path(orphaned)))
	damagedRef, pushedRef := store.Ref(damaged), store.Ref(pushed)
	changes := map[cas.Ref]scrub.Change{}
	report := run(dir, func(c scrub.Change) { changes[c.Ref] = c })
	must(t, report.Faults...)
	checkClean(t, dir)
	if len(changes) != 2 || !changes[damagedRef].Damaged || !changes[pushedRef].Pushed || report.Leftovers != 2 {
		t.Errorf("changes %+v, report %+v", changes, report)
	}
	if _, err := os.Stat(store.Path(harmless)); err != nil {
		t.Errorf("a damaged blob with no secret was removed: %v", err)
	}
}
