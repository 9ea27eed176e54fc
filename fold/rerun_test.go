package fold

import (
	"strings"
	"testing"

	"github.com/pleat/pleat/cas"
)

func TestRerunLeadsWithWhatChanged(t *testing.T) {
	failure := func(name, message string) string {
		return "=== RUN   " + name + "\n    " + strings.ToLower(name) + "_test.go:9: " + message + "\n        in the cart of " + name + "\n--- FAIL: " + name + " (0.00s)\n"
	}
	passing := varied(40, "=== RUN   Test%[1]s\n--- PASS: Test%[1]s (0.00s)")
	const footer = "FAIL\nFAIL\tshop\t0.01s\n"
	still := failure("TestTax", "rate is 7, want 19")
	first := passing + failure("TestTotal", "total is off by a cent") + still + footer
	second := passing + "=== RUN   TestTotal\n--- PASS: TestTotal (0.00s)\n" + still + failure("TestRefund", "no such order") + footer
	source := Source{Command: []string{"go", "test", "-v"}, Exit: new(1), Previous: []byte(first)}
	text := Fold(Redacted([]byte(second), nil), source, In(cas.Open(t.TempDir(), cas.Limits{})), Options{}).Text

	lead, _, _ := strings.Cut(text, "passing tests")
	for _, want := range []string{"fixed", "TestTotal", "new", "TestRefund"} {
		if !strings.Contains(lead, want) {
			t.Errorf("it does not lead with %q", want)
		}
	}
	if !strings.Contains(text, "in the cart of TestRefund") || !strings.Contains(text, "rate is 7, want 19") || strings.Contains(text, "in the cart of TestTax") {
		t.Error("want the new cause whole, and the old one by its message alone")
	}
	if t.Failed() {
		t.Log(text)
	}
}

func TestLongValuesAreCutWhereTheyDiffer(t *testing.T) {
	same := strings.Repeat("parcel,", 900)
	output := "--- FAIL: TestExport (0.00s)\n    export_test.go:9: the rows differ\n        want: " + same + "Leeds," + same + "\n        got: " + same + "Porto," + same + "\nFAIL\n"
	if d := foldText(t, output, 1, Options{}); !strings.Contains(d.Text, "parcel,Leeds,parcel") || !strings.Contains(d.Text, "parcel,Porto,parcel") || d.TokensShown > 500 {
		t.Errorf("want both values round the difference:\n%s", d.Text)
	}
}
