//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A running is pleat in a process group of its own, around a command that is fed by the test.
type running struct {
	sandbox
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func (s sandbox) startRunning(args ...string) running {
	s.Helper()
	cmd := s.command(append([]string{"wrap"}, args...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	in, err := cmd.StdinPipe()
	s.check(err)
	out, err := cmd.StdoutPipe()
	s.check(err)
	cmd.Stderr = cmd.Stdout
	s.check(cmd.Start())
	return running{s, cmd, in, bufio.NewReader(out)}
}

func (r running) feed(text string) {
	r.Helper()
	_, err := io.WriteString(r.in, text)
	r.check(err)
}

// until returns the output up to the end of the first line that holds text.
func (r running) until(text string) (out string) {
	r.Helper()
	for !strings.Contains(out, text) {
		line, err := r.out.ReadString('\n')
		if out += line; err != nil {
			r.Fatalf("no %q in %q", text, out)
		}
	}
	return out
}

func (r running) signalGroup(sig syscall.Signal) { r.check(syscall.Kill(-r.cmd.Process.Pid, sig)) }

// expect runs pleat, and checks its status and that its output holds each of the texts.
func (s sandbox) expect(command string, status int, texts ...string) string {
	s.Helper()
	out, got := s.output(strings.Fields(command)...)
	for _, text := range append(texts, "") {
		if got != status || !strings.Contains(out, text) {
			s.Errorf("%s: want status %d and %q, got %d and %q", command, status, text, got, out)
		}
	}
	return out
}

func TestRunningCommandCanBeQueriedAndAwaited(t *testing.T) {
	t.Parallel()
	s := newLiveSandbox(t)
	r := s.startRunning("cat; exit 3")
	r.feed("{\"port\": 80}\nserving baskets\n")
	ref := refIn(r.until("expand-ref"))
	ask, whatIsNew := "expand-ref "+ref, "pleat expand-ref "+ref+" --lines 3-\n"
	s.expect(ask+" --wait SERVING -i", 0, "2:serving baskets\n", whatIsNew)
	for query, answer := range map[string]string{
		"": "serving baskets", "--lines 2": "2:serving", "--grep bask": "2:serving", "--prompt baskets": "2:serving",
		"--jq .port --lines 1": "80", "--lines 3-": "no new lines",
	} {
		if out := s.expect(ask+" "+query, 0, answer, "still running"); !strings.HasSuffix(out, whatIsNew) {
			t.Errorf("%s ends with %q", query, out)
		}
	}
	s.expect(ask+" --raw", 0, "80}\nserving baskets\n", "pleat: still running", whatIsNew)
	s.expect(ask+" --grep bask --json", 0, `"state":"running"`, `"new_command":"pleat expand-ref `)
	s.expect("diff "+ref+" "+ref, 0, whatIsNew)
	s.expect("stash ls", 0, ref, "running")
	s.expect("search baskets", 0, ref, "running")
	s.expect("stash rm "+ref, 2, "still running")
	s.expect(ask+" --wait serving --lines 3- --timeout 0.2", 1, "no match within 200ms", whatIsNew)
	s.expect(ask+" --wait x --timeout soon", 2, "not a duration")

	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: s.command("mcp")}, nil)
	s.check(err)
	defer func() { _ = session.Close() }()
	time.AfterFunc(300*time.Millisecond, func() { _, _ = io.WriteString(r.in, "serving tills (\n") })
	for _, c := range [][3]string{
		{"expand_ref", `{"ref": "` + ref + `", "wait": "tills (", "lines": "3-"}`, "3:serving tills"},
		{"expand_ref", `{"ref": "` + ref + `", "lines": "3-"}`, `expand_ref {"ref":"` + ref + `","lines":"4-"}`},
		{"list_runs", `{}`, "running"},
	} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: c[0], Arguments: json.RawMessage(c[1])})
		s.check(err)
		if got := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(got, c[2]) {
			t.Errorf("%s gives %q", c[1], got)
		}
	}

	r.feed("error: out of change\n")
	time.AfterFunc(300*time.Millisecond, func() { _ = r.in.Close() })
	s.expect(ask+" --wait never", 1, "error: out of change\n", "exit status 3")
	if _, status := finish(r.cmd, r.out); status != 3 {
		t.Errorf("status %d", status)
	}
	s.expect(ask+" --lines 5-", 0, "no new lines", "exit status 3")
	s.expect("stash verify", 0, "1 blob checked")
	if raw := s.succeed("expand-ref", ref, "--raw"); raw != "{\"port\": 80}\nserving baskets\nserving tills (\nerror: out of change\n" {
		t.Errorf("the finished output is %q", raw)
	}
}

func TestStreamsKeptApartShareOneNoticeAndOneWait(t *testing.T) {
	t.Parallel()
	s := newLiveSandbox(t)
	cmd := s.command("wrap", "echo out; echo serving >&2; read _; true")
	var stdout strings.Builder
	in, err := cmd.StdinPipe()
	s.check(err)
	stderr, err := cmd.StderrPipe()
	s.check(err)
	cmd.Stdout = &stdout
	s.check(cmd.Start())
	r := running{s, cmd, in, bufio.NewReader(stderr)}
	ref := refIn(r.until("for stderr, ref "))
	s.expect("expand-ref "+ref+" --wait serving", 0, "1:serving\n", "from its stderr")
	s.expect("expand-ref "+ref+" --grep serving", 1, "its stderr has ref")
	s.check(in.Close())
	if finish(cmd, r.out); stdout.String() != "out\n" {
		t.Errorf("stdout is %q", &stdout)
	}
}

func TestKilledRunIsListedFoundAndScrubbed(t *testing.T) {
	t.Parallel()
	s := newLiveSandbox(t)
	r := s.startRunning("--", "sh", "-c", "echo FAIL: checkoutflow badge7; printf 'test_next ... '; read _")
	ref := refIn(r.until("expand-ref"))
	s.expect("expand-ref "+ref+" --wait test_next", 0)
	config := filepath.Join(s.dir, ".config", "pleat", "config.toml")
	s.check(os.MkdirAll(filepath.Dir(config), 0o700))
	s.check(os.WriteFile(config, []byte("[redact]\npatterns = ['badge7']\n"), 0o600))
	s.expect("scrub-cache", 2, ref+" is not scrubbed", "still running")
	r.signalGroup(syscall.SIGKILL)
	finish(r.cmd, r.out)
	s.expect("scrub-cache --dry-run", 0, "would mask 1 value")
	s.expect("scrub-cache", 0, "masked 1 value")
	s.holdsNone(filepath.Join(s.dir, "stash"), "badge7")
	s.expect("expand-ref "+ref, 0, "checkoutflow <redacted>\n", "test_next ... ", "was killed")
	s.expect("expand-ref "+ref+" --wait never", 1, "checkoutflow", "was killed")
	s.expect("stash ls", 0, "killed")
	s.expect("search checkoutflow", 0, "killed", "1:FAIL")
}

func TestShortSmallCommandTouchesNoDisk(t *testing.T) {
	t.Parallel()
	// Only a machine that stalls makes the command long, and not five times in a row.
	for range 5 {
		s := newLiveSandbox(t)
		s.succeed("wrap", "--", "echo", "hi")
		if entries, _ := os.ReadDir(s.dir); len(entries) == 0 {
			return
		}
	}
	t.Error("the stash was created")
}

func TestSignalReachesTheCommandOnce(t *testing.T) {
	t.Parallel()
	// The command stays silent until pleat, which was stopped, has had time to pass a second copy on.
	const counter = `trap 'echo got' TERM; echo up; until read _; do :; done; echo end`
	for name, send := range map[string]func(r running){
		"to pleat": func(r running) { r.check(r.cmd.Process.Signal(syscall.SIGTERM)) },
		"to the group": func(r running) {
			r.check(r.cmd.Process.Signal(syscall.SIGSTOP))
			r.signalGroup(syscall.SIGTERM)
			time.Sleep(300 * time.Millisecond)
			r.check(r.cmd.Process.Signal(syscall.SIGCONT))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newLiveSandbox(t).startRunning("--", "sh", "-c", counter)
			ref := refIn(r.until("expand-ref"))
			send(r)
			r.until("stopping on TERM") // while the command lives
			r.expect("expand-ref "+ref+" --wait got", 0)
			time.Sleep(500 * time.Millisecond)
			r.feed("\n")
			finish(r.cmd, r.out)
			if raw := r.succeed("expand-ref", ref, "--raw"); raw != "up\ngot\nend\n" {
				t.Errorf("the command printed %q", raw)
			}
		})
	}
}

func TestRepeatedSignalsNeverCostTheOutput(t *testing.T) {
	t.Parallel()
	if signal.Ignored(syscall.SIGTERM) {
		t.Skip("this process inherited that TERM is ignored")
	}
	s := newLiveSandbox(t)
	r := s.startRunning("trap 'echo error: cleaned up; exit 9' TERM; seq 500000; echo FAIL: checkoutflow; while :; do read _; done")
	out := r.until("checkoutflow")
	stop := make(chan struct{})
	defer close(stop)
	go func() {
		for _ = r.cmd.Process.Signal(syscall.SIGTERM); ; _ = r.cmd.Process.Signal(syscall.SIGTERM) {
			select {
			case <-stop:
				return
			case <-time.After(5 * time.Millisecond):
			}
		}
	}()
	if rest, _ := finish(r.cmd, r.out); !strings.Contains(out+rest, "error: cleaned up") || !strings.Contains(rest, "complete output") {
		t.Errorf("got %q", out+rest)
	}
}

func TestKillingPleatEndsTheCommand(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux ties a process to its parent")
	}
	s := newLiveSandbox(t)
	s.check(syscall.Mkfifo(filepath.Join(s.dir, "held"), 0o600))
	r := s.startRunning("exec sleep 600 3>held")
	held, err := os.Open(filepath.Join(s.dir, "held"))
	s.check(err)
	defer func() { _ = held.Close() }()
	s.check(r.cmd.Process.Kill())
	s.check(held.SetReadDeadline(time.Now().Add(time.Minute)))
	if _, err := io.ReadAll(held); err != nil {
		t.Errorf("the command lives on: %v", err)
		r.signalGroup(syscall.SIGKILL)
	}
	finish(r.cmd, r.out)
}

func TestEndlessCommandEndsWhenItsReaderLeaves(t *testing.T) {
	t.Parallel()
	s := newLiveSandbox(t)
	// A build prints nothing early, so no failed write can tell.
	s.check(os.WriteFile(filepath.Join(s.dir, "make"), []byte("#!/bin/sh\nwhile :; do echo tick; sleep .1; done\n"), 0o700))
	cmd := s.command("wrap", "--", "./make")
	out, err := cmd.StdoutPipe()
	s.check(err)
	s.check(cmd.Start())
	s.check(out.Close())
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 128+int(syscall.SIGPIPE) {
		t.Errorf("it ended with %v", cmd.ProcessState)
	}
	s.expect("stash ls --json", 0, `"state":"cut"`)
}

func TestLateOutputIsKeptOrNamed(t *testing.T) {
	t.Parallel()
	s := newLiveSandbox(t)
	out := s.succeed("wrap", `(for i in $(seq 20); do sleep .05; echo "logged $i"; done; echo FAIL: last) & echo up`)
	if kept, named := strings.Contains(out, "FAIL: last"), strings.Contains(out, "background process"); kept == named || !strings.Contains(out, "logged 1\n") && kept {
		t.Errorf("a logger gives %q", out)
	}
	out = s.succeed("wrap", "seq 9000; (for i in $(seq 100); do echo tick; sleep .1; done) &")
	if !strings.Contains(out, "background process") || strings.Contains(out, "complete") {
		t.Errorf("a process that goes on gives %q", out)
	}
}

func TestDisplayThatCannotBeWrittenIsReported(t *testing.T) {
	t.Parallel()
	s := newLiveSandbox(t)
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("there is no /dev/full")
	}
	defer func() { _ = full.Close() }()
	for _, flag := range []string{"--no-compact", "--stream", "--json"} {
		var warning strings.Builder
		cmd := s.command("wrap", flag, "echo hello; exit 4")
		cmd.Stdout, cmd.Stderr = full, &warning
		if _ = cmd.Run(); cmd.ProcessState.ExitCode() != 4 || !strings.Contains(warning.String(), "could not be shown") {
			t.Errorf("%s: %v and %q", flag, cmd.ProcessState, &warning)
		}
		s.expect("expand-ref "+refIn(warning.String()), 0, "hello")
	}
	cmd := s.command("wrap", "echo hello")
	cmd.Stdout, cmd.Stderr = full, full
	if cmd.Run() == nil {
		t.Error("with nowhere to warn, the status must tell")
	}
}

func TestLinesComeThroughWhenNothingMayBeOmitted(t *testing.T) {
	t.Parallel()
	for name, env := range map[string][]string{
		"folding is off":    {"PLEAT_FOLD=off"},
		"there is no stash": {"PLEAT_STASH_DIR=/dev/null/stash", "TMPDIR=/dev/null"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newLiveSandbox(t, env...).startRunning("seq 9000; echo password=k7Qx92k7Qx92; read _; echo end")
			out := r.until("password=<redacted>")
			r.feed("\n")
			if rest, _ := finish(r.cmd, r.out); strings.Count(out, "\n") < 9001 || strings.Contains(out+rest, "expand-ref") || !strings.HasPrefix(rest, "end\n") {
				t.Errorf("%d lines, then %q", strings.Count(out, "\n"), rest)
			}
		})
	}
}

// newLiveSandbox is one in which a running command shows its ref and first lines after the usual delay.
func newLiveSandbox(t *testing.T, env ...string) sandbox {
	s := newSandbox(t)
	s.env = append(slices.DeleteFunc(s.env, func(setting string) bool { return strings.HasPrefix(setting, "PLEAT_LIVE_DELAY=") }), env...)
	return s
}
