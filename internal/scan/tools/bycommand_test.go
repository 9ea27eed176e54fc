package tools

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/scan/rules"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// A toolFixture is one folder of testdata/commands.
type toolFixture struct {
	Argv           []string
	Exit           int
	Compactor      string
	MustKeep       []string `json:"must_keep"`
	MustHide       []string `json:"must_hide"`
	Note           string
	stdout, stderr string
}

func readToolFixture(t testing.TB, name string) (f toolFixture) {
	t.Helper()
	dir := filepath.Join("..", "testdata", "commands", name)
	data, err := os.ReadFile(filepath.Join(dir, "case.json"))
	stdout, stdoutErr := os.ReadFile(filepath.Join(dir, "stdout"))
	stderr, stderrErr := os.ReadFile(filepath.Join(dir, "stderr"))
	if err = errors.Join(err, stdoutErr, stderrErr, json.Unmarshal(data, &f)); err != nil {
		t.Fatal(err)
	}
	f.stdout, f.stderr = string(stdout), string(stderr)
	return f
}

func toolFixtureNames(t testing.TB) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Join("..", "testdata", "commands"))
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func toolInput(output string, exit *int, command ...string) Input {
	doc := lines.New([]byte(output))
	return Input{Doc: doc, Failures: scan.Scan(doc), Command: command, Exit: exit, Limit: 5000}
}

// toolDisplay returns the name of the command's compactor, if any, and what it leaves.
func toolDisplay(in Input) (name, display string) {
	result, _ := byCommand(in)
	return result.Name, render.Style{}.Display(in.Doc, render.Gaps(sparingFailures(in, result.Omitted)))
}

func wantShown(t *testing.T, display string, shown, hidden []string) {
	t.Helper()
	for _, text := range shown {
		if !strings.Contains(display, text) {
			t.Errorf("%q is hidden in:\n%s", text, display)
		}
	}
	for _, text := range hidden {
		if strings.Contains(display, text) {
			t.Errorf("%q is shown in:\n%s", text, display)
		}
	}
}

func TestToolFixtures(t *testing.T) {
	for _, name := range toolFixtureNames(t) {
		f := readToolFixture(t, name)
		merged := f.stderr + f.stdout
		for delivery, streams := range map[string][]string{
			"apart":        {f.stdout, f.stderr},
			"merged":       {merged},
			"bom and crlf": {"\ufeff" + strings.ReplaceAll(merged, "\n", "\r\n")},
		} {
			t.Run(name+"/"+delivery, func(t *testing.T) {
				wantShown(t, lines.StripColour(merged), f.MustHide, nil)
				var names []string
				var all string
				for _, stream := range streams {
					compactor, display := toolDisplay(toolInput(stream, &f.Exit, f.Argv...))
					names, all = append(names, compactor), all+display
				}
				wantShown(t, all, f.MustKeep, f.MustHide)
				if delivery == "apart" && !slices.Contains(names, f.Compactor) {
					t.Errorf("compacted by %q, want %q", names, f.Compactor)
				}
			})
		}
	}
}

func TestBuiltinRulesAreValid(t *testing.T) {
	covered := map[string]bool{}
	for _, name := range toolFixtureNames(t) {
		f := readToolFixture(t, name)
		if covered[f.Compactor] = true; f.Note == "" || len(f.MustKeep) == 0 {
			t.Errorf("fixture %s needs must_keep, and a note on where it came from", name)
		}
	}
	for _, builtin := range builtinRules() {
		rule, err := rules.LoadFile(filepath.Join("profiles", builtin.Name+".toml"))
		if err != nil {
			t.Fatal(err)
		}
		if !covered[rule.Name] || rule.Description == "" {
			t.Errorf("%s needs a fixture and a description", rule.Name)
		}
		for _, example := range rule.Examples {
			if err := TryExample(builtin, example); err != nil {
				t.Errorf("%s:%d: %v", rule.Path, example.Line, err)
			}
		}
	}
}

var runnerFixtures = []string{
	"go-test-verbose", "go-test-json", "unittest-failures", "pytest-verbose", "pytest-xdist", "cargo-test",
	"jest-verbose", "vitest-verbose", "node-test-tap", "node-test-spec", "mocha", "maven-test",
}

func TestRunnersAreKnownByTheirOutput(t *testing.T) {
	for _, name := range runnerFixtures {
		f := readToolFixture(t, name)
		for _, command := range [][]string{nil, {"./check.sh", "--all"}, {"make", "test"}, {"npm", "run", "test"}} {
			_, display := toolDisplay(toolInput(f.stderr+f.stdout, &f.Exit, command...))
			wantShown(t, display, f.MustKeep, f.MustHide)
		}
	}
}

func TestDoubtfulRunsGetNoRunnerCompactor(t *testing.T) {
	for _, name := range runnerFixtures {
		f := readToolFixture(t, name)
		output := f.stderr + f.stdout
		if name == "cargo-test" || name == "go-test-json" {
			output = f.stdout[:strings.LastIndex(f.stdout, "FAIL")+40] // up to the footer of the failing suite
		}
		for doubt, in := range map[string]Input{
			"a failing footer and status 0": toolInput(output, new(0), f.Argv...),
			"a signal":                      toolInput(output, new(137), f.Argv...),
			"no footer":                     toolInput(output[:len(output)/8], &f.Exit, f.Argv...),
		} {
			if got, _ := toolDisplay(in); got == f.Compactor {
				t.Errorf("%s with %s was compacted by %s", name, doubt, got)
			}
		}
	}
	passing := readToolFixture(t, "unittest-passing")
	if got, _ := toolDisplay(toolInput(passing.stderr+"cannot load b_test\n", new(2), passing.Argv...)); got != "" {
		t.Errorf("a passing footer with status 2 was compacted by %s", got)
	}
}

func TestShellStringsAndTheExitStatus(t *testing.T) {
	f := readToolFixture(t, "pytest-verbose")
	for script, want := range map[string]string{
		"cd library && pytest -v 2>&1":  "",
		"pytest -v 2>&1 | tail -n 300":  "pytest",
		"pytest -v || true":             "pytest",
		"pytest -v; echo done":          "pytest",
		"pytest -v | grep -v SKIPPED":   "grep",
		"pytest -v | awk '{print $0}'":  "",
		"cat docs/testing.md; echo end": "pytest",
	} {
		if got, _ := toolDisplay(toolInput(f.stdout, new(0), script)); got != want {
			t.Errorf("%s with status 0: compacted by %q, want %q", script, got, want)
		}
	}
	if got, _ := toolDisplay(toolInput(f.stdout, nil, "cat", "docs/testing.md")); got != "" {
		t.Errorf("a document that quotes pytest was compacted by %s", got)
	}
}

func TestUnknownLinesStay(t *testing.T) {
	const stranger = "the quota on volume seven is nearly used up"
	for _, name := range append([]string{"make-gcc", "make-clang", "gradle-test", "apt-install", "pip-install", "docker-build"}, runnerFixtures...) {
		f := readToolFixture(t, name)
		all := strings.SplitAfter(f.stderr+f.stdout, "\n")
		for at := 0; at < len(all); at += 1 + len(all)/40 {
			output := strings.Join(slices.Insert(slices.Clone(all), at, stranger+"\n"), "")
			in := toolInput(output, &f.Exit, f.Argv...)
			// pytest prints library code between two separators, and any text can be code.
			if _, display := toolDisplay(in); !strings.Contains(display, stranger) && name != "pytest-verbose" {
				t.Errorf("%s hides an unknown line %d", name, at+1)
			}
		}
	}
}

func TestGoLogsOfPickedTestsStay(t *testing.T) {
	var output strings.Builder
	output.WriteString("=== RUN   TestTrace\n")
	for i := range 30 {
		fmt.Fprintf(&output, "    trace_test.go:9: step %d\n", i)
	}
	output.WriteString("--- PASS: TestTrace (0.00s)\nPASS\nok  \texample.com/tide\t0.002s\n")
	_, picked := toolDisplay(toolInput(output.String(), new(0), "go", "test", "-v", "-run", "Trace"))
	wantShown(t, picked, []string{"=== RUN   TestTrace", "step 29"}, nil)
	_, all := toolDisplay(toolInput(output.String(), new(0), "go", "test", "-v"))
	wantShown(t, all, []string{"1 passing test", "ok  \texample.com/tide"}, []string{"step 29"})
}

func TestGoLogsThatLookLikeFramesStay(t *testing.T) {
	const output = "=== RUN   TestA\n    testing.go:1712: race detected during execution of test\n--- FAIL: TestA (0.00s)\nFAIL\n"
	_, display := toolDisplay(toolInput(output, new(1), "go", "test", "-race", "-v"))
	wantShown(t, display, []string{"race detected"}, nil)
}

func TestListingsFollowTheEffort(t *testing.T) {
	f := readToolFixture(t, "git-ls-files")
	sizes := map[Effort]int{}
	for _, effort := range []Effort{Aggressive, Normal, Gentle} {
		in := toolInput(f.stdout+strings.Repeat("docs/page.md\n", 9), new(0), f.Argv...)
		in.Effort = effort
		_, display := toolDisplay(in)
		sizes[effort] = strings.Count(display, "\n")
	}
	if whole := strings.Count(f.stdout, "\n") + 9; sizes[Gentle] != whole || sizes[Normal] >= whole || sizes[Aggressive] >= sizes[Normal] {
		t.Errorf("lines shown: %v of %d", sizes, whole)
	}
	_, display := toolDisplay(toolInput(f.stdout, new(0), "git ls-files | head -n 500"))
	wantShown(t, display, []string{"tiles/towns/tile-008.svg"}, nil)
	find := readToolFixture(t, "find-files")
	_, display = toolDisplay(toolInput(find.stdout, new(0), "find", "src", "node_modules"))
	wantShown(t, display, []string{"geo-kit"}, nil)
}

func TestLargeListingsGetAnOutline(t *testing.T) {
	var paths, matches strings.Builder
	paths.WriteString("find: './private': Permission denied\n")
	for i := range 6000 {
		file := fmt.Sprintf("./%s/part%c/%c%c.go", []string{"client", "server", "server"}[i/2000], 'a'+i/500, 'a'+i/26%26, 'a'+i%26)
		fmt.Fprintln(&paths, file)
		fmt.Fprintf(&matches, "%s:7:\treturn open(name)\n", file)
	}
	for _, c := range []struct {
		in   Input
		want []string
	}{
		{toolInput(paths.String(), new(1), "find", "."), []string{"Permission denied", "./server/partl/ 500: .go"}},
		{toolInput(matches.String(), new(0), "grep", "-rn", "open", "."), []string{"6,000 matching lines in 6,000 files", "return open(name)", "more files"}},
	} {
		result, _ := byCommand(c.in)
		summary := result.Summarise(900)
		display := render.Style{}.Spans(c.in.Doc, summary.Shown...) + render.Outline(summary.Outline)
		wantShown(t, display, c.want, nil)
		if size := tokens.Estimate(display); size > 950 {
			t.Errorf("%s: a summary of %d tokens, want about 900", c.in.Command[0], size)
		}
	}
}

func TestPassingUnittests(t *testing.T) {
	failing, passing := readToolFixture(t, "unittest-failures"), readToolFixture(t, "unittest-passing")
	doc := lines.New([]byte(failing.stderr))
	spans, applied := PassingUnittests(doc, []string{"/usr/bin/python3.11", "-m", "unittest", "-v"}, 1)
	if want := []lines.Span{{First: 1, Last: 45}}; !applied || !slices.Equal(spans, want) {
		t.Errorf("got %v, %v; want %v", spans, applied, want)
	}
	for why, c := range map[string]struct {
		output, command string
		exit            int
	}{
		"a launcher":               {passing.stderr, "uv run python -m unittest", 0},
		"another module":           {passing.stderr, "python -m pytest", 0},
		"OK with a failing status": {passing.stderr, "python -m unittest", 1},
		"FAILED with status 0":     {failing.stderr, "python -m unittest", 0},
		"a signal":                 {failing.stderr, "python -m unittest", 137},
		"a footer in the middle":   {passing.stderr + "test_z (m.T.test_z) ... ", "python -m unittest", 0},
		"no output":                {"", "python -m unittest", 0},
	} {
		if _, applied := PassingUnittests(lines.New([]byte(c.output)), strings.Fields(c.command), c.exit); applied {
			t.Errorf("applied despite %s", why)
		}
	}
}

func FuzzByCommand(f *testing.F) {
	for _, name := range toolFixtureNames(f) {
		fixture := readToolFixture(f, name)
		output := fixture.stderr + fixture.stdout
		f.Add(strings.Join(fixture.Argv, " "), output[max(0, len(output)-1200):], fixture.Exit, uint8(0))
	}
	f.Fuzz(func(t *testing.T, command, output string, exit int, effort uint8) {
		in := toolInput(output, &exit, command)
		in.Effort, in.Limit = Effort(effort%3), 100
		result, _ := byCommand(in)
		var spans []lines.Span
		total := 0
		for _, o := range result.Omitted {
			spans, total = append(spans, o.Span), total+o.Len()
		}
		for _, span := range lines.Merge(spans) {
			total -= span.Len()
		}
		if total != 0 {
			t.Errorf("omissions overlap: %v", result.Omitted)
		}
		if result.Summarise != nil {
			spans = append(spans, result.Summarise(200).Shown...)
		}
		for _, span := range spans {
			if span.Within(in.Doc.All()) != span {
				t.Errorf("%v is outside %d lines", span, in.Doc.Len())
			}
		}
	})
}
