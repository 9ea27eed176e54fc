// Package pipeline joins the settings, the stash, package fold, deduplication
// and the ledger, so that wrap, read and the hooks all treat an output alike.
package pipeline

import (
	"cmp"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/agent/host"
	"github.com/pleat/pleat/internal/app/dedup"
	"github.com/pleat/pleat/internal/app/ledger"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/internal/app/stash"
)

// A Pipeline shows the output of one command under one set of settings.
type Pipeline struct {
	Settings *settings.Settings
	Stash    *stash.Stash
	// OnStashed are called for each blob that an output put in the stash.
	OnStashed []func(stash.Location)

	Ledger ledger.Ledger
	Memory dedup.Memory
	// Host and Reader come from the environment, unless a hook knows better.
	Host   host.Host
	Reader dedup.Reader

	baselineBytes atomic.Int64
	redaction
}

// New returns the pipeline of s, and adds bad redaction patterns to its Problems.
func New(s *settings.Settings) *Pipeline {
	return &Pipeline{
		Settings: s, Stash: stash.Open(s.StashDir, s.StashLimits), redaction: newRedaction(s),
		Ledger: ledger.In(s.StashDir).For(cmp.Or(s.Session, host.Conversation())), Host: host.Current(),
		Memory: dedup.In(s.StashDir, s.SessionTTL), Reader: dedup.Reader{Conversation: s.Session},
	}
}

// A Request is one output to show.
type Request struct {
	Original fold.Original
	Source   fold.Source
	Stream   string // stdout or stderr, when they were kept apart
	Dir      string // where the command ran; the current folder by default
	// Options override the settings where they are not zero.
	Options fold.Options
	// ChangedBytes, if set, bounds a display that is not the output as it was printed.
	ChangedBytes int
	// MayHaveFailed marks a run whose status the host kept to itself.
	MayHaveFailed bool
	// Relayed marks an output that a host passed on, and of which it may have kept a part.
	Relayed bool
	Live
}

func (r Request) failed() bool { return r.Source.Exit != nil && *r.Source.Exit != 0 }

func (r Request) dir() string {
	if r.Dir == "" {
		r.Dir, _ = os.Getwd()
	}
	return r.Dir
}

// A Result is a display, and the place of its original if that was stashed.
type Result struct {
	fold.Display
	Stream   string         `json:"stream,omitempty"`
	Partial  string         `json:"partial,omitempty"` // why the output is not complete
	Location stash.Location `json:"-"`
}

// Show folds an output, records its run beside the blob, and books the display.
func (p *Pipeline) Show(r Request) Result {
	result := Result{Stream: r.Stream, Partial: r.Source.Partial}
	keep := func([]byte) (_ cas.Ref, err error) {
		// This may run on a goroutine of its own, where no caller could recover.
		defer func() {
			if fault := recover(); fault != nil {
				err = fmt.Errorf("internal fault: %v", fault)
			}
		}()
		location, err := p.Keep(r)
		if err != nil {
			return cas.Ref{}, err
		}
		result.Location = location
		return location.Ref(), nil
	}
	options := p.options(r)
	var since time.Time
	r.Source.Previous, since = p.previous(r)
	if r.Relayed {
		// Shown whole, it is what the host would show anyway, and needs no ref and no word of doubt.
		result.Display = fold.Fold(r.Original, r.Source, nil, options)
	}
	if !r.Relayed || result.Label == fold.Fallback {
		result.Display = fold.Fold(r.Original, r.Source, keep, options)
	}
	if changed := result.Label != fold.Passthrough || result.Masked > 0; changed && r.ChangedBytes > 0 && len(result.Text) > r.ChangedBytes {
		options.MaxBytes = r.ChangedBytes
		result.Display = fold.Fold(r.Original, r.Source, keep, options)
	}
	if !options.Whole {
		result = p.deduplicate(r, result, since)
	}
	p.book(r, result)
	if !result.Ref.IsZero() {
		p.Announce(result.Location)
	}
	return result
}
