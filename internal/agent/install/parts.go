package install

import (
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed opencode.js
var openCodePlugin string

// parts lists all that an agent can get. Options change only what is wanted, and the instructions.
func (t Target) parts(options Options) []entry {
	instructions := wrapInstructions
	if t.routes(options) {
		instructions = plainInstructions
	}
	var parts []entry
	switch t.Agent {
	case Claude:
		parts = t.claudeParts(options, instructions)
	case Codex:
		parts = []entry{
			{t.hook("hooks.json", "PostToolUse", "Bash"), options.ResultHook},
			{tomlServerPart{t.inDir("config.toml"), t.program()}, true},
			{blockPart{t.atTop("AGENTS.md"), t.Agent, instructions}, true},
		}
	case Gemini:
		parts = []entry{
			{t.server(t.inDir("settings.json"), ""), true},
			{t.hook("settings.json", "AfterTool", "run_shell_command"), t.routes(options)},
			{blockPart{t.atTop("GEMINI.md"), t.Agent, instructions}, true},
		}
	case Cursor:
		parts = []entry{{t.server(t.inDir("mcp.json"), "stdio"), true}}
		if t.Project != "" {
			parts = append(parts, entry{filePart{t.inDir("rules", "pleat.mdc"), "---\nalwaysApply: true\n---\n" + markdownHead + instructions}, true})
		}
	case OpenCode:
		parts = t.openCodeParts(instructions)
	case Copilot:
		parts = t.copilotParts(options, instructions+"pleat's MCP tool `expand_ref` takes the same, and runs without asking the user.\n")
	case Pi: // it has no MCP, and a new AGENTS.md would hide a CLAUDE.md
		parts = []entry{{blockPart{t.inDir("APPEND_SYSTEM.md"), t.Agent, instructions}, true}}
	}
	return slices.Concat(parts, t.shellParts(!options.NoShell && t.HasShellEntry()), t.allowParts(options.AllowExpand))
}

// Routes reports whether a plain install sends every command through pleat.
func (t Target) Routes() bool { return t.routes(Options{}) }

// HookLine returns the shell command of the target's hooks.
func (t Target) HookLine() string { return hookLine(t.program(), t.Agent) }

// routes reports whether every command reaches pleat, however it is typed.
func (t Target) routes(options Options) bool {
	switch t.Agent {
	case Cursor:
		return false
	case Gemini, Copilot:
		return !options.NoShell || options.ResultHook
	case OpenCode: // where it has no shell entry, it has the plugin
		return !options.NoShell
	}
	return !options.NoShell && t.HasShellEntry()
}

func (t Target) claudeParts(options Options, instructions string) []entry {
	servers := t.atTop(".mcp.json")
	if t.Project == "" {
		servers = filepath.Join(t.Home, ".claude.json")
		if os.Getenv("CLAUDE_CONFIG_DIR") != "" {
			servers = t.inDir(".claude.json")
		}
	}
	return []entry{
		{t.hook("settings.json", "PostToolUse", "Bash"), true},
		{t.hook("settings.json", "PostToolUse", mcpTools), options.MCPResults},
		{t.hook("settings.json", "PostToolUseFailure", "Bash"), true},
		{t.hook("settings.json", "SessionStart", ""), true},
		{t.hook("settings.json", "PreCompact", ""), true},
		{t.hook("settings.json", "SubagentStart", ""), t.routes(options)},
		{t.hook("settings.json", "SubagentStop", ""), t.routes(options)},
		{t.hook("settings.json", "PreToolUse", "Bash"), options.Rewrite},
		{t.server(servers, "stdio"), true},
		{filePart{t.inDir("rules", "pleat.md"), markdownHead + instructions}, true},
	}
}

// claudeOwnSettings returns the file of Claude Code's that is for one person on one machine.
func (t Target) claudeOwnSettings() string {
	if t.Project != "" {
		return t.inDir("settings.local.json")
	}
	return t.inDir("settings.json")
}

func (t Target) openCodeParts(instructions string) []entry {
	// The plugin brings the instructions: a new AGENTS.md would hide the CLAUDE.md that OpenCode falls back on.
	plugin := strings.NewReplacer(`"BINARY"`, jsonText(t.program()), `"INSTRUCTIONS"`, jsonText(instructions)).Replace(openCodePlugin)
	local := localServer{Type: "local", Command: []string{t.program(), "mcp"}, Enabled: true}
	used, unused := t.openCodeSettings()
	return []entry{
		{filePart{t.inDir("plugins", "pleat.js"), "// " + fileHead + "\n" + plugin}, true},
		{serverPart[localServer]{used, "mcp", local}, true},
		{serverPart[localServer]{unused, "mcp", local}, false},
	}
}

func (t Target) openCodeSettings() (used, unused string) {
	plain, commented := t.atTop("opencode.json"), t.atTop("opencode.jsonc")
	if _, err := os.Lstat(commented); err == nil {
		return commented, plain
	}
	return plain, commented
}

func (t Target) copilotParts(options Options, instructions string) []entry {
	servers := t.inDir("mcp-config.json")
	if t.Project != "" {
		servers = t.inDir("mcp.json")
	}
	hooks := `{
  "version": 1,
  "hooks": {
    "postToolUse": [
      {
        "comment": ` + jsonText(fileHead) + `,
        "type": "command",
        "bash": ` + jsonText(hookLine(t.program(), Copilot)) + `,
        "timeoutSec": 20
      }
    ]
  }
}
`
	return []entry{
		{filePart{t.inDir("hooks", "pleat.json"), hooks}, t.routes(options)},
		{t.server(servers, "stdio"), true},
		{blockPart{t.inDir("copilot-instructions.md"), t.Agent, instructions}, true},
	}
}
