package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/runner"
	"github.com/pleat/pleat/internal/evidence"
)

func newCapture(a *app) *cobra.Command {
	var flags evidenceFlags
	var output string
	cmd := &cobra.Command{
		Use:   "capture --output .pleat/evidence/NAME.json [flags] -- CMD [ARG]...",
		Short: "Run a command and keep a receipt, with its exact output, in the project",
		Long: `Run a command, keep all that it prints, and write a receipt, which is also the reply.
Use it in place of wrap when somebody must be able to check the output later.
Nothing is left out of the reply but the passing lines of a complete python -m unittest run.

The exit status is the command's, or 2 if pleat refuses to run it, as it does when NAME has been used.`,
		Example: "  pleat capture --output .pleat/evidence/tests-1.json -- python3 -m unittest -v",
		Args:    wantArgs(1, -1),
		RunE:    func(_ *cobra.Command, args []string) error { return a.capture(args, output, flags) },
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVar(&output, "output", "", "the `PATH` of the receipt, under .pleat/evidence")
	flags.addTo(cmd, "known-output-sha256")
	return cmd
}

func (a *app) capture(args []string, output string, flags evidenceFlags) error {
	if output == "" {
		return errors.New("the receipt needs a name; add --output .pleat/evidence/NAME.json before the command")
	}
	session, options, err := flags.open(a, fold.Source{Command: args})
	if err != nil {
		return err
	}
	captured, err := session.Capture(a.stdout, evidence.Capture{Options: options, Output: output, Typed: args, Argv: runner.ArgvOf(args), Stdin: a.stdin})
	if err != nil {
		return err
	}
	a.warn(captured.Problems...)
	return exitStatus(captured.Status)
}
