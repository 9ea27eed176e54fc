//go:build linux

package clients

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
)

// picture is a PNG of one pixel.
const picture = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

func TestClaudeCodesShellIsAsBefore(t *testing.T) {
	inEachShell(t, func(t *testing.T, shell string) {
		bash := claude.shell
		s := claude.newSession(t, bash("make test 2>&1 | cat"), bash("cd sub"), bash("pwd"), bash("greet; echo $0"), bash("grep absent ../job.sh"),
			bash("echo 'data:image/png;base64,"+picture+"'"), bash("cat <<'E' | wc -l\nit's\n$one\nE"), bash("bash -c 'seq 9000' | wc -l"),
			call{"Bash", `{"command":"make -C .. test","run_in_background":true}`},
			bash(`until grep -rqs 'exited with code 2' "$TMPDIR"/claude-*/*/*/tasks; do sleep 0.1; done; grep -rl 'no rule for x' "$TMPDIR"/claude-*/*/*/tasks | xargs grep -c .`),
			expansion(claude.expandTool))
		s.env = append(s.env, "SHELL="+shell, "PLEAT_LIVE_DELAY=10m")
		s.write(filepath.Join(s.project, "sub", "file"), "")
		s.write(filepath.Join(s.home, "."+filepath.Base(shell)+"rc"), "alias greet='echo hello'\n")
		s.write(filepath.Join(s.home, ".claude", "settings.json"), `{"permissions": {"allow": ["Bash", "mcp__pleat"]},
			"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "seq -f 'line %g of my hook' 300"}]}]}}`)
		s.run("pleat", "install", "claude")

		request, results := s.work(11)
		s.expect(request, "line 150 of my hook")
		s.expect(results[0], cause, "!"+hidden)
		s.expect(results[2], "/sub")
		s.expect(results[3], "hello", filepath.Base(shell))
		s.expect(results[4], "!Exit code")
		s.expect(results[5], "type:image")
		if lines, err := strconv.Atoi(results[9]); results[6] != "2" || results[7] != "9000" || err != nil || lines > 300 {
			t.Errorf("the here-document has %s lines, the nested shell printed %s, and the background job %s", results[6], results[7], results[9])
		}
		s.expect(results[10], "1500:"+hidden)
	})
}

func TestClaudeCodeMayUnfoldOnlyWhenAllowed(t *testing.T) {
	s := claude.newSession(t, claude.shell("make test"), claude.shell("pleat expand-ref REF --lines 1500"), expansion(claude.expandTool),
		claude.shell("pleat wrap -- make denied"), claude.shell("pleat expand-ref REF --lines 1; ./unlisted"))
	s.run("pleat", "install", "claude", "--project")
	_, results := s.work(5)
	s.expect(results[0], cause, "expand-ref")
	s.expect(results[1]+results[2], "!"+hidden)

	s.run("pleat", "install", "claude", "--allow-expand")
	_, results = s.work(5)
	s.expect(results[1], "1500:"+hidden)
	s.expect(results[2], "1500:"+hidden)
	s.expect(s.run("ls"), "!.ran")
}

func TestClaudeCodeOutlivesTheBinaryAndKeepsItsOwnPrefix(t *testing.T) {
	s := claude.newSession(t, claude.shell("sh count.sh"))
	s.write(filepath.Join(s.project, "count.sh"), `echo "ran under $MINE" >>runs; sh job.sh 3`)
	s.write(filepath.Join(s.home, "mine"), "#!/bin/sh\nMINE=mine exec bash -c \"$1\"\n")
	s.env = append(s.env, "CLAUDE_CODE_SHELL_PREFIX="+filepath.Join(s.home, "mine"))
	s.run("sh", "-c", `chmod +x ~/mine && cp "$(command -v pleat)" ~/pleat && ~/pleat install claude`)
	_, results := s.work(1)
	s.expect(results[0], "Exit code 3", cause, "expand-ref")

	s.run("rm", filepath.Join(s.home, "pleat"))
	_, results = s.work(1)
	s.expect(results[0], "Exit code 3", "step 100 of", "!pleat")
	if runs := s.run("cat", "runs"); runs != "ran under mine\nran under mine\n" {
		t.Errorf("the runs were %q", runs)
	}
}

func TestClaudeCodesSandbox(t *testing.T) {
	s := claude.newSession(t, claude.shell("make test"), claude.shell("pleat expand-ref REF --lines 1500"), expansion(claude.expandTool), claude.shell("touch ~/outside"))
	for _, program := range []string{"bwrap", "socat"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("Claude Code's sandbox needs bubblewrap and socat")
		}
	}
	s.env = append(s.env, "TMPDIR="+os.TempDir()) // the test's own is too long for the path of a socket
	s.write(filepath.Join(s.home, ".claude", "settings.json"), `{"sandbox": {"enabled": true}, "permissions": {"allow": ["Bash"]}}`)
	s.run("pleat", "install", "claude", "--allow-expand")

	_, results := s.work(4)
	s.expect(results[0], "Exit code 2", cause, "!"+hidden)
	s.expect(results[1], "1500:"+hidden)
	s.expect(results[2], "1500:"+hidden)
	s.expect(results[3], "Read-only file system")
}

func TestClaudeCodeWithoutTheShellEntry(t *testing.T) {
	bash := claude.shell
	s := claude.newSession(t, bash("sh job.sh 0"), expansion(claude.expandTool), bash("make test"), bash("make check"), bash("make build"),
		bash("seq 100"), bash("seq 100"), bash("pleat wrap -- sh many.sh"))
	s.write(filepath.Join(s.project, "Makefile"), "test:\n\t@sh job.sh 1\ncheck build:\n\t@echo ran $@\n")
	s.write(filepath.Join(s.project, "many.sh"), `seq 4000 | tr 0-9 g-p | sed 's/.*/--- FAIL: Test& (0.00s)/'; exit 1`)
	s.write(filepath.Join(s.home, ".claude", "settings.json"), `{"permissions": {
		"allow": ["Bash(sh *)", "Bash(seq *)", "Bash(make *)", "Bash(pleat wrap -- make test)", "Bash(pleat wrap -- make check)", "Bash(pleat wrap -- sh many.sh)", "mcp__pleat"],
		"deny": ["Bash(make check)"]}}`)
	s.run("pleat", "install", "claude", "--no-shell", "--rewrite")

	request, results := s.work(8)
	s.expect(request, instructions)
	s.expect(results[0], "step 6000 of", "!"+hidden, "!persisted")
	s.expectWhole(results[0], "0")
	s.expect(results[1], "1500:"+hidden)
	s.expect(results[2], "Exit code 2", cause, "expand-ref", "!truncated")
	s.expect(results[3], "denied", "!ran check")
	s.expect(results[4], "ran build")
	s.expect(results[6], "[pleat:unchanged exit 0")
	s.expect(results[7], "Exit code 1", "expand-ref", "!truncated")
	s.run("pleat", "doctor")
	s.expect(s.run("pleat", "uninstall", "claude"), ".claude.json", "!left as it is")
}
