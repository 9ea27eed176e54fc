package runs

import (
	"bytes"
	"encoding/json"
	"os"
)

// Counters are the tokens of one request, or of many.
type Counters struct {
	Input      counter `json:"input_tokens"` // neither read from the cache nor written to it
	CacheRead  counter `json:"cache_read_tokens"`
	CacheWrite counter `json:"cache_write_tokens"`
	TotalInput counter `json:"total_input_tokens"` // the three together
	Output     counter `json:"output_tokens"`
	Reasoning  counter `json:"reasoning_tokens"`
}

func (c *Counters) fields() [6]*counter {
	return [...]*counter{&c.Input, &c.CacheRead, &c.CacheWrite, &c.TotalInput, &c.Output, &c.Reasoning}
}

// unlessAllZero drops the zeros that some agents print in place of counters. No request is empty.
func (c Counters) unlessAllZero() Counters {
	for _, field := range c.fields() {
		if field.tokens > 0 {
			return c
		}
	}
	return Counters{}
}

// merge joins each counter that other knows into c.
func (c *Counters) merge(other Counters, join func(a, b int64) int64) {
	theirs := other.fields()
	for i, field := range c.fields() {
		if theirs[i].known {
			*field = counter{join(field.tokens, theirs[i].tokens), true}
		}
	}
}

func sum(a, b int64) int64    { return a + b }
func larger(a, b int64) int64 { return max(a, b) }

type readingKind string

const (
	oneRequest   readingKind = "request"
	runningTotal readingKind = "cumulative"
)

// A reading is one line of an attempt's usage log.
type reading struct {
	Kind readingKind `json:"kind"`
	// Key is the same for readings of one request, or of one conversation's total.
	Key string `json:"key,omitempty"`
	Counters
}

// readings returns an attempt's log, and whether all of it could be read.
func (r *Run) readings(index int) (readings []reading, whole bool) {
	data, err := os.ReadFile(r.attemptPath(index, usageSuffix))
	whole = err == nil
	for line := range bytes.Lines(data) {
		var next reading
		if json.Unmarshal(line, &next) != nil || next.Kind != oneRequest && next.Kind != runningTotal {
			whole = false
			continue
		}
		readings = append(readings, next)
	}
	return readings, whole
}

// distinct joins the readings that share a key. Counters only grow, so the
// larger is the later.
func distinct(readings []reading) []reading {
	var joined []reading
	places := map[reading]int{}
	for _, next := range readings {
		identity := reading{Kind: next.Kind, Key: next.Key}
		if place, seen := places[identity]; seen && next.Key != "" {
			joined[place].merge(next.Counters, larger)
			continue
		}
		places[identity] = len(joined)
		joined = append(joined, next)
	}
	return joined
}
