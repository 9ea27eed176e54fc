//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pleat/pleat/internal/agent/entry"
	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/testkit/fakesecret"
)

// A caller starts its shell as an agent does, with pleat installed.
type caller struct {
	sandbox
	agent, shell string
}

func newCaller(t *testing.T, agent, shellName string) caller {
	path, err := exec.LookPath(shellName)
	if err != nil {
		t.Skip(err)
	}
	c := caller{newSandbox(t, "SHELL="+path, "GIVEN=a value", "odd.name=kept", "PLEAT_WORD_MODEL=off"), agent, path}
	c.check(c.command("install", agent).Run())
	c.check(os.WriteFile(c.snapshot(), []byte("shopt -s expand_aliases\nalias greet='echo hello'\nshout() { echo \"$1!\"; }\n"), 0o600))
	return c
}

func (c caller) snapshot() string {
	return filepath.Join(c.dir, "snapshot-"+filepath.Base(c.shell)+"-1.sh")
}

func (c caller) launcher() string {
	found, _ := filepath.Glob(filepath.Join(c.dir, map[string]string{
		"claude": ".claude", "codex": ".codex", "opencode": ".config/opencode", "pi": ".pi/agent",
	}[c.agent], "pleat-shell", "*"))
	if len(found) == 0 {
		c.Fatal("no launcher")
	}
	return found[0]
}

// call returns what the agent would start for line, through the entry or not.
func (c caller) call(line string, through bool) *exec.Cmd {
	if c.agent == "claude" {
		line = entry.ClaudeLine("source "+shell.Quote(c.snapshot())+" 2>/dev/null || true", line, "/dev/fd/9")
	}
	cmd := exec.CommandContext(c.Context(), c.shell, "-c", line)
	cmd.Env, cmd.Dir = append([]string{"SHLVL=1"}, c.env...), c.dir
	switch {
	case c.agent == "codex" && through:
		cmd.Env = append(cmd.Env, "BASH_ENV="+c.launcher(), "CODEX_TOOL_CALL_ID=1")
	case c.agent == "claude" && through:
		cmd.Path, cmd.Args = c.launcher(), []string{c.launcher(), line}
	case through:
		cmd.Path, cmd.Args[0] = c.launcher(), c.launcher()
	}
	return cmd
}

// An effect is all that a line leaves behind.
type effect struct {
	status                       int
	output, third, folder, files string
}

// run gives cmd an input, and two more descriptors: 3, and 9 for the working folder.
func (c caller) run(cmd *exec.Cmd) (e effect) {
	c.Helper()
	var files [3]*os.File
	for i := range files {
		file, err := os.OpenFile(filepath.Join(c.dir, fmt.Sprint("stream", i)), os.O_RDWR|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
		c.check(err)
		defer func() { _ = file.Close() }()
		files[i] = file
	}
	var piped strings.Builder
	cmd.Stdin, cmd.Stdout = strings.NewReader("first line\nsecond line\n"), &piped
	if c.agent == "claude" {
		cmd.Stdout = files[0]
	}
	cmd.Stderr, cmd.ExtraFiles = cmd.Stdout, []*os.File{files[1], 6: files[2]}
	if err := cmd.Run(); cmd.ProcessState == nil {
		c.Fatal(err)
	}
	if e.status = cmd.ProcessState.ExitCode(); e.status < 0 {
		e.status = 128 + int(cmd.ProcessState.Sys().(syscall.WaitStatus).Signal())
	}
	e.output, e.third, e.folder = piped.String()+c.read(files[0].Name()), c.read(files[1].Name()), c.read(files[2].Name())
	return e
}

func (c caller) read(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

// writeProgram holds off other tests' forks, which would keep the file open and so busy.
func (c caller) writeProgram(path, text string, mode os.FileMode) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	c.check(os.WriteFile(path, []byte(text), mode))
}

const failingJob = `echo ran >>runs; seq -f 'step %g of the job' 3000; echo 'error: no rule for x' >&2; seq -f 'step %g of the job' 3001 6000; exit 3`

// expectJob checks that the job ran once, and whether its output was folded.
func (c caller) expectJob(e effect, folded bool) {
	c.Helper()
	runs := filepath.Join(c.dir, "runs")
	if e.status != 3 || c.read(runs) != "ran\n" || !strings.Contains(e.output, "error: no rule for x") ||
		strings.Contains(e.output, "step 1500 ") == folded || strings.Contains(e.output, "expand-ref") != folded {
		c.Errorf("status %d after %q, want folded: %v, got %.400q", e.status, c.read(runs), folded, e.output)
	}
	_ = os.Remove(runs)
}

func eachAgent(t *testing.T, test func(c caller)) {
	for _, agent := range []string{"claude", "codex", "opencode", "pi"} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			test(newCaller(t, agent, "bash"))
		})
	}
}

func TestShellEntryKnowsTheTypedCommand(t *testing.T) {
	eachAgent(t, func(c caller) {
		c.expectJob(c.run(c.call(failingJob, true)), true)
		listed, err := c.command("stash", "ls").Output()
		if c.check(err); !strings.Contains(string(listed), "echo ran >>runs") || strings.Contains(string(listed), "snapshot") {
			c.Errorf("the stash lists %s", listed)
		}
		c.expectJob(c.run(c.call("PLEAT_FOLD=off sh -c "+shell.Quote(failingJob), true)), false)

		secret := fakesecret.New(1).GitHubToken()
		if e := c.run(c.call("echo "+secret+"; false", true)); strings.Contains(e.output, secret) || !strings.Contains(e.output, "redacted") {
			c.Errorf("got %q", e.output)
		}
	})
}

func TestShellEntryFoldsNothingTwice(t *testing.T) {
	eachAgent(t, func(c caller) {
		wrap := "pleat wrap -- sh -c " + shell.Quote(failingJob)
		c.check(os.WriteFile(filepath.Join(c.dir, "script"), []byte(wrap), 0o600))
		want := c.run(c.call(wrap, false)).output
		ref := want[strings.LastIndex(want, "expand-ref "):][:len("expand-ref ")+12]
		for _, line := range []string{wrap, "sh script", "pleat " + ref + " --lines 1-900", "echo x && pleat " + ref + " --lines 1-900"} {
			if got, want := c.run(c.call(line, true)), c.run(c.call(line, false)); got != want {
				c.Errorf("%.40s: got %.400q, want %.400q", line, got.output, want.output)
			}
		}
	})
}

func TestShellEntryFailsOpen(t *testing.T) {
	eachAgent(t, func(c caller) {
		bad := c.call(failingJob, true)
		bad.Env = append(bad.Env, "PLEAT_STASH_TTL=soon", "PLEAT_DISCLOSE_THRESHOLD=-", "PLEAT_READ_MODE=x")
		c.expectJob(c.run(bad), true)

		// The launcher is given a binary of its own, to which things then happen.
		installed, err := exec.LookPath("pleat")
		c.check(err)
		binary := filepath.Join(c.dir, "moved")
		c.writeProgram(c.launcher(), strings.ReplaceAll(c.read(c.launcher()), shell.Quote(installed), shell.Quote(binary)), 0o700)
		c.expectJob(c.run(c.call(failingJob, true)), false)
		for _, damage := range []struct {
			text string
			mode os.FileMode
		}{{"", 0o700}, {"#!/bin/sh\nexit 1", 0o600}, {"\x7fELF\x00\x00 for another machine", 0o700}} {
			c.writeProgram(binary, damage.text, damage.mode)
			c.expectJob(c.run(c.call(failingJob, true)), false)
			c.check(os.Remove(binary))
		}
	})
}

func TestClaudeCodesOtherLinesAreLeftAlone(t *testing.T) {
	t.Parallel()
	c := newCaller(t, "claude", "bash")
	for _, line := range []string{failingJob, `true && eval "$JOB" && pwd -P >| /dev/null`} {
		unknown := c.call("", true)
		unknown.Args[1], unknown.Env = line, append(unknown.Env, "JOB="+failingJob)
		c.expectJob(c.run(unknown), false)
	}
	// Hooks and MCP servers write to a pipe.
	hook := c.call(failingJob, true)
	out, _ := hook.CombinedOutput()
	c.expectJob(effect{status: hook.ProcessState.ExitCode(), output: string(out)}, false)
}

func TestShellEntryShowsARerunOnlyToWhoSawTheFirstRun(t *testing.T) {
	t.Parallel()
	c := newCaller(t, "claude", "bash")
	c.env = append(c.env, "CLAUDE_CODE_SESSION_ID=s1", "PLEAT_SESSION=shared-with-subagents")
	const tests = `seq -f '--- PASS: TestOther%g (0.00s)' 2000; printf -- '--- FAIL: TestTotal (0.00s)\n    cart_test.go:12: total is 4\n'
seq -f '        item %g of the cart, with its price and its weight' 3; printf 'FAIL\nFAIL\tshop/cart\t0.01s\n'; exit 1`
	for _, step := range []struct {
		event      string
		secondFull bool
	}{{"", true}, {"SessionStart", false}, {"PreCompact", false}, {"SubagentStart", true}, {"SubagentStop", false}} {
		hook := c.command("hook", "claude")
		hook.Stdin = strings.NewReader(`{"hook_event_name":"` + step.event + `","session_id":"s1","agent_id":"a1"}`)
		c.check(hook.Run())
		for i, wantFull := range []bool{true, step.secondFull} {
			if e := c.run(c.call(tests, true)); strings.Contains(e.output, "item 2 of") != wantFull {
				t.Errorf("run %d after %q: got %s", i+1, step.event, e.output)
			}
		}
	}
}

func TestShellEntryPassesOnAnImage(t *testing.T) {
	t.Parallel()
	c := newCaller(t, "claude", "bash")
	const line = "printf 'data:image/png;base64,'; seq 40000 | base64 | tr -d '\\n'"
	if got, want := c.run(c.call(line, true)), c.run(c.call(line, false)); got != want || len(got.output) < 300_000 {
		t.Errorf("got %d bytes, want %d", len(got.output), len(want.output))
	}
}

func TestABackgroundJobOutlivesTheShellEntry(t *testing.T) {
	t.Parallel()
	c := newCaller(t, "claude", "bash")
	c.run(c.call("(until [ -e go ] || [ ! -e stream0 ]; do sleep 0.05; done; seq 50000 && touch lived) &", true))
	c.check(os.WriteFile(filepath.Join(c.dir, "go"), nil, 0o600))
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(filepath.Join(c.dir, "lived")); err == nil {
			return
		} else if time.Now().After(deadline) {
			t.Fatal("the job could not print any more")
		}
	}
}
