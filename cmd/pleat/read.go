package main

import (
	"github.com/spf13/cobra"

	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/app/runner"
)

type readFlags struct {
	displayFlags
	command, lines string
	exit           int
	prompts        []string
}

func newRead(a *app) *cobra.Command {
	var flags readFlags
	cmd := &cobra.Command{
		Use:   "read FILE|-",
		Short: "Show what matters in a file or a pipe",
		Long: `Send a file, or stdin, through the same pipeline as wrap. A file is folded above the
read threshold; a pipe, or a file given with --cmd, above the threshold for commands.

Exit status: 0, or 1 when --prompt finds nothing, or 2 for an error.`,
		Example: "  pleat read build.log --prompt 'why did it fail'\n  go test -v ./... | pleat read - --cmd 'go test -v'",
		Args:    wantArgs(1, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.read(cmd, args[0], flags) },
	}
	flags.addTo(cmd)
	cmd.Flags().StringVar(&flags.command, "cmd", "", "the `COMMAND` that printed it, which chooses the compactor")
	cmd.Flags().IntVar(&flags.exit, "exit", 0, "that command's exit status `N`")
	cmd.Flags().StringVar(&flags.lines, "lines", "", "show only lines `A-B`")
	cmd.Flags().StringArrayVar(&flags.prompts, "prompt", nil, "show only the lines that answer `QUESTION`")
	return cmd
}

func (a *app) read(cmd *cobra.Command, path string, flags readFlags) error {
	input := runner.Input{Path: path, Command: flags.command, Options: flags.options(a)}
	if cmd.Flags().Changed("exit") {
		input.Exit = &flags.exit
	}
	request, err := a.runner.Load(input)
	if err != nil {
		return err
	}
	if flags.lines == "" && len(flags.prompts) == 0 {
		return a.runner.Print([]pipeline.Result{a.Show(request)}, input.Exit, flags.format())
	}
	return a.answerRead(a.runner.BlobOf(request), request, flags)
}
