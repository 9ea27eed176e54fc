//go:build linux

package clients

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// plainInstructions is a phrase of what a plain install tells an agent.
const plainInstructions = "Run commands plainly and batch them freely"

// TestPlainInstall has each agent make the same three calls without pleat and with it.
func TestPlainInstall(t *testing.T) {
	varying := regexp.MustCompile(`(Chunk ID|Wall time): .*`)
	for _, a := range []agent{claude, openCode, codex, gemini, copilot, pi} {
		t.Run(a.name, func(t *testing.T) {
			s := a.newSession(t, a.shell("make test"), a.shell("make denied"), a.shell("./unlisted"))
			n := 3
			if a.name == openCode.name {
				n = 2 // a headless run ends at the first call that needs approval
			}
			_, before := s.work(n)
			ranBefore := s.run("find", ".", "-name", "*.ran", "-print", "-delete")
			s.expect(before[0], "of the job", "!expand-ref")

			s.run("pleat", "install", a.name)
			request, after := s.work(n)
			s.expect(request, plainInstructions)
			s.expect(after[0], cause, a.status, "Error 1", "!"+hidden, "!truncated", "!too large", "!blocked")
			if strings.Count(after[0], "complete output") != 1 {
				t.Errorf("not folded once: %s", after[0])
			}
			if whole := s.run("pleat", "expand-ref", refIn(after[0]), "--raw"); strings.Count(whole, " of the job\n") != 6000 {
				t.Errorf("the stash holds %d bytes, from %.200q", len(whole), whole)
			}
			s.expect(s.run("pleat", "stash", "ls"), "make test", "!eval")

			same := func(a, b string) bool { return varying.ReplaceAllString(a, "") == varying.ReplaceAllString(b, "") }
			if ran := s.run("find", ".", "-name", "*.ran"); ran != ranBefore || strings.Contains(ran, "denied") || !slices.EqualFunc(before[1:], after[1:], same) {
				t.Errorf("without pleat: %q, which left %q\nwith pleat: %q, which left %q", before[1:], ranBefore, after[1:], ran)
			}
			s.expect(s.run("pleat", "doctor"), "a failing command came back folded")
			s.expect(s.run("pleat", "uninstall", a.name), "!left as it is")
			s.expect(s.run("pleat", "doctor"), "none is connected")
		})
	}
}
