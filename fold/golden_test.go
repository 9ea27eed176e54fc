package fold

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/testkit/fixture"
)

var update = flag.Bool("update", false, "rewrite the golden displays")

// TestGoldenDisplays pins the display of each fixture, as it is and when it must be folded,
// so that a change of ranking shows up in review.
func TestGoldenDisplays(t *testing.T) {
	for _, run := range fixture.All(t) {
		t.Run(run.Name, func(t *testing.T) {
			t.Parallel()
			stash := In(cas.Open(t.TempDir(), cas.Limits{}))
			original, source := Redacted([]byte(run.Merged()), nil), Source{Command: run.Argv, Exit: &run.Exit}
			got := Fold(original, source, stash, Options{}).Text +
				"\n======== with a budget of 400 tokens\n" + Fold(original, source, stash, Options{Budget: 400}).Text
			path := filepath.Join(run.Dir, "display.golden")
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(path)
			if err != nil || string(want) != got {
				t.Errorf("the display changed (%v); if it is better, run: go test ./fold -run Golden -update\n%s", err, udiff.Unified("golden", "now", string(want), got))
			}
		})
	}
}
