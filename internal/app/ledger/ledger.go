// Package ledger books what displays saved and what expanding them cost.
//
// The ledger is two files of JSON lines, the current one and the one before it.
// Their names carry the format's version. An entry holds counts, labels and
// hashes: no command, path or output. Writers append one line without a lock, and
// readers skip any line that they do not understand.
package ledger

import (
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/disk/logfile"
	"github.com/pleat/pleat/internal/text/tokens"
)

// A Kind says what an entry books.
type Kind string

// The kinds of entry.
const (
	Display   Kind = "display"
	Expansion Kind = "expansion"
	Notice    Kind = "notice" // the ref and the signs of life of a running command
)

// An Entry is one text that the reader was given.
type Entry struct {
	Time      time.Time  `json:"time"`
	Kind      Kind       `json:"kind"`
	Ref       cas.Ref    `json:"ref,omitzero"`
	Label     fold.Label `json:"label,omitempty"`
	Compactor string     `json:"compactor,omitempty"`
	// In is the whole output, and Baseline what the host would have shown of it.
	In       Size `json:"in,omitzero"`
	Baseline Size `json:"baseline,omitzero"`
	Shown    Size `json:"shown"`

	Conversation Conversation `json:"conversation,omitempty"`
}

// A Size is an exact count of bytes with its estimate in tokens.
type Size struct {
	Bytes  int64       `json:"bytes"`
	Tokens fold.Tokens `json:"tokens"`
}

// SizeOf measures text.
func SizeOf(text string) Size { return Size{int64(len(text)), tokens.Estimate(text)} }

// Plus returns the size of both texts together.
func (s Size) Plus(other Size) Size { return Size{s.Bytes + other.Bytes, s.Tokens + other.Tokens} }

// Minus returns the size of s without other.
func (s Size) Minus(other Size) Size { return Size{s.Bytes - other.Bytes, s.Tokens - other.Tokens} }

const (
	currentName  = "v1.jsonl"
	previousName = "v1.old.jsonl"
	// maxFileBytes holds about 8,000 entries.
	maxFileBytes = 2 << 20
	// A saving under negligible is within the error of the estimate.
	negligible fold.Tokens = 50
)

// A Ledger is the ledger of one stash. The zero Ledger books nothing.
type Ledger struct{ dir, conversation string }

// In returns the ledger of the stash in stashDir.
func In(stashDir string) Ledger {
	if stashDir == "" {
		return Ledger{}
	}
	return Ledger{dir: filepath.Join(stashDir, "ledger")}
}

// Book appends e, unless it is a negligible saving. A loss is always booked.
// It waits for nothing, and a ledger that cannot be written loses the entry.
func (l Ledger) Book(e Entry) {
	saving := e.Baseline.Tokens - e.Shown.Tokens
	if l.dir == "" || e.Kind == Display && e.Label != fold.Inflated && saving >= 0 && saving < negligible {
		return
	}
	e.Time, e.Conversation = e.Time.UTC().Truncate(time.Second), Named(l.conversation)
	if size, err := logfile.Append(filepath.Join(l.dir, currentName), e); err == nil && size > maxFileBytes {
		l.rotate()
	}
}

func (l Ledger) rotate() {
	lock := flock.New(filepath.Join(l.dir, "rotate.lock"))
	defer func() { _ = lock.Close() }()
	if locked, _ := lock.TryLock(); !locked {
		return
	}
	// Another writer may have been first, and a fresh file must not replace a full one.
	current := filepath.Join(l.dir, currentName)
	if info, err := os.Stat(current); err == nil && info.Size() > maxFileBytes {
		_ = os.Rename(current, filepath.Join(l.dir, previousName))
	}
}

// Entries returns what is booked, oldest first.
func (l Ledger) Entries() ([]Entry, error) {
	if l.dir == "" {
		return nil, nil
	}
	var entries []Entry
	for _, name := range []string{previousName, currentName} {
		some, err := logfile.Read[Entry](filepath.Join(l.dir, name))
		if err != nil {
			return nil, err
		}
		entries = append(entries, some...)
	}
	return entries, nil
}
