// Command pleat runs a command for a coding agent, shows what matters in its
// output, and keeps the rest one query away.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/internal/agent/entry"
)

// version is set by a release build.
var version string

func main() { os.Exit(run(os.Args[1:])) }

// An exitStatus ends pleat with that status and no message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

const (
	noMatch  exitStatus = 1
	ownError exitStatus = 2
)

func run(args []string) int {
	// A closed stdout becomes an error from Write, so that it cannot replace the
	// command's status. Unlike Ignore, this does not pass on to the command.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	delayFirstCollection()
	if len(args) > 0 && args[0] == entry.Command {
		return runShell(args[1:])
	}
	a := newApp()
	root := newRoot(a)
	root.SetArgs(args)
	err := root.Execute()
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return 0
	}
	a.warn(err)
	return int(ownError)
}

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "pleat",
		Short: "Show a coding agent what matters in a command's output, and keep the rest",
		Example: `  pleat wrap -- go test -v ./...
  pleat expand-ref 7c1e09b4d2aa --prompt "why did it fail"`,
		Version:           buildVersion(),
		SilenceUsage:      true,
		SilenceErrors:     true,
		DisableAutoGenTag: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(newWrap(a), newRead(a), newStash(a), newConfig(a), newReadMode(a))
	for _, add := range []func(*app, *cobra.Command){addQuery, addCompactors, addScrub, addEvidence, addAgents} {
		add(a, root)
	}
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && strings.HasPrefix(info.Main.Version, "v") {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	if version == "" {
		return "devel"
	}
	return version
}
