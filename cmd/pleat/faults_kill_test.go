//go:build unix

package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// killRounds is how many processes a test kills.
func killRounds(quick int) int {
	if n, err := strconv.Atoi(os.Getenv("PLEAT_TEST_KILLS")); err == nil {
		return n
	}
	return quick
}

// output runs pleat to its end and returns all that it printed.
func (s sandbox) output(args ...string) (string, int) {
	cmd := s.command(args...)
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

// succeed is output for a command that must exit 0.
func (s sandbox) succeed(args ...string) string {
	s.Helper()
	out, status := s.output(args...)
	if status != 0 {
		s.Errorf("%q exits %d: %.300s", args, status, out)
	}
	return out
}

// logNumbered writes a log that no other number gives, and returns its name and text.
func (s sandbox) logNumbered(n int) (name, text string) {
	var log strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&log, "job %d compiled unit %d of badge%d, and put it with all the others\n", n, i, n%7)
	}
	fmt.Fprintf(&log, "error: linker gave up in job %d\n", n)
	name = fmt.Sprintf("%d.log", n)
	if err := os.WriteFile(filepath.Join(s.dir, name), []byte(log.String()), 0o600); err != nil {
		s.Error(err)
	}
	return name, log.String()
}

func refIn(display string) string {
	if match := regexp.MustCompile(`expand-ref ([0-9a-f]{12,})`).FindStringSubmatch(display); match != nil {
		return match[1]
	}
	return ""
}

// expands reports whether ref is still there, and fails unless it is exact or said to be evicted.
func (s sandbox) expands(ref string, want func(got string) bool) bool {
	s.Helper()
	got, status := s.output("expand-ref", ref, "--raw")
	if note, text, _ := strings.Cut(got, "\n"); strings.HasPrefix(note, "pleat: ") && strings.Contains(note, " masked") {
		got = text // the note is on stderr
	}
	if status == 0 && !want(got) || status != 0 && !strings.Contains(got, "has expired") {
		s.Errorf("ref %s gives status %d and %.200q", ref, status, got)
	}
	return status == 0
}

func TestKilledWritersLoseNothing(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, "PLEAT_STASH_MAX_DIR_BYTES=2MB")
	config := filepath.Join(s.dir, ".config", "pleat", "config.toml")
	s.check(os.MkdirAll(filepath.Dir(config), 0o700))
	r := rand.New(rand.NewPCG(1, 2))
	printed, last := map[string]string{}, ""
	took := map[string]time.Duration{}
	killed := 0
	for round := 0; killed < killRounds(60); round++ {
		name, text := s.logNumbered(round)
		args := [][]string{
			{"wrap", "--", "cat", name}, {"expand-ref", last, "--prompt", "linker"}, {"stash", "gc"}, {"wrap", "--", "cat", name}, {"scrub-cache"},
		}[round%5]
		// A rule that only the scrub knows gives it blobs to rewrite.
		s.check(os.RemoveAll(config))
		if args[0] == "scrub-cache" {
			s.check(os.WriteFile(config, []byte("[redact]\npatterns = ['badge[0-3]']\n"), 0o600))
		}
		var out bytes.Buffer
		cmd := s.command(args...)
		cmd.Stdout = &out
		s.check(cmd.Start())
		began, stop := time.Now(), func() bool { return false }
		// Aim within the time that this command last took; its first run is left to finish.
		if limit := took[args[0]]; limit > 0 {
			stop = time.AfterFunc(time.Duration((0.3+0.9*r.Float64())*float64(limit)), func() { _ = cmd.Process.Kill() }).Stop
		}
		_ = cmd.Wait()
		if stop(); cmd.ProcessState.Exited() {
			took[args[0]] = time.Since(began)
		} else {
			killed++
			took[args[0]] += took[args[0]] / 20
		}
		if ref := refIn(out.String()); ref != "" && args[0] == "wrap" {
			printed[ref], last = text, ref
		}
	}
	s.env = append(s.env, "PLEAT_STASH_MAX_DIR_BYTES=1GB") // so that the checks evict nothing
	scrubbed, alive := regexp.MustCompile(`badge[0-3]`), 0
	for ref, text := range printed {
		if s.expands(ref, func(got string) bool { return got == text || got == scrubbed.ReplaceAllString(text, "<redacted>") }) {
			alive++
			if answer := s.succeed("expand-ref", ref, "--prompt", "linker"); !strings.Contains(answer, "2001:error: linker") && !t.Failed() {
				t.Errorf("ref %s answers %q", ref, answer)
			}
		}
	}
	s.succeed("stash", "verify")
	s.succeed("stash", "gc")
	leftovers, _ := filepath.Glob(filepath.Join(s.dir, "stash", "v1", "tmp", "*"))
	// A lock is an empty file that any process may take next, so it only goes with age.
	if leftovers = slices.DeleteFunc(leftovers, func(path string) bool { return filepath.Ext(path) == ".lock" }); alive == 0 || len(leftovers) > 0 {
		t.Errorf("%d of %d refs are alive; leftovers: %q", alive, len(printed), leftovers)
	}
}

func TestParallelWrapsAndQueriesDuringEviction(t *testing.T) {
	t.Parallel()
	for limit, mustSurvive := range map[string]bool{"1GB": true, "1MB": false} {
		s := newSandbox(t, "PLEAT_STASH_MAX_DIR_BYTES="+limit)
		var workers sync.WaitGroup
		for n := range 64 {
			name, text := s.logNumbered(n)
			workers.Go(func() {
				ref := refIn(s.succeed("wrap", "--", "cat", name))
				if n%8 == 0 {
					s.succeed("stash", "gc")
				}
				if answer, _ := s.output("expand-ref", ref, "--prompt", "linker"); !strings.Contains(answer, fmt.Sprintf("gave up in job %d\n", n)) && !strings.Contains(answer, "has expired") {
					t.Errorf("ref %s answers %q", ref, answer)
				}
				if !s.expands(ref, func(got string) bool { return got == text }) && mustSurvive {
					t.Errorf("ref %s was evicted from a stash with room", ref)
				}
			})
		}
		workers.Wait()
		s.succeed("stash", "verify")
	}
}
