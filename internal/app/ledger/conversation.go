package ledger

import (
	"encoding/hex"
	"slices"

	"github.com/zeebo/blake3"

	"github.com/pleat/pleat/cas"
)

// A Conversation is a hash of the name that an agent or its user gave one. It is "" if there is none.
type Conversation string

// Named returns the conversation of that name.
func Named(name string) Conversation {
	if name == "" {
		return ""
	}
	sum := blake3.Sum256([]byte(name))
	return Conversation(hex.EncodeToString(sum[:6]))
}

// For returns the ledger that books under the conversation of that name.
func (l Ledger) For(name string) Ledger {
	l.conversation = name
	return l
}

// Latest returns the conversation that was booked last.
func Latest(entries []Entry) Conversation {
	for _, e := range slices.Backward(entries) {
		if e.Conversation != "" {
			return e.Conversation
		}
	}
	return ""
}

// Entries returns those of all that belong to c. An answer that names no
// conversation, as the MCP server's do, goes to the one that was last shown its
// ref. A running command is booked when it ends, so there the first one counts.
func (c Conversation) Entries(all []Entry) (own []Entry) {
	shownTo := map[cas.Ref]Conversation{}
	note := func(e Entry) {
		if e.Kind != Expansion && !e.Ref.IsZero() {
			shownTo[e.Ref] = e.Conversation
		}
	}
	for _, e := range slices.Backward(all) {
		note(e)
	}
	for _, e := range all {
		if note(e); e.Conversation == "" {
			e.Conversation = shownTo[e.Ref]
		}
		if c != "" && e.Conversation == c {
			own = append(own, e)
		}
	}
	return own
}
