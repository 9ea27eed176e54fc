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
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan"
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

	// Failures counts the failed tests, findings and errors, and Causes groups them. HiddenCauses
	// are those that the display had no room for. All are 0 for an output that was too small to read.
	Failures     int `json:"failures,omitempty"`
	Causes       int `json:"causes,omitempty"`
	HiddenCauses int `json:"hidden_causes,omitempty"`

	// Problems are faults that did not stop the fold: a bad rule, a full disk.
	Problems []error `json:"-"`
}

// Fold returns the display of an output. It cannot fail: whatever goes wrong,
// the display is then the whole redacted output. Anything that it omits is in
// stash before it returns.
func Fold(original Original, source Source, stash Stash, options Options) Display {
	j := job{original: original, source: source, Options: options, doc: lines.New(original.data)}
	j.source.Seen = max(0, min(source.Seen, len(original.data)))
	j.Mode = cmp.Or(j.Mode, Task)
	j.size = rank.SizeOf(j.doc.Content())
	j.size.Lines = j.doc.Len()
	j.ref = sync.OnceValues(func() (cas.Ref, error) {
		if stash == nil {
			return cas.Ref{}, errors.New("there is no stash")
		}
		return stash(original.data)
	})
	if j.isOverEveryLimit() {
		// It will be stashed in any case, so hash and write while the preview is made.
		var stashing sync.WaitGroup
		defer stashing.Wait()
		stashing.Go(func() { _, _ = j.ref() })
	}
	d := j.display()
	d.Lines, d.Bytes, d.Masked, d.Dropped = j.doc.Len(), len(original.data), original.masked, original.dropped
	d.TokensIn, d.TokensShown = j.size.Tokens, tokens.Estimate(d.Text)
	if d.Problems = j.problems; j.report != nil {
		d.Failures, d.Causes = len(j.report.Failures), len(j.report.Causes)
	}
	if d.Omitted == nil {
		d.Omitted = []Omission{}
	}
	return d
}

// A job is one fold under way.
type job struct {
	Options
	original Original
	source   Source
	doc      *lines.Doc
	size     rank.Size
	report   *scan.Report
	rerun    *rerun
	ref      func() (cas.Ref, error)
	problems []error
}

// fits reports whether the output can be shown whole within limit.
func (j *job) fits(limit rank.Size) bool {
	size := j.size
	size.Bytes += len(j.maskedNote())
	return j.Whole || size.Fits(limit)
}

func (j *job) isOverEveryLimit() bool {
	limits := j.limits()
	return !slices.ContainsFunc(limits[:], j.fits)
}

func (j *job) display() (d Display) {
	defer func() {
		if fault := recover(); fault != nil {
			j.problems = append(j.problems, fmt.Errorf("showing the whole output after an internal fault: %v", fault))
			d = j.whole(Fallback)
		}
	}()
	p, ok := j.plan()
	if !ok {
		return j.whole(Passthrough)
	}
	// The guard comes first, so that a display that is not used stashes nothing.
	if text := j.print(p, placeholderRef); len(text) > len(j.original.data) || tokens.Estimate(text) > j.size.Tokens && !p.needed {
		return j.whole(Inflated)
	}
	ref, err := j.ref()
	if err != nil {
		j.problems = append(j.problems, fmt.Errorf("showing the whole output, which could not be stashed: %w", err))
		return j.whole(Fallback)
	}
	return Display{Text: j.print(p, ref.String()), Ref: ref, Label: p.label, Compactor: p.name, Omitted: p.gaps, HiddenCauses: p.hiddenCauses}
}

func (j *job) whole(label Label) Display {
	d := Display{Label: label, Text: string(j.original.data[j.source.Seen:])}
	if j.source.Seen == 0 && len(j.doc.Content()) < len(d.Text) {
		d.Text = j.doc.Content() // decoded from UTF-16
	}
	if note := j.maskedNote(); note != "" {
		d.Text = endLine(d.Text) + note
	}
	if len(j.original.data) > 0 && (j.AlwaysStash || j.source.Partial != "" || j.isOverEveryLimit()) {
		d.Ref, _ = j.ref() // the display is whole, so a failure loses nothing
	}
	if j.source.Partial != "" && !d.Ref.IsZero() {
		d.Text = endLine(strings.TrimSuffix(d.Text, j.maskedNote())) + banner(j.original, j.source.Partial, "whole", nil, d.Ref.String(), "")
	}
	return d
}
