//go:build linux

package clients

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// instructions is a phrase of what pleat install tells an agent.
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
	u := newUser(t, "opencode-linux-*/bin/opencode")
	// OpenCode stops reading when a command exits, which on a busy machine loses the end of its output.
	u.write(filepath.Join(u.project, "patient.sh"), `sh job.sh 1
until grep -rqs 'step 6000 of the job' "$HOME/.local/share/opencode/tool-output"; do sleep 0.1; done
exit 1`)
	poll := command("bash", "seq 100; sleep 2")
	m := u.newModel(openAIChat, command("bash", "sh patient.sh"), expansion("pleat_expand_ref"),
		command("bash", "pleat expand-ref REF --lines 1-1500 --budget 12000; sleep 2"), poll, poll)
	config := filepath.Join(u.home, ".config", "opencode")
	u.write(filepath.Join(config, "opencode.json"), `{"model": "scripted/m", "provider": {"scripted": {
		"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "`+m.url+`"}, "models": {"m": {}}}}}`)
	u.env = append(u.env, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true")
	u.run("pleat", "install", "opencode")
	u.run(u.client, "run", "build it")

	request, results := u.seen(m, 5)
	u.expect(request, instructions)
	u.expect(results[0], cause, "!"+hidden, "!truncated")
	u.expectWhole(results[0], "1")
	u.expect(results[1], "1500:"+hidden)
	u.expect(results[2], "750:step 750 of", "!tokens folded")
	u.expect(results[4], "[pleat:unchanged exit 0")
	u.run("pleat", "doctor")
}

// The plugin is driven directly here, for what a short conversation does not reach.
func TestOpenCodePlugin(t *testing.T) {
	u := newUser(t, "opencode-ai")
	u.run("pleat", "install", "opencode", "--project")
	u.run("cp", ".opencode/plugins/pleat.js", "working.mjs")
	u.run("sh", "-c", `sed 's|/pleat"|/moved"|' working.mjs >broken.mjs`)
	script, _ := filepath.Abs("testdata/plugin.mjs")
	u.expect(u.run("node", script, "working.mjs"), "whole pointer whole")
	u.expect(u.run("node", script, "broken.mjs"), "whole whole whole")
}

func TestClaudeCode(t *testing.T) {
	u := newUser(t, "@anthropic-ai/claude-code-linux-*/claude")
	m := u.newModel(anthropicMessages, command("Bash", "sh job.sh 0"), expansion("mcp__pleat__expand_ref"),
		command("Bash", "make test"), command("Bash", "make check"), command("Bash", "make build"),
		command("Bash", "seq 100"), command("Bash", "seq 100"), command("Bash", "pleat wrap -- sh many.sh"))
	u.write(filepath.Join(u.project, "Makefile"), "test:\n\t@sh job.sh 1\ncheck build:\n\t@echo ran $@\n")
	u.write(filepath.Join(u.project, "many.sh"), `seq 4000 | tr 0-9 g-p | sed 's/.*/--- FAIL: Test& (0.00s)/'; exit 1`)
	u.write(filepath.Join(u.home, ".claude", "settings.json"), `{"permissions": {
		"allow": ["Bash(sh *)", "Bash(seq *)", "Bash(make *)", "Bash(pleat wrap -- make test)", "Bash(pleat wrap -- make check)", "Bash(pleat wrap -- sh many.sh)", "mcp__pleat"],
		"deny": ["Bash(make check)"]}}`)
	u.env = append(u.env, "ANTHROPIC_BASE_URL="+m.url, "ANTHROPIC_API_KEY=unused", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	u.run("pleat", "install", "claude", "--rewrite")
	u.run(u.client, "--permission-mode", "default", "-p", "build it")

	request, results := u.seen(m, 8)
	u.expect(request, instructions)
	u.expect(results[0], "step 6000 of", "!"+hidden, "!persisted")
	u.expectWhole(results[0], "0")
	u.expect(results[1], "1500:"+hidden)
	u.expect(results[2], "Exit code 2", cause, "expand-ref", "!truncated")
	u.expect(results[3], "denied", "!ran check")
	u.expect(results[4], "ran build")
	u.expect(results[6], "[pleat:unchanged exit 0")
	u.expect(results[7], "Exit code 1", "expand-ref", "!truncated")
	u.run("pleat", "doctor")
	u.expect(u.run("pleat", "uninstall", "claude"), ".claude.json", "!left as it is")
}

func TestGeminiCLI(t *testing.T) {
	u := newUser(t, "@google/gemini-cli/bundle/gemini.js")
	m := u.newModel(geminiContent, command("run_shell_command", "sh job.sh 3"), expansion("mcp_pleat_expand_ref"))
	u.write(filepath.Join(u.home, ".gemini", "settings.json"),
		`{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false}}`)
	u.env = append(u.env, "GOOGLE_GEMINI_BASE_URL="+m.url, "GEMINI_API_KEY=unused", "GEMINI_CLI_TRUST_WORKSPACE=true")
	u.run("pleat", "install", "gemini", "--result-hook")
	u.run("node", u.client, "--model", "gemini-2.5-flash", "--yolo", "--prompt", "build it")

	request, results := u.seen(m, 2)
	u.expect(request, instructions)
	u.expect(results[0], "did run", cause, "Exit Code: 3", "</untrusted_context>", "!"+hidden)
	u.expectWhole(results[0], "3")
	u.expect(results[1], "1500:"+hidden)
}

func TestCodex(t *testing.T) {
	u := newUser(t, "@openai/codex-linux-*/vendor/*/bin/codex")
	m := u.newModel(openAIResponses, call{"exec_command", `{"cmd":"pleat wrap -- sh job.sh 3","login":false}`}, expansion("mcp__pleat.expand_ref"),
		call{"exec_command", `{"cmd":"sh job.sh 3"}`}, call{"exec_command", `{"cmd":"seq 1800"}`})
	u.write(filepath.Join(u.home, ".codex", "config.toml"), `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false

[model_providers.scripted]
name = "scripted"
base_url = "`+m.url+`"
`)
	u.env = append(u.env, "PLEAT_STASH_DIR="+t.TempDir(), "PLEAT_DISCLOSE_THRESHOLD=2000")
	u.run("pleat", "install", "codex", "--result-hook")
	u.run(u.client, "exec", "--skip-git-repo-check", "--sandbox", "danger-full-access", "--dangerously-bypass-hook-trust", "build it")

	request, results := u.seen(m, 4)
	u.expect(request, instructions)
	u.expect(results[0], "code 3", cause, "!"+hidden, "!status is unknown")
	u.expectWhole(results[0], "3")
	u.expect(results[1], "1500:"+hidden)
	u.expect(results[2], "code 3", "truncated", "!complete output")
	u.expect(results[3], "status is unknown", "expand-ref")
}
