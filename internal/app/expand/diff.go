package expand

import (
	"cmp"
	"context"
	"fmt"

	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/query"
)

// A DiffRequest compares the failures of two refs.
type DiffRequest struct {
	Old    string       `json:"old"`
	New    string       `json:"new"`
	Budget query.Tokens `json:"budget,omitempty"`
}

// Diff lists the failures that are new, gone and still there.
func (s Service) Diff(_ context.Context, r DiffRequest) (Reply, error) {
	before, err := s.Stash.Get(r.Old)
	if err != nil {
		return Reply{}, err
	}
	after, err := s.Stash.Get(r.New)
	if err != nil {
		return Reply{}, err
	}
	changes := query.Diff(query.New(before.Data), query.New(after.Data), r.Budget)
	reply := Reply{Ref: after.Ref(), Found: true, Text: changes.Text, Changes: &changes, New: cmp.Or(whatIsNew(after), whatIsNew(before))}
	if changes.Unlisted > 0 {
		reply.More = render.Counted(changes.Unlisted, "more failures")
	}
	if changes.Partial {
		reply.Notes = append(reply.Notes, "there are too many failures to compare them all, so the counts are of the first ones")
	}
	if changes.Unreached {
		reply.Notes = append(reply.Notes, "the new run has a new error or panic, so the tests that are gone may not have run")
	}
	for _, blob := range []stash.Blob{before, after} {
		if cut := cutNote(blob.LastRun()); cut != "" {
			reply.Notes = append(reply.Notes, blob.Ref().String()+": "+cut)
		}
	}
	// A failure also goes when the run ends before reaching it.
	if run := after.LastRun(); run.Exit != nil && *run.Exit != 0 && len(changes.New)+len(changes.Still) == 0 {
		reply.Notes = append(reply.Notes, fmt.Sprintf("the new run still exited %d; ask: pleat expand-ref %s --prompt 'why did it fail'", *run.Exit, reply.Ref))
	}
	return reply, nil
}
