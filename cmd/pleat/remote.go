package main

import (
	"github.com/spf13/cobra"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/remote"
)

func newStashPush(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "push REF...",
		Short: "Upload outputs, so that their refs work on other machines",
		Long: `Upload outputs to the bucket in PLEAT_REMOTE, masked by today's rules and compressed.
A machine with the same PLEAT_REMOTE can then query their refs.

The exit status is 0 if every ref is in the bucket, and 2 if not.`,
		Example: "  PLEAT_REMOTE=s3://ci-logs/pleat pleat stash push 7c1e09b4d2aa",
		Args:    wantArgs(1, -1), ValidArgsFunction: a.completeRefs,
		RunE: func(_ *cobra.Command, refs []string) error { return statusOfAll(a.sharer.Push(refs)) },
	}
}

// statusOfAll fails a command that has already warned of the refs that it skipped.
func statusOfAll(all bool, err error) error {
	if err == nil && !all {
		return ownError
	}
	return err
}

// pushProgress shows an upload to a person who waits at a terminal.
func (a *app) pushProgress(ref cas.Ref) (update remote.Progress, done func()) {
	line := a.newProgressLine()
	return line.transfer("pushing " + ref.String()), line.end
}
