//go:build linux

package clients

import (
	"path/filepath"
	"testing"
)

// A subagent goes through the same calls as its parent, and can start no subagent of its own.
func TestRerunsThroughTheShellEntry(t *testing.T) {
	for _, c := range []struct {
		agent
		subagent call
	}{
		{claude, call{"Agent", `{"description":"a task","prompt":"build it","subagent_type":"Explore","run_in_background":false}`}},
		{openCode, call{"task", `{"description":"a task","prompt":"build it","subagent_type":"general"}`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			failing, passing := c.shell("sh tests.sh"), c.shell("sh job.sh 0")
			s := c.newSession(t, failing, failing, passing, passing, c.subagent)
			s.env = append(s.env, "PLEAT_LIVE_DELAY=10m")
			s.write(filepath.Join(s.project, "tests.sh"), `seq -f '--- PASS: TestOther%g (0.00s)' 2000
printf '%s\n' '--- FAIL: TestTotal (0.00s)' '    cart_test.go:12: total is 4, want 5'
seq -f '        item %g of the cart, with its price and its weight' 3; printf 'FAIL\nFAIL\tshop/cart\t0.01s\n'; exit 1`)
			s.run("pleat", "install", c.name)

			_, results := s.work(5)
			s.expect(results[0], "total is 4", "item 2 of")
			s.expect(results[1], "TestTotal", "total is 4", "!item 2 of")
			s.expect(results[2], "step 6000", "!unchanged")
			s.expect(results[3], "[pleat:unchanged exit 0", refIn(results[2]))
			if history := s.model.history; len(history) < 9 || history[4] != results[0] || history[6] != results[2] {
				t.Errorf("the subagent got %.300q", history[4:])
			}
		})
	}
}
