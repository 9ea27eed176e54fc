// Package dedup remembers which displays a conversation has been shown.
//
// Each conversation has one file of JSON lines, which holds only hashes,
// refs and times. Forgetting is always safe, so every fault and every limit forgets.
package dedup

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/blake3"

	"github.com/pleat/pleat/internal/disk/logfile"
)

// A Reader is one context window: a conversation, or one subagent of it.
// The zero Reader is unknown, and nothing is remembered for it.
type Reader struct {
	Conversation, Agent string
	// Call is the tool call being answered, if known. When pleat is installed
	// twice, the second hook must not take the first one's display for an earlier one.
	Call string
	// RerunsOnly rules out pointers to an earlier display.
	RerunsOnly bool
}

// A Memory holds the conversations of one stash.
type Memory struct {
	dir string
	ttl time.Duration
}

// In returns the memory of the stash in stashDir. A display lapses after ttl.
func In(stashDir string, ttl time.Duration) Memory {
	if stashDir == "" {
		return Memory{}
	}
	return Memory{filepath.Join(stashDir, "sessions", "v1"), ttl}
}

const (
	// maxFileBytes holds about 700 displays, more than a context window does.
	maxFileBytes     = 128 << 10
	maxConversations = 100
)

// A Sighting is a display on its way to a reader.
type Sighting struct {
	Reader Reader
	// Origin tells one command or file from another.
	Origin  []string
	Display string
	Time    time.Time
	// Failed is set when the display shows every cause of a failure.
	Failed FailedRun
}

// A FailedRun is an output whose causes of failure the reader has been shown.
type FailedRun struct {
	Ref string `json:"ref"`
	// Since is when the oldest of them was shown whole. Later runs may only have named it.
	Since time.Time `json:"since"`
}

type record struct {
	Time    time.Time `json:"time"`
	Agent   string    `json:"agent"`
	Origin  string    `json:"origin"`
	Display string    `json:"display"`
	Call    string    `json:"call"`
	// Whole is false when the reader got only a pointer, or too little to point to.
	Whole  bool      `json:"whole,omitempty"`
	Failed FailedRun `json:"failed,omitzero"`
}

func (s Sighting) record(whole bool) record {
	return record{s.Time.UTC(), hash(s.Reader.Agent), hash(s.Origin...), hash(s.Display), hash(s.Reader.Call), whole, s.Failed}
}

func hash(parts ...string) string {
	sum := blake3.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}

// path returns "" when there is nothing to remember in.
func (m Memory) path(conversation string) string {
	if m.dir == "" || conversation == "" {
		return ""
	}
	return filepath.Join(m.dir, hash(conversation)+".jsonl")
}

// A Repeat says when the reader last saw a display in full.
type Repeat struct {
	Shown time.Time
	// Unchanged holds when it is also what the same origin gave the last time.
	Unchanged bool
}

// Recall reports whether the reader still has this display.
func (m Memory) Recall(s Sighting) (repeat Repeat, found bool) {
	now := s.record(false)
	for _, r := range m.earlier(s) {
		if r.Origin == now.Origin {
			repeat.Unchanged = r.Display == now.Display
		}
		if age := s.Time.Sub(r.Time); r.Whole && r.Display == now.Display && age >= 0 && age < m.ttl {
			repeat.Shown, found = r.Time, true
		}
	}
	return repeat, found
}

// earlier returns what the reader was shown before this call.
func (m Memory) earlier(s Sighting) []record {
	path := m.path(s.Reader.Conversation)
	if path == "" {
		return nil
	}
	records, _ := logfile.Read[record](path)
	now := s.record(false)
	return slices.DeleteFunc(records, func(r record) bool { return r.Agent != now.Agent || s.Reader.Call != "" && r.Call == now.Call })
}

// LastFailed returns the last run of the same origin, if that failed and the reader still has its causes.
func (m Memory) LastFailed(s Sighting) (FailedRun, bool) {
	origin := hash(s.Origin...)
	for _, r := range slices.Backward(m.earlier(s)) {
		if r.Origin == origin {
			age := s.Time.Sub(r.Failed.Since)
			return r.Failed, r.Failed.Ref != "" && age >= 0 && age < m.ttl
		}
	}
	return FailedRun{}, false
}

// Remember notes a display. Only one that was shown whole, or that failed, can be recalled;
// any other just ends a run of unchanged outputs, so it starts no file.
func (m Memory) Remember(s Sighting, whole bool) {
	path := m.path(s.Reader.Conversation)
	if path == "" {
		return
	}
	if _, err := os.Stat(path); err != nil {
		if !whole && s.Failed.Ref == "" {
			return
		}
		m.prune(s.Time)
	}
	if size, err := logfile.Append(path, s.record(whole)); err != nil || size > maxFileBytes {
		m.Forget(s.Reader.Conversation)
	}
}

// Forget drops all that a conversation and its subagents were shown.
func (m Memory) Forget(conversation string) {
	if path := m.path(conversation); path != "" {
		_ = os.Remove(path)
	}
}

// prune makes room for one more conversation.
func (m Memory) prune(now time.Time) {
	entries, _ := os.ReadDir(m.dir)
	var files []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(info.Name()) == ".jsonl" {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for i, file := range files {
		if i+1 >= maxConversations || now.Sub(file.ModTime()) > m.ttl {
			_ = os.Remove(filepath.Join(m.dir, file.Name()))
		}
	}
}
