package install

import (
	"cmp"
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
	Copilot  Agent = "copilot"
	Pi       Agent = "pi"
)

// Agents lists them all.
var Agents = []Agent{Claude, Codex, Gemini, Cursor, OpenCode, Copilot, Pi}

// AgentNames lists them for a reader.
const AgentNames = "claude, codex, gemini, cursor, opencode, copilot or pi"

// ParseAgent reads an agent's name, in any letter case.
func ParseAgent(name string) (Agent, error) {
	if agent := Agent(strings.ToLower(name)); slices.Contains(Agents, agent) {
		return agent, nil
	}
	return "", fmt.Errorf("%q is not an agent that pleat knows; use %s", name, AgentNames)
}

// takesLiterally rules out what an agent expands in its settings, where no quoting can prevent it.
func (a Agent) takesLiterally(path string) bool {
	expanded := map[Agent][]string{Claude: {"${"}, Cursor: {"${"}, Gemini: {"$"}, Copilot: {"$"}, OpenCode: {"{env:", "{file:"}}[a]
	return utf8.ValidString(path) && !strings.ContainsFunc(path, unicode.IsControl) &&
		!slices.ContainsFunc(expanded, func(mark string) bool { return strings.Contains(path, mark) })
}

// Instructions are paid for on every request, so they are few. The first are for
// an agent whose every command reaches pleat, and the second for any other.
const (
	plainly           = "Run commands plainly and batch them freely."
	plainInstructions = plainly + " pleat shortens long output and keeps the failures, so skip `| tail` and `| head`.\n" +
		"To see more of an output that ends in `[pleat:… expand-ref REF]`, do not run the command again:\n" +
		"use `pleat expand-ref REF` with `--lines A-B`, `--grep PATTERN` or `--prompt \"question\"`.\n"

	wrapInstructions = "Run builds, tests and other noisy commands as `pleat wrap -- COMMAND`, with no pipe or redirection after it.\n" +
		"It keeps the exit status, shows the failures and stashes the complete output.\n" +
		"To see more of an output that ends in `[pleat:… expand-ref REF]`, do not run the command again. Use pleat's MCP tools, or\n" +
		"`pleat expand-ref REF` with `--lines A-B`, `--grep PATTERN` or `--prompt \"question\"`.\n"
)

// The head of a file that is wholly pleat's says so, in its own kind of comment.
const (
	ownership    = "Written by pleat install; pleat uninstall removes this file."
	fileHead     = ownership + " Edits are overwritten, so keep yours in another file."
	markdownHead = "<!-- " + fileHead + " -->\n"
)

// dir returns the agent's folder of settings.
func (t Target) dir() string {
	switch {
	case t.Project == "":
		return t.userDir()
	case t.Agent == Copilot:
		return filepath.Join(t.Project, ".github")
	}
	return filepath.Join(t.Project, "."+string(t.Agent))
}

// userDir returns the folder of the agent's settings for the user.
func (t Target) userDir() string {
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
	case Copilot:
		dir = cmp.Or(os.Getenv("COPILOT_HOME"), dir)
	case Pi:
		dir = t.inHome(cmp.Or(os.Getenv("PI_CODING_AGENT_DIR"), filepath.Join(dir, "agent")))
	}
	if absolute, err := filepath.Abs(dir); err == nil {
		return absolute
	}
	return dir
}

// inHome expands a leading tilde.
func (t Target) inHome(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		return filepath.Join(t.Home, rest)
	}
	return path
}

func (t Target) inDir(names ...string) string {
	return filepath.Join(t.dir(), filepath.Join(names...))
}

// atTop is for the files that lie in a project's root, but in the user's agent folder.
func (t Target) atTop(name string) string { return filepath.Join(cmp.Or(t.Project, t.dir()), name) }

// program is how the target's files name pleat. A team commits a project's, so those rely on PATH.
func (t Target) program() string {
	if t.Project != "" {
		return "pleat"
	}
	return t.Binary
}

func (t Target) hook(file, event, matcher string) part {
	return hookPart{t.inDir(file), event, matcher, t.Agent, t.program()}
}

func (t Target) server(file, kind string) part {
	return serverPart[server]{file, "mcpServers", server{Type: kind, Command: t.program(), Args: []string{"mcp"}}}
}
