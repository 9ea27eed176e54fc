package ledger

import (
	"os"

	"github.com/pleat/pleat/fold"
)

// A Host is an agent's own limit on the output of one command. Without pleat,
// the reader would have seen no more than that.
type Host struct {
	bytes int
	// failureBytes replaces bytes for a failing command, and overflowBytes for
	// any other output that is over the limit.
	failureBytes, overflowBytes int
	lines                       int
}

// The limits of each host, with its default settings.
var (
	Claude   = Host{bytes: 30_000, failureBytes: 10_000, overflowBytes: 2_000}
	Codex    = Host{bytes: 40_000}
	Gemini   = Host{bytes: 40_000}
	OpenCode = Host{bytes: 50 << 10, lines: 2_000}
	// Unknown takes the smallest of the usual limits.
	Unknown = Host{bytes: 30_000}
)

// CurrentHost recognises the agent by a variable that it sets for its commands.
func CurrentHost() Host {
	switch {
	case os.Getenv("CLAUDECODE") != "":
		return Claude
	case os.Getenv("CODEX_THREAD_ID") != "":
		return Codex
	case os.Getenv("GEMINI_CLI") != "":
		return Gemini
	case os.Getenv("OPENCODE") != "":
		return OpenCode
	}
	return Unknown
}

// Baseline returns the share of an output that the host would have shown, when
// the command's other stream has taken usedBytes of the limit.
func (h Host) Baseline(in Size, lines int, failed bool, usedBytes int64) Size {
	limit := int64(h.bytes)
	switch {
	case failed && h.failureBytes > 0:
		limit = int64(h.failureBytes)
	case in.Bytes+usedBytes > limit && h.overflowBytes > 0:
		limit = int64(h.overflowBytes)
	}
	if h.lines > 0 && lines > h.lines {
		limit = min(limit, in.Bytes*int64(h.lines)/int64(lines))
	}
	if limit = max(0, limit-usedBytes); in.Bytes <= limit {
		return in
	}
	return Size{limit, fold.Tokens(int64(in.Tokens) * limit / in.Bytes)}
}
