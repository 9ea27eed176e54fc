package scan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
)

// A view is a display, without its banner.
type view struct {
	*testing.T
	fold.Display
	body string
}

func viewOf(t *testing.T, output string, source fold.Source, options fold.Options) view {
	t.Helper()
	d := fold.Fold(fold.Redacted([]byte(output), nil), source, fold.In(cas.Open(t.TempDir(), cas.Limits{})), options)
	if len(d.Problems) > 0 {
		t.Fatalf("problems: %v", d.Problems)
	}
	body, _, _ := strings.Cut(d.Text, "[pleat:")
	return view{t, d, body}
}

// viewRun folds the output of a shell line.
func viewRun(t *testing.T, output, line string, exit int) view {
	t.Helper()
	return viewOf(t, output, fold.Source{Command: []string{line}, Exit: &exit}, fold.Options{})
}

// viewData folds the output of an unknown command that succeeded, as a user with a low threshold sees it.
func viewData(t *testing.T, output string) view {
	t.Helper()
	return viewOf(t, output, fold.Source{Exit: new(0)}, fold.Options{Threshold: 5000})
}

func (v view) is(compactor string, label fold.Label) view {
	v.Helper()
	if v.Compactor != compactor || v.Label != label {
		v.Fatalf("got %s by %q, want %s by %q:\n%.3000s", v.Label, v.Compactor, label, compactor, v.Text)
	}
	return v
}

func (v view) shows(texts ...string) view {
	v.Helper()
	for _, text := range texts {
		if !strings.Contains(v.body, text) {
			v.Errorf("%q is not in:\n%.5000s", text, v.Text)
		}
	}
	return v
}

func (v view) hides(texts ...string) view {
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
