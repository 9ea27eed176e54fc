//go:build linux

package clients

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// askClaude runs Claude Code with pleat's server and one that returns logs.
func (u *user) askClaude(m *model, settings string) {
	u.Helper()
	script, _ := filepath.Abs("testdata/logs_server.mjs")
	servers := filepath.Join(u.home, "servers.json")
	u.write(servers, fmt.Sprintf(`{"mcpServers": {
		"ci": {"command": "node", "args": [%q]}, "pleat": {"command": "pleat", "args": ["mcp"]}}}`, script))
	u.write(filepath.Join(u.home, ".claude", "settings.json"), settings)
	u.env = append(u.env, "ANTHROPIC_BASE_URL="+m.url, "ANTHROPIC_API_KEY=unused", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	u.run(u.client, "--permission-mode", "default", "--mcp-config", servers, "-p", "read the logs")
}

func TestClaudeCodeFoldsOtherServersResults(t *testing.T) {
	u := newUser(t, "@anthropic-ai/claude-code-linux-*/claude")
	logs := func(arguments string) call { return call{"mcp__ci__log", arguments} }
	m := u.newModel(anthropicMessages, logs(`{"steps":4000}`), logs(`{"steps":2000,"structured":true}`),
		logs(`{"steps":60000}`), logs(`{"steps":20000,"rows":true}`), expansion("mcp__pleat__expand_ref"),
		call{"mcp__pleat__expand_ref", `{"ref":"REF","grep":"step","budget":900000}`})
	u.askClaude(m, `{"permissions": {"allow": ["mcp__ci", "mcp__pleat"]},
		"hooks": {"PostToolUse": [{"matcher": "mcp__.*", "hooks": [{"type": "command", "command": "pleat hook claude"}]}]}}`)

	_, results := u.seen(m, 6)
	for _, result := range results[:4] {
		u.expect(result, cause, "expand-ref", "!"+hidden, "!saved to")
	}
	u.expect(results[4], "1500:"+hidden)
	u.expect(results[5], "1600:step 1600 ", "next page", "!saved to") // more than any other host would get
	u.expect(u.run("pleat", "expand-ref", refIn(results[3]), "--lines", "20000"), "20000:step 20000 of the job")
	u.expect(u.run("pleat", "gain", "--conversation", "last"), "for 3 extra calls.")
}

func TestMCPServerFindsARefFromClaudeCodesSandbox(t *testing.T) {
	u := newUser(t, "@anthropic-ai/claude-code-linux-*/claude")
	for _, program := range []string{"bwrap", "socat"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("Claude Code's sandbox needs bubblewrap and socat")
		}
	}
	m := u.newModel(anthropicMessages, command("Bash", "pleat wrap -- sh job.sh 1; ls -d $TMPDIR/pleat-*"), expansion("mcp__pleat__expand_ref"))
	u.env = append(u.env, "TMPDIR="+os.TempDir()) // the test's own is too long for the path of a socket
	u.askClaude(m, `{"sandbox": {"enabled": true}, "permissions": {"allow": ["Bash", "mcp__pleat"]}}`)

	_, results := u.seen(m, 2)
	u.expect(results[0], cause, "/claude-0/pleat-0-")
	u.expect(results[1], "1500:"+hidden)
}
