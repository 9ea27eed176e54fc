package scrub

import (
	"fmt"

	"github.com/pleat/pleat/cas"
)

// scrubSpools turns the spools of killed runs into blobs, to be scrubbed with the
// rest. One that is being written cannot be changed: its writer holds a copy, and
// the old rules. Secrets in it are a fault.
func (s *Scrubber) scrubSpools(store *cas.Store, report *Report) {
	if !s.DryRun {
		store.Salvage()
	}
	for _, listed := range store.Spools(cas.Ref{}) {
		data, entry, err := store.ReadSpool(listed.Run.Spool)
		if report.fault(err); err != nil {
			continue
		}
		runs := []cas.Run{entry.Run}
		_, values, changedRuns := s.Mask(data, runs)
		switch report.Checked++; {
		case values+changedRuns == 0:
		case entry.Run.State == cas.Running:
			report.fault(fmt.Errorf("%s is not scrubbed: its command is still running and has to end first", entry.Run.Spool))
		case s.DryRun:
			s.OnChange(Change{Ref: entry.Run.Spool, Run: runs[0], Values: values, Runs: changedRuns})
			report.Blobs, report.Values, report.Runs = report.Blobs+min(values, 1), report.Values+values, report.Runs+changedRuns
		default:
			report.fault(fmt.Errorf("%s is not scrubbed: the output of that killed run could not be rewritten", entry.Run.Spool))
		}
	}
}
