package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// A baseline is what an agent would do without pleat.
type baseline struct {
	name string
	show func(output string) string
}

func baselines() []baseline {
	return []baseline{
		{"First 20 and last 60 lines", func(output string) string { return headAndTail(output, 20, 60) }},
		{"Last 200 lines", func(output string) string { return headAndTail(output, 0, 200) }},
		{"grep for error words, 3 lines of context", grepErrors},
	}
}

func headAndTail(output string, head, tail int) string {
	doc := lines.New([]byte(output))
	if doc.Len() <= head+tail {
		return output
	}
	return doc.Slice(lines.Span{First: 1, Last: head}) + doc.Slice(lines.Span{First: doc.Len() - tail + 1, Last: doc.Len()})
}

func grepErrors(output string) string {
	words := regexp.MustCompile(`(?i)error|fail|fatal|panic|exception|traceback`)
	doc := lines.New([]byte(output))
	var hits []lines.Span
	for n := 1; n <= doc.Len(); n++ {
		if words.MatchString(doc.Raw(n)) {
			hits = append(hits, lines.Span{First: n - 3, Last: n + 3}.Within(doc.All()))
		}
	}
	var shown strings.Builder
	for _, span := range lines.Merge(hits) {
		shown.WriteString(doc.Slice(span))
	}
	return shown.String()
}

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

// replay runs a stand-in that has the recorded command's name and prints its output.
func (e *environment) replay(c commandCase) (string, error) {
	bin := filepath.Join(e.scratch, "stand-ins", c.Name)
	program := filepath.Join(bin, filepath.Base(c.Argv[0]))
	script := "#!/bin/sh\n/bin/cat \"$CASE/stdout\"; /bin/cat \"$CASE/stderr\" >&2; exit " + strconv.Itoa(c.Exit) + "\n"
	if err := os.MkdirAll(bin, 0o700); err != nil {
		return "", err
	}
	if err := os.WriteFile(program, []byte(script), 0o700); err != nil {
		return "", err
	}
	return e.pleat([]string{"CASE=" + c.Dir}, append([]string{"wrap", "--", program}, c.Argv[1:]...)...)
}

func benchCommands(env *environment) error {
	cases, err := env.commandCases()
	if err != nil {
		return err
	}
	methods := baselines()
	shown, lost := make([]int, len(methods)+1), make([]int, len(methods)+1)
	var total, facts int
	for _, c := range cases {
		display, err := env.replay(c)
		if err != nil {
			return err
		}
		output := string(c.Stdout) + string(c.Stderr)
		var mustKeep [][]string
		for _, fact := range c.MustKeep {
			mustKeep = append(mustKeep, []string{fact})
		}
		total, facts = total+countTokens(output), facts+len(mustKeep)
		if env.verbose {
			fmt.Printf("%-28s %6d → %5d  %q\n", c.Name, countTokens(output), countTokens(display), missing(display, mustKeep))
		}
		for i := range shown {
			if i > 0 {
				display = methods[i-1].show(output)
			}
			shown[i] += countTokens(display)
			lost[i] += len(missing(display, mustKeep))
		}
	}
	rows := [][]string{{"Display", "must_keep shown", "Tokens saved", "Target"}}
	for i := range shown {
		saved := 100 * (1 - float64(shown[i])/float64(total))
		name, target := "pleat", "all, and 82%: "+verdict(lost[0] == 0 && saved >= 82)
		if i > 0 {
			name, target = methods[i-1].name, ""
		}
		rows = append(rows, []string{name, fmt.Sprintf("%d of %d", facts-lost[i], facts), fmt.Sprintf("%.1f%%", saved), target})
	}
	printTable(rows)
	return nil
}

// foldLog replays a log as a command that exits 1.
func (e *environment) foldLog(log ciLog, extraEnv ...string) (string, error) {
	return e.pleat(extraEnv, "wrap", "--", "sh", "-c", `cat "$0"; exit 1`, log.Path)
}

func benchLogs(env *environment) error {
	logs, err := env.ciLogs()
	if err != nil {
		return err
	}
	methods := baselines()
	recall, shown := make([]float64, len(methods)+1), make([]int, len(methods)+1)
	for _, log := range logs {
		display, err := env.foldLog(log)
		if err != nil {
			return err
		}
		if env.verbose {
			fmt.Printf("%-36s %5d  %.80q\n", log.Name, countTokens(display), missing(display, log.Signals))
		}
		for i := range shown {
			if i > 0 {
				display = methods[i-1].show(string(log.Data))
			}
			shown[i] += countTokens(display)
			recall[i] += (1 - float64(len(missing(display, log.Signals)))/float64(len(log.Signals))) / float64(len(logs))
		}
	}
	rows := [][]string{{"Preview", "Recall", "Mean tokens", "Target"}}
	for i := range shown {
		mean := shown[i] / len(logs)
		name, target := "pleat", "0.97 at 1,500: "+verdict(recall[0] >= 0.97 && mean <= 1500)
		if i > 0 {
			name, target = methods[i-1].name, ""
		}
		rows = append(rows, []string{name, fmt.Sprintf("%.3f", recall[i]), strconv.Itoa(mean), target})
	}
	printTable(rows)
	return nil
}
