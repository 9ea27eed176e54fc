//go:build unix

package main

import (
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func execArgs(rest ...string) []string {
	return append([]string{"run", "exec", "--name", "fix", "--workspace", "."}, rest...)
}

// replies runs pleat, which must exit with status and print each of texts.
func (s sandbox) replies(args []string, status int, texts ...string) {
	s.Helper()
	out, got := finish(s.start(args...))
	if got != status {
		s.Errorf("%v: status %d, want %d: %s", args, got, status, out)
	}
	for _, text := range texts {
		if !strings.Contains(out, text) {
			s.Errorf("%v: no %s in %s", args, text, out)
		}
	}
}

const requestEvent = `{"type":"step_finish","part":{"tokens":{"input":5,"output":1,"cache":{"read":20,"write":0}}}}`

func TestKilledAttemptIsUncertainUntilReconciled(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	status, reconcile := []string{"run", "status", "fix"}, []string{"run", "reconcile", "fix"}
	changeMode := execArgs("--tool-output-mode", "raw", "--resume-paused", "--", "true")
	const usage = ".pleat/runs/fix/attempt-1.usage"
	cmd, _ := s.startGroup(execArgs("--", "sh", "-c", `pleat capture --output .pleat/evidence/a.json -- echo hi; echo "$0"; exec sleep 600`, requestEvent)...)
	s.waitUntil("the agent", func() bool {
		return s.holds(usage) && s.fileText(usage) != "" && strings.Contains(s.fileText(".pleat/runs/fix/run.json"), `"pid"`)
	})
	s.replies(status, 0, `"state":"active"`)

	// pleat dies, and its agent lives on.
	s.check(cmd.Process.Kill())
	_ = cmd.Wait()
	s.replies(status, 0, `"state":"uncertain"`, `"usage":{"input_tokens":null`)
	s.replies(changeMode, 2, "is uncertain", "pleat run reconcile fix")
	s.replies(reconcile, 2, "is still running as process")

	s.check(syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL))
	s.replies(changeMode, 2, "is uncertain")
	s.waitUntil("the agent's end", func() bool { return s.command(reconcile...).Run() == nil })
	s.replies(status, 0, `"state":"abandoned"`, `"exit_code":null,"output":{"operations":1,"raw_bytes":3,`,
		`"total_input_tokens":25,"output_tokens":1,"reasoning_tokens":null,"complete":false`,
		`"completed_stages":0,"operations":0`, `"requests":[]`)
	s.replies(changeMode, 0)
	s.replies(status, 0, `"output_transport":{"mode":"raw","completed_stages":1`)
}

func TestParallelAttemptsAreAllSaved(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	var attempts []*exec.Cmd
	for range 8 {
		cmd, _ := s.startGroup(execArgs("--", "sh", "-c", `pleat capture --output ".pleat/evidence/$PLEAT_OUTPUT_ATTEMPT.json" -- echo hi; echo "$0"`, requestEvent)...)
		attempts = append(attempts, cmd)
	}
	for _, cmd := range attempts {
		s.check(cmd.Wait())
	}
	s.replies([]string{"run", "status", "fix"}, 0, `"completed_stages":8,"operations":8,"raw_bytes":24,`, `"total_input_tokens":200,`)
}
