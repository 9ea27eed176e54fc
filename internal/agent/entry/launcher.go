package entry

import (
	"cmp"
	_ "embed"
	"os"
	"strings"

	"github.com/pleat/pleat/internal/shell"
)

// A Launcher is what the scripts that an agent starts have in common.
type Launcher struct {
	// Binary is pleat's absolute path.
	Binary string
	// Note is a comment for the top of the script.
	Note string
}

var (
	//go:embed claude.sh
	claudeScript string
	//go:embed codex.sh
	codexScript string
	//go:embed shell.sh
	shellScript string
)

// ForClaude returns the script that CLAUDE_CODE_SHELL_PREFIX names. It chains
// the prefix that the user had, if any.
func (l Launcher) ForClaude(prefix string) string {
	chain := ""
	if prefix != "" {
		// Claude Code takes what follows the last " -" as shell words, and the rest as a path.
		words := shell.Quote(prefix)
		if i := strings.LastIndex(prefix, " -"); i > 0 {
			words = shell.Quote(prefix[:i]) + prefix[i:]
		}
		chain = "set -- " + words + ` "$3" # your own prefix` + "\n"
	}
	return interpreter() + l.fill(claudeScript, "@CHAIN@\n", chain)
}

// ForCodex returns the file that bash and zsh read as they start. bash then
// reads startup, the BASH_ENV that the user had, if any.
func (l Launcher) ForCodex(startup string) string {
	chain := ""
	if startup != "" {
		// bash expands the variables in BASH_ENV as it would between double quotes.
		path := `"` + strings.ReplaceAll(startup, `"`, `\"`) + `"`
		chain = `if [ -n "${BASH_VERSION-}" ] && [ -r ` + path + " ]; then . " + path + "; fi # your own BASH_ENV\n"
	}
	return l.fill(codexScript, "@CHAIN@\n", chain)
}

// ForShell returns a script that an agent can take for the shell program.
func (l Launcher) ForShell(agent, program string) string {
	return interpreter() + l.fill(shellScript, "@AGENT@", agent, "@SHELL@", shell.Quote(program))
}

func (l Launcher) fill(script string, pairs ...string) string {
	script = strings.ReplaceAll(script, "\r\n", "\n")
	return "# " + l.Note + "\n" + strings.NewReplacer(append(pairs, "@PLEAT@", shell.Quote(l.Binary))...).Replace(script)
}

// interpreter prefers bash, because dash drops variables with names such as
// a.b, and exported functions. With -p, bash reads no start-up file.
func interpreter() string {
	if bash := SystemBash(); bash != "" {
		return "#!" + bash + " -p\n"
	}
	return "#!/bin/sh\n"
}

// SystemBash returns the bash that came with the system, or "".
func SystemBash() (path string) {
	for _, candidate := range []string{"/bin/bash", "/usr/bin/bash"} {
		if _, err := os.Stat(candidate); err == nil {
			path = cmp.Or(path, candidate)
		}
	}
	return path
}
