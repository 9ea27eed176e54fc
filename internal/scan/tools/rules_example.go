package tools

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/scan/rules"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// TryExample applies one rule to an example of its own, and reports the first
// expectation that is not met. Examples are short, so no omission counts as too small.
func TryExample(rule *rules.Rule, example rules.Example) error {
	doc := lines.New([]byte(example.Input))
	in := Input{Doc: doc, Failures: scan.Scan(doc), Exit: example.Exit, Limit: tokens.Estimate(example.Input) * 2}
	if command := cmp.Or(append([]string{example.Command}, rule.Command...)...); command != "" {
		in.Command = []string{command}
	}
	result, applied := applyRules(in, []*rules.Rule{rule})
	shown := func(omitted []render.Omission) string {
		var spans []lines.Span
		for _, o := range omitted {
			spans = append(spans, o.Span)
		}
		return render.Style{}.Spans(doc, lines.Complement(spans, doc.All())...)
	}
	whole, unguarded, display := shown(nil), shown(result.Omitted), shown(sparingFailures(in, result.Omitted))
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
		case !applied:
			return errors.New("the rule does not apply; check its command, output and footer against the example")
		case strings.Contains(unguarded, text):
			return fmt.Errorf("%q shows, but should be hidden", text)
		case strings.Contains(display, text):
			return fmt.Errorf("%q shows, because no rule can hide a failure line", text)
		}
	}
	return nil
}
