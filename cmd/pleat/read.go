package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/app/stash"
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
	request := pipeline.Request{Options: flags.options(a)}
	if flags.command != "" {
		request.Source.Command = []string{flags.command}
	}
	if cmd.Flags().Changed("exit") {
		request.Source.Exit = &flags.exit
	}
	input := a.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return fmt.Errorf("cannot read %s: %w; check the path", path, errors.Unwrap(err))
		}
		defer func() { _ = file.Close() }()
		input = file
		request.Source.File, _ = filepath.Abs(path)
		if flags.command == "" {
			request.Options.Threshold = a.Settings.ReadThreshold
		}
	}
	capture := fold.NewCapture(a.Redactor(request.Source), int(a.Settings.StashLimits.MaxBlobBytes), nil)
	if _, err := io.Copy(capture, input); err != nil {
		return fmt.Errorf("%w; name a file, or - for stdin", err)
	}
	request.Original = capture.Finish()
	if flags.lines == "" && len(flags.prompts) == 0 {
		return a.present(cmd, []pipeline.Result{a.Show(request)}, request.Source.Exit, flags.json)
	}
	// The answer needs no stash; only the command for its next page does.
	location, err := a.Keep(request)
	if err != nil {
		a.warn(fmt.Errorf("the input could not be stashed: %w", err))
	}
	return a.answerRead(stash.Blob{Location: location, Data: request.Original.Bytes()}, request, flags)
}
