package scrub

import "github.com/pleat/pleat/cas"

// Mask returns what a scrub would make of a blob, and how many values that
// masks. It redacts the blob's runs in place, and writes nothing.
func (s *Scrubber) Mask(data []byte, runs []cas.Run) (masked []byte, values int) {
	masked, values = s.redactorFor(runs).Bytes(data)
	s.scrubRuns(runs)
	return masked, values
}
