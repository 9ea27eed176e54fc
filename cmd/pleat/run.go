package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/runner"
	"github.com/pleat/pleat/internal/evidence"
	"github.com/pleat/pleat/internal/evidence/runs"
)

func newRun(a *app) *cobra.Command {
	return newGroup("run", "Run an agent with its captures bound to one workspace",
		newRunExec(a),
		newRunReport(a, "status", "Show a saved run's attempts, token usage and output totals", (*runs.Run).Status),
		newRunReport(a, "reconcile", "Settle the attempts of a saved run whose process died", (*runs.Run).Reconcile),
	)
}

type runFlags struct {
	name, workspace, stage, mode string
	resumePaused                 bool
}

func newRunExec(a *app) *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "exec --name N --workspace DIR [flags] -- AGENT [ARG]...",
		Short: "Run an agent as the next attempt of a saved run",
		Long: `Run any agent program as the next attempt of a saved run. Its captures and reads share
the workspace's store and the run's mode, also in nested copies of the project.
It starts in the current folder if that is inside the workspace, and else in the workspace.
Its output passes through unchanged; pleat keeps only the token counters in it.

The exit status is the agent's, or 2 if pleat refuses to run it.`,
		Example: "  pleat run exec --name refunds --workspace . --stage build -- opencode run --format json 'fix the refund test'",
		Args:    wantArgs(1, -1),
		RunE:    func(_ *cobra.Command, args []string) error { return a.runExec(args, flags) },
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVar(&flags.name, "name", "", "the `NAME` of the run, new or saved")
	cmd.Flags().StringVar(&flags.workspace, "workspace", "", "the main `DIR` of the project")
	cmd.Flags().StringVar(&flags.stage, "stage", "main", "a `LABEL` for this attempt's part of the work")
	cmd.Flags().StringVar(&flags.mode, "tool-output-mode", "", "`MODE` raw or conservative; a new run is conservative, and a saved one keeps its own")
	cmd.Flags().BoolVar(&flags.resumePaused, "resume-paused", false, "let the mode change, if no attempt is active or uncertain")
	_ = cmd.RegisterFlagCompletionFunc("tool-output-mode", cobra.FixedCompletions(
		[]string{string(evidence.Raw), string(evidence.Conservative)}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (a *app) runExec(args []string, flags runFlags) error {
	if flags.name == "" || flags.workspace == "" {
		return errors.New("a run needs a name and a folder; add --name N --workspace DIR before the agent")
	}
	a.warn(a.Settings.Problems...)
	redactor := a.Redactor(fold.Source{})
	exec := runs.Exec{
		Argv: runner.ArgvOf(args), Redacted: redactor.Args(args), Stage: redactor.String(flags.stage),
		ResumePaused: flags.resumePaused, Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr,
	}
	run, err := runs.Open(flags.workspace, flags.name)
	if err != nil {
		return err
	}
	if flags.mode != "" {
		if exec.Mode, err = evidence.ParseMode(flags.mode); err != nil {
			return fmt.Errorf("--tool-output-mode: %w", err)
		}
	}
	outcome, err := run.Exec(exec)
	if err != nil {
		return err
	}
	a.warn(outcome.Problems...)
	return exitStatus(outcome.Status)
}

// newRunReport returns a command that prints what report says of a saved run.
func newRunReport[Reply any](a *app, name, short string, report func(*runs.Run) (Reply, error)) *cobra.Command {
	var workspace string
	cmd := &cobra.Command{
		Use: name + " NAME", Short: short, Args: wantArgs(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if workspace == "" {
				session, err := evidence.Current()
				if err != nil {
					return err
				}
				workspace = session.Workspace
			}
			run, err := runs.Open(workspace, args[0])
			if err != nil {
				return err
			}
			reply, err := report(run)
			if err != nil {
				return err
			}
			return a.printJSON(reply)
		},
	}
	cmd.Flags().StringVar(&workspace, "workspace", "", "the run's `DIR`; by default the bound workspace, or the current folder")
	return cmd
}
