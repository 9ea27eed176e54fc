package scan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/text/lines"
)

func TestManyLargeStepsAreReadInOrderAndWithinTheLimit(t *testing.T) {
	const steps = 30
	for _, each := range []int{2, 600} {
		var log strings.Builder
		for step := range steps {
			log.WriteString("##[group]Run go test ./...\n##[endgroup]\n" + strings.Repeat("--- PASS: TestFine (0.00s)\n", sharedBytes/steps/20))
			for n := range each {
				fmt.Fprintf(&log, "--- FAIL: Test%d (0.00s)\n", step*each+n)
			}
			log.WriteString("FAIL\tshop\t0.1s\n##[error]Process completed with exit code 1.\n")
		}
		r := Read(lines.New([]byte(log.String())), Run{Exit: new(1)})
		if len(r.Parts) != steps || len(r.Failures)+r.Unread < steps*each || len(r.Failures) > tools.MaxFailures+plenty {
			t.Fatalf("%d parts, %d failures and %d unread", len(r.Parts), len(r.Failures), r.Unread)
		}
		for n, f := range r.Failures[:min(steps*each, plenty)] {
			if f.Name != fmt.Sprint("Test", n) {
				t.Fatalf("failure %d is %s", n, f.Name)
			}
		}
	}
}
