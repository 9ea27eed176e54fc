package stash

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/pleat/pleat/cas"
)

// LastRun returns the latest run that produced the blob, or the zero Run.
func (l Location) LastRun() cas.Run {
	if runs := l.Store.Runs(l.Digest); len(runs) > 0 {
		return runs[len(runs)-1]
	}
	return cas.Run{}
}

// Describe names a run in one short line: its command, or the file that was read.
func Describe(run cas.Run) string {
	words := make([]string, len(run.Command))
	for i, arg := range run.Command {
		if words[i] = arg; len(run.Command) > 1 && (arg == "" || strings.ContainsAny(arg, " \t\n")) {
			words[i] = strconv.Quote(arg)
		}
	}
	text := strings.Join(words, " ")
	if text == "" {
		text = "read " + cmp.Or(run.File, "-")
	}
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' }), " ")
	const width = 80
	if short := fmt.Sprintf("%.*s", width, text); short != text {
		text = short + "…"
	}
	if run.Stream == "stderr" {
		text += " (stderr)"
	}
	return text
}

// Explain says what a state means for an output, or returns "" for one that is complete.
func Explain(state cas.RunState) string {
	switch state {
	case cas.Running:
		return "the command is still running"
	case cas.Killed:
		return "the run was killed, so this output is unfinished"
	case cas.Cut:
		return "reading stopped before this output ended"
	case cas.Relayed:
		return "this is what the agent passed on, which may not be all that the command printed"
	}
	return ""
}

// Age says how long ago t was, in its largest unit: "40s", "3h".
func Age(t time.Time) string {
	const day = 24 * time.Hour
	switch age := max(0, time.Since(t)); {
	case age < time.Minute:
		return fmt.Sprintf("%ds", age/time.Second)
	case age < time.Hour:
		return fmt.Sprintf("%dm", age/time.Minute)
	case age < day:
		return fmt.Sprintf("%dh", age/time.Hour)
	default:
		return fmt.Sprintf("%dd", age/day)
	}
}
