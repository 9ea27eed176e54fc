package fold

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/text/render"
)

// repeat returns count lines of format, which takes the line's index.
func repeat(count int, format string) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format+"\n", i)
	}
	return out.String()
}

// varied returns count lines of format, which takes a word that no other line has.
func varied(count int, format string) string {
	var out strings.Builder
	for i := range count {
		word := ""
		for n := i + 500; n > 0; n /= 20 {
			word += string("bcdfghjklmnpqrstvwxz"[n%20]) + "a"
		}
		fmt.Fprintf(&out, format+"\n", word)
	}
	return out.String()
}

// pairs returns format for every two of a few words.
func pairs(format string) (texts []string) {
	words := strings.Fields("adds merges splits rounds sorts parses limits clones renders expires retries")
	for i, first := range words {
		for _, second := range words[i+1:] {
			texts = append(texts, fmt.Sprintf(format, first, second))
		}
	}
	return texts
}

func foldText(t testing.TB, output string, exit int, options Options) Display {
	t.Helper()
	return Fold(Redacted([]byte(output), nil), Source{Exit: &exit}, In(cas.Open(t.TempDir(), cas.Limits{})), options)
}

func stamped(log string) string {
	return "2026-01-02T03:04:05.1234567Z " + strings.ReplaceAll(strings.TrimSuffix(log, "\n"), "\n", "\n2026-01-02T03:04:05.1234567Z ") + "\n"
}

// A previewCase is a failed run, and what its preview must and must not show.
type previewCase struct {
	output       string
	want, reject []string
	// budget, if set, makes lines compete. most replaces the usual limit of the display.
	budget, most Tokens
}

// faults returns what is wrong with the preview of c.
func (c previewCase) faults(t *testing.T) (faults []string) {
	t.Helper()
	d := foldText(t, c.output, 1, Options{NoCompact: true, Budget: c.budget})
	for _, want := range c.want {
		if !strings.Contains(d.Text, want) {
			faults = append(faults, fmt.Sprintf("%q is not shown", want))
		}
	}
	for _, reject := range c.reject {
		if strings.Contains(d.Text, reject) {
			faults = append(faults, fmt.Sprintf("%q is shown", reject))
		}
	}
	if most := cmp.Or(c.most, failureBudget); d.Label != Folded || d.TokensShown > most {
		faults = append(faults, fmt.Sprintf("%s in %d tokens, want a fold in %d", d.Label, d.TokensShown, most))
	}
	if len(faults) > 0 {
		faults = append(faults, d.Text)
	}
	return faults
}

func TestPreviewShowsTheCause(t *testing.T) {
	progress := repeat(3000, "processed item %d of 3000")
	for name, c := range map[string]previewCase{
		"error between numbers": {
			output: repeat(40000, "%d") + "error: no rule for x\n" + repeat(40000, "%d"),
			want:   []string{"0\n1\n", "error: no rule for x", "line 40001", "39999\n[pleat:"},
		},
		"no keyword": {
			output: progress + "ledger totals disagree with the bank statement\n" + progress,
			want:   []string{"ledger totals disagree"},
		},
		"no keyword among lines that all differ": {
			output: varied(2000, "copied bundle %s to the mirror") + "quota for this tenant is used up\n" + varied(2000, "copied bundle %s to the mirror"),
			want:   []string{"quota for this tenant"},
		},
		"another language": {
			output: progress + "データベースに接続できません\n" + progress + "Zugriff auf die Datei wurde verweigert\n" + progress,
			want:   []string{"データベースに接続できません", "Zugriff auf die Datei"},
		},
		"passing tests named for errors": {
			output: varied(900, "test_error_%s (t.Case) ... ok") + "AssertionError: 7 != 9\n" + varied(900, "test_fatal_%s (t.Case) ... ok"),
			want:   []string{"7 != 9"}, most: 400,
		},
		"one unlike error in a flood": {
			output: repeat(6000, "ERROR retry %d timed out") + "ERROR disk is full\n" + repeat(6000, "ERROR retry %d timed out"),
			want:   []string{"disk is full", "[… over 9,997 more like this]"},
		},
		"a subtest that logged long before its verdict": {
			output: "=== RUN   TestCart\n=== RUN   TestCart/refund\n    cart_test.go:41: total = 1190\n" +
				varied(900, "=== RUN   TestCart/%s\n    cart_test.go:9: %[1]s is fine") + "--- FAIL: TestCart (0.00s)\n    --- FAIL: TestCart/refund (0.00s)\n" +
				varied(900, "    --- PASS: TestCart/%s (0.00s)"),
			want: []string{"TestCart/refund", "total = 1190"},
		},
		"many failures with one cause": {
			output: progress + repeat(70, "=== RUN   TestCase%d\n    cart_test.go:41: case%[1]d: got 7, want 9\n--- FAIL: TestCase%[1]d (0.00s)") + progress,
			want:   []string{"case0: got 7, want 9", "69 more like this: TestCase1, ", "and 64 others", "70 failures, 1 cause", "--failures"},
		},
		"a deep traceback": {
			output: progress + "Traceback (most recent call last):\n  File \"/srv/shop/app.py\", line 8, in main\n    run()\n" +
				repeat(15, "  File \"/venv/site-packages/web/layer%d.py\", line 3, in call\n    return inner()") + "KeyError: 'sku'\n" + progress,
			want: []string{"app.py\", line 8", "KeyError: 'sku'"}, reject: []string{"layer7"},
		},
		"details under the second listing of a name": {
			output: varied(1500, "  ✓ adds %s") + "  ✕ merges (3 ms)\n" + varied(20, "  ✓ sorts %s") + "  ● cart › merges\n\n    -   count: 2,\n    +   count: 1,\n\n" +
				"      at Object.toEqual (test/cart.test.js:44:43)\n" + varied(1500, "  ✓ drops %s"),
			want: []string{"› merges", "count: 1", "cart.test.js:44:43"},
		},
		"the same error in several files": {
			output: progress + repeat(4, "lib/cart%d.js\n"+repeat(6, "  %d:1  warning  no var  no-var")+"  %[1]d:3  error  Unreachable code  no-unreachable\n") + progress,
			want:   []string{"0:3  error", "1:3  error", "2:3  error", "3:3  error", "lib/cart0.js"},
		},
		"one lint in several files": {
			output: progress + varied(3, "lib/%s.js\n"+repeat(50, "  %d:1  warning  no var  no-var")+"  60:3  error  Unreachable code  no-unreachable\n") + progress,
			want:   strings.Fields(varied(3, "lib/%s.js")),
		},
		"one message at several places": {
			output: progress + repeat(3, "error[E0308]: mismatched types\n --> src/lib.rs:1%d:9\n  |\n1%[1]d |     total(row%[1]d)\n  |           ^^^^ expected `u%[1]d`\n") + progress,
			want:   []string{"lib.rs:10:9", "lib.rs:11:9", "lib.rs:12:9", "total(row2)", "expected `u1`"},
		},
		"a diagnostic named by its code": {
			output: progress + "F841 Local variable `n` is assigned to but never used\n --> m.py:3:5\n" + progress,
			want:   []string{"F841 Local variable", "m.py:3:5", "1 finding"},
		},
		"names that mix the same words": {
			output: progress + strings.Join(pairs("  ✕ cart %s then %s (3 ms)"), "\n") + "\n",
			want:   pairs("cart %s then %s (3 ms)"), most: 5000,
		},
		"a cause under many names": {
			output: progress + "____ test_rates ____\n>       assert load() == rates\nE       AssertionError: assert {} == {'eur': 1}\nE         \n" +
				"E         Right contains 1 more item:\nE         {'eur': 1}\n\ntests/test_rates.py:9: AssertionError\n" + progress +
				varied(120, "FAILED tests/test_rates.py::test_%s - AssertionError: assert {} == {'eur': 1}"),
			want: []string{"119 more like this", "assert load()", "Right contains", "test_rates.py:9:"},
		},
		"a CI job": {
			output: stamped("Complete job name: build\n##[group]Run ./check.sh\necho \"error: only a script\"\nshell: bash\n##[endgroup]\n" + progress +
				"two files need formatting\n##[error]Process completed with exit code 1.\nPost job cleanup.\n" + repeat(40, "error: cache %d was not saved")),
			want:   []string{"job name: build", "Run ./check.sh", "two files need formatting", "exit code 1"},
			reject: []string{"only a script", "not saved", "2026-01-02", "hidden"},
		},
		"long lines": {
			output: strings.Repeat("語", 70000) + "\n" + strings.Repeat("a ", 50000) + "error: boom " + strings.Repeat("b ", 50000) + "\n" + strings.Repeat("c ", 100000) + "THE END\n",
			want:   []string{"語[… line 1, bytes", "error: boom", "THE END"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, fault := range c.faults(t) {
				t.Error(fault)
			}
		})
	}
}

func TestLongSuccessIsShort(t *testing.T) {
	d := foldText(t, varied(90000, "built %s")+"all done\n", 0, Options{NoCompact: true})
	if d.TokensShown > 2*successBudget || !strings.Contains(d.Text, "all done\n") {
		t.Errorf("%d tokens:\n%s", d.TokensShown, d.Text)
	}
}

func TestOverflowSaysWhatIsHiddenAndWhere(t *testing.T) {
	d := foldText(t, varied(3000, "--- FAIL: Test%s (0.00s)"), 1, Options{MaxBytes: 9500})
	hidden := 3000 - strings.Count(d.Text, "--- FAIL")
	marked := 0
	for _, o := range d.Omitted {
		if o.Label == render.Counted(o.Len(), "failures") {
			marked += o.Len()
		}
	}
	if len(d.Text) < 7000 || marked != hidden || !strings.Contains(d.Text, render.Counted(hidden, "causes")+" hidden") {
		t.Errorf("%d hidden, %d marked, in %d bytes:\n%s", hidden, marked, len(d.Text), d.Text)
	}
}

func TestLikeLintsInOtherFilesAreOneCause(t *testing.T) {
	d := foldText(t, varied(1500, "lib/%s.js\n  6:3  error  Unreachable code  no-unreachable\n"), 1, Options{})
	if !strings.Contains(d.Text, "1,500 findings, 1 cause") || !strings.Contains(d.Text, "1,499 more like this: lib/") || strings.Contains(d.Text, "]\n  6:3") {
		t.Errorf("want one lint under its file, and the others counted:\n%s", d.Text)
	}
}

func TestModes(t *testing.T) {
	output := repeat(3000, "tick %d") + "the moon is waxing\n" + varied(2000, "built %s")
	size := map[Mode]Tokens{}
	for _, mode := range []Mode{Aggressive, Task, Reference, Entropy} {
		d := foldText(t, output, 0, Options{Mode: mode, NoCompact: true})
		if named := strings.Contains(d.Text, "·"+string(mode)); named == (mode == Task) {
			t.Errorf("%s: the banner is wrong:\n%s", mode, d.Text)
		}
		if mode == Entropy && !strings.Contains(d.Text, "the moon is waxing") {
			t.Errorf("entropy hides the rare line:\n%s", d.Text)
		}
		size[mode] = d.TokensShown
	}
	if size[Aggressive] >= size[Task] || size[Task] >= size[Reference] {
		t.Errorf("sizes are out of order: %v", size)
	}
}

func TestOnlyFailuresThatSayTheSameAreToldByTheirPlace(t *testing.T) {
	failure := func(name string, line int, want string) string {
		return fmt.Sprintf("   FAIL  %q\n    Expected values to be strictly equal:\n\n        ++%s    (Expected)\n        --2    (Actual)\n\n    at handler (/srv/shop/a.js:%d:3)\n\n", name, want, line)
	}
	var output string
	for i, name := range pairs("%s then %s") {
		output += failure(name, 10+i, "7")
	}
	d := foldText(t, output+failure("rounds half up", 99, "3"), 1, Options{})
	if strings.Count(d.Text, "++7") != 1 || !strings.Contains(d.Text, `"adds then splits" at /srv/shop/a.js:11`) || !strings.Contains(d.Text, "++3") {
		t.Errorf("want each pair of values once, and the other places by name:\n%s", d.Text)
	}
}

func TestChecksOfOneTestAreWholeAndEachDifferenceIsShownOnce(t *testing.T) {
	check := func(got string) string {
		return "    page_test.go:30: case %[1]s\n        Input:\n        *%[1]s*\n\n        Diff\n        - | <p><em>%[1]s</em></p>\n        + | <p>" + got + "</p>"
	}
	common := varied(200, check("<b>%[1]s</b>"))
	d := foldText(t, "--- FAIL: TestPages (0.00s)\n"+common+varied(1, check("*%[1]s*"))+common+"FAIL\n", 1, Options{})
	if strings.Count(d.Text, "Input:") != 2 || strings.Count(d.Text, "- | ") != 2 || !strings.Contains(d.Text, "+ | <p>*") || !strings.Contains(d.Text, "199 like checks") {
		t.Errorf("want the first check and the unlike one:\n%s", d.Text)
	}
}

func TestWhatIsNotUnderstoodIsNotLeftOut(t *testing.T) {
	passing := varied(900, "case %s is fine")
	for name, c := range map[string]struct{ output, want string }{
		"a report with no known message": {
			passing + varied(30, "FAIL: %s\n  the belt reads\n  seven\n  the scale reads\n  nine\n  and that is all\n  kilos apart\n") + "30 failed, 900 passed\n", "kilos apart",
		},
		"values above a verdict that has no name": {
			repeat(300, "case %d...expected the zone A\nFAIL (Unequal)\nat check (/srv/a.zig:9:1)") + "rounds...expected 3, found 2\nFAIL (Unequal)\nat check (/srv/a.zig:9:1)\n" + passing + "301 failed, 900 passed\n", "expected 3, found 2",
		},
		"names above, and reports under the name and its place": {
			varied(30, "%s ... FAILED (1ms)") + "\n" + varied(29, "%s => ./a_test.js:7:6\nerror: AssertionError: Values differ\n\n1 !== 9\n") +
				strings.Fields(varied(30, "%s"))[29] + " => ./a_test.js:9:6\nerror: AssertionError: Values differ\n\n2 !== 3\n\n" + passing + "FAILED | 900 passed | 30 failed\n", "2 !== 3",
		},
	} {
		if d := foldText(t, c.output, 1, Options{MaxBytes: 9500}); !strings.Contains(d.Text, c.want) {
			t.Errorf("%s: %q is not shown:\n%s", name, c.want, d.Text)
		}
	}
}

func TestAReportThatIsShownWholeIsComparedWhole(t *testing.T) {
	failure := func(name string, line int, reading string) string {
		return fmt.Sprintf("FAIL: %s\n  the check failed\n  the scale reads\n  %s\n  at weigh (/srv/shop/a.js:%d:3)\n\n", name, reading, line)
	}
	var output string
	for i, name := range pairs("%s_%s") {
		output += failure(name, 10+i, "seven kilos")
	}
	d := foldText(t, output+failure("rounds_up", 99, "nothing at all")+"56 failed, 9 passed\n", 1, Options{})
	if strings.Count(d.Text, "seven kilos") != 1 || !strings.Contains(d.Text, "nothing at all") {
		t.Errorf("want each reading once:\n%s", d.Text)
	}
}
