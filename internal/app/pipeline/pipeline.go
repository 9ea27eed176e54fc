// Package pipeline joins the settings, the stash, package fold, deduplication
// and the ledger, so that wrap, read and the hooks all treat an output alike.
package pipeline

import (
	"cmp"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/fold/compact"
	"github.com/pleat/pleat/internal/app/dedup"
	"github.com/pleat/pleat/internal/app/ledger"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/redact"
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
	Host   ledger.Host
	Reader dedup.Reader

	baselineBytes  atomic.Int64
	redactor       *redact.Redactor
	sourceRedactor func() *redact.Redactor
}

// New returns the pipeline of s, and adds bad redaction patterns to its Problems.
func New(s *settings.Settings) *Pipeline {
	options := redact.Options{Patterns: s.RedactPatterns, Allow: s.RedactAllow, Literals: redact.SecretValues(os.Environ())}
	redactor, err := redact.New(options)
	if err != nil {
		s.Problems = append(s.Problems, fmt.Errorf("ignoring part of [redact] in config.toml: %w", err))
	}
	return &Pipeline{
		Settings: s, Stash: stash.Open(s.StashDir, s.StashLimits), redactor: redactor,
		Ledger: ledger.In(s.StashDir), Host: ledger.CurrentHost(),
		Memory: dedup.In(s.StashDir, s.SessionTTL), Reader: dedup.Reader{Conversation: s.Session},
		sourceRedactor: sync.OnceValue(func() *redact.Redactor {
			options.Source = true
			redactor, _ := redact.New(options) // reported above
			return redactor
		}),
	}
}

// Redactor returns the redactor for output from source; for any other text, pass the zero Source.
func (p *Pipeline) Redactor(source fold.Source) *redact.Redactor {
	if compact.NamesSource(source.Command, source.File) {
		return p.sourceRedactor()
	}
	return p.redactor
}

// A Request is one output to show.
type Request struct {
	Original fold.Original
	Source   fold.Source
	Stream   string // stdout or stderr, when they were kept apart
	Dir      string // where the command ran; the current folder by default
	// Options override the settings where they are not zero.
	Options fold.Options
	// MayHaveFailed marks a run whose status the host kept to itself.
	MayHaveFailed bool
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
	Location stash.Location `json:"-"`
}

// Show folds an output, records its run beside the blob, and books the display.
func (p *Pipeline) Show(r Request) Result {
	options := r.Options
	options.Threshold = cmp.Or(options.Threshold, p.Settings.Threshold)
	options.Mode = cmp.Or(options.Mode, p.Settings.Mode)
	options.RuleDirs = p.Settings.RuleDirs()
	result := Result{Stream: r.Stream}
	result.Display = fold.Fold(r.Original, r.Source, func([]byte) (_ cas.Ref, err error) {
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
	}, options)
	result = p.deduplicate(r, result)
	p.book(r, result)
	if !result.Ref.IsZero() {
		p.Announce(result.Location)
	}
	return result
}

// Keep stashes an output with its run, and shows nothing.
func (p *Pipeline) Keep(r Request) (stash.Location, error) {
	location, err := p.Stash.Put(r.Original.Bytes())
	if err != nil {
		return location, err
	}
	// The blob is safe; without its run it only lists less well.
	_ = location.Store.Record(location.Digest, cas.Run{
		Time: time.Now().UTC(), Command: p.redactor.Args(r.Source.Command), File: p.redactor.String(r.Source.File),
		Dir: p.redactor.String(r.dir()), Stream: r.Stream, Exit: r.Source.Exit, Dropped: r.Original.Dropped(),
	})
	return location, nil
}

// Announce calls OnStashed.
func (p *Pipeline) Announce(location stash.Location) {
	for _, stashed := range p.OnStashed {
		stashed(location)
	}
}
