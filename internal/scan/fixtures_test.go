package scan_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/shell"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/testkit/fixture"
	"github.com/pleat/pleat/internal/text/lines"
)

func reportOf(output string, run fixture.Run) *scan.Report {
	return scan.Read(lines.New([]byte(output)), scan.Run{Command: run.Argv, Exit: &run.Exit})
}

// tight returns the options under which the noise of a fixture must go. Listings and data
// are whole until they are over a limit.
func tight(run fixture.Run) fold.Options {
	if !slices.ContainsFunc(reportOf(run.Merged(), run).Parts, func(part scan.Part) bool { return part.Role == scan.Log }) {
		return fold.Options{Mode: fold.Aggressive}
	}
	return fold.Options{}
}

func TestFixturesKeepAndHide(t *testing.T) {
	for _, run := range fixture.All(t) {
		t.Run(run.Name, func(t *testing.T) {
			t.Parallel()
			source := fold.Source{Command: run.Argv, Exit: &run.Exit}
			usual := viewOf(t, run.Merged(), source, fold.Options{}).shows(run.MustKeep...)
			if unnamed := run.Unnamed(usual.Text); run.HasFewFailures() && len(unnamed) > 0 {
				t.Errorf("%q are not named:\n%s", unnamed, usual.Text)
			}
			saved := "\ufeff" + strings.ReplaceAll(run.Merged(), "\n", "\r\n")
			if got := viewOf(t, saved, source, fold.Options{}); usual.Label != fold.Passthrough && got.body != usual.body {
				t.Errorf("with a BOM and CRLF:\n%s\nwant:\n%s", got.body, usual.body)
			}
			if v := viewOf(t, run.Merged(), source, tight(run)); v.Label != fold.Passthrough {
				v.hides(run.MustHide...)
			}
			for _, text := range run.MustHide {
				if !strings.Contains(lines.StripColour(run.Merged()), text) {
					t.Errorf("%q is not in the fixture", text)
				}
			}
			names := []string{""}
			for _, stream := range []string{run.Stdout, run.Stderr} {
				doc := lines.New([]byte(stream))
				for _, profile := range (*tools.Rules)(nil).Matching(tools.Input{Doc: doc, Kinds: kinds.Read(doc), Line: shell.Parse(run.Argv)}) {
					names = append(names, profile.Name)
				}
			}
			if names = append(names, viewOf(t, run.Merged(), source, tight(run)).Compactor); !slices.Contains(names, run.Compactor) {
				t.Errorf("read by %q, want %q", names, run.Compactor)
			}
		})
	}
}

func checkFailures(t *testing.T, run fixture.Run) {
	t.Helper()
	report := reportOf(run.Merged(), run)
	var tests []string
	findings := 0
	for _, f := range report.Failures {
		switch f.Kind {
		case scan.Test:
			tests = append(tests, f.FullName())
		case scan.Finding:
			findings++
		case scan.Error:
		}
	}
	if len(tests) != len(run.Failures) || run.Findings > 0 && findings != run.Findings {
		t.Errorf("%s: found %d findings and the tests %q, want %d and %q", run.Name, findings, tests, run.Findings, run.Failures)
	}
	for _, name := range run.Failures {
		if !slices.ContainsFunc(tests, func(test string) bool { return strings.Contains(test, name) }) {
			t.Errorf("%s: %q is not among %q", run.Name, name, tests)
		}
	}
}

func TestFixturesReportEachFailureOnce(t *testing.T) {
	for _, run := range fixture.All(t) {
		checkFailures(t, run)
		if causes := reportOf(run.Merged(), run).Causes; run.Causes > 0 && len(causes) != run.Causes {
			t.Errorf("%s has %d causes, want %d", run.Name, len(causes), run.Causes)
		}
	}
}

func TestGenericReaderKeepsWhatFixturesNeed(t *testing.T) {
	defer tools.WithoutBuiltins()()
	for _, run := range fixture.Commands(t) {
		if run.Exit != 0 {
			viewOf(t, run.Merged(), fold.Source{Command: run.Argv, Exit: &run.Exit}, fold.Options{}).shows(run.MustKeep...)
		}
	}
}

func TestEveryProfileIsValidAndHasAFixture(t *testing.T) {
	covered := map[string]bool{}
	for _, run := range fixture.Commands(t) {
		if covered[run.Compactor] = true; run.Note == "" || len(run.MustKeep) == 0 {
			t.Errorf("fixture %s needs must_keep, and a note on where it came from", run.Name)
		}
	}
	for _, builtin := range (*tools.Rules)(nil).All() {
		rule, err := tools.LoadFile(filepath.Join("tools", "profiles", builtin.Name+".toml"))
		if err != nil {
			t.Fatal(err)
		}
		if !covered[rule.Name] || rule.Description == "" {
			t.Errorf("%s needs a fixture and a description", rule.Name)
		}
		for _, example := range rule.Examples {
			if err := scan.TryExample(builtin, example); err != nil {
				t.Errorf("%s:%d: %v", rule.Path, example.Line, err)
			}
		}
	}
}

func FuzzPartsCoverTheOutput(f *testing.F) {
	for _, run := range fixture.Commands(f) {
		output := run.Merged()
		f.Add(strings.Join(run.Argv, " "), output[max(0, len(output)-1200):], run.Exit)
	}
	f.Fuzz(func(t *testing.T, line, output string, exit int) {
		report, next := reportOf(output, fixture.Run{Argv: []string{line}, Exit: exit}), 1
		for _, part := range report.Parts {
			if part.First != next {
				t.Errorf("a part starts at line %d, want %d", part.First, next)
			}
			for _, o := range slices.Concat(part.Noise, part.Surplus) {
				if o.Within(part.Span) != o.Span {
					t.Errorf("%v is outside its part %v", o.Span, part.Span)
				}
			}
			next = part.Last + 1
		}
		if next != report.Doc.Len()+1 {
			t.Errorf("the parts end before line %d of %d", next, report.Doc.Len())
		}
	})
}
