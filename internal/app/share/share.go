// Package share pushes stashed outputs to the remote, and withdraws them.
package share

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/app/runner"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/internal/remote"
	"github.com/pleat/pleat/internal/text/render"
)

// A Progress returns what to tell of one upload, which may be nil, and what to call at its end.
type Progress func(cas.Ref) (update remote.Progress, done func())

// A Sharer prints what it does on the streams of a runner.
type Sharer struct {
	progress Progress
	runner   *runner.Runner
	remote   *remote.Remote
	// local is the stash without the remote among its sources.
	local stash.Stash
}

// Connect makes the remote, if one is set, the last place where r's stash looks for a ref.
func Connect(r *runner.Runner, progress Progress) *Sharer {
	s := &Sharer{progress: progress, runner: r, remote: remote.New(r.Pipeline, r.Warn), local: *r.Stash}
	if r.Settings.Remote != "" {
		r.Stash.Elsewhere = append(r.Stash.Elsewhere, s.remote.Fetch)
	}
	return s
}

// Push uploads each ref, and reports whether all are now in the bucket.
func (s *Sharer) Push(refs []string) (all bool, _ error) { return s.forEach(refs, s.pushRef) }

// Withdraw deletes each ref from the bucket, and reports whether all are gone.
func (s *Sharer) Withdraw(refs []string) (all bool, _ error) { return s.forEach(refs, s.withdrawRef) }

// forEach prints what act says of each ref. It goes on past a bad ref, but not
// past a remote that fails, which would take its time limit for each.
func (s *Sharer) forEach(refs []string, act func(ref cas.Ref, address string) (string, error)) (all bool, _ error) {
	address, err := s.remote.Address()
	if err != nil {
		return false, err
	}
	all = true
	for i, typed := range refs {
		var done string
		ref, err := cas.ParseRef(typed)
		if err == nil {
			done, err = act(ref, address)
		}
		if err == nil {
			_, _ = fmt.Fprintln(s.runner.Stdout, done) // a reader that left must not stop the rest
			continue
		}
		if left := len(refs) - i - 1; left > 0 && remote.Unavailable(err) {
			return false, fmt.Errorf("%w (%s after it not tried)", err, render.Counted(left, "refs"))
		}
		s.runner.Warn(err)
		all = false
	}
	return all, nil
}

func (s *Sharer) pushRef(ref cas.Ref, address string) (string, error) {
	pushed, err := s.push(ref)
	if err != nil {
		return "", fmt.Errorf("push of %s failed: %w", ref, err)
	}
	done := fmt.Sprintf("pushed %s to %s (%s)", ref, address, humanize.Bytes(uint64(pushed.Sent)))
	if pushed.Sent == 0 {
		done = fmt.Sprintf("skipped %s: already in %s", ref, address)
	}
	if pushed.Masked > 0 {
		done += fmt.Sprintf("; %s newly masked", render.Counted(pushed.Masked, "values"))
	}
	if limit := min(s.runner.Settings.StashLimits.MaxBlobBytes, settings.DefaultMaxBlobBytes); pushed.Bytes > limit {
		s.runner.Warn(fmt.Errorf("%s is over the blob limit of %s; to fetch it, a reader must set PLEAT_MAX_BLOB_BYTES=%d or more",
			ref, humanize.Bytes(uint64(limit)), pushed.Bytes))
	}
	return done, nil
}

func (s *Sharer) withdrawRef(ref cas.Ref, address string) (string, error) {
	if err := s.remote.Withdraw(ref); err != nil {
		return "", fmt.Errorf("cannot withdraw %s: %w", ref, err)
	}
	return fmt.Sprintf("removed %s from %s", ref, address), nil
}

func (s *Sharer) push(ref cas.Ref) (remote.Pushed, error) {
	blob, err := s.local.Get(ref.String())
	if err != nil {
		return remote.Pushed{}, err
	}
	if blob.Store == nil {
		return remote.Pushed{}, stash.StillRunning(ref)
	}
	update, done := s.progress(ref)
	defer done()
	return s.remote.Push(ref, blob, update)
}

// PushShown pushes the streams of a command whose displays have been printed. It adds
// at most one line, on stderr: that the push failed, or the refs that no display holds.
func (s *Sharer) PushShown(results []pipeline.Result, format runner.Format) {
	asText := format != runner.JSON
	for _, result := range results {
		if asText && result.Stream != "stdout" && result.Text != "" && !strings.HasSuffix(result.Text, "\n") {
			_, _ = fmt.Fprintln(s.runner.Stderr) // such a display has no banner, so a line will follow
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
			s.runner.Warn(fmt.Errorf("push failed: %w", err))
			return
		}
		if query := "pleat expand-ref " + result.Ref.String(); asText && !strings.Contains(result.Text, query) {
			unnamed = append(unnamed, cmp.Or(result.Stream, "output")+": "+query)
		}
	}
	if len(unnamed) > 0 {
		_, _ = fmt.Fprintf(s.runner.Stderr, "[pleat:shared %s]\n", strings.Join(unnamed, "; "))
	}
}
