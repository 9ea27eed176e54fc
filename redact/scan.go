package redact

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// A span is a range of bytes.
type span struct{ start, end int }

func (s span) len() int          { return s.end - s.start }
func (s span) shift(by int) span { return span{s.start + by, s.end + by} }

// A scanner finds the secrets in text that is free of colour codes. No rule but findBlocks looks past the line
// that it starts in, so many lines can be scanned at once to learn which of them need a closer look.
type scanner struct {
	r     *Redactor
	text  []byte
	block block

	secrets []span
	openers []int  // where a block may begin
	public  []span // the bodies of public blocks

	// How far each rule has read. None reads the same bytes over and over, which keeps the time linear.
	assigned, keyed, flagged int
	run                      span
	values                   patience
	shapes                   map[int]*patience // by provider rule
	command                  commandLine
}

// A patience counts the near misses of a rule that lie inside one another, as in token=token=token=.
// Reading each to its end would take quadratic time.
type patience struct{ misses, reach, resume int }

// miss records that a rule read a span in vain, and returns the position before which it should not try again.
func (p *patience) miss(read span) int {
	const nested = 4
	if read.start >= p.reach {
		p.misses = 0
	}
	p.reach = max(p.reach, read.end)
	if p.misses++; p.misses > nested {
		p.resume = read.start + read.len()/2
	}
	return p.resume
}

func (s *scanner) mask(secret span) {
	if secret.len() > 0 && !s.r.allows(s.text[secret.start:secret.end]) {
		s.secrets = append(s.secrets, secret)
	}
}

// scan applies every rule but findBlocks. Cheap passes over the bytes decide where each is worth trying.
func (s *scanner) scan() {
	s.scanTriggers()
	if hasRun(s.text, minKey) {
		s.keyed = 0
		s.findProviderKeys()
	}
	s.findCustom()
}

const (
	// minKey is the length of the shortest value that a provider rule is tried for.
	minKey = 13
	// minRun is the length from which a run, the bytes that a key could be made of, is a trigger in itself.
	minRun = 26
)

func hasRun(text []byte, length int) bool {
	for run := range runByte.pieces(text) {
		if run.len() >= length {
			return true
		}
	}
	return false
}

// The triggers are short patterns, one of which is part of whatever their rule can match. All are sought at once by
// the shift-and method: one bit stands for each byte of each pattern, and is set while the text matches up to there.
type triggerSet struct {
	accepts                             [256]uint64
	runMasks                            [256]uint8 // to count a run's length with no branch on the byte
	first, last                         uint64
	name, url, dsn, flag, cluster, card uint64
}

var triggers = func() (t triggerSet) {
	bit := uint64(1)
	add := func(positions ...string) (last uint64) {
		t.first |= bit
		for _, members := range positions {
			for _, b := range []byte(members) {
				t.accepts[b] |= bit
			}
			last, bit = bit, bit<<1
		}
		t.last |= last
		return last
	}
	for _, part := range []string{"key", "tok", "ecre", "pass", "pwd", "auth", "ooki", "cred", "sig", "bear", "api", "acce"} {
		var positions []string
		for _, letter := range strings.Split(part, "") {
			positions = append(positions, letter+strings.ToUpper(letter))
		}
		t.name |= add(positions...)
	}
	const d = "0123456789"
	t.url, t.dsn = add(":", "/", "/"), add("@", "t", "c")
	t.flag = add(wordEnd.members()+"-", "-", flagLetters)
	t.cluster = add(clusterLetters, "u", " ")
	t.card = add(d, d, d, d, d+" -", d, d, d, d)
	for b := range t.runMasks {
		if classes[b]&runByte != 0 {
			t.runMasks[b] = 0xff
		}
	}
	return t
}()

// A cursor is the state of the search for triggers.
type cursor struct {
	next    int
	matched uint64
	run     uint8 // the length of the run so far, modulo 256
}

// advance moves past the byte that completes the next trigger, and reports whether there is one.
//
//go:noinline
func (c *cursor) advance(text []byte) bool {
	t, matched, run := &triggers, c.matched, c.run
	first, last := t.first, t.last
	for n, b := range text[c.next:] {
		matched = (matched<<1 | first) & t.accepts[b]
		run = (run + 1) & t.runMasks[b]
		if matched&last != 0 || run == minRun {
			*c = cursor{c.next + n + 1, matched, run}
			return true
		}
	}
	return false
}

func (s *scanner) scanTriggers() {
	var nameEnd, cardEnd, runEnd int
	// Start as if after a line break.
	for c := (cursor{matched: triggers.first & triggers.accepts['\n']}); c.advance(s.text); {
		i := c.next - 1
		if c.run == minRun && i >= runEnd {
			runEnd = runByte.skip(s.text, i)
			s.scanRun(span{c.next - minRun, runEnd})
		}
		if s.r.source {
			continue
		}
		if c.matched&triggers.name != 0 && i >= nameEnd {
			nameEnd = s.findAssignment(i)
		}
		if c.matched&triggers.flag != 0 {
			s.findFlagPassword(i)
		}
		switch first := c.next - len("1234 5678"); {
		case c.matched&triggers.url != 0:
			s.findURLPassword(c.next)
		case c.matched&triggers.cluster != 0:
			s.findFlagPassword(i - 1)
		case c.matched&triggers.dsn != 0:
			s.findDSNPassword(c.next - len("@tc"))
		case c.matched&triggers.card != 0 && first >= cardEnd:
			cardEnd = s.findCard(first)
		}
	}
}

func (s *scanner) scanRun(run span) {
	s.findShortAnchors(run)
	if run.len() >= minRandom && !s.r.source {
		s.findRandom(run)
	}
}

// suspects returns, in order, a position on each line that holds a secret or may begin a block.
func (s *scanner) suspects() []span {
	s.scan()
	s.eachOccurrence(blockOpener, func(found span) { s.openers = append(s.openers, found.start) })
	for _, i := range s.openers {
		s.secrets = append(s.secrets, span{i, i + 1})
	}
	return merge(s.secrets)
}

func (s *scanner) eachOccurrence(literal string, visit func(span)) {
	for i, sought := 0, []byte(literal); ; {
		n := bytes.Index(s.text[i:], sought)
		if n < 0 {
			return
		}
		i += n + len(literal)
		visit(span{i - len(literal), i})
	}
}

// merged returns the secrets in order, without overlaps and without what is masked already.
// A secret that takes in part of a marker takes in all of it.
func (s *scanner) merged() []span {
	if len(s.secrets) == 0 {
		return nil
	}
	s.eachOccurrence(Marker, func(marker span) { s.secrets = append(s.secrets, marker) })
	return slices.DeleteFunc(merge(s.secrets), func(secret span) bool { return string(s.text[secret.start:secret.end]) == Marker })
}

func merge(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	merged := spans[:0]
	for _, next := range spans {
		if last := len(merged) - 1; last >= 0 && next.start < merged[last].end {
			merged[last].end = max(merged[last].end, next.end)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}
