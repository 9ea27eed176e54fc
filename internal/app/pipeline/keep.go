package pipeline

import (
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/ledger"
	"github.com/pleat/pleat/internal/app/stash"
)

// Live is what became of an output while its command ran.
type Live struct {
	// Spool, if set, holds the output already, and becomes its blob.
	Spool *stash.Spool
	// Early is what has been printed of this stream.
	Early ledger.Size
	// TakenBytes is how much of a limit has gone to all that was printed, notices included.
	TakenBytes int
}

// roomLeft returns what the last display may take of limit. It keeps a quarter:
// a command that printed more than the rest has most likely been read in parts.
func (l Live) roomLeft(limit int) int { return max(limit-l.TakenBytes, (limit+3)/4) }

// Keep stashes an output with its run, and shows nothing.
func (p *Pipeline) Keep(r Request) (stash.Location, error) {
	if r.Spool != nil {
		return r.Spool.Keep(r.Original.Bytes(), p.RunOf(r))
	}
	location, err := p.Stash.Put(r.Original.Bytes())
	if err == nil {
		// The blob is safe; without its run it only lists less well.
		_ = location.Store.Record(location.Digest, p.RunOf(r))
	}
	return location, err
}

// RunOf returns the redacted record of the run behind r.
func (p *Pipeline) RunOf(r Request) cas.Run {
	run := cas.Run{
		Time: time.Now().UTC(), Command: p.Redactor(r.Source).Args(r.Source.Command), File: p.redactor.String(r.Source.File),
		Dir: p.redactor.String(r.dir()), Stream: r.Stream, Exit: r.Source.Exit, Dropped: r.Original.Dropped(),
	}
	if r.Relayed {
		run.State = cas.Relayed
	} else if r.Source.Partial != "" {
		run.State = cas.Cut
	}
	return run
}

// Preview folds an output that is in the stash already, under ref. It records nothing.
func (p *Pipeline) Preview(r Request, ref cas.Ref) fold.Display {
	return fold.Fold(r.Original, r.Source, func([]byte) (cas.Ref, error) { return ref, nil }, p.options(r))
}

// Settle is Show for an output of which the reader has had a whole preview. Its result has no text.
func (p *Pipeline) Settle(r Request, preview fold.Display) Result {
	result := Result{Display: preview, Stream: r.Stream, Partial: r.Source.Partial}
	result.Text = ""
	if location, err := p.Keep(r); err == nil {
		result.Location, result.Ref = location, location.Ref()
		p.Announce(location)
	}
	p.book(r, result)
	return result
}

// Announce calls OnStashed.
func (p *Pipeline) Announce(location stash.Location) {
	for _, stashed := range p.OnStashed {
		stashed(location)
	}
}
