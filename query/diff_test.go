package query

import (
	"regexp"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/testkit/fixture"
	"github.com/pleat/pleat/internal/text/render"
)

func outputOf(run fixture.Run, text string) *Output {
	return New([]byte(text)).OfRun(Run{Command: run.Argv, Exit: &run.Exit})
}

func TestEachFailureOfARealRunIsListedOnce(t *testing.T) {
	for _, run := range fixture.All(t) {
		want := len(run.Failures) + run.Findings
		if want == 0 {
			continue
		}
		output := outputOf(run, run.Merged())
		changes, list := Diff(New(nil), output, 50_000), output.Failures(FailuresOptions{})
		if len(changes.New) != want || !strings.HasPrefix(list.Text, render.Counted(want, "failures")) {
			t.Errorf("%s: want %d, got %s%s", run.Name, want, changes.Text, list.Text)
		}
		for _, name := range run.Failures {
			if !strings.Contains(changes.Text, name) || !strings.Contains(list.Text, name) {
				t.Errorf("%s: %q is not in both:\n%s%s", run.Name, name, changes.Text, list.Text)
			}
		}
		// A rerun after an edit has other timings and line numbers.
		rerun := regexp.MustCompile(`\d\.\d+ ?m?s\b`).ReplaceAllString(run.Merged(), "9.9s")
		rerun = regexp.MustCompile(`(\.[a-z]+:|line )(\d+)`).ReplaceAllString(rerun, "${1}7${2}")
		if again := Diff(output, outputOf(run, rerun), 0); len(again.Still) != want || strings.Contains(again.Text, "[changed]") {
			t.Errorf("%s: a rerun gives %s", run.Name, again.Text)
		}
	}
}

func TestPagesListEachFailureOnce(t *testing.T) {
	run := fixture.Named(t, "go-test-bulk")
	output := outputOf(run, run.Merged())
	var diffs, lists string
	for changes, page := Diff(New(nil), output, 300), 1; ; page++ {
		changes = changes.Page(page)
		if diffs += changes.Text; changes.Unlisted == 0 {
			break
		}
	}
	for from := 1; from > 0; {
		list := output.Failures(FailuresOptions{From: from, Budget: 150})
		lists, from = lists+list.Text, list.Next
	}
	for _, name := range run.Failures {
		if strings.Count(diffs, " "+name+" ") != 1 || strings.Count(lists, ":"+name+" ") != 1 || strings.Count(diffs, "failures: ") < 3 {
			t.Fatalf("%s is not listed once over several pages:\n%s%s", name, diffs, lists)
		}
	}
}

func TestNarrowerRerunLeavesTestsNotRun(t *testing.T) {
	first := New([]byte("FAILED a.py::test_x - E\nFAILED b.py::test_y - E\n2 failed, 9 passed in 0.10s\n")).OfRun(Run{Command: []string{"pytest"}, Exit: new(1)})
	for line, want := range map[string]string{"pytest a.py": "1 gone, 0 still there, 1 not run", "pytest -k test_y": "1 gone, 0 still there, 1 not run", "pytest": "2 gone, 0 still there\n"} {
		passed := "1 passed in 0.02s\n"
		if line == "pytest" {
			passed = "1" + passed
		}
		if got := Diff(first, New([]byte(passed)).OfRun(Run{Command: []string{line}, Exit: new(0)}), 0).Text; !strings.Contains(got, want) {
			t.Errorf("%s gives %s", line, got)
		}
	}
}

func TestDiff(t *testing.T) {
	for _, c := range [][3]string{
		{"a.c:1:2: error: expected 1 argument\n", "a.c:9:2: error: expected 2 argument\n", "0 new, 0 gone, 1 still there\n## still there\n1:a.c:9:2: error: expected 2 argument [changed]"},
		{"FAILED a.py::test_x - E\n", "FAILED b.py::test_x - E\n", "1 new, 1 gone"},
		{"FAIL a.test.js\n  ● adds\n", "FAIL b.test.js\n  ● adds\n", "1 new, 1 gone"},
		{"--- FAIL: TestA (0s)\nFAIL\tp\t0.1s\n--- FAIL: TestA (0s)\nFAIL\tq\t0.1s\n", "--- FAIL: TestA (0s)\nFAIL\tq\t0.1s\n--- FAIL: TestA (0s)\nFAIL\tr\t0.1s\n", "1 new, 0 gone, 1 still there, 1 not run\n## new\n3:--- FAIL: TestA (0s) [in r]"},
		{"--- FAIL: TestA (0s)\nFAIL\tp\t0.1s\n", "--- FAIL: TestA (0s)\n", "0 new, 0 gone, 1 still"},
		{"# Subtest: cart\n    not ok 1 - adds\nnot ok 1 - cart\n", "# Subtest: user\n    not ok 1 - adds\nnot ok 1 - user\n", "1 new, 1 gone"},
		{"a.c:2:1: error: x\n 2 | f(x)\na.c:3:1: error: x\n 3 | g(x)\n", "a.c:5:1: error: x\n 5 | g(x)\n", "old output)\n1-2:"},
		{"_____ test_a _____\nE   KeyError: 'sku'\n===== short =====\nFAILED t.py::test_a\n", "===== FAILURES =====\nE   KeyError: 'sku'\n===== short =====\nFAILED t.py::test_a - KeyError: 's...\n", "0 new, 0 gone, 1 still there\n## still there\n4:FAILED t.py::test_a - KeyError: 's...\n"},
		{"", "make: *** [Makefile:2: all] Error 1\n", "1 new"},
	} {
		if got := Diff(New([]byte(c[0])), New([]byte(c[1])), 0).Text; !strings.Contains(got, c[2]) {
			t.Errorf("%q gives %q", c[:2], got)
		}
	}
}

func TestTestsThatDidNotRunAreNotCalledFixed(t *testing.T) {
	for after, want := range map[string]bool{
		"error[E0425]: cannot find value `c`\n": true, "--- FAIL: TestB (0s)\npanic: nil map\n": true, "--- FAIL: TestB (0s)\n": false, "ok\n": false,
	} {
		if got := Diff(New([]byte("--- FAIL: TestA (0s)\n")), New([]byte(after)), 0).Unreached; got != want {
			t.Errorf("%q gives %v", after, got)
		}
	}
}

func FuzzNothingChangesBetweenEqualRuns(f *testing.F) {
	for _, text := range sampleOutputs {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		o := New([]byte(text))
		if changes := Diff(o, o, 0); len(changes.New)+len(changes.Gone) > 0 {
			t.Error(changes.Text)
		}
	})
}
