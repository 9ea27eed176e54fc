package query

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func recorded(t *testing.T, name string) (text []byte) {
	for _, stream := range []string{"stdout", "stderr"} {
		data, _ := os.ReadFile(filepath.Join("../internal/scan/testdata/commands", name, stream))
		text = append(text, data...)
	}
	if text == nil {
		t.Fatalf("there is no fixture %s", name)
	}
	return text
}

func TestEachFailureOfARealRunIsListedOnce(t *testing.T) {
	for name, want := range map[string][]string{
		"cargo-test":        {"counts_stops .*the depot is a stop"},
		"go-test-json":      {"TestHeight/dover .*want 4.7"},
		"go-test-verbose":   {"TestHeight/dover .*want 4.7", "TestPhase .*index out of range"},
		"jest-verbose":      {"preheats .*toEqual", "times a loaf .*TypeError"},
		"make-gcc":          {"volume", "too few arguments"},
		"maven-test":        {"fullDeck .*expected:<41>", "noLanes .*/ by zero"},
		"node-test-spec":    {"preheats .*deep-equal"},
		"node-test-tap":     {"preheats .*deep-equal"},
		"pytest-verbose":    {"test_due.*31 days", "test_return .*desk", "test_renew .*desk", "test_card .*JSONDecodeError", "test_edition .*InvalidVersion"},
		"unittest-failures": {"test_late_dvd .*KeyError", "test_lost_dvd .*KeyError", "test_renewed_dvd .*KeyError", "test_week .*140 != 120"},
		"unittest-passing":  {},
		"vitest-verbose":    {"preheats .*deeply equal", "times a loaf .*null"},
	} {
		text := recorded(t, name)
		changes := Diff(New(nil), New(text), 0)
		if len(changes.New) != len(want) {
			t.Errorf("%s: want %d, got %s", name, len(want), changes.Text)
			continue
		}
		for i, f := range changes.New {
			if entry := strings.ReplaceAll(f.entry(true), "\n", " "); !regexp.MustCompile(want[i]).MatchString(entry) {
				t.Errorf("%s: %q does not match %s", name, entry, want[i])
			}
		}
		// A rerun after an edit has other timings and line numbers.
		rerun := regexp.MustCompile(`\d\.\d+ ?m?s\b`).ReplaceAll(text, []byte("9.9s"))
		rerun = regexp.MustCompile(`(\.\w+:|line )\d+`).ReplaceAll(rerun, []byte("${1}777"))
		if again := Diff(New(text), New(rerun), 0); len(again.Still) != len(want) || strings.Contains(again.Text, "[changed]") {
			t.Errorf("%s: a rerun gives %s", name, again.Text)
		}
	}
}

func TestDiff(t *testing.T) {
	for _, c := range [][3]string{
		{"a.c:1:2: error: expected 1 argument\n", "a.c:9:2: error: expected 2 argument\n", "0 new, 0 gone, 1 still there\n## still there\n1:a.c:9:2: error: expected 2 argument [changed]"},
		{"FAILED a.py::test_x - E\n", "FAILED b.py::test_x - E\n", "1 new, 1 gone"},
		{"FAIL a.test.js\n  ● adds\n", "FAIL b.test.js\n  ● adds\n", "1 new, 1 gone"},
		{"--- FAIL: TestA (0s)\nFAIL\tp\t0.1s\n--- FAIL: TestA (0s)\nFAIL\tq\t0.1s\n", "--- FAIL: TestA (0s)\nFAIL\tq\t0.1s\n--- FAIL: TestA (0s)\nFAIL\tr\t0.1s\n", "1 new, 1 gone, 1 still there\n## new\n3:--- FAIL: TestA (0s) [in r]"},
		{"--- FAIL: TestA (0s)\nFAIL\tp\t0.1s\n", "--- FAIL: TestA (0s)\n", "0 new, 0 gone, 1 still"},
		{"# Subtest: cart\n    not ok 1 - adds\n", "# Subtest: user\n    not ok 1 - adds\n", "1 new, 1 gone"},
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
