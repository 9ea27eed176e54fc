package expand

import (
	"cmp"
	"context"
	"errors"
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
	// Page numbers the pages from 1.
	Page int `json:"page,omitempty"`
}

// Command returns the shell command that makes the request.
func (r DiffRequest) Command() string {
	command := fmt.Sprintf("pleat diff %s %s --page %d", r.Old, r.New, max(1, r.Page))
	if r.Budget > 0 {
		command += fmt.Sprintf(" --budget %d", int(r.Budget))
	}
	return command
}

// Diff lists the failures that are new, gone, still there and not run.
func (s Service) Diff(_ context.Context, r DiffRequest) (Reply, error) {
	if r.Page < 0 || r.Budget < 0 {
		return Reply{}, errors.New("a number of pages or tokens cannot be negative")
	}
	before, err := s.Stash.Get(r.Old)
	if err != nil {
		return Reply{}, err
	}
	after, err := s.Stash.Get(r.New)
	if err != nil {
		return Reply{}, err
	}
	changes := query.Diff(s.outputOf(before), s.outputOf(after), r.Budget).Page(r.Page)
	reply := Reply{Ref: after.Ref(), Found: true, Text: changes.Text, Changes: &changes, New: cmp.Or(whatIsNew(after), whatIsNew(before))}
	if changes.Unlisted > 0 {
		reply.More = render.Counted(changes.Unlisted, "more failures")
		reply.NextDiff = &DiffRequest{Old: before.Ref().String(), New: after.Ref().String(), Budget: r.Budget, Page: max(1, r.Page) + 1}
	}
	if changes.Partial {
		reply.Notes = append(reply.Notes, "there are too many failures to compare them all, so the counts are of the first ones")
	}
	if changes.Unreached {
		reply.Notes = append(reply.Notes, "the new run has a new error or panic, which may have kept tests from running")
	}
	for _, blob := range []stash.Blob{before, after} {
		if cut := cutNote(blob.LastRun()); cut != "" {
			reply.Notes = append(reply.Notes, blob.Ref().String()+": "+cut)
		}
	}
	// A failure also goes when the run ends before reaching it.
	if run := after.LastRun(); run.Exit != nil && *run.Exit != 0 && len(changes.New)+len(changes.Still) == 0 {
		reply.Notes = append(reply.Notes, fmt.Sprintf("the new run still exited %d; %s", *run.Exit, askWhy(reply.Ref.String())))
	}
	return reply, nil
}
