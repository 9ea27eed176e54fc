package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/app/runner"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/internal/app/share"
)

// An app is what all commands share.
type app struct {
	*pipeline.Pipeline
	stdin, stdout, stderr *os.File

	runner *runner.Runner
	sharer *share.Sharer
}

func newApp() *app {
	r := runner.New(pipeline.New(settings.Load()))
	a := &app{Pipeline: r.Pipeline, runner: r, stdin: r.Stdin, stdout: r.Stdout, stderr: r.Stderr}
	a.Stash.Elsewhere = append(a.Stash.Elsewhere, a.findEvidence)
	a.sharer = share.Connect(r, a.pushProgress)
	return a
}

func (a *app) warn(faults ...error) { a.runner.Warn(faults...) }

func (a *app) printf(format string, args ...any) error {
	_, err := fmt.Fprintf(a.stdout, format, args...)
	return err
}

// printJSON prints value as one line.
func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// wantArgs accepts from least to most arguments, or any number from least when most is -1.
func wantArgs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("wrong number of arguments; usage: %s", cmd.UseLine())
		}
		return nil
	}
}

// newGroup returns a command that only holds others.
func newGroup(name, short string, members ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use: name, Short: short,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("unknown command %q; see %s --help", args[0], cmd.CommandPath())
			}
			return cmd.Help()
		},
	}
	group.AddCommand(members...)
	return group
}
