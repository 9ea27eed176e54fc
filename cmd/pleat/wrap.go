package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/internal/app/runner"
)

type wrapFlags struct {
	displayFlags
	stream, share bool
}

func newWrap(a *app) *cobra.Command {
	var flags wrapFlags
	cmd := &cobra.Command{
		Use:   "wrap [flags] -- CMD [ARG]...",
		Short: "Run a command and show what matters in its output",
		Long: `Run a command, mask its secrets, drop its noise and fold what is still too large.
Whatever is left out is in the stash, under the ref in the last line.
The display is for reading: do not pipe it into a program that needs the real output.

The exit status is the command's: 128+N for signal N, 126 if it cannot be run, 127 if it is not found.`,
		Example: "  pleat wrap -- go test -v ./...\n  pleat wrap 'cd web && npm test'",
		Args:    wantArgs(1, -1),
		RunE:    func(_ *cobra.Command, args []string) error { return a.wrap(args, flags) },
	}
	cmd.Flags().SetInterspersed(false)
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&flags.stream, "stream", false, "show every line as it comes, and still stash")
	cmd.Flags().BoolVar(&flags.share, "share", false, "also push the output to PLEAT_REMOTE, however small it is")
	return cmd
}

func (a *app) wrap(args []string, flags wrapFlags) error {
	if flags.stream && flags.json {
		return errors.New("--stream and --json both need stdout; choose one")
	}
	command, err := runner.Parse(args)
	if err != nil {
		return err
	}
	command.Options, command.Format = flags.options(a), flags.format()
	command.Options.AlwaysStash = flags.json || flags.share
	if flags.stream {
		command.Format = runner.Stream
	}
	outcome := a.runner.Run(command)
	if !outcome.Started {
		a.warn(outcome.Err)
		_ = a.runner.Print(outcome.Results, &outcome.Status, command.Format) // JSON still has a status to give
	}
	if flags.share {
		a.sharer.PushShown(outcome.Results, command.Format)
	}
	return exitStatus(outcome.Status)
}
