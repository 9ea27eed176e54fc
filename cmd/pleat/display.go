package main

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/runner"
	"github.com/pleat/pleat/internal/app/settings"
)

// displayFlags are the flags that wrap and read share.
type displayFlags struct {
	budget, maxBytes, mode string
	noCompact, json        bool
}

func (f *displayFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.budget, "budget", "", "show about `N` tokens at most")
	flags.StringVar(&f.maxBytes, "max-bytes", "", "keep the whole display within `N` bytes")
	flags.StringVar(&f.mode, "mode", "", "read `MODE`: aggressive, task, reference or entropy")
	flags.BoolVar(&f.noCompact, "no-compact", false, "keep noise; still redact, and fold what is too large")
	flags.BoolVar(&f.json, "json", false, "print the display and an account of it as JSON")
	_ = cmd.RegisterFlagCompletionFunc("mode", cobra.FixedCompletions(
		[]string{string(fold.Aggressive), string(fold.Task), string(fold.Reference), string(fold.Entropy)}, cobra.ShellCompDirectiveNoFileComp))
}

// options treats a bad value as it does a bad setting: it is named and skipped.
func (f *displayFlags) options(a *app) fold.Options {
	a.warn(a.Settings.Problems...)
	return fold.Options{
		Budget:      flagValue(a, "--budget", f.budget, settings.ParseTokens),
		MaxBytes:    int(min(flagValue(a, "--max-bytes", f.maxBytes, settings.ParseBytes), math.MaxInt32)),
		Mode:        flagValue(a, "--mode", f.mode, fold.ParseMode),
		NoCompact:   f.noCompact,
		AlwaysStash: f.json,
	}
}

func flagValue[T any](a *app, name, text string, parse func(string) (T, error)) (value T) {
	if text == "" {
		return value
	}
	parsed, err := parse(text)
	if err != nil {
		a.warn(fmt.Errorf("ignoring %s: %w", name, err))
		return value
	}
	return parsed
}

func (f *displayFlags) format() runner.Format {
	if f.json {
		return runner.JSON
	}
	return runner.Text
}
