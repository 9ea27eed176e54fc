package scan

import (
	"sync"
	"sync/atomic"

	"github.com/pleat/pleat/internal/scan/tools"
)

const (
	// Until the output has had plenty of failures, each part has room for the most,
	// and so does not depend on those before it.
	plenty = tools.MaxFailures / 4
	// sharedBytes is the size from which a second core is worth starting.
	sharedBytes = 256 << 10
)

// readParts adds the part of each segment to the report, and returns their failures.
func (r *Report) readParts(segments []segment) (found []*Failure) {
	alone := func(s segment, room int) *Report {
		own := &Report{Table: r.Table, run: r.run}
		own.Failures = own.readPart(s, room)
		return own
	}
	reads := make([]func() *Report, len(segments))
	for i, s := range segments {
		reads[i] = sync.OnceValue(func() *Report { return alone(s, tools.MaxFailures) })
	}
	if len(segments) > 1 && len(r.Doc.Content()) >= sharedBytes {
		readAhead(reads)
	}
	for i, s := range segments {
		var own *Report
		if len(found) < plenty {
			own = reads[i]()
		} else {
			own = alone(s, tools.MaxFailures-len(found))
		}
		found, r.Parts, r.Verdicts = append(found, own.Failures...), append(r.Parts, own.Parts...), append(r.Verdicts, own.Verdicts...)
		r.Unread, r.Disputed = r.Unread+own.Unread, r.Disputed || own.Disputed
	}
	return found
}

// skips reports whether s is a step that passed, in a log too large to show it.
func (r *Report) skips(s segment) bool { return s.survived && len(r.Doc.Content()) > profiledSteps }

// readAhead calls reads in order on two cores, until they have found plenty of failures.
func readAhead(reads []func() *Report) {
	var claimed, failures atomic.Int64
	work := func() {
		defer func() { _ = recover() }() // the read panics again for its next caller, who can still show the output
		for i := claimed.Add(1); i <= int64(len(reads)) && failures.Load() < plenty; i = claimed.Add(1) {
			failures.Add(int64(len(reads[i-1]().Failures)))
		}
	}
	var helper sync.WaitGroup
	helper.Go(work)
	work()
	helper.Wait()
}
