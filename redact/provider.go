package redact

import (
	"bytes"
	"math"
	"regexp"
	"sync"
)

//go:generate go run ./internal/genrules

// A providerRule recognises the keys of one service.
type providerRule struct {
	id      string
	anchors []string // fixed text, offset bytes into every match
	offset  int
	minLen  int
	entropy float64 // a key has more bits a byte than this
	// A named rule knows its key by the service's name before it, and the others by the key's own shape.
	named     bool
	anyCase   bool
	wordStart bool
	pattern   string // its first group, if any, is the key
}

// Each pattern is compiled when its anchor is first seen in a likely place. Most output needs none.
var providerPatterns [len(providerRules)]struct {
	once sync.Once
	re   *regexp.Regexp
}

var providerPattern = func(rule int) *regexp.Regexp {
	p := &providerPatterns[rule]
	p.once.Do(func() { p.re = regexp.MustCompile(providerRules[rule].pattern) })
	return p.re
}

// findShortAnchors tries the rules whose anchors are too common to seek everywhere, at each value in a run.
func (s *scanner) findShortAnchors(run span) {
	short := anchors().short
	for i := run.start + escapeTail(s.text, run.start); ; {
		for _, a := range short {
			if toLower(at(s.text, i)) == toLower(a.text[0]) {
				s.tryProvider(a, i)
			}
		}
		equals := bytes.IndexByte(s.text[i:run.end], '=')
		if equals < 0 {
			return
		}
		i += equals + 1
	}
}

func (s *scanner) tryProvider(a anchor, i int) {
	switch rule := &providerRules[a.rule]; {
	case s.r.namesOnly, !hasPrefix(s.text[i:], a.text) && (!rule.anyCase || !hasPrefixFold(s.text[i:], a.text)):
	case rule.named:
		s.tryNamed(a, i)
	default:
		s.tryShape(a, i-rule.offset)
	}
}

const (
	// A service's name stands at most this far before its operator.
	nameReach = 40
	maxNamed  = 400
	// Every key has a run of minKey bytes.
	minKey = 8
	// maxShape is what a rule reads of a key, and far more than any has. A JWT can be several kilobytes.
	maxShape = overlap
)

// tryShape tries a rule that knows a key by its shape.
func (s *scanner) tryShape(a anchor, start int) {
	rule := &providerRules[a.rule]
	if start < max(0, s.keyed) || s.source && rule.id == "jwt" {
		return
	}
	if (rule.wordStart || !a.distinct() && rule.offset == 0) && !startsWord(s.text, start) {
		return
	}
	if start < s.run.start || start >= s.run.end {
		s.run = span{start, runByte.skip(s.text, start)}
	}
	if tried := s.shapes[a.rule]; s.run.end-start < rule.minLen || tried != nil && start < tried.resume {
		return
	}
	within := span{start, min(s.run.end, start+maxShape)}
	if key, ok := s.matchProvider(a.rule, within); ok && s.maskShape(a, span{start, key.end}, key.start) {
		return
	}
	if s.shapes == nil {
		s.shapes = map[int]*patience{}
	}
	if s.shapes[a.rule] == nil {
		s.shapes[a.rule] = &patience{}
	}
	s.shapes[a.rule].miss(within)
}

// maskShape masks a match from keyStart on, unless it is a word, a placeholder or a chance likeness.
func (s *scanner) maskShape(a anchor, match span, keyStart int) bool {
	key := span{keyStart, match.end}
	if a.distinct() { // providers lengthen their keys
		key.end = alnum.skip(s.text, key.end)
	}
	switch text := s.text[key.start:key.end]; {
	case !a.distinct() && (alnum.has(at(s.text, key.end)) || len(a.text) < 4 && readable(text) || s.insideBase64(match)),
		(s.source || !a.distinct()) && entropy(text) <= providerRules[a.rule].entropy,
		hasSuffix(text, "xxxxxxxx", "XXXXXXXX"), s.source && contains(text, "EXAMPLE"):
		return false
	}
	s.mask(key, suspected)
	if key.len() > maxNamed {
		s.keyed = key.end
	}
	return true
}

func hasRun(text []byte, length int) bool {
	for range runByte.longPieces(text, length) {
		return true
	}
	return false
}

func startsWord(text []byte, i int) bool {
	if before := at(text, i-1); !alnum.has(before) && before != '_' {
		return true
	}
	return escapeTail(text, i-1) == 1 || escapeTail(text, i-2) == 2 || escapeTail(text, i-5) == 5
}

// insideBase64 reports whether a match is only a stretch between two + or / of encoded data.
func (s *scanner) insideBase64(match span) bool {
	before := lastWord(lineBefore(s.text, match.start, minRandom))
	encoded := len(before) > 1 && (alnum | base64Mark).all(before) && (hasSuffix(before, "+") || upper.some(before) && !readable(before))
	return encoded && base64Mark.has(at(s.text, match.start-1)) || at(s.text, match.end) == '+' && alnum.has(at(s.text, match.end+1))
}

// tryNamed tries a rule that knows a key by the service's name before it.
func (s *scanner) tryNamed(a anchor, start int) {
	rule, anchorEnd := &providerRules[a.rule], start+len(a.text)
	operator := (nameByte | blank | quote).skip(s.text[:min(len(s.text), anchorEnd+nameReach)], anchorEnd)
	if !oneOf(at(s.text, operator), "=:>|,?") && !oneOf(at(s.text, anchorEnd-1), ",") {
		return
	}
	within := span{start, lineEnd(s.text[:min(len(s.text), start+maxNamed)], start)}
	if !hasRun(s.text[anchorEnd:max(anchorEnd, within.end)], minKey) {
		return
	}
	key, ok := s.matchProvider(a.rule, within)
	if !ok {
		return
	}
	text, kind := s.text[key.start:key.end], s.nameBefore(key.start)
	if entropy(text) > rule.entropy && !readable(text) && kind != digestName && (!s.source || kind >= keyName) {
		s.mask(key, suspected)
	}
}

func (s *scanner) matchProvider(rule int, within span) (key span, ok bool) {
	m := providerPattern(rule).FindSubmatchIndex(s.text[within.start:within.end])
	if m == nil {
		return span{}, false
	}
	return secretOf(m).shift(within.start), true
}

// secretOf returns the first group of a match, or the whole match if that group took no part.
func secretOf(match []int) span {
	if len(match) > 2 && match[2] >= 0 {
		return span{match[2], match[3]}
	}
	return span{match[0], match[1]}
}

// entropy is Shannon's, in bits a byte, as gitleaks measures it.
func entropy(text []byte) (bits float64) {
	var counts [256]int
	for _, b := range text {
		counts[b]++
	}
	for _, n := range counts {
		if n > 0 {
			p := float64(n) / float64(len(text))
			bits -= p * math.Log2(p)
		}
	}
	return bits
}
