package query

import (
	"strings"
	"testing"

	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/internal/testkit/fixture"
)

func TestQuestionAboutFailureNamesEachFailedTest(t *testing.T) {
	for _, run := range fixture.All(t) {
		if !run.HasFewFailures() {
			continue
		}
		x, err := index.New([]byte(run.Merged()))
		if err != nil {
			t.Fatal(err)
		}
		answers, err := outputOf(run, run.Merged()).Ask(x, []string{"which tests failed"}, AskOptions{})
		if unnamed := run.Unnamed(answers.Text); err != nil || len(unnamed) > 0 {
			t.Errorf("%s: %q are not named (%v):\n%s", run.Name, strings.Join(unnamed, ", "), err, answers.Text)
		}
	}
}
