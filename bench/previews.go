package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/rank"
)

// previewBudgets are the usual size of a preview, and two at which lines compete.
var previewBudgets = [...]fold.Tokens{0, 600, 300}

// A previewOutcome is how many facts the previews keep at each budget, and their mean size at the first.
type previewOutcome struct {
	facts  [len(previewBudgets)]int
	tokens float64
}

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
	measure := func() (o previewOutcome) {
		for _, run := range runs {
			for i, budget := range previewBudgets {
				display := env.foldHere(run.output, run.source, fold.Options{Budget: budget})
				if o.facts[i] += len(run.facts) - len(missing(display, run.facts)); i == 0 {
					o.tokens += float64(countTokens(display)) / float64(len(runs))
				}
			}
		}
		return o
	}
	all := measure()
	rows := [][]string{
		{"Weight switched off", "Facts kept", fmt.Sprint("In ", previewBudgets[1], " tokens"), fmt.Sprint("In ", previewBudgets[2]), "Mean tokens", "Justified"},
		{"None", fmt.Sprint(all.facts[0]), fmt.Sprint(all.facts[1]), fmt.Sprint(all.facts[2]), fmt.Sprintf("%.0f", all.tokens), ""},
	}
	weights := rank.OfPreviews()
	for _, name := range slices.Sorted(maps.Keys(weights)) {
		restore := weights[name].Off()
		without := measure()
		restore()
		row, gained := []string{name}, 0
		for i, facts := range without.facts {
			row, gained = append(row, fmt.Sprintf("%+d", facts-all.facts[i])), gained+facts-all.facts[i]
		}
		const noticeableTokens = 5
		justified := gained < 0 || without.tokens-all.tokens >= noticeableTokens
		rows = append(rows, append(row, fmt.Sprintf("%+.0f", without.tokens-all.tokens), map[bool]string{true: "yes", false: "NO"}[justified]))
	}
	fmt.Printf("%d failed runs.\n\n", len(runs))
	printTable(rows)
	return nil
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
