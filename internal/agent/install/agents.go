package install

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pleat/pleat/internal/agent/rewrite"
)

// An Agent is a coding agent that pleat knows.
type Agent string

// The agents.
const (
	Claude   Agent = "claude"
	Codex    Agent = "codex"
	Gemini   Agent = "gemini"
	Cursor   Agent = "cursor"
	OpenCode Agent = "opencode"
)

// Agents lists them all.
var Agents = []Agent{Claude, Codex, Gemini, Cursor, OpenCode}

// ParseAgent reads an agent's name, in any letter case.
func ParseAgent(name string) (Agent, error) {
	if agent := Agent(strings.ToLower(name)); slices.Contains(Agents, agent) {
		return agent, nil
	}
	return "", fmt.Errorf("%q is not an agent that pleat knows; use claude, codex, gemini, cursor or opencode", name)
}

// takesLiterally rules out what an agent expands in its settings, where no quoting can prevent it.
func (a Agent) takesLiterally(path string) bool {
	expanded := map[Agent][]string{Claude: {"${"}, Cursor: {"${"}, Gemini: {"$"}, OpenCode: {"{env:", "{file:"}}[a]
	return utf8.ValidString(path) && !strings.ContainsFunc(path, unicode.IsControl) &&
		!slices.ContainsFunc(expanded, func(mark string) bool { return strings.Contains(path, mark) })
}

// instructions are paid for on every request, so they are few.
const instructions = "Run builds, tests and other noisy commands as `pleat wrap -- COMMAND`, with no pipe or redirection after it.\n" +
	"It keeps the exit status, shows the failures and stashes the complete output.\n" +
	"To see more of an output that ends in `[pleat:… expand-ref REF]`, do not run the command again. Use pleat's MCP tools, or\n" +
	"`pleat expand-ref REF` with `--lines A-B`, `--grep PATTERN` or `--prompt \"question\"`.\n"

// The head of a file that is wholly pleat's says so, in its own kind of comment.
const (
	ownership    = "Written by pleat install; pleat uninstall removes this file."
	fileHead     = ownership + " Edits are overwritten, so keep yours in another file."
	markdownFile = "<!-- " + fileHead + " -->\n" + instructions
)

//go:embed opencode.js
var openCodePlugin string

// dir returns the agent's folder of settings.
func (t Target) dir() string {
	if t.Project != "" {
		return filepath.Join(t.Project, "."+string(t.Agent))
	}
	dir := filepath.Join(t.Home, "."+string(t.Agent))
	switch t.Agent {
	case Claude:
		dir = rewrite.ClaudeDir(t.Home)
	case Codex:
		dir = cmp.Or(os.Getenv("CODEX_HOME"), dir)
	case Gemini:
		dir = filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), t.Home), ".gemini")
	case OpenCode:
		dir = filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(t.Home, ".config")), "opencode")
	}
	if absolute, err := filepath.Abs(dir); err == nil {
		return absolute
	}
	return dir
}

func (t Target) parts(options Options) []entry {
	inDir := func(names ...string) string { return filepath.Join(t.dir(), filepath.Join(names...)) }
	// atTop is for the files that lie in a project's root, but in the user's agent folder.
	atTop := func(name string) string { return filepath.Join(cmp.Or(t.Project, t.dir()), name) }
	hook := func(file, event, matcher string) part {
		return hookPart{inDir(file), event, matcher, t.Agent, t.Binary}
	}
	stdio := server{Type: "stdio", Command: t.Binary, Args: []string{"mcp"}}

	switch t.Agent {
	case Claude:
		servers := atTop(".mcp.json")
		if t.Project == "" {
			servers = filepath.Join(t.Home, ".claude.json")
			if os.Getenv("CLAUDE_CONFIG_DIR") != "" {
				servers = inDir(".claude.json")
			}
		}
		return []entry{
			{hook("settings.json", "PostToolUse", "Bash"), true},
			{hook("settings.json", "PostToolUseFailure", "Bash"), true},
			{hook("settings.json", "SessionStart", ""), true},
			{hook("settings.json", "PreCompact", ""), true},
			{hook("settings.json", "PreToolUse", "Bash"), options.Rewrite},
			{serverPart[server]{servers, "mcpServers", stdio}, true},
			{filePart{inDir("rules", "pleat.md"), markdownFile}, true},
		}
	case Codex:
		return []entry{
			{hook("hooks.json", "PostToolUse", "Bash"), options.ResultHook},
			{tomlServerPart{inDir("config.toml"), t.Binary}, true},
			{blockPart{atTop("AGENTS.md"), t.Agent}, true},
		}
	case Gemini:
		stdio.Type = ""
		return []entry{
			{hook("settings.json", "AfterTool", "run_shell_command"), options.ResultHook},
			{serverPart[server]{inDir("settings.json"), "mcpServers", stdio}, true},
			{blockPart{atTop("GEMINI.md"), t.Agent}, true},
		}
	case Cursor:
		parts := []entry{{serverPart[server]{inDir("mcp.json"), "mcpServers", stdio}, true}}
		if t.Project != "" {
			parts = append(parts, entry{filePart{inDir("rules", "pleat.mdc"), "---\nalwaysApply: true\n---\n" + markdownFile}, true})
		}
		return parts
	}
	// The plugin brings the instructions: a new AGENTS.md would hide the CLAUDE.md that OpenCode falls back on.
	plugin := strings.NewReplacer(`"BINARY"`, jsonText(t.Binary), `"INSTRUCTIONS"`, jsonText(instructions)).Replace(openCodePlugin)
	local := localServer{Type: "local", Command: []string{t.Binary, "mcp"}, Enabled: true}
	_, err := os.Lstat(atTop("opencode.jsonc"))
	return []entry{
		{filePart{inDir("plugins", "pleat.js"), "// " + fileHead + "\n" + plugin}, true},
		{serverPart[localServer]{atTop("opencode.json"), "mcp", local}, err != nil},
		{serverPart[localServer]{atTop("opencode.jsonc"), "mcp", local}, err == nil},
	}
}
