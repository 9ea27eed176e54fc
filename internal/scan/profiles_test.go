package scan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/testkit/fixture"
	"github.com/pleat/pleat/internal/text/lines"
)

var runnerFixtures = []string{
	"go-test-verbose", "go-test-json", "unittest-failures", "pytest-verbose", "pytest-xdist", "cargo-test",
	"jest-verbose", "vitest-verbose", "node-test-tap", "node-test-spec", "mocha", "maven-test",
}

func TestRunnersAreKnownByTheirOutput(t *testing.T) {
	for _, name := range runnerFixtures {
		run := fixture.Named(t, name)
		for _, line := range []string{"", "./check.sh --all", "make test", "npm run test"} {
			viewRun(t, run.Merged(), line, run.Exit).shows(run.MustKeep...).hides(run.MustHide...)
		}
	}
}

func TestProfilesApplyInsideACIStep(t *testing.T) {
	for _, name := range runnerFixtures {
		run := fixture.Named(t, name)
		command := strings.Join(run.Argv, " ")
		step := "##[group]Run " + command + "\n" + command + "\n##[endgroup]\n" + run.Merged() + "##[error]Process completed with exit code 1.\n"
		viewRun(t, step, "gh run view --log; exit 1", 1).shows(run.MustKeep...).hides(run.MustHide...)
	}
}

func TestAStatusOfZeroHidesNoFailure(t *testing.T) {
	for _, name := range runnerFixtures {
		run := fixture.Named(t, name)
		for _, ending := range []string{" || true", "; echo done"} {
			viewRun(t, run.Merged(), strings.Join(run.Argv, " ")+ending, 0).shows(run.MustKeep...)
		}
	}
}

func TestPassingLinesGoWhenARunIsKilled(t *testing.T) {
	for name, format := range map[string]string{
		"unittest": "test_belt_%d (depot.Belts) ... ok\n", "TAP": "ok %[1]d - belt %[1]d moves\n", "unknown": "  [PASS] belt %d moves (3 ms)\n",
	} {
		t.Run(name, func(t *testing.T) {
			viewRun(t, times(90, format)+"sorting the last parcel", "./check", 137).shows("passing tests", "sorting the last parcel", fmt.Sprintf(format, 89)).hides(fmt.Sprintf(format, 40))
		})
	}
}

func TestUnknownLinesStay(t *testing.T) {
	const stranger = "the quota on volume seven is nearly used up"
	for _, name := range []string{"gradle-test", "apt-install", "pip-install", "docker-build", "go-test-verbose", "cargo-test", "jest-verbose", "mocha", "maven-test"} {
		run := fixture.Named(t, name)
		all := strings.SplitAfter(run.Merged(), "\n")
		for at := 0; at < len(all); at += 1 + len(all)/20 {
			output := strings.Join(slices.Insert(slices.Clone(all), at, stranger+"\n"), "")
			if v := viewOf(t, output, fold.Source{Command: run.Argv, Exit: &run.Exit}, fold.Options{}); !strings.Contains(v.body, stranger) {
				t.Errorf("%s hides an unknown line %d", name, at+1)
			}
		}
	}
}

func TestGoLogsOfPickedTestsStay(t *testing.T) {
	output := "=== RUN   TestTrace\n" + times(60, "    trace_test.go:9: step %d\n") + "--- PASS: TestTrace (0.00s)\nPASS\nok  \texample.com/tide\t0.002s\n"
	viewRun(t, output, "go test -v -run Trace", 0).shows("=== RUN   TestTrace", "step 29")
	viewRun(t, output, "go test -v", 0).shows("1 passing test", "ok  \texample.com/tide").hides("step 29")
}

func TestProgressKeepsItsLastState(t *testing.T) {
	waiting := times(28, `Waiting for deployment "atlas" rollout to finish: %d of 30 updated replicas are available...`+"\n")
	viewRun(t, waiting+"error: deployment \"atlas\" exceeded its progress deadline\n", "kubectl rollout status deploy/atlas", 1).shows("27 of 30", "progress deadline").hides(" 14 of 30")
}

func TestDependencyFoldersAreNoiseUnlessNamed(t *testing.T) {
	run := fixture.Named(t, "find-files")
	viewOf(t, run.Stdout, fold.Source{Command: run.Argv, Exit: new(0)}, fold.Options{}).hides("geo-kit")
	viewRun(t, run.Stdout, "find src node_modules", 0).shows("geo-kit")
}

func TestLargeListingsGetAnOutline(t *testing.T) {
	var paths, matches strings.Builder
	paths.WriteString("find: './private': Permission denied\n")
	for i := range 12000 {
		file := fmt.Sprintf("./services/depot/src/%s/part%c/%c%c.go", []string{"client", "server", "server"}[i/4000], 'a'+i/500, 'a'+i/26%26, 'a'+i%26)
		fmt.Fprintln(&paths, file)
		fmt.Fprintf(&matches, "%s:7:\treturn open(name)\n", file)
	}
	viewRun(t, paths.String(), "find .", 1).shows("Permission denied", "client/", "server/", "partx")
	viewRun(t, matches.String(), "grep -rn open .", 0).shows("12,000 matching lines in 12,000 files", "return open(name)")
}

func TestPassingUnittests(t *testing.T) {
	failing, passing := fixture.Named(t, "unittest-failures"), fixture.Named(t, "unittest-passing")
	doc := lines.New([]byte(failing.Stderr))
	spans, applied := tools.PassingUnittests(doc, []string{"/usr/bin/python3.11", "-m", "unittest", "-v"}, 1)
	if want := []lines.Span{{First: 1, Last: 45}}; !applied || !slices.Equal(spans, want) {
		t.Errorf("got %v, %v; want %v", spans, applied, want)
	}
	for why, c := range map[string]struct {
		output, command string
		exit            int
	}{
		"a launcher":               {passing.Stderr, "uv run python -m unittest", 0},
		"another module":           {passing.Stderr, "python -m pytest", 0},
		"OK with a failing status": {passing.Stderr, "python -m unittest", 1},
		"FAILED with status 0":     {failing.Stderr, "python -m unittest", 0},
		"a signal":                 {failing.Stderr, "python -m unittest", 137},
		"a footer in the middle":   {passing.Stderr + "test_z (m.T.test_z) ... ", "python -m unittest", 0},
		"no output":                {"", "python -m unittest", 0},
	} {
		if _, applied := tools.PassingUnittests(lines.New([]byte(c.output)), strings.Fields(c.command), c.exit); applied {
			t.Errorf("applied despite %s", why)
		}
	}
}
