package fold

import (
	"fmt"
	"strings"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/tokens"
)

type (
	// Tokens is an estimated number of tokens.
	Tokens = tokens.Count
	// A Span is a run of lines, numbered from 1, with both ends included.
	Span = lines.Span
)

// A Stash keeps an original, and returns the ref that brings it back.
type Stash func(original []byte) (cas.Ref, error)

// In returns the Stash that keeps originals in store.
func In(store *cas.Store) Stash {
	return func(original []byte) (cas.Ref, error) {
		digest, err := store.Put(original)
		if err != nil {
			return cas.Ref{}, err
		}
		return store.Ref(digest), nil
	}
}

// A Source says where an output came from. Every field is optional.
type Source struct {
	Command []string // argv, or one string for the shell
	File    string
	Exit    *int // nil when unknown
	// Seen is how many bytes at the start the reader has been shown already.
	Seen int
	// Shown are further lines that the reader has. A display that omits anything leaves these out too.
	Shown []Span
	// Previous is what the same command printed when the reader last saw its causes of failure.
	// The display then leads with what changed, and gives each unchanged cause one line.
	Previous []byte
	// Partial says why this is not all that the command printed, such as "still running".
	// The banner gives that reason, and does not call the output complete.
	Partial string
}

// Options adjust a fold. The zero value gives the defaults.
type Options struct {
	// Threshold is the size above which a compacted output is folded. By default that
	// is 5,000 for a log or a failure, ReadThreshold for a read, and 30,000 bytes for the rest.
	Threshold Tokens
	// ReadThreshold is that size for what the reader asked for: a file, a diff, a
	// help page or selected lines. By default it is Threshold or, without one, 25,000.
	ReadThreshold Tokens
	// Budget, if set, replaces both the threshold and the size of a preview.
	Budget Tokens
	// MaxBytes and MaxLines, if set, bound the whole display, unless nothing can be stashed.
	MaxBytes, MaxLines int
	// Whole shows the redacted output as it is, whatever the other options say.
	Whole     bool
	Mode      Mode
	NoCompact bool
	// RuleDirs are folders of TOML compactors. Later ones take precedence.
	RuleDirs []string
	// AlwaysStash keeps the original even when the display omits nothing.
	AlwaysStash bool
}

// A Mode says what the reader wants from a display.
type Mode string

// The read modes. The zero Mode is Task.
const (
	Task       Mode = "task"       // what is needed to act: failures and the summary
	Aggressive Mode = "aggressive" // the least that still shows the cause
	Reference  Mode = "reference"  // listings and data whole, and a larger preview
	Entropy    Mode = "entropy"    // the most informative lines, in their order
)

// ParseMode reads a mode's name, in any letter case.
func ParseMode(name string) (Mode, error) {
	switch mode := Mode(strings.ToLower(strings.TrimSpace(name))); mode {
	case Task, Aggressive, Reference, Entropy:
		return mode, nil
	}
	return Task, fmt.Errorf("%q is not a read mode; use aggressive, task, reference or entropy", name)
}

func (m Mode) effort() tools.Effort {
	switch m {
	case Aggressive:
		return tools.Aggressive
	case Reference:
		return tools.Gentle
	}
	return tools.Normal
}

// scale turns a budget of the task mode into that of m.
func (m Mode) scale(budget Tokens) Tokens {
	switch m {
	case Aggressive:
		return budget / 2
	case Reference:
		return budget * 3
	}
	return budget
}
