package scan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan/rules"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// TryExample applies one rule to an example of its own, and reports the first
// expectation that is not met. Examples are short, so no omission counts as too small.
func TryExample(rule *rules.Rule, example rules.Example) error {
	doc := lines.New([]byte(example.Input))
	run := Run{Exit: example.Exit, Rules: tools.Only(rule)}
	if command := cmp.Or(append([]string{example.Command}, rule.Command...)...); command != "" {
		run.Command = []string{command}
	}
	r := Read(doc, run)
	result := run.Rules.Apply(tools.Input{Doc: doc, Kinds: r.Table, Line: shell.Parse(run.Command), Exit: example.Exit, Limit: rank.Unlimited})
	shown := func(omitted []render.Omission) string {
		return render.Style{}.Spans(doc, lines.Complement(render.Spans(omitted), doc.All())...)
	}
	whole, unguarded, display := shown(nil), shown(result.Omitted), shown(r.sparingFailures(doc.All(), result.Omitted, func(n int) bool { return rule.Path == "" && slices.Contains(r.Verdicts, n) }))
	for _, text := range example.Shows {
		if !strings.Contains(whole, text) {
			return fmt.Errorf("%q is not in the input", text)
		} else if !strings.Contains(display, text) {
			return fmt.Errorf("%q is hidden, but should show", text)
		}
	}
	for _, text := range example.Hides {
		switch {
		case !strings.Contains(whole, text):
			return fmt.Errorf("%q is not in the input", text)
		case result.Name == "":
			return errors.New("the rule does not apply; check its command, output and footer against the example")
		case strings.Contains(unguarded, text):
			return fmt.Errorf("%q shows, but should be hidden", text)
		case strings.Contains(display, text):
			return fmt.Errorf("%q shows, because no rule can hide a failure line", text)
		}
	}
	var names []string
	for _, f := range r.Failures {
		names = append(names, cmp.Or(f.Name, f.Text))
	}
	if len(example.Failures) > 0 && !slices.Equal(names, example.Failures) {
		return fmt.Errorf("the failures are %q, not %q", names, example.Failures)
	}
	return nil
}
