// Package fold turns a command's output into a short display that keeps the
// evidence of failure, and stashes the whole so that nothing is lost.
//
// Collect the output with [NewCapture], or [Redacted] if it is in memory, then
// call [Fold].
package fold

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// A Label says what was done to an output.
type Label string

// The labels of a display.
const (
	Passthrough Label = "passthrough"          // shown whole: small, or little to save
	Inflated    Label = "passthrough_inflated" // shown whole: the display would have been larger
	Fallback    Label = "passthrough_fallback" // shown whole: see Display.Problems
	Compacted   Label = "compacted"            // only noise is omitted
	Folded      Label = "folded"               // a preview
	Binary      Label = "binary"               // described, not shown
)

// An Omission is a span of the original that the display leaves out, with the
// label of its marker.
type Omission = render.Gap

// A Display is what the reader gets, and an account of it.
type Display struct {
	Text      string     `json:"display"`
	Ref       cas.Ref    `json:"ref,omitzero"` // zero when nothing was stashed
	Label     Label      `json:"label"`
	Compactor string     `json:"compactor,omitempty"`
	Omitted   []Omission `json:"omitted_sections"`

	Lines       int    `json:"total_lines"`
	Bytes       int    `json:"bytes"`
	TokensIn    Tokens `json:"tokens_in"`
	TokensShown Tokens `json:"tokens_shown"`
	Masked      int    `json:"redactions"`
	Dropped     int64  `json:"dropped_bytes"`

	// Problems are faults that did not stop the fold: a bad rule, a full disk.
	Problems []error `json:"-"`
}

// Fold returns the display of an output. It cannot fail: whatever goes wrong,
// the display is then the whole redacted output. Anything that it omits is in
// stash before it returns.
func Fold(original Original, source Source, stash Stash, options Options) Display {
	f := folder{original: original, source: source, Options: options, doc: lines.New(original.data)}
	f.source.Seen = max(0, min(source.Seen, len(original.data)))
	f.Mode = cmp.Or(f.Mode, Task)
	f.Threshold = cmp.Or(f.Budget, f.Threshold, defaultThreshold)
	f.size = tokens.Estimate(f.doc.Content())
	f.rules, f.problems = tools.LoadRules(f.RuleDirs...)
	f.ref = sync.OnceValues(func() (cas.Ref, error) {
		if stash == nil {
			return cas.Ref{}, errors.New("there is no stash")
		}
		return stash(original.data)
	})
	if f.oversized() {
		// It will be stashed in any case, so hash and write while the preview is made.
		var stashing sync.WaitGroup
		defer stashing.Wait()
		stashing.Go(func() { _, _ = f.ref() })
	}
	d := f.display()
	d.Lines, d.Bytes, d.Masked, d.Dropped = f.doc.Len(), len(original.data), original.masked, original.dropped
	d.TokensIn, d.TokensShown = f.size, tokens.Estimate(d.Text)
	d.Problems = f.problems
	if d.Omitted == nil {
		d.Omitted = []Omission{}
	}
	return d
}

// A folder holds one fold under way.
type folder struct {
	Options
	original Original
	source   Source
	doc      *lines.Doc
	size     Tokens
	rules    *tools.Rules
	ref      func() (cas.Ref, error)
	problems []error
}

func (f *folder) oversized() bool {
	if f.Whole {
		return false
	}
	return f.size > f.Threshold || f.MaxBytes > 0 && len(f.doc.Content())+len(f.maskedNote()) > f.MaxBytes
}

func (f *folder) display() (d Display) {
	defer func() {
		if fault := recover(); fault != nil {
			f.problems = append(f.problems, fmt.Errorf("showing the whole output after an internal fault: %v", fault))
			d = f.whole(Fallback)
		}
	}()
	p, ok := f.plan()
	if !ok {
		return f.whole(Passthrough)
	}
	// The guard comes first, so that a display that is not used stashes nothing.
	if text := f.print(p, placeholderRef); len(text) > len(f.original.data) || tokens.Estimate(text) > f.size && !f.oversized() {
		return f.whole(Inflated)
	}
	ref, err := f.ref()
	if err != nil {
		f.problems = append(f.problems, fmt.Errorf("showing the whole output, which could not be stashed: %w", err))
		return f.whole(Fallback)
	}
	return Display{Text: f.print(p, ref.String()), Ref: ref, Label: p.label, Compactor: p.name, Omitted: p.gaps}
}

func (f *folder) whole(label Label) Display {
	d := Display{Label: label, Text: string(f.original.data[f.source.Seen:])}
	if f.source.Seen == 0 && len(f.doc.Content()) < len(d.Text) {
		d.Text = f.doc.Content() // decoded from UTF-16
	}
	if note := f.maskedNote(); note != "" {
		d.Text = endLine(d.Text) + note
	}
	if len(f.original.data) > 0 && (f.AlwaysStash || f.oversized()) {
		d.Ref, _ = f.ref() // the display is whole, so a failure loses nothing
	}
	return d
}
