// Package host holds the limits that agents put on a command's output.
package host

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
)

// A Host is one agent's limits, with its default settings. Zero means no limit of that kind.
type Host struct {
	// Bytes and Lines are the most of one command's output that reach the model uncut.
	Bytes, Lines int
	// FailureBytes replaces Bytes for a command that failed.
	FailureBytes int
	// OverflowBytes is all that is shown of a success that is over the limit.
	OverflowBytes int
	// HookBytes replaces Bytes for text that a hook puts in place of a result.
	// Codex moves more than about 2,500 tokens of it to a file.
	HookBytes int

	// variable is set for the agent's commands.
	variable string
}

// The hosts.
var (
	Claude   = Host{variable: "CLAUDECODE", Bytes: 30_000, FailureBytes: 10_000, OverflowBytes: 2_000}
	Codex    = Host{variable: "CODEX_THREAD_ID", Bytes: 40_000, HookBytes: 9_000}
	Gemini   = Host{variable: "GEMINI_CLI", Bytes: 40_000}
	OpenCode = Host{variable: "OPENCODE", Bytes: 50 << 10, Lines: 2_000}
	// ClaudeMCP is Claude Code's limit on the result of an MCP tool.
	ClaudeMCP = Host{Bytes: 50_000, OverflowBytes: 2_000}
	Copilot   = Host{variable: "COPILOT_CLI", Bytes: 20_000, OverflowBytes: 500}
	// Unknown sets no limit on a display.
	Unknown = Host{}
)

// Current recognises the agent that ran this process.
func Current() Host {
	for _, h := range []Host{Claude, Codex, Gemini, OpenCode, Copilot} {
		if os.Getenv(h.variable) != "" {
			return h
		}
	}
	return Unknown
}

// OfMCPClient returns the limit on a reply to the MCP client of that name. For all but
// Claude Code it is the smallest of the usual ones, less room for a host's own wrapping.
func OfMCPClient(name string) Host {
	if name == "claude-code" {
		return ClaudeMCP
	}
	return Host{Bytes: Codex.Bytes * 9 / 10, Lines: OpenCode.Lines}
}

// TempDirs returns the temp folders that an agent may give its commands while its
// hooks and servers have another. Claude Code's sandbox has its own, and an agent
// that passes few variables on leaves the system's.
func TempDirs() (dirs []string) {
	for _, dir := range []string{os.TempDir(), os.Getenv("CLAUDE_CODE_TMPDIR"), "/tmp"} {
		if dir != "" {
			dirs = append(dirs, dir, filepath.Join(dir, "claude-"+strconv.Itoa(os.Getuid())))
		}
	}
	return dirs
}

// These variables name a command's conversation. pleat's plugin sets the second.
const (
	ClaudeSession   = "CLAUDE_CODE_SESSION_ID"
	OpenCodeSession = "PLEAT_OPENCODE_SESSION"
)

// Conversation returns the agent's name for the conversation that ran this process, if it tells its commands.
func Conversation() string {
	return cmp.Or(os.Getenv(ClaudeSession), os.Getenv(OpenCodeSession), os.Getenv("CODEX_THREAD_ID"), os.Getenv("COPILOT_AGENT_SESSION_ID"))
}

// OrUsual returns h or, if that is unknown, the smallest of the usual limits.
func (h Host) OrUsual() Host {
	if h == Unknown {
		return Host{Bytes: Claude.Bytes}
	}
	return h
}

// statusBytes is room for what a host adds to a failure, such as its exit status.
const statusBytes = 500

// Room returns how many bytes a display may take, or 0 if that is not known.
func (h Host) Room(failed bool) int {
	if failed && h.FailureBytes > 0 {
		return h.FailureBytes - statusBytes
	}
	return h.Bytes
}
