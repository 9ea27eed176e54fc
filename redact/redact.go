// Package redact replaces the secrets in a command's output with [Marker].
//
// Most callers want [Redactor.Bytes], or [Redactor.NewWriter] for a stream. Both keep the line count and every byte
// that is not part of a secret, take time in proportion to the input, and change nothing on a second run.
// A caller that knows which command printed the text should start with [Redactor.ForRun].
//
// The API stays compatible from release to release. The rules do not: a later release may mask more, or less.
package redact

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Marker stands where a secret was.
const Marker = "<redacted>"

// Options adds to the built-in rules.
type Options struct {
	// Patterns are regular expressions, matched against each line without its colour codes.
	// The first group, if there is one, is the value to mask.
	Patterns []string
	// Allow are regular expressions. A value that one of them matches, in whole or in part, is never masked.
	Allow []string
	// Literals are exact secret values, such as those that [SecretValues] returns. They are also found escaped,
	// in base64 and in long fragments.
	Literals []string
	// Source limits the built-in rules to the certain ones, provider keys and private keys.
	// It is for source code, which its reader may edit and write back.
	Source bool
}

// A Redactor masks secrets. It is safe for concurrent use, and its zero value applies the built-in rules.
// It remembers a masked value to the end of one text or stream, unless it comes from [Redactor.ForRun].
type Redactor struct {
	patterns, allow []*regexp.Regexp
	literals        func() *memory
	shortestLiteral int
	source          bool
	namesOnly       bool // leaves out the rules that know a secret by its shape
	run             *run
}

// New returns a Redactor. It is cheap: the built-in rules are compiled one by one, when a text calls for them.
// On a bad pattern New returns an error that names it, and a usable Redactor with every other rule.
func New(o Options) (*Redactor, error) {
	patterns, badPatterns := compile("redaction pattern", o.Patterns)
	allow, badAllow := compile("allow-list entry", o.Allow)
	r := &Redactor{patterns: patterns, allow: allow, source: o.Source}
	if literals := linesOf(o.Literals); len(literals) > 0 {
		r.shortestLiteral = len(slices.MinFunc(literals, func(a, b string) int { return len(a) - len(b) }))
		r.literals = sync.OnceValue(func() *memory {
			m := &memory{exact: true}
			for _, literal := range literals {
				m.add(literal)
			}
			return m
		})
	}
	if problems := slices.Concat(badPatterns, badAllow); len(problems) > 0 {
		return r, errors.New(strings.Join(problems, "; "))
	}
	return r, nil
}

// linesOf cuts each literal of several lines into those, leaving out the ones too common to give it away.
func linesOf(literals []string) (all []string) {
	for _, literal := range literals {
		lines := strings.FieldsFunc(literal, func(r rune) bool { return r == '\n' || r == '\r' })
		for _, line := range lines {
			if len(lines) == 1 {
				all = append(all, line)
			} else if line = strings.TrimSpace(line); len(line) >= minKnown && !strings.HasPrefix(line, "-----") {
				all = append(all, line)
			}
		}
	}
	return all
}

// literalsFor returns the caller's literals, or nil if text is too short to give one away.
func (r *Redactor) literalsFor(text []byte) *memory {
	if r.literals == nil || len(text) < min(r.shortestLiteral, minKnown) {
		return nil
	}
	return r.literals()
}

func compile(role string, patterns []string) (compiled []*regexp.Regexp, problems []string) {
	for _, pattern := range patterns {
		re, bad := regexp.Compile(pattern)
		switch {
		case bad != nil:
			problems = append(problems, fmt.Sprintf("%s %q is ignored until it is fixed: %v", role, pattern, bad))
		case pattern != "": // as an allow-list entry it would turn redaction off
			compiled = append(compiled, re)
		}
	}
	return compiled, problems
}

// Bytes returns b with its secrets masked, and how many there were.
// It never modifies b, and returns b itself when nothing is masked.
func (r *Redactor) Bytes(b []byte) (out []byte, masked int) {
	result := copyOnChange{original: b}
	w := r.NewWriter(&result)
	_, _ = w.Write(b) // result never fails
	_ = w.Close()
	switch {
	case w.masked == 0:
		return b, 0
	case result.changed == nil:
		return b[:result.same:result.same], w.masked
	}
	return result.changed, w.masked
}

// String returns s with its secrets masked.
func (r *Redactor) String(s string) string {
	out, _ := r.Bytes([]byte(s))
	return string(out)
}

// copyOnChange collects what is written to it, and allocates only once that differs from the original.
type copyOnChange struct {
	original, changed []byte
	same              int
}

func (c *copyOnChange) Write(p []byte) (int, error) {
	if c.changed == nil {
		if bytes.HasPrefix(c.original[c.same:], p) {
			c.same += len(p)
			return len(p), nil
		}
		c.changed = append(make([]byte, 0, len(c.original)+len(Marker)), c.original[:c.same]...)
	}
	c.changed = append(c.changed, p...)
	return len(p), nil
}
