package main

import (
	"fmt"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/term"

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
	line := &progressLine{app: a, ref: ref}
	if term.IsTerminal(int(a.stderr.Fd())) {
		update = line.update
	}
	return update, line.erase
}

// A progressLine rewrites one line of a terminal.
type progressLine struct {
	*app
	ref cas.Ref

	mu     sync.Mutex
	shown  string
	erased bool // an upload that timed out may still report
}

func (p *progressLine) update(sent, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if text := fmt.Sprintf("pushing %s: %3d%% of %s", p.ref, 100*sent/total, size(total)); text != p.shown && !p.erased {
		p.shown = text
		_, _ = fmt.Fprint(p.stderr, "\r", text)
	}
}

func (p *progressLine) erase() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.erased = true; p.shown != "" {
		_, _ = fmt.Fprintf(p.stderr, "\r%*s\r", len(p.shown), "")
	}
}
