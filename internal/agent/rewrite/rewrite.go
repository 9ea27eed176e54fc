// Package rewrite decides which of Claude Code's commands may be run through
// pleat wrap. The prefix must change neither what a command means nor what the
// user's permission rules say about it, so any doubt leaves the command alone.
package rewrite

import (
	"strings"

	"github.com/pleat/pleat/internal/shell"
)

// A Setting is all that is known of where a command will run.
type Setting struct {
	// Pleat is the shell word that runs pleat.
	Pleat string
	Rules Rules
	// NeverPrompts holds in the mode in which allow rules make no difference.
	NeverPrompts bool
	// IsProgram reports whether a name runs a program, not an alias or a function.
	IsProgram func(name string) bool
}

// Candidate reports whether line is a plain build or test command.
func Candidate(line string) bool {
	words := shell.Plain(line)
	if len(words) == 0 || strings.ContainsAny(line, "\r\n#") {
		return false
	}
	// Launchers are not looked through: sudo or npx may do more than build.
	return shell.Call{Program: shell.Name(words[0]), Args: words[1:]}.BuildsOrTests()
}

// Wrap returns line behind pleat wrap, if that is safe.
func (s Setting) Wrap(line string) (string, bool) {
	if !Candidate(line) {
		return "", false
	}
	words, prefix := shell.Plain(line), s.Pleat+" wrap -- "
	line = strings.TrimLeft(line, " \t")
	unquoted := strings.Join(words, " ")
	bare := strings.Join(append([]string{shell.Name(words[0])}, words[1:]...), " ")
	if s.Rules.mightRestrict(line, unquoted, bare, prefix+line, "pleat wrap -- "+unquoted) {
		return "", false
	}
	if !s.NeverPrompts && s.Rules.allow(line) != s.Rules.allow(prefix+line) {
		return "", false
	}
	if !s.IsProgram(words[0]) {
		return "", false
	}
	return prefix + line, true
}
