package fold

import (
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/rank"
)

// TestEachWeightIsNeeded has a run for each weight whose preview is right with it and wrong without.
func TestEachWeightIsNeeded(t *testing.T) {
	work := func(count int) string { return varied(count, "copied bundle %s to the mirror") }
	much := work(400)
	// Every line of chatter is unlike the others, so that none stands out for being rare.
	chatter := strings.Join(pairs("the job %s and then %s"), "\n") + "\n" + varied(400, "%[1]s%[1]s")
	several := func(format string, apart int) string {
		return strings.Join(pairs(format)[:30], "\n"+work(apart)) + "\n"
	}
	job := func(passed, failed string) string {
		return stamped("##[group]Run ./prepare.sh\n##[endgroup]\n" + passed + "##[group]Run ./check.sh --strict\n##[endgroup]\n" + failed + "##[error]Process completed with exit code 1.")
	}
	const failedTest, likeErrors = "--- FAIL: TestTotal (0.00s)\n    cart_test.go:9: got 7, want 9\nFAIL\n", "error: cache %s then %s"
	cases := map[string]previewCase{
		"TroubleLine":    {output: chatter + "the job was denied\n" + chatter, want: []string{"was denied"}, budget: 200},
		"RareLine":       {output: much + "quota for this tenant is used up\n" + much, want: []string{"quota for this"}},
		"BesideFailures": {output: much + several("the cache %s but cannot %s", 20) + much + failedTest, want: []string{"got 7"}, reject: []string{"the cache"}},
		"SurvivedError":  {output: job(several(likeErrors, 8)+much, much+"error: two files differ\n"), want: []string{"two files"}, most: 500},
		"FarFromEnd":     {output: several(likeErrors, 20) + much + "error: cache expires then adds\n" + work(20), want: []string{"expires then adds"}, budget: 250},
		"FirstError":     {output: much + "error: disk is full\n" + much + varied(30, "error: %s\n"+repeat(5, "ok %d")), want: []string{"disk is full"}, budget: 250},
		"SeenWords":      {output: "error: no rule\n" + much + "error: disk is full\n" + much + several(likeErrors, 2), want: []string{"disk is full"}, budget: 250},
		"PlainDecay":     {output: much + "error: no rule for x\n" + much, want: []string{"no rule"}, most: 650},
		"LastLine":       {output: "error: no rule\n" + much + much + "copied bundle to the mirror\n" + work(8), want: []string{"bundle to the"}},
		"ExplainedEnd":   {output: much + failedTest + much, want: []string{"got 7"}, most: 250},
		"StepCommand":    {output: job(much, much+"error: two files differ\n"), want: []string{"check.sh --strict"}},
	}
	for name, weight := range rank.OfPreviews() {
		c, found := cases[name]
		if !found {
			t.Errorf("%s has no case", name)
			continue
		}
		if faults := c.faults(t); len(faults) > 0 {
			t.Errorf("with %s: %s", name, strings.Join(faults, "\n"))
		}
		restore := weight.Off()
		faults := c.faults(t)
		if restore(); len(faults) == 0 {
			t.Errorf("the preview is as good without %s", name)
		}
	}
}
