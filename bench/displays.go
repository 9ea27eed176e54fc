package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pleat/pleat/internal/agent/host"
	"github.com/pleat/pleat/internal/text/lines"
)

// missing returns the facts of which the display, less its colour, holds no alternative.
func missing(display string, facts [][]string) (lost []string) {
	plain := lines.StripColour(display)
	for _, alternatives := range facts {
		if !slices.ContainsFunc(alternatives, func(s string) bool { return strings.Contains(plain, s) }) {
			lost = append(lost, alternatives[0])
		}
	}
	return lost
}

// asClaude makes pleat keep to Claude Code's limits, by which the corpus is scored.
const asClaude = "CLAUDECODE=1"

// replay runs a stand-in that has the recorded command's name and prints its output.
func (e *environment) replay(c commandCase, extraEnv ...string) (string, error) {
	bin := filepath.Join(e.scratch, "stand-ins", c.Name)
	program := filepath.Join(bin, filepath.Base(c.Argv[0]))
	script := "#!/bin/sh\n/bin/cat \"$CASE/stdout\"; /bin/cat \"$CASE/stderr\" >&2; exit " + strconv.Itoa(c.Exit) + "\n"
	err := errors.Join(os.MkdirAll(bin, 0o700), os.WriteFile(program, []byte(script), 0o700),
		os.WriteFile(filepath.Join(bin, "stdout"), c.Stdout, 0o600), os.WriteFile(filepath.Join(bin, "stderr"), c.Stderr, 0o600))
	if err != nil {
		return "", err
	}
	return e.pleat(append(extraEnv, "CASE="+bin), append([]string{"wrap", "--", program}, c.Argv[1:]...)...)
}

// A displayScore sums up the displays of some runs. A run that lost a fact would cost a second call.
type displayScore struct{ runs, secondCalls, facts, lost, tokensIn, tokensShown int }

func (s *displayScore) add(c commandCase, display string) {
	lost := len(missing(display, c.facts()))
	s.runs, s.secondCalls, s.facts, s.lost = s.runs+1, s.secondCalls+min(lost, 1), s.facts+len(c.MustKeep), s.lost+lost
	s.tokensIn, s.tokensShown = s.tokensIn+countTokens(c.output()), s.tokensShown+countTokens(display)
}

func (s *displayScore) saved() float64 { return 100 * (1 - float64(s.tokensShown)/float64(s.tokensIn)) }

var displayHeadings = []string{"Display", "Labelled strings shown", "Runs that need a second call", "Tokens saved", "Target"}

func (s *displayScore) row(name, target string) []string {
	return []string{name, fmt.Sprintf("%d of %d", s.facts-s.lost, s.facts), fmt.Sprintf("%d of %d", s.secondCalls, s.runs), fmt.Sprintf("%.1f%%", s.saved()), target}
}

func baselineRows(cases []commandCase) (rows [][]string) {
	for _, method := range baselines() {
		var s displayScore
		for _, c := range cases {
			s.add(c, method.show(c.output()))
		}
		rows = append(rows, s.row(method.name, ""))
	}
	return rows
}

func (e *environment) describe(c commandCase, display string) {
	if e.verbose {
		fmt.Printf("%-28s %6d → %5d  %.80q\n", c.Name, countTokens(c.output()), countTokens(display), missing(display, c.facts()))
	}
}

func benchCommands(env *environment) error {
	cases, err := env.commandCases()
	if err != nil {
		return err
	}
	var logs, data displayScore
	for _, c := range cases {
		display, err := env.replay(c)
		if err != nil {
			return err
		}
		if env.describe(c, display); c.isData() {
			data.add(c, display)
		} else {
			logs.add(c, display)
		}
	}
	printTable(slices.Concat([][]string{
		displayHeadings,
		data.row("pleat, on listings and data", "all: "+verdict(data.lost == 0)),
		logs.row("pleat, on builds, tests and installs", "all, and 88%: "+verdict(logs.lost == 0 && logs.saved() >= 88)),
	}, baselineRows(slices.DeleteFunc(cases, commandCase.isData))))
	return nil
}

// benchAsked wants every line of an output that fits the host, and the labelled strings of a larger one.
func benchAsked(env *environment) error {
	cases, err := env.recordedRuns("asked")
	if err != nil {
		return err
	}
	claimsFailure := regexp.MustCompile(`(?m)^\[(pleat:|… \d)[^;\]]*\b(failure|finding|cause)`)
	var small, large displayScore
	for _, c := range cases {
		display, err := env.replay(c, asClaude)
		if err != nil {
			return err
		}
		score := &large
		if len(c.output()) <= host.Claude.Bytes {
			score, c.MustKeep = &small, strings.Split(strings.TrimSuffix(lines.StripColour(c.output()), "\n"), "\n")
		} else if len(display) > host.Claude.Bytes || claimsFailure.MatchString(display) {
			display = ""
		}
		env.describe(c, display)
		score.add(c, display)
	}
	printTable([][]string{
		displayHeadings,
		small.row("Within the host's limit, where every line counts", "no second call: "+verdict(small.secondCalls == 0)),
		large.row("Past it", "no second call: "+verdict(large.secondCalls == 0)),
	})
	return nil
}
