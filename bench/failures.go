package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/agent/host"
	"github.com/pleat/pleat/internal/scan/tools"
)

func benchFailures(env *environment) error {
	cases, err := env.recordedRuns("failures")
	if err != nil {
		return err
	}
	var first, generic displayScore
	var tooLong, rerunTokens int
	for _, c := range cases {
		conversation := "PLEAT_SESSION=" + c.Name
		display, firstErr := env.replay(c, asClaude, conversation)
		again, againErr := env.replay(c.withOtherTimings(), asClaude, conversation)
		if err := errors.Join(firstErr, againErr); err != nil {
			return err
		}
		env.describe(c, display)
		first.add(c, display)
		generic.add(c, env.foldWithoutProfiles(c))
		if c.MaxTokens > 0 && countTokens(display) > c.MaxTokens {
			tooLong++
		}
		rerunTokens += countTokens(again)
		if env.verbose {
			fmt.Printf("%-28s %6s → %5d\n", "", "rerun", countTokens(again))
		}
	}
	printTable(slices.Concat([][]string{
		displayHeadings,
		first.row("pleat", "all, 84%, and each within its max_tokens: "+verdict(first.lost == 0 && first.saved() >= 84 && tooLong == 0)),
		generic.row("pleat with no profiles", "98% of the strings: "+verdict(generic.lost*100 <= generic.facts*2)),
	}, baselineRows(cases)))
	share := 100 * float64(rerunTokens) / float64(first.tokensShown)
	fmt.Printf("An unchanged rerun costs %.0f%% of the first display. Target under 50%%: %s\n", share, verdict(share < 50))
	return nil
}

// withOtherTimings returns the run as a rerun prints it. It always differs, since the very same bytes would only be pointed to.
func (c commandCase) withOtherTimings() commandCase {
	timing := regexp.MustCompile(`(\d\.\d+)( ?m?s(ec|econds)?\b)`)
	c.Stdout, c.Stderr = timing.ReplaceAll(c.Stdout, []byte("${1}7$2")), append(timing.ReplaceAll(c.Stderr, []byte("${1}7$2")), '\n')
	return c
}

// foldWithoutProfiles runs in this process, because users have no reason to turn the profiles off.
func (e *environment) foldWithoutProfiles(c commandCase) string {
	defer tools.WithoutBuiltins()()
	return e.foldHere(c.output(), fold.Source{Command: c.Argv, Exit: &c.Exit}, fold.Options{MaxBytes: host.Claude.Room(c.Exit != 0)})
}

func (e *environment) foldHere(output string, source fold.Source, options fold.Options) string {
	stash := fold.In(cas.Open(filepath.Join(e.scratch, "stash"), cas.Limits{}))
	return fold.Fold(fold.Redacted([]byte(output), nil), source, stash, options).Text
}
