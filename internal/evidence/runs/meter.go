package runs

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
)

// maxEventBytes is far above any usage event. Longer lines are tool output, and are passed over.
const maxEventBytes = 1 << 20

// A meter picks usage events out of an agent's stdout and logs their counters,
// one line each, as they come. It keeps none of the agent's text.
type meter struct {
	log      *json.Encoder
	logErr   error
	line     []byte
	overlong bool
	thread   string
}

func newMeter(log io.Writer) *meter { return &meter{log: json.NewEncoder(log)} }

// Write never fails, so that a full disk does not stop the agent.
func (m *meter) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		if m.overlong = m.overlong || len(m.line)+len(piece) > maxEventBytes; !m.overlong {
			m.line = append(m.line, piece...)
		}
		if piece[len(piece)-1] == '\n' {
			m.endLine()
		}
	}
	return len(p), nil
}

// Close takes a last line that has no line feed, and reports any failure to log.
func (m *meter) Close() error {
	m.endLine()
	return m.logErr
}

func (m *meter) endLine() {
	if !m.overlong {
		if r, ok := m.parse(m.line); ok {
			m.logErr = cmp.Or(m.logErr, m.log.Encode(r))
		}
	}
	m.line, m.overlong = m.line[:0], false
}

// event has the fields of OpenCode's `run --format json` and Codex's `exec --json`.
type event struct {
	Type string
	Part struct {
		ID     string
		Tokens struct {
			Input, Output, Reasoning counter
			Cache                    struct{ Read, Write counter }
		}
	}
	Thread string `json:"thread_id"`
	Usage  struct {
		Input      counter `json:"input_tokens"`
		CacheRead  counter `json:"cached_input_tokens"`
		CacheWrite counter `json:"cache_write_input_tokens"`
		Output     counter `json:"output_tokens"`
		Reasoning  counter `json:"reasoning_output_tokens"`
	}
}

func (m *meter) parse(line []byte) (reading, bool) {
	line = bytes.TrimLeft(line, "\ufeff \t")
	if !bytes.HasPrefix(line, []byte("{")) {
		return reading{}, false
	}
	// Broken JSON sets nothing, and a field of another type leaves just that one unset.
	var e event
	_ = json.Unmarshal(line, &e)
	switch e.Type {
	case "step_finish":
		t := e.Part.Tokens
		// OpenCode's input leaves the cache out.
		c := Counters{t.Input, t.Cache.Read, t.Cache.Write, t.Input.plus(t.Cache.Read).plus(t.Cache.Write), t.Output, t.Reasoning}
		return reading{oneRequest, keyOf(e.Part.ID), c.unlessAllZero()}, true
	case "thread.started":
		m.thread = keyOf(e.Thread)
	case "turn.completed":
		u := e.Usage
		// Codex's input takes it in.
		c := Counters{counter{}, u.CacheRead, u.CacheWrite, u.Input, u.Output, u.Reasoning}
		if fresh := u.Input.tokens - u.CacheRead.tokens - u.CacheWrite.tokens; u.Input.known && u.CacheRead.known && fresh >= 0 {
			c.Input = counter{fresh, true}
		}
		return reading{runningTotal, m.thread, c.unlessAllZero()}, true
	}
	return reading{}, false
}

func keyOf(id string) string {
	if id == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(id))
	return fmt.Sprintf("%x", sum[:8])
}

// A counter is a number of tokens, or null when the agent did not report it.
type counter struct {
	tokens int64
	known  bool
}

// MarshalJSON writes a number or null.
func (c counter) MarshalJSON() ([]byte, error) {
	if !c.known {
		return []byte("null"), nil
	}
	return strconv.AppendInt(nil, c.tokens, 10), nil
}

// UnmarshalJSON takes whatever is not a count for a missing one.
func (c *counter) UnmarshalJSON(data []byte) error {
	const most = 1 << 48 // keeps sums far from overflow
	*c = counter{}
	if n, err := strconv.ParseFloat(string(data), 64); err == nil && n >= 0 && n <= most && n == float64(int64(n)) {
		*c = counter{int64(n), true}
	}
	return nil
}

// plus is null if either side is.
func (c counter) plus(other counter) counter {
	if !c.known || !other.known {
		return counter{}
	}
	return counter{c.tokens + other.tokens, true}
}
