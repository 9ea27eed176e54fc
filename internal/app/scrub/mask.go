package scrub

import "github.com/pleat/pleat/cas"

// Mask returns what a scrub would make of a blob, how many values that masks,
// and how many of its runs change. It redacts those in place, and writes nothing.
func (s *Scrubber) Mask(data []byte, runs []cas.Run) (masked []byte, values, changedRuns int) {
	masked, values = s.redactorFor(runs).Bytes(data)
	return masked, values, s.scrubRuns(runs)
}
