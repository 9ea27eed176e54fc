//go:build linux

package clients

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// instructions is a phrase of what pleat install --no-shell tells an agent.
const instructions = "other noisy commands as `pleat wrap"

func command(tool, line string) call {
	return call{tool, fmt.Sprintf(`{"command":%q,"description":"a step"}`, line)}
}

func expansion(tool string) call { return call{tool, `{"ref":"REF","lines":"1500"}`} }

// expectWhole checks that the ref in a result holds all of the job's output.
func (u *user) expectWhole(result, status string) {
	u.Helper()
	got, want := u.run("sh", "-c", "pleat expand-ref "+refIn(result)+" --raw 2>/dev/null"), u.run("sh", "-c", "sh job.sh "+status+"; true")
	if strings.TrimSpace(got) != strings.TrimSpace(want) {
		u.Errorf("the stash holds %d bytes of %d, from %.200q", len(got), len(want), got)
	}
}

func TestTypeScriptSDK(t *testing.T) {
	u := newUser(t, "@modelcontextprotocol/sdk")
	passing, failing := refIn(u.run("pleat", "wrap", "--", "sh", "job.sh", "0")), refIn(u.run("sh", "-c", "pleat wrap -- sh job.sh 1; true"))
	data := refIn(u.run("pleat", "wrap", "--budget", "100", "--", "node", "-p", "JSON.stringify([...Array(900).keys()].map(n => ({n})))"))
	calls := [][2]string{
		{`["expand_ref", {"ref": "FAILING", "lines": "1500"}]`, "1500:" + hidden},
		{`["expand_ref", {"ref": "FAILING", "grep": ["no rule"]}]`, "3001:" + cause},
		{`["expand_ref", {"ref": "FAILING", "prompt": ["why did it fail"]}]`, "3001:" + cause},
		{`["expand_ref", {"ref": "DATA", "jq": ".[417].n"}]`, "417"},
		{`["search", {"question": "no rule"}]`, failing},
		{`["diff", {"old": "PASSING", "new": "FAILING"}]`, cause},
		{`["list_runs", {}]`, "exit 1: sh job.sh 1"},
		{`["expand_ref", {"ref": "../../x"}]`, `ERROR "../../x" is not a hash`},
	}
	var list []string
	for _, c := range calls {
		list = append(list, strings.NewReplacer("PASSING", passing, "FAILING", failing, "DATA", data).Replace(c[0]))
	}
	script, _ := filepath.Abs("testdata/client.mjs")
	var got struct {
		Tools   []struct{ Annotations struct{ ReadOnlyHint bool } }
		Results []string
	}
	out := u.run("node", script, u.client, "["+strings.Join(list, ",")+"]")
	if err := json.Unmarshal([]byte(out), &got); err != nil || len(got.Tools) != 4 || !got.Tools[0].Annotations.ReadOnlyHint {
		t.Fatalf("%v: %s", err, out)
	}
	for i, c := range calls {
		u.expect(got.Results[i], c[1])
	}
}

func TestOpenCode(t *testing.T) {
	poll := openCode.shell("seq 100; sleep 2") // OpenCode stops reading when a command exits
	s := openCode.newSession(t, openCode.shell("make test"), expansion(openCode.expandTool),
		openCode.shell("pleat expand-ref REF --lines 1-1500 --budget 12000; sleep 2"), poll, poll, openCode.shell("echo $0; sleep 2"))
	s.env = append(s.env, "PLEAT_LIVE_DELAY=10m")
	s.run("pleat", "install", "opencode")

	request, results := s.work(6)
	s.expect(request, "Shell: bash")
	s.expect(results[1], "1500:"+hidden)
	s.expect(results[2], "750:step 750 of", "!complete output")
	s.expect(results[4], "[pleat:unchanged exit 0")
	s.expect(results[5], "/bin/bash")
}

func TestOpenCodeWithoutTheShellEntry(t *testing.T) {
	s := openCode.newSession(t, openCode.shell("sh patient.sh"))
	// On a busy machine, OpenCode loses the end of an output unless the command waits.
	s.write(filepath.Join(s.project, "patient.sh"), `sh job.sh 1
until grep -rqs 'step 6000 of the job' "$HOME/.local/share/opencode/tool-output"; do sleep 0.1; done
exit 1`)
	s.run("pleat", "install", "opencode", "--no-shell")

	request, results := s.work(1)
	s.expect(request, instructions)
	s.expect(results[0], cause, "exit status 1", "!"+hidden, "!truncated")
	s.expectWhole(results[0], "1")
	s.run("pleat", "doctor")
}

// The plugin is driven directly here, for what a short conversation does not reach.
func TestOpenCodePlugin(t *testing.T) {
	u := newUser(t, "opencode-ai")
	u.run("pleat", "install", "opencode", "--project")
	u.run("cp", ".opencode/plugins/pleat.js", "working.mjs")
	u.run("sh", "-c", `sed 's|"pleat"|"moved"|' working.mjs >broken.mjs`)
	script, _ := filepath.Abs("testdata/plugin.mjs")
	u.expect(u.run("node", script, "working.mjs"), "whole pointer whole")
	u.expect(u.run("node", script, "broken.mjs"), "whole whole whole")
	u.expect(u.run("pleat", "doctor"), "a failing command came back folded")
}

func TestGeminiCLI(t *testing.T) {
	s := gemini.newSession(t, gemini.shell("make test"), expansion(gemini.expandTool), gemini.shell("pleat expand-ref REF --lines 1500"),
		gemini.shell("pleat wrap -- make denied"), gemini.shell("pleat expand-ref REF --lines 1; ./unlisted"))
	s.run("pleat", "install", "gemini", "--allow-expand")

	_, results := s.work(5)
	s.expect(results[0], "output:<untrusted_context", cause, "</untrusted_context>")
	s.expect(results[1], "1500:"+hidden)
	s.expect(results[2], "1500:"+hidden)
	s.expect(results[3], "denied by policy")
	s.expect(results[4], "denied by policy")
}

func TestGeminiCLIThatMayNotReadFiles(t *testing.T) {
	s := gemini.newSession(t, gemini.shell("make test"))
	s.write(filepath.Join(s.home, ".gemini", "policies", "reads.toml"), "[[rule]]\ntoolName = 'read_file'\ndecision = 'deny'\npriority = 100\n")
	s.run("pleat", "install", "gemini")

	_, results := s.work(1)
	s.expect(results[0], "did run", cause, "Exit Code: 2", "!"+hidden)
}

func TestCopilotCLI(t *testing.T) {
	s := copilot.newSession(t, call{"bash", `{"command":"make watch","description":"a step","mode":"async"}`}, copilot.shell("make ready"),
		call{"read_bash", `{"shellId":"0","delay":1}`}, expansion(copilot.expandTool), call{"stop_bash", `{"shellId":"0"}`})
	s.write(filepath.Join(s.project, "Makefile"), "watch:\n\t@sh job.sh 1; touch built; sleep 600\nready:\n\t@until [ -e built ]; do sleep 0.1; done\n")
	s.run("git", "init", "-q")
	s.run("pleat", "install", "copilot", "--project")
	// A headless run reads the project's settings only when told to.
	s.env = append(s.env, "GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true", "GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP=true")

	request, results := s.work(5)
	s.expect(request, plainInstructions, "without asking the user")
	s.expect(results[2], cause, "still running", "expand-ref", "!complete output", "!"+hidden)
	s.expect(results[3], "1500:"+hidden)
}
