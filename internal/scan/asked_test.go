package scan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/testkit/fixture"
)

// viewForHost folds the output of a shell line for a host that shows 30,000 bytes.
func viewForHost(t *testing.T, output, line string, exit int) view {
	t.Helper()
	return viewOf(t, output, fold.Source{Command: []string{line}, Exit: &exit}, fold.Options{MaxBytes: 30_000})
}

func TestReadsAndSelectionsAreWhole(t *testing.T) {
	rows := times(700, "2025-03-04 10:00:00 INFO sorted parcel %d\n")
	for _, line := range []string{
		"sed -n 500,1200p belt.log", "tail -n 700 belt.log", "cd logs && cat belt.log | head -700", "grep -A40 parcel belt.log",
		"jq -r '.[].line' belt.json", "psql -c 'select line from log limit 700'", "./sorter --verbose | tail -700", "./sorter",
	} {
		viewForHost(t, rows, line, 0).is("", fold.Passthrough)
	}
}

func TestOutlineNamesEveryDefinition(t *testing.T) {
	const count = 60
	for line, c := range map[string]struct{ head, definition, body, end string }{
		"cat belt.py":     {"class Belt:\n", "    def %s(self):\n", "        self.load += weigh(%d)\n", "\n"},
		"cat belt.go":     {"package belt\n", "func (b *Belt) %s() {\n", "\tb.load += weigh(b.parcel, %d)\n", "}\n"},
		"cat belt.rs":     {"impl Belt {\n", "    pub async fn %s(&self) {\n", "        self.load += weigh(%d);\n", "    }\n"},
		"cat Belt.java":   {"class Belt {\n", "    private List<Parcel> %s(int n)\n    {\n", "        load += weigh(%d);\n", "    }\n"},
		"cat belt.ts":     {"", "export const %s = async (id: string) => {\n", "  load += await weigh(%d);\n", "};\n"},
		"cat belt.h":      {"", "API int %s(belt*, int);\n", "/* It weighs parcel number %d. */\n", "\n"},
		"cat belt.rb":     {"module Belt\n", "  def self.%s\n", "    @load += weigh(parcel, %d)\n", "  end\n"},
		"cat completions": {"", "%s ()\n{\n", "\t__offer --parcel-number-%d\n", "}\n"},
		"cat belt.md":     {"# Belt\n", "\n## %s\n\n", "Sentence %d says more about belts.\n", ""},
		"cat belt.rst":    {"", "\n%s\n----\n\n", "Sentence %d says more about belts.\n", ""},
		"man belt":        {"OPTIONS\n", "\n       --%s\n", "              It fails with error %d.\n", ""},
		"gcc --help=belt": {"Options:\n", "  -W%s  Warn.\n", "              It is error %d.\n", ""},
		"go doc -all":     {"", "\nfunc %s(a A, b B, c C, d D, e E) error\n", "    It weighs the parcel number %d.\n", ""},
	} {
		t.Run(line, func(t *testing.T) {
			output := c.head
			for i := range count {
				output += fmt.Sprintf(c.definition, spelled(i)) + times(50, c.body) + c.end
			}
			v := viewForHost(t, output, line, 0).shows("[outline]")
			for i := range count {
				v.shows(spelled(i))
			}
			if strings.Contains(v.Text, "failure") {
				t.Errorf("it claims a failure:\n%s", v.Text[len(v.body):])
			}
		})
	}
}

func TestOutlineGivesTheFilesOwnLineNumbers(t *testing.T) {
	source := strings.SplitAfter(times(80, "def weigh_%d(parcel):\n"+strings.Repeat("    parcel.kilos += scale.read(parcel)\n", 19)), "\n")
	for line, gutter := range map[string]string{
		"sed -n 1001,2600p belt.py":          "%[2]s",
		"nl -ba belt.py | sed -n 1001,2600p": "%6d\t%s",
		"git blame -L 1001,2600 belt.py":     "3f2a9c1e (dev 2025-03-04 10:00:00 +0000 %d) %s",
	} {
		var output strings.Builder
		for i, text := range source[:len(source)-1] {
			fmt.Fprintf(&output, gutter, 1001+i, text)
		}
		_, outline, _ := strings.Cut(viewForHost(t, output.String(), line, 0).body, "[outline]")
		if !strings.Contains(outline, "2581") || !strings.Contains(outline, "weigh_79") {
			t.Errorf("%s does not put the last function at line 2581:%s", line, outline)
		}
	}
}

func TestCompoundCommandFoldsOnlyItsTestRun(t *testing.T) {
	run := fixture.Named(t, "pytest-verbose")
	source := times(40, "def test_weigh_%[1]d():\n    assert weigh(%[1]d), \"error: too light\"\n")
	const matches = "12:def weigh(parcel):\n13-    raise ValueError(parcel)\n"
	v := viewForHost(t, source+"== tests\n"+run.Merged()+"== lib\n"+matches, "cd a; cat test_x.py; echo == tests; pytest -v; echo == lib; grep -n -A1 weigh lib.py", 0)
	v.shows(source+"== tests\n", "== lib\n"+matches).shows(run.MustKeep...).hides(run.MustHide...)

	run = fixture.Named(t, "go-test-verbose")
	viewForHost(t, "== a\n"+run.Merged()+"== b\n"+run.Merged(), `for p in a b; do echo "== $p"; (cd $p; go test -v ./...); done`, 1).
		shows("== a\n", "== b\n").shows(run.MustKeep...).hides(run.MustHide...)
}

func TestProfileAppliesInsideAStepOfACIJob(t *testing.T) {
	run := fixture.Named(t, "cargo-test")
	job := "##[group]Run cargo test\ncargo test\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n" + run.Merged() + "##[error]Process completed with exit code 101.\n"
	const frame = 60 // tokens for the step's first and last line
	bare := viewRun(t, run.Merged(), "cargo test", run.Exit)
	if v := viewOf(t, job, fold.Source{Exit: new(1)}, fold.Options{}).shows(run.MustKeep...).hides(run.MustHide...); v.TokensShown > bare.TokensShown+frame {
		t.Errorf("the step takes %d tokens, and the bare run %d", v.TokensShown, bare.TokensShown)
	}
}

func TestCrashIsAFailureWhateverTheStatus(t *testing.T) {
	crash := "Traceback (most recent call last):\n  File \"/srv/belt.py\", line 8, in main\n    run()\nKeyError: 'sku'\n"
	var steps strings.Builder
	for i := range 2000 {
		steps.WriteString("sorted the parcel for " + spelled(i) + "\n")
	}
	if v := viewForHost(t, steps.String()+crash+steps.String(), "./nightly.sh", 0).shows(crash); !strings.Contains(v.Text, "failure at line 2004") {
		t.Errorf("the banner does not say so: %s", v.Text[len(v.body):])
	}
}
