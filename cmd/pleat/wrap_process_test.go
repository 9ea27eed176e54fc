//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A sandbox runs the real binary with a home and a stash of its own.
type sandbox struct {
	*testing.T
	dir string
	env []string
}

func newSandbox(t *testing.T, env ...string) sandbox {
	dir := t.TempDir()
	return sandbox{t, dir, append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "TMPDIR=" + dir, "GORACE=atexit_sleep_ms=0",
		"PLEAT_STASH_DIR=" + filepath.Join(dir, "stash"), "PLEAT_INDEX=lazy",
		"PLEAT_LIVE_DELAY=10m", // so that a slow machine adds no notice
	}, env...)}
}

func (s sandbox) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), "pleat", args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	return cmd
}

func (s sandbox) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// start returns a running pleat and its output, both streams in one.
func (s sandbox) start(args ...string) (*exec.Cmd, *bufio.Reader) {
	s.Helper()
	cmd := s.command(args...)
	out, err := cmd.StdoutPipe()
	s.check(err)
	cmd.Stderr = cmd.Stdout
	s.check(cmd.Start())
	return cmd, bufio.NewReader(out)
}

func finish(cmd *exec.Cmd, out io.Reader) (rest string, status int) {
	data, _ := io.ReadAll(out)
	_ = cmd.Wait()
	return string(data), cmd.ProcessState.ExitCode()
}

func TestWaitingCommandIsShownAndStoppedBySignal(t *testing.T) {
	t.Parallel()
	for sig, want := range map[syscall.Signal]int{syscall.SIGTERM: 143, syscall.SIGINT: 130} {
		t.Run(sig.String(), func(t *testing.T) {
			t.Parallel()
			if signal.Ignored(sig) {
				t.Skip("a background job inherits that this signal is ignored")
			}
			s := newLiveSandbox(t)
			cmd, out := s.start("wrap", "--", "sh", "-c", "echo ready password=$0$0; sleep 600; echo never", "k7Qx92")
			if line, _ := out.ReadString('\n'); line != "ready password=<redacted>\n" {
				t.Errorf("got %q", line)
			}
			s.check(cmd.Process.Signal(sig))
			if rest, status := finish(cmd, out); status != want || strings.Contains(rest, "ready") || strings.Contains(rest, "never") {
				t.Errorf("status %d, then %q", status, rest)
			}
		})
	}
}

func TestBackgroundProcessIsNeitherAwaitedNorKilled(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	gate, report := filepath.Join(s.dir, "gate"), filepath.Join(s.dir, "report")
	s.check(syscall.Mkfifo(gate, 0o600))
	s.check(syscall.Mkfifo(report, 0o600))
	// The background job writes to its stdout only after pleat has ended.
	out, status := finish(s.start("wrap", "(exec 3>report; read _ <gate; echo late && echo alive >&3) & echo up"))
	if !strings.HasPrefix(out, "up\n[pleat:") || !strings.Contains(out, "background process") || strings.Contains(out, "complete") || status != 0 {
		t.Errorf("status %d, output %q", status, out)
	}
	verdict, err := os.Open(report)
	s.check(err)
	defer func() { _ = verdict.Close() }()
	s.check(os.WriteFile(gate, []byte("\n"), 0o600))
	if got, _ := io.ReadAll(verdict); string(got) != "alive\n" {
		t.Error("the background job died at its next write")
	}
}

func TestEndlessOutputIsBoundedAndInterruptible(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, "PLEAT_MAX_BLOB_BYTES=1MB")
	out, status := finish(s.start("wrap", "seq 2500000; kill -TERM $PPID; exec yes"))
	if status != 143 || !strings.Contains(out, "dropped past the capture limit") || len(out) > 3000 {
		t.Errorf("status %d, output %q", status, out)
	}
}

func TestClosedStdoutKeepsTheStatus(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	read, write, err := os.Pipe()
	s.check(err)
	s.check(read.Close())
	defer func() { _ = write.Close() }()
	for _, c := range []struct {
		args []string
		want int
	}{
		{[]string{"wrap", "seq 9000; exit 5"}, 5},
		{[]string{"wrap", "--stream", "--", "yes"}, 141}, // as without pleat
		{[]string{"stash", "ls"}, 0},
	} {
		cmd := s.command(c.args...)
		cmd.Stdout = write
		if _ = cmd.Run(); cmd.ProcessState.ExitCode() != c.want {
			t.Errorf("%q: %v, want status %d", c.args, cmd.ProcessState, c.want)
		}
	}
}

func TestStreamShowsAPromptBeforeItsLineEnds(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.check(syscall.Mkfifo(filepath.Join(s.dir, "gate"), 0o600))
	cmd, out := s.start("wrap", "--stream", "printf 'go on? '; read _ <gate; echo yes")
	if prompt, _ := out.ReadString('?'); prompt != "go on?" {
		t.Errorf("got %q", prompt)
	}
	s.check(os.WriteFile(filepath.Join(s.dir, "gate"), []byte("\n"), 0o600))
	if rest, _ := finish(cmd, out); !strings.HasPrefix(rest, " yes\n[pleat:stream ") {
		t.Errorf("then %q", rest)
	}
}
