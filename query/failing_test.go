package query

import (
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/internal/testkit/fixture"
)

func TestFailureQuestionShowsWhatTheReportFinds(t *testing.T) {
	// More than these take a second page.
	const mostCauses, mostNames = 10, 20
	for _, run := range fixture.Commands(t) {
		o := New([]byte(run.Merged())).OfRun(Run{Command: run.Argv, Exit: &run.Exit})
		x, err := index.New(o.data)
		if err != nil {
			t.Fatal(err)
		}
		answers, err := o.Ask(x, []string{"why did it fail"}, AskOptions{})
		if err != nil {
			t.Fatal(err)
		}
		for _, cause := range o.report().Causes {
			f := cause.Failures[0]
			shown := slices.ContainsFunc(answers.Lines, func(line Line) bool { return line.Number == f.Message || f.Title.Contains(line.Number) })
			if !shown && cause.IsStructured() && len(o.report().Causes) <= mostCauses {
				t.Errorf("%s: the cause on line %d is missing from:\n%s", run.Name, f.Title.First, answers.Text)
			}
		}
		for _, name := range run.Failures {
			if !strings.Contains(answers.Text, name) && len(run.Failures) <= mostNames {
				t.Errorf("%s: %q is missing from:\n%s", run.Name, name, answers.Text)
			}
		}
	}
}
