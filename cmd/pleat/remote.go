package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/internal/remote"
	"github.com/pleat/pleat/internal/text/render"
)

// sharing is the command line's side of the remote.
type sharing struct {
	*app
	remote *remote.Remote
	// local is the stash without the remote among its sources.
	local stash.Stash
}

func addRemote(a *app, root *cobra.Command) {
	s := &sharing{app: a, remote: remote.New(a.Pipeline, a.warn), local: *a.Stash}
	if a.Settings.Remote != "" {
		a.Stash.Elsewhere = append(a.Stash.Elsewhere, s.remote.Fetch)
	}

	group, _, _ := root.Find([]string{"stash"})
	group.AddCommand(&cobra.Command{
		Use:   "push REF...",
		Short: "Upload outputs, so that their refs work on other machines",
		Long: `Upload outputs to the bucket in PLEAT_REMOTE, masked by today's rules and compressed.
A machine with the same PLEAT_REMOTE can then query their refs.

The exit status is 0 if every ref is in the bucket, and 2 if not.`,
		Example: "  PLEAT_REMOTE=s3://ci-logs/pleat pleat stash push 7c1e09b4d2aa",
		Args:    wantArgs(1, -1), ValidArgsFunction: a.completeRefs,
		RunE: func(_ *cobra.Command, refs []string) error { return s.forEach(refs, s.pushRef) },
	})

	rm, _, _ := root.Find([]string{"stash", "rm"})
	withdraw, removeLocal := rm.Flags().Bool("remote", false, "delete from PLEAT_REMOTE instead, and keep the local copy"), rm.RunE
	rm.RunE = func(cmd *cobra.Command, refs []string) error {
		if *withdraw {
			return s.forEach(refs, s.withdrawRef)
		}
		return removeLocal(cmd, refs)
	}

	wrap, _, _ := root.Find([]string{"wrap"})
	s.addShare(wrap)
}

// addShare pushes once everything has been shown, so that no display waits for the remote.
func (s *sharing) addShare(wrap *cobra.Command) {
	share, run := &s.alwaysStash, wrap.RunE
	wrap.Flags().BoolVar(share, "share", false, "also push the output to PLEAT_REMOTE, however small it is")
	var shown []pipeline.Result
	s.onShown = append(s.onShown, func(cmd *cobra.Command, result pipeline.Result) {
		if cmd == wrap {
			shown = append(shown, result)
		}
	})
	wrap.RunE = func(cmd *cobra.Command, args []string) error {
		status := run(cmd, args)
		if *share {
			asJSON, _ := cmd.Flags().GetBool("json")
			s.share(shown, asJSON)
		}
		return status
	}
}

// forEach prints what act says of each ref. It goes on past a bad ref, but not
// past a remote that fails, which would take its time limit for each.
func (s *sharing) forEach(refs []string, act func(ref cas.Ref, address string) (string, error)) (status error) {
	address, err := s.remote.Address()
	if err != nil {
		return err
	}
	for i, typed := range refs {
		var done string
		ref, err := cas.ParseRef(typed)
		if err == nil {
			done, err = act(ref, address)
		}
		if err == nil {
			_ = s.printf("%s\n", done) // a reader that left must not stop the rest
			continue
		}
		if left := len(refs) - i - 1; left > 0 && remote.Unavailable(err) {
			return fmt.Errorf("%w (%s after it not tried)", err, render.Counted(left, "refs"))
		}
		s.warn(err)
		status = ownError
	}
	return status
}

func (s *sharing) pushRef(ref cas.Ref, address string) (string, error) {
	pushed, err := s.push(ref)
	if err != nil {
		return "", fmt.Errorf("push of %s failed: %w", ref, err)
	}
	done := fmt.Sprintf("pushed %s to %s (%s)", ref, address, size(pushed.Sent))
	if pushed.Sent == 0 {
		done = fmt.Sprintf("skipped %s: already in %s", ref, address)
	}
	if pushed.Masked > 0 {
		done += fmt.Sprintf("; %s newly masked", render.Counted(pushed.Masked, "values"))
	}
	if limit := min(s.Settings.StashLimits.MaxBlobBytes, settings.DefaultMaxBlobBytes); pushed.Bytes > limit {
		s.warn(fmt.Errorf("%s is over the blob limit of %s; to fetch it, a reader must set PLEAT_MAX_BLOB_BYTES=%d or more", ref, size(limit), pushed.Bytes))
	}
	return done, nil
}

func (s *sharing) withdrawRef(ref cas.Ref, address string) (string, error) {
	if err := s.remote.Withdraw(ref); err != nil {
		return "", fmt.Errorf("cannot withdraw %s: %w", ref, err)
	}
	return fmt.Sprintf("removed %s from %s", ref, address), nil
}

func (s *sharing) push(ref cas.Ref) (remote.Pushed, error) {
	blob, err := s.local.Get(ref.String())
	if err != nil {
		return remote.Pushed{}, err
	}
	if !term.IsTerminal(int(s.stderr.Fd())) {
		return s.remote.Push(ref, blob, nil)
	}
	line := progressLine{app: s.app, ref: ref}
	defer line.erase()
	return s.remote.Push(ref, blob, line.update)
}

// share pushes the streams of a wrap. It adds at most one line, on stderr: that
// the push failed, or the refs that the display does not hold.
func (s *sharing) share(results []pipeline.Result, asJSON bool) {
	for _, result := range results {
		if !asJSON && result.Stream != "stdout" && result.Text != "" && !strings.HasSuffix(result.Text, "\n") {
			_, _ = fmt.Fprintln(s.stderr) // such a display has no banner, so a line will follow
		}
	}
	var unnamed []string
	for _, result := range results {
		if result.Ref.IsZero() && result.Bytes == 0 {
			continue
		}
		err := errors.New("the output could not be stashed; set PLEAT_STASH_DIR to a writable folder")
		if !result.Ref.IsZero() {
			_, err = s.push(result.Ref)
		}
		if err != nil {
			s.warn(fmt.Errorf("push failed: %w", err))
			return
		}
		if query := "pleat expand-ref " + result.Ref.String(); !asJSON && !strings.Contains(result.Text, query) {
			unnamed = append(unnamed, cmp.Or(result.Stream, "output")+": "+query)
		}
	}
	if len(unnamed) > 0 {
		_, _ = fmt.Fprintf(s.stderr, "[pleat:shared %s]\n", strings.Join(unnamed, "; "))
	}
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
