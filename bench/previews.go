package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/rank"
)

// previewBudgets are the usual size of a preview, and two at which lines compete.
var previewBudgets = [...]fold.Tokens{0, 600, 300}

type failedRun struct {
	output string
	source fold.Source
	facts  [][]string
}

// benchPreviews switches off each weight of a preview in turn.
func benchPreviews(env *environment) error {
	runs, err := env.failedRuns()
	if err != nil {
		return err
	}
	measure := func() (outcome, error) {
		o := outcome{make([]int, len(previewBudgets)), []float64{0}}
		for _, run := range runs {
			for i, budget := range previewBudgets {
				display := env.foldHere(run.output, run.source, fold.Options{Budget: budget})
				if o.gains[i] += len(run.facts) - len(missing(display, run.facts)); i == 0 {
					o.costs[0] += float64(countTokens(display)) / float64(len(runs))
				}
			}
		}
		return o, nil
	}
	fmt.Printf("%d failed runs.\n\n", len(runs))
	return ablation{
		weights: rank.OfPreviews(), noticeable: 5, measure: measure, costs: []string{"Mean tokens"},
		gains: []string{"Facts kept", fmt.Sprint("In ", previewBudgets[1], " tokens"), fmt.Sprint("In ", previewBudgets[2])},
	}.print()
}

func (e *environment) failedRuns() (runs []failedRun, err error) {
	logs, logsErr := e.ciLogs()
	failures, failuresErr := e.recordedRuns("failures")
	commands, commandsErr := e.commandCases()
	for _, log := range logs {
		runs = append(runs, failedRun{string(log.Data), fold.Source{Exit: new(1)}, log.Signals})
	}
	for _, c := range slices.Concat(failures, commands) {
		if c.Exit != 0 {
			runs = append(runs, failedRun{c.output(), fold.Source{Command: c.Argv, Exit: &c.Exit}, c.facts()})
		}
	}
	return runs, errors.Join(logsErr, failuresErr, commandsErr)
}
