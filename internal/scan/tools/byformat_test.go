package tools_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
)

// A formatView is a display, without its banner.
type formatView struct {
	*testing.T
	fold.Display
	body string
}

func viewFormat(t *testing.T, output string, source fold.Source, options fold.Options) formatView {
	t.Helper()
	d := fold.Fold(fold.Redacted([]byte(output), nil), source, fold.In(cas.Open(t.TempDir(), cas.Limits{})), options)
	if len(d.Problems) > 0 {
		t.Fatalf("problems: %v", d.Problems)
	}
	body, _, _ := strings.Cut(d.Text, "[pleat:")
	return formatView{t, d, body}
}

// viewData folds the output of an unknown command that succeeded.
func viewData(t *testing.T, output string) formatView {
	t.Helper()
	return viewFormat(t, output, fold.Source{Exit: new(0)}, fold.Options{})
}

func (v formatView) is(compactor string, label fold.Label) formatView {
	v.Helper()
	if v.Compactor != compactor || v.Label != label {
		v.Fatalf("got %s by %q, want %s by %q:\n%.3000s", v.Label, v.Compactor, label, compactor, v.Text)
	}
	return v
}

func (v formatView) shows(texts ...string) formatView {
	v.Helper()
	for _, text := range texts {
		if !strings.Contains(v.body, text) {
			v.Errorf("%q is not in:\n%.5000s", text, v.Text)
		}
	}
	return v
}

func (v formatView) hides(texts ...string) formatView {
	v.Helper()
	for _, text := range texts {
		if strings.Contains(v.body, text) {
			v.Errorf("%q is in:\n%.5000s", text, v.Text)
		}
	}
	return v
}

// times prints format for each number below count, which it takes as %[1]d.
func times(count int, format string) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

// spelled gives each number a word of its own, so that lines differ in more than digits.
func spelled(n int) string {
	return strings.Map(func(digit rune) rune { return 'k' + digit - '0' }, fmt.Sprint(1000+n))
}

func TestFormatFixtures(t *testing.T) {
	files, err := filepath.Glob("../testdata/formats/*/case.json")
	if err != nil || len(files) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	for _, file := range files {
		dir := filepath.Dir(file)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			var c struct {
				Argv      []string
				Exit      int
				Compactor string
				MustKeep  []string `json:"must_keep"`
				MustOmit  []string `json:"must_omit"`
			}
			description, caseErr := os.ReadFile(file)
			stdout, outErr := os.ReadFile(filepath.Join(dir, "stdout"))
			stderr, errErr := os.ReadFile(filepath.Join(dir, "stderr"))
			if err := errors.Join(caseErr, outErr, errErr, json.Unmarshal(description, &c)); err != nil {
				t.Fatal(err)
			}
			output, source := string(stdout)+string(stderr), fold.Source{Command: c.Argv, Exit: &c.Exit}
			for _, text := range c.MustOmit {
				if !strings.Contains(output, text) {
					t.Errorf("%q is not in the fixture", text)
				}
			}
			viewFormat(t, output, source, fold.Options{}).is(c.Compactor, fold.Compacted).shows(c.MustKeep...).hides(c.MustOmit...)

			for _, options := range []fold.Options{{}, {Mode: fold.Aggressive}, {Threshold: 200}} {
				want := viewFormat(t, output, source, options).body
				for form, variant := range map[string]string{"CRLF": strings.ReplaceAll(output, "\n", "\r\n"), "a BOM": "\ufeff" + output} {
					if got := viewFormat(t, variant, source, options).body; got != want {
						t.Errorf("with %s and %+v:\n%s\nwant:\n%s", form, options, got, want)
					}
				}
			}
		})
	}
}

func TestFormatsLeaveOtherTextAlone(t *testing.T) {
	var prose, listing strings.Builder
	for i := range 120 {
		fmt.Fprintf(&prose, "When the %s belt stops, the %s parcels wait, and nobody minds.\n", spelled(i), spelled(i+7))
		fmt.Fprintf(&listing, "depot/north/belt_%d.txt\n", i)
	}
	items := times(120, `  {"id": %d, "town": "Leeds", "status": "delivered"},`+"\n")
	for name, output := range map[string]string{
		"prose":            prose.String(),
		"paths":            listing.String(),
		"numbers":          times(900, "%d\n"),
		"cut JSON":         "[\n" + items,
		"JSON with a slip": "[\n" + items + "]\n",
		"unclosed XML":     "<a>\n" + times(200, `  <parcel id="%d" town="Leeds"/>`+"\n"),
		"a web page":       "<html>\n" + times(200, `  <p id="p%d">Leeds</p>`+"\n") + "</html>\n",
		"a table of bytes": "package depot\n\nvar table = []byte{\n" + times(200, "\t%[1]d, %[1]d, %[1]d, %[1]d,\n") + "}\n",
		"part of a script": times(80, "def weigh_%[1]d(parcel):\n    return parcel.kilos * %[1]d\n\n"),
		"a short table":    "NAME        READY   STATUS    RESTARTS   AGE\n" + times(60, "sorter-%03d  1/1     Running   0          3d\n"),
		"a small diff":     "--- a/x\n+++ b/x\n@@ -1,41 +1,41 @@\n" + times(40, " context %d\n") + "-old\n+new\n",
	} {
		t.Run(name, func(t *testing.T) { viewData(t, output).is("", fold.Passthrough) })
	}
}

func TestFailingRunIsNotData(t *testing.T) {
	for name, output := range map[string]string{
		"like CSV":      times(600, "src/belt.x(%d,4): fault, no such name, giving up\n"),
		"like YAML":     times(600, "check%d:\n  result: off by one\n"),
		"like Markdown": times(600, "## step %d\n\nno such name\n\n"),
		"with a diff":   times(900, "belt %d is slow\n") + "--- want\n+++ got\n@@ -1 +1 @@\n-a\n+b\n",
	} {
		t.Run(name, func(t *testing.T) {
			viewFormat(t, output, fold.Source{Exit: new(1)}, fold.Options{}).hides("[outline]")
		})
	}
}

func TestEffortAndFiles(t *testing.T) {
	rows := "id,town,kilos\n" + times(400, "%[1]d,Leeds,%[1]d\n")
	viewData(t, rows).is("csv", fold.Compacted).shows("394 rows")
	viewFormat(t, rows, fold.Source{}, fold.Options{Mode: fold.Reference}).is("", fold.Passthrough)
	viewFormat(t, rows, fold.Source{File: "/data/parcels.csv"}, fold.Options{}).is("", fold.Passthrough)
	viewFormat(t, rows, fold.Source{Command: []string{"cat", "parcels.csv"}}, fold.Options{}).is("", fold.Passthrough)
	few := rows[:strings.Index(rows, "\n80,")+1]
	viewData(t, few).is("", fold.Passthrough)
	viewFormat(t, few, fold.Source{}, fold.Options{Mode: fold.Aggressive}).is("csv", fold.Compacted)
}
