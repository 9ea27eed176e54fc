package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zricethezav/gitleaks/v8/detect"

	"github.com/pleat/pleat/internal/testkit/fakesecret"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/redact"
)

// benchRedaction measures leaks, over-redaction and speed, beside gitleaks' own detector.
func benchRedaction(env *environment) error {
	detector, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		return err
	}
	logs, err := env.ciLogs()
	if err != nil {
		return err
	}
	if err := benchLeaks(env, detector); err != nil {
		return err
	}
	benchPasswords(env)
	if err := benchLibraries(env); err != nil {
		return err
	}
	theirs := detectInLogs(detector, logs)
	if err := benchOverRedaction(env, logs, theirs.lines); err != nil {
		return err
	}
	if err := benchRedactionSpeed(logs, theirs.took); err != nil {
		return err
	}
	benchNearMisses()
	return nil
}

func benchLeaks(env *environment, detector *detect.Detector) error {
	// The tests of redact use seeds below 100.
	const firstSeed, seeds = 10_000, 20
	type tally struct{ samples, masked, found, foundNotMasked int }
	var rules redact.Redactor
	tallies := map[string]tally{}
	for seed := range uint64(seeds) {
		generator := fakesecret.New(firstSeed + seed)
		samples, err := generator.ProviderSamples(detector)
		if err != nil {
			return err
		}
		for _, sample := range append(samples, generator.Samples()...) {
			t, redacted := tallies[sample.Kind], rules.String(sample.Text)
			leaks, found := sample.Leaks(redacted), len(detector.DetectString(sample.Text)) > 0
			t.samples++
			if found {
				t.found++
			}
			switch {
			case !leaks:
				t.masked++
			case found:
				t.foundNotMasked++
			}
			if tallies[sample.Kind] = t; leaks && env.verbose {
				fmt.Printf("leaked: %q\n", redacted)
			}
		}
	}
	rows := [][]string{{"Made-up secrets", "Samples", "pleat masks", "gitleaks finds", "Only gitleaks", "Target"}}
	for _, kind := range slices.Sorted(maps.Keys(tallies)) {
		t := tallies[kind]
		rows = append(rows, []string{
			kind, fmt.Sprint(t.samples), fmt.Sprint(t.masked), fmt.Sprint(t.found), fmt.Sprint(t.foundNotMasked),
			"all: " + verdict(t.masked == t.samples),
		})
	}
	printTable(rows)
	return nil
}

type detection struct {
	lines int
	took  time.Duration
}

func detectInLogs(detector *detect.Detector, logs []ciLog) (d detection) {
	for _, log := range logs {
		start := time.Now()
		findings := detector.DetectBytes(log.Data)
		d.took += time.Since(start)
		flagged := map[int]bool{}
		for _, finding := range findings {
			flagged[finding.StartLine] = true
		}
		d.lines += len(flagged)
	}
	return d
}

func benchOverRedaction(env *environment, logs []ciLog, flagged int) error {
	commands, err := env.commandCases()
	if err != nil {
		return err
	}
	answers, err := answersByLog(env)
	if err != nil {
		return err
	}
	var rules redact.Redactor
	var needed, lost, changedCommands, allLines, changedLines int
	check := func(name string, before, after []byte, strs []string) {
		was, is := lines.StripColour(string(before)), lines.StripColour(string(after))
		for _, s := range strs {
			if needed++; strings.Count(is, s) < strings.Count(was, s) {
				lost++
				fmt.Printf("%s: masked %q\n", name, s)
			}
		}
	}
	for _, c := range commands {
		before := slices.Concat(c.Stdout, []byte("\n"), c.Stderr)
		after, masked := rules.Bytes(before)
		changedCommands += min(masked, 1)
		check(c.Name, before, after, c.MustKeep)
	}
	for _, log := range logs {
		after, _ := rules.Bytes(log.Data)
		check(log.Name, log.Data, after, append(slices.Concat(log.Signals...), answers[log.Name]...))
		redacted := slices.Collect(bytes.Lines(after))
		for i, line := range slices.Collect(bytes.Lines(log.Data)) {
			if allLines++; bytes.Equal(line, redacted[i]) {
				continue
			}
			if changedLines++; env.verbose {
				marker := bytes.Index(redacted[i], []byte(redact.Marker))
				fmt.Printf("%s:%d: %s%s\n", log.Name, i+1, redacted[i][max(0, marker-60):marker], redact.Marker)
			}
		}
	}
	printTable([][]string{
		{"Real output", "pleat", "gitleaks", "Target"},
		{"Needed strings, signals and answers masked", fmt.Sprintf("%d of %d", lost, needed), "", "none: " + verdict(lost == 0)},
		{"Command outputs changed", fmt.Sprintf("%d of %d", changedCommands, len(commands)), "", "none: " + verdict(changedCommands == 0)},
		{"CI log lines changed", fmt.Sprintf("%d of %d", changedLines, allLines), fmt.Sprint(flagged), "1 in 1,000: " + verdict(changedLines*1000 <= allLines)},
	})
	return nil
}

func answersByLog(env *environment) (map[string][]string, error) {
	data, err := os.ReadFile(filepath.Join(env.corpus, "questions.jsonl"))
	answers := map[string][]string{}
	for decoder := json.NewDecoder(bytes.NewReader(data)); err == nil && decoder.More(); {
		var question struct {
			Case    string
			Answers []string
		}
		err = decoder.Decode(&question)
		answers[question.Case] = append(answers[question.Case], question.Answers...)
	}
	return answers, err
}

// timeRedaction streams data through a Writer as wrap does.
func timeRedaction(data []byte) time.Duration {
	var rules redact.Redactor
	start := time.Now()
	w := rules.NewWriter(io.Discard)
	for chunk := range slices.Chunk(data, 64<<10) {
		_, _ = w.Write(chunk)
	}
	_ = w.Close()
	return time.Since(start)
}

func benchRedactionSpeed(logs []ciLog, gitleaks time.Duration) error {
	var all []byte
	for _, log := range logs {
		all = append(all, log.Data...)
	}
	ours, gzip := time.Hour, time.Hour
	for range 15 {
		ours = min(ours, timeRedaction(all))
		baseline := exec.Command("gzip", "-1")
		baseline.Stdin = bytes.NewReader(all)
		if err := baseline.Run(); err != nil {
			return fmt.Errorf("running gzip, the baseline: %w", err)
		}
		// Its time on the processor leaves out the wait for the pipe, which would flatter us.
		gzip = min(gzip, baseline.ProcessState.UserTime()+baseline.ProcessState.SystemTime())
	}
	row := func(name string, took time.Duration, ratio, target string) []string {
		return []string{name, took.Round(100 * time.Microsecond).String(), fmt.Sprintf("%.1f", float64(len(all))/1e6/took.Seconds()), ratio, target}
	}
	toGzip, toGitleaks := float64(ours)/float64(gzip), float64(gitleaks)/float64(ours)
	printTable([][]string{
		{"CI logs", "Time", "MB/s", "pleat against it", "Target"},
		row("pleat, best of 15", ours, "", ""),
		row("gzip -1, best of 15", gzip, fmt.Sprintf("%.2f× the time", toGzip), "0.6×: "+verdict(toGzip <= 0.6)),
		row("gitleaks' detector, once", gitleaks, fmt.Sprintf("%.0f× as fast", toGitleaks), "200×: "+verdict(toGitleaks >= 200)),
	})
	return nil
}

// benchNearMisses shows that the time is linear on one long line made of what almost is a secret.
func benchNearMisses() {
	const small, large = 1_000_000, 10_000_000
	rows := [][]string{{"Repeated to 10 MB", "MB/s", "Time against 1 MB"}}
	for _, unit := range []string{"y\n", "word ", "token=", "password=${", "db://u:", "sk-", "eyJ-", "ghp_a ", "4111 ", "\x1b[0ma", "-----BEGIN "} {
		data := bytes.Repeat([]byte(unit), large/len(unit))
		part, whole := min(timeRedaction(data[:small]), timeRedaction(data[:small])), timeRedaction(data)
		rows = append(rows, []string{fmt.Sprintf("`%q`", unit), fmt.Sprintf("%.0f", large/1e6/whole.Seconds()), fmt.Sprintf("%.1f×", float64(whole)/float64(part))})
	}
	printTable(rows)
}
