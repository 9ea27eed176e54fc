package runner

import (
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/child"
	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/shell"
)

// A Command is what to run and how to show it. Descriptors beyond the standard
// three that this process inherited pass on to it under the same numbers.
type Command struct {
	// Argv is executed as it is, with no shell in between.
	Argv []string
	// Typed is the command as its author wrote it: argv, or one string for the
	// shell. Profiles, deduplication and the stash see this, and never Argv.
	Typed []string
	Env   []string // nil passes on pleat's own

	// Options override the settings where they are not zero.
	Options fold.Options
	Format  Format

	// Tap, if set, stands between the command's stdout and the pipeline.
	Tap func(pipeline io.Writer) io.Writer
	// Review, if set, sees the output once the command has ended, before it is folded.
	Review func([]pipeline.Request)
}

// Parse returns the command that the arguments of wrap name.
func Parse(args []string) (Command, error) {
	if len(args) > 1 && slices.Contains([]string{"cd", "pushd", "export", "source", "."}, args[0]) {
		return Command{}, fmt.Errorf("%s only changes the shell that runs it; quote the whole line, as in: pleat wrap %s",
			args[0], shell.Quote(shell.Join(args)+" && COMMAND"))
	}
	return Command{Argv: ArgvOf(args), Typed: args}, nil
}

// ArgvOf gives one string to the shell, unless it is the name of a program. So it does with NAME=value COMMAND.
func ArgvOf(args []string) []string {
	if len(args) > 1 && shell.IsAssignment(args[0]) {
		return child.Shell(shell.Join(args))
	}
	if len(args) > 1 || !strings.ContainsAny(args[0], " \t\n;&|<>()$`*?'\"\\~=") {
		return args
	}
	if _, err := exec.LookPath(args[0]); err == nil {
		return args
	}
	return child.Shell(args[0])
}
