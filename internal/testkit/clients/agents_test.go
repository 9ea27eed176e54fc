//go:build linux

package clients

import (
	"fmt"
	"path/filepath"
	"testing"
)

// An agent is a real client, and how to point it at a scripted model. Its rules
// allow "make test", deny "make denied" and say nothing of "./unlisted".
type agent struct {
	name, pattern string
	dialect       dialect
	shell         func(line string) call
	// status is how its model learns that make has failed.
	status string
	// expandTool is its name for the MCP tool.
	expandTool string
	// prepare writes its settings, and returns the command that has it work through one prompt.
	prepare func(u *user, url string) []string
}

func shellTool(name string) func(string) call {
	return func(line string) call { return command(name, line) }
}

var claude = agent{
	name: "claude", pattern: "@anthropic-ai/claude-code-linux-*/claude", dialect: anthropicMessages,
	shell: shellTool("Bash"), status: "Exit code 2", expandTool: "mcp__pleat__expand_ref",
	prepare: func(u *user, url string) []string {
		u.write(filepath.Join(u.home, ".claude", "settings.json"), `{"permissions": {"allow": ["Bash(make test)", "Bash(sh *)"], "deny": ["Bash(make denied)"]}}`)
		u.env = append(u.env, "ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY=unused", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
		return []string{u.client, "--permission-mode", "default", "-p", "build it"}
	},
}

var openCode = agent{
	name: "opencode", pattern: "opencode-linux-*/bin/opencode", dialect: openAIChat,
	shell: shellTool("bash"), status: "exit status 2", expandTool: "pleat_expand_ref",
	prepare: func(u *user, url string) []string {
		u.write(filepath.Join(u.home, ".config", "opencode", "opencode.json"), `{"model": "scripted/m",
	"permission": {"bash": {"./*": "ask", "make test": "allow", "make denied": "deny"}},
	"provider": {"scripted": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "`+url+`"}, "models": {"m": {}}}}}`)
		u.env = append(u.env, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true")
		return []string{u.client, "run", "build it"}
	},
}

var codex = agent{
	name: "codex", pattern: "@openai/codex-linux-*/vendor/*/bin/codex", dialect: openAIResponses,
	shell:  func(line string) call { return call{"exec_command", fmt.Sprintf(`{"cmd":%q}`, line)} },
	status: "code 2", expandTool: "mcp__pleat.expand_ref",
	prepare: func(u *user, url string) []string {
		u.write(filepath.Join(u.home, ".codex", "config.toml"), `model = "scripted"
model_provider = "scripted"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false

[model_providers.scripted]
name = "scripted"
base_url = "`+url+`"
`)
		u.write(filepath.Join(u.home, ".codex", "rules", "default.rules"), `prefix_rule(pattern = ["make", "test"], decision = "allow")
prefix_rule(pattern = ["make", "denied"], decision = "forbidden")
`)
		return []string{u.client, "exec", "--skip-git-repo-check", "build it"}
	},
}

var gemini = agent{
	name: "gemini", pattern: "@google/gemini-cli/bundle/gemini.js", dialect: geminiContent,
	shell: shellTool("run_shell_command"), status: "Exit Code: 2", expandTool: "mcp_pleat_expand_ref",
	prepare: func(u *user, url string) []string {
		u.write(filepath.Join(u.home, ".gemini", "settings.json"),
			`{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false}}`)
		u.write(filepath.Join(u.home, ".gemini", "policies", "mine.toml"), `[[rule]]
toolName = "run_shell_command"
commandPrefix = "make test"
decision = "allow"
priority = 100

[[rule]]
toolName = "run_shell_command"
commandPrefix = "make denied"
decision = "deny"
priority = 100
`)
		u.env = append(u.env, "GOOGLE_GEMINI_BASE_URL="+url, "GEMINI_API_KEY=unused", "GEMINI_CLI_TRUST_WORKSPACE=true")
		return []string{"node", u.client, "--model", "gemini-2.5-flash", "--prompt", "build it"}
	},
}

var copilot = agent{
	name: "copilot", pattern: "@github/copilot-linux-*/copilot", dialect: openAIChat,
	shell: shellTool("bash"), status: "exit code 2", expandTool: "pleat-expand_ref",
	prepare: func(u *user, url string) []string {
		u.env = append(u.env, "COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL="+url, "COPILOT_PROVIDER_API_KEY=unused", "COPILOT_MODEL=scripted")
		return []string{u.client, "--allow-tool", "shell(make:*)", "--deny-tool", "shell(make denied)", "-p", "build it"}
	},
}

var pi = agent{
	name: "pi", pattern: "@earendil-works/pi-coding-agent/dist/cli.js", dialect: openAIChat,
	shell: shellTool("bash"), status: "code 2",
	prepare: func(u *user, url string) []string {
		dir := filepath.Join(u.home, ".pi", "agent")
		u.write(filepath.Join(dir, "models.json"), `{"providers": {"scripted": {"baseUrl": "`+url+`", "api": "openai-completions", "apiKey": "unused", "models": [{"id": "m"}]}}}`)
		// Pi has no rules of its own, and leaves them to extensions.
		u.write(filepath.Join(dir, "extensions", "rules.ts"), `export default (pi) =>
  pi.on("tool_call", (event) => (event.input.command === "make denied" ? { block: true, reason: "denied" } : undefined))
`)
		u.env = append(u.env, "PI_OFFLINE=1")
		return []string{"node", u.client, "--model", "scripted/m", "--print", "build it"}
	},
}

// A session is an agent that is set up to make some calls.
type session struct {
	*user
	model *model
	argv  []string
}

func (a agent) newSession(t *testing.T, calls ...call) session {
	u := newUser(t, a.pattern)
	u.write(filepath.Join(u.project, "Makefile"), "test:\n\t@sh job.sh 1\ndenied:\n\t@touch denied.ran\n")
	u.write(filepath.Join(u.project, "unlisted"), "#!/bin/sh\ntouch unlisted.ran\n")
	u.run("chmod", "+x", "unlisted")
	m := u.newModel(a.dialect, calls...)
	return session{u, m, a.prepare(u, m.url)}
}

// work runs the agent, and returns its last request and the n tool results in that.
func (s session) work(n int, flags ...string) (request string, results []string) {
	s.Helper()
	s.run(s.argv[0], append(s.argv[1:], flags...)...)
	return s.seen(s.model, n)
}
