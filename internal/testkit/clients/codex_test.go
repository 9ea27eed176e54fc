//go:build linux

package clients

import (
	"fmt"
	"path/filepath"
	"testing"
)

// But for "make test", these commands run in Codex's sandbox.
func TestCodexsShellIsAsBefore(t *testing.T) {
	inEachShell(t, func(t *testing.T, shell string) {
		in := func(line, more string) call {
			return call{"exec_command", fmt.Sprintf(`{"cmd":%q,"shell":%q,"yield_time_ms":30000%s}`, line, shell, more)}
		}
		s := codex.newSession(t, in("sh job.sh 3", ""), in("pleat expand-ref REF --lines 1500", ""), expansion(codex.expandTool),
			in("make test", ""), in("sh ../job.sh 4", `,"workdir":"sub"`), in("sh job.sh 5", `,"login":false`),
			in("bash -c 'seq 9000' | wc -l; $0 -c 'seq 8000' | wc -l", ""), in("test -t 1 && echo terminal", `,"tty":true`), in("echo $0", ""))
		s.env = append(s.env, "SHELL="+shell)
		// A login shell may start from the system's PATH.
		s.run("sh", "-c", `echo "PATH=\"$PATH\"" | tee ~/.profile ~/.zprofile`)
		s.run("mkdir", "sub")
		s.run("pleat", "install", "codex")

		_, results := s.work(9)
		for i, status := range map[int]string{0: "code 3", 3: "code 2", 4: "code 4", 5: "code 5"} {
			s.expect(results[i], status, cause, "expand-ref", "!"+hidden, "!truncated")
		}
		s.expect(results[1], "1500:"+hidden)
		s.expect(results[2], "1500:"+hidden)
		s.expect(results[6], "9000\n8000\n")
		s.expect(results[7], "terminal")
		s.expect(results[8], "/"+filepath.Base(shell))
		s.expect(s.run("pleat", "doctor"), "a failing command came back folded")
	})
}

func TestCodexWithoutTheShellEntry(t *testing.T) {
	s := codex.newSession(t, call{"exec_command", `{"cmd":"pleat wrap -- sh job.sh 3","login":false}`}, expansion(codex.expandTool),
		codex.shell("sh job.sh 3"), codex.shell("seq 1800"))
	s.env = append(s.env, "PLEAT_STASH_DIR="+t.TempDir(), "PLEAT_DISCLOSE_THRESHOLD=2000")
	s.run("pleat", "install", "codex", "--no-shell", "--result-hook")

	request, results := s.work(4, "--sandbox", "danger-full-access", "--dangerously-bypass-hook-trust")
	s.expect(request, instructions)
	s.expect(results[0], "code 3", cause, "!"+hidden, "!status is unknown")
	s.expectWhole(results[0], "3")
	s.expect(results[1], "1500:"+hidden)
	s.expect(results[2], "code 3", "truncated", "!complete output")
	s.expect(results[3], "status is unknown", "expand-ref")
}
