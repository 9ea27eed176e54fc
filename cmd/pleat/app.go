package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/app/settings"
)

// An app is what all commands share.
type app struct {
	*pipeline.Pipeline
	stdin, stdout, stderr *os.File

	// onShown are called after a display has been printed.
	onShown []func(*cobra.Command, pipeline.Result)
	// alwaysStash keeps even an output that is shown whole.
	alwaysStash bool
	warned      sync.Map
}

func newApp() *app {
	return &app{Pipeline: pipeline.New(settings.Load()), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
}

// warn prints each fault once, redacted, as one line on stderr.
func (a *app) warn(faults ...error) {
	for _, err := range faults {
		line := strings.Join(strings.Fields(a.Redactor(fold.Source{}).String(err.Error())), " ")
		if _, repeated := a.warned.LoadOrStore(line, true); !repeated {
			_, _ = fmt.Fprintln(a.stderr, "pleat:", line)
		}
	}
}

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
