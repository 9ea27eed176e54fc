//go:build unix

package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pleat/pleat/internal/evidence"
)

func captureArgs(name string, rest ...string) []string {
	return append([]string{"capture", "--output", ".pleat/evidence/" + name + ".json"}, rest...)
}

func (s sandbox) fileText(path string) string {
	s.Helper()
	data, err := os.ReadFile(filepath.Join(s.dir, path))
	s.check(err)
	return string(data)
}

func (s sandbox) holds(path string) bool {
	_, err := os.Lstat(filepath.Join(s.dir, path))
	return err == nil
}

func (s sandbox) waitUntil(what string, done func() bool) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("gave up waiting for %s", what)
		}
	}
}

// startGroup starts pleat in a process group of its own, which ends with the test.
func (s sandbox) startGroup(args ...string) (cmd *exec.Cmd, out *bytes.Buffer) {
	s.Helper()
	cmd, out = s.command(args...), new(bytes.Buffer)
	cmd.Stdout, cmd.SysProcAttr = out, &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	s.check(cmd.Start())
	return cmd, out
}

func (s sandbox) receipt(text string) (receipt evidence.Receipt) {
	s.Helper()
	if err := json.Unmarshal([]byte(text), &receipt); err != nil {
		s.Fatalf("%v in %.300q", err, text)
	}
	return receipt
}

const suite = `import unittest
class Cart(unittest.TestCase):
    def test_030_total(self): self.assertEqual(7, 9)
    def test_060_total(self): self.assertEqual(7, 9)
for n in range(100):
    setattr(Cart, f"test_{n:03}", lambda self: None)
`

func TestCaptureOmitsOnlyPassingUnittests(t *testing.T) {
	t.Parallel()
	python, err := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
	if err != nil {
		t.Skip("python3 is not installed")
	}
	s := newSandbox(t)
	s.check(os.WriteFile(filepath.Join(s.dir, "test_cart.py"), []byte(suite), 0o600))
	unittest := []string{"--", string(python), "-m", "unittest", "-v"}
	out, status := finish(s.start(captureArgs("tests", unittest...)...))
	receipt := s.receipt(out)
	summary, log := receipt.Summary, s.fileText(".pleat/evidence/tests.log")
	if status != 1 || receipt.ExitCode != 1 || summary.Filter != "unittest" || receipt.ExactOutput.SHA256 != sha256.Sum256([]byte(log)) {
		t.Fatalf("status %d, receipt %s", status, out)
	}
	for text, want := range map[string]int{
		"Traceback (most recent call last):": 2, "AssertionError: 7 != 9\n": 2, "... FAIL\n": 2,
		"Ran 102 tests": 1, "FAILED (failures=2)\n": 1, "... ok": 0,
	} {
		if got := strings.Count(summary.Content, text); got != want {
			t.Errorf("%q is shown %d times, want %d", text, got, want)
		}
	}
	original, omitted := strings.SplitAfter(log, "\n"), 0
	for _, gap := range summary.Omitted {
		for n := gap.First; n <= gap.Last; n++ {
			if !strings.HasSuffix(original[n-1], "... ok\n") {
				t.Errorf("line %d is omitted: %q", n, original[n-1])
			}
			original[n-1], omitted = "", omitted+1
		}
		original[gap.First-1] = fmt.Sprintf("[… %d-%d: passing tests]\n", gap.First, gap.Last)
	}
	if want := strings.Join(original, ""); summary.Content != want || omitted != 100 {
		t.Errorf("%d lines are omitted; shown:\n%s\nwant:\n%s", omitted, summary.Content, want)
	}

	// A stand-in for python replays that log, cut short or with another status.
	// A child writes it: were it open here, a parallel test's fork could keep it busy.
	s.check(exec.Command("sh", "-c", `printf '#!/bin/sh\n. ./replay\n' >"$0"; chmod +x "$0"`, filepath.Join(s.dir, "python3.99")).Run())
	replay := func(name, script string) evidence.Summary {
		s.check(os.WriteFile(filepath.Join(s.dir, "replay"), []byte(script), 0o600))
		out, _ := s.command(captureArgs(name, "--", "./python3.99", "-m", "unittest")...).Output()
		return s.receipt(string(out)).Summary
	}
	if got := replay("same", "cat .pleat/evidence/tests.log; exit 1"); got.Content != summary.Content {
		t.Errorf("the replay is shown as:\n%s", got.Content)
	}
	whole := map[string]evidence.Summary{
		"disagrees":  replay("disagrees", "cat .pleat/evidence/tests.log; exit 0"),
		"incomplete": replay("incomplete", "head -n 90 .pleat/evidence/tests.log; exit 1"),
	}
	for name, args := range map[string][]string{
		"raw":     append([]string{"--no-compress"}, unittest...),
		"unknown": {"--", "sh", "-c", "cat .pleat/evidence/tests.log; exit 1", "unittest"},
	} {
		out, _ := finish(s.start(captureArgs(name, args...)...))
		whole[name] = s.receipt(out).Summary
	}
	for name, got := range whole {
		if got.Content != s.fileText(".pleat/evidence/"+name+".log") || len(got.Omitted) > 0 || !strings.Contains(got.Content, "... ok") {
			t.Errorf("%s is not whole: %+v", name, got)
		}
	}
}

func TestKilledCaptureLeavesItsLogAndUsesUpItsName(t *testing.T) {
	t.Parallel()
	for _, sig := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		t.Run(sig.String(), func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			const log = ".pleat/evidence/cut.log"
			cmd, out := s.startGroup(captureArgs("cut", "--", "sh", "-c", "trap 'exit 0' TERM; sleep 600 & echo begun; wait")...)
			s.waitUntil("the log", func() bool { return s.holds(log) && s.fileText(log) == "begun\n" })
			s.check(syscall.Kill(-cmd.Process.Pid, sig))
			_ = cmd.Wait()
			if sig == syscall.SIGTERM {
				if reply := s.receipt(out.String()); reply.NoReceipt == "" || !strings.HasPrefix(reply.Summary.Content, "begun\n") {
					t.Errorf("the reply is %s", out)
				}
			}
			refusal, status := finish(s.start(captureArgs("cut", "--", "touch", "ran")...))
			if status != 2 || !strings.Contains(refusal, "a name is used once") || s.holds("ran") {
				t.Errorf("status %d, %q", status, refusal)
			}
			if s.holds(".pleat/evidence/cut.json") || !strings.HasPrefix(s.fileText(log), "begun\n") {
				t.Error("want the partial log and no receipt")
			}
		})
	}
}

func TestOneOfRacingCapturesWins(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	var racers []*exec.Cmd
	for n := range 8 {
		cmd, _ := s.startGroup(captureArgs("race", "--", "sh", "-c", "echo $0 | tee -a ran", strconv.Itoa(n))...)
		racers = append(racers, cmd)
	}
	winners := ""
	for n, cmd := range racers {
		if cmd.Wait() == nil {
			winners += fmt.Sprintln(n)
		} else if status := cmd.ProcessState.ExitCode(); status != 2 {
			t.Errorf("a loser has status %d", status)
		}
	}
	shown := s.receipt(s.fileText(".pleat/evidence/race.json")).Summary.Content
	if ran := s.fileText("ran"); len(winners) != 2 || ran != winners || shown != winners {
		t.Errorf("%q won, %q ran, and the receipt has %q", winners, ran, shown)
	}
}

func TestCaptureOnAFullDiskShowsEverything(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	// A limit on the size of files fails a write partway, as a full disk does.
	cmd := exec.Command("sh", append([]string{"-c", `ulimit -f 8; exec pleat "$@"`, "sh"}, captureArgs("full", "--", "seq", "50000")...)...)
	cmd.Dir, cmd.Env = s.dir, s.env
	out, err := cmd.Output()
	s.check(err)
	want, err := exec.Command("seq", "50000").Output()
	s.check(err)
	reply := s.receipt(string(out))
	if reply.Summary.Content != string(want) || reply.StorageError == "" || reply.NoReceipt == "" || reply.FullOutput != nil || reply.ExactOutput != nil {
		t.Errorf("the reply is %.900s", out)
	}
	if blobs := s.validBlobs(); blobs != 0 || s.holds(".pleat/evidence/full.json") {
		t.Errorf("want no blob and no receipt; there are %d blobs", blobs)
	}
}

// validBlobs counts the blobs in the sandbox's store, each of which must match its name.
func (s sandbox) validBlobs() int {
	s.Helper()
	entries, _ := os.ReadDir(filepath.Join(s.dir, ".pleat/output/blobs"))
	for _, entry := range entries {
		if sum := sha256.Sum256([]byte(s.fileText(".pleat/output/blobs/" + entry.Name()))); evidence.Hash(sum).String() != entry.Name() {
			s.Errorf("blob %s does not match its name", entry.Name())
		}
	}
	return len(entries)
}

// PLEAT_TEST_KILLS=1000 runs this at length.
func TestCapturesKilledAtRandomLeaveOnlyWholeEvidence(t *testing.T) {
	t.Parallel()
	kills, s := killRounds(40), newSandbox(t)
	numbers, err := exec.Command("seq", "30000").Output()
	s.check(err)
	random := rand.New(rand.NewPCG(1, 2))
	// The window for the kill follows how long a capture takes here, so that
	// kills land on both sides of the receipt on any machine.
	window, receipts, cut := 20*time.Millisecond, 0, 0
	for n := 0; n < kills || receipts == 0 || cut == 0; n++ {
		if n > kills+500 {
			t.Fatalf("%d captures finished and %d were cut short; want some of each", receipts, cut)
		}
		name := strconv.Itoa(n)
		stem := ".pleat/evidence/" + name
		head := strconv.Itoa(n / 2) // every other output may find its blob there already
		cmd, out := s.startGroup(captureArgs(name, "--", "sh", "-c", "echo $0; seq 30000", head)...)
		s.waitUntil("the log", func() bool { return s.holds(stem + ".log") })
		time.Sleep(time.Duration(random.Float64() * float64(window)))
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()

		want, log := head+"\n"+string(numbers), s.fileText(stem+".log")
		if !s.holds(stem + ".json") {
			if !strings.HasPrefix(want, log) || out.Len() > 0 {
				t.Errorf("capture %d has no receipt, a log of %d bytes and the reply %.200q", n, len(log), out)
			}
			cut, window = cut+1, window*21/20
			continue
		}
		receipts, window = receipts+1, window*9/10
		saved := s.fileText(stem + ".json")
		receipt := s.receipt(saved)
		blob := s.fileText(".pleat/output/blobs/" + receipt.FullOutputSHA256.String())
		if receipt.ExitCode != 0 || receipt.Summary.Content != want || log != want || blob != want || !strings.HasPrefix(saved, out.String()) {
			t.Errorf("capture %d is not whole: %.600s", n, saved)
		}
	}
	t.Logf("%d receipts, %d captures cut short, %d valid blobs", receipts, cut, s.validBlobs())
	if totals, _ := finish(s.start("output", "status")); !strings.Contains(totals, `"unreadable_records":0`) {
		t.Errorf("the totals are %s", totals)
	}
}
