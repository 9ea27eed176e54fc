package redact

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
)

// A span is a range of bytes.
type span struct{ start, end int }

func (s span) len() int          { return s.end - s.start }
func (s span) shift(by int) span { return span{s.start + by, s.end + by} }

// A state is what one line hands to the next.
type state struct {
	block block
	nest  nest
	hunk  hunk
}

// A scanner finds the secrets in text that is free of colour codes. Given many lines and no surroundings, it finds
// which of them need a closer look. Given one line and its surroundings, it decides.
type scanner struct {
	r      *Redactor
	text   []byte
	source bool // only the rules for source code apply
	around *surroundings
	state

	secrets []span
	lessons []lesson
	public  []span // the bodies of public blocks
	// undecided is set when a rule needs a line that has yet to come. It masks what it is unsure of.
	undecided    bool
	readMentions bool

	at int // the anchor in hand
	// How far each rule has read. None reads the same bytes over and over, which keeps the time linear.
	assigned, keyed, nameEnd, valueEnd, commandEnd, dataEnd, tableEnd, cardEnd int
	run                                                                        span
	values                                                                     patience
	shapes                                                                     map[int]*patience // by provider rule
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

func (s *scanner) mask(secret span, c certainty) {
	if secret.len() <= 0 || s.r.allows(s.text[secret.start:secret.end]) {
		return
	}
	s.secrets = append(s.secrets, secret)
	if c > unlearned && s.around != nil {
		s.lessons = append(s.lessons, lesson{s.text[secret.start:secret.end], c})
	}
}

func (r *Redactor) allows(value []byte) bool {
	return slices.ContainsFunc(r.allow, func(re *regexp.Regexp) bool { return re.Match(value) })
}

// needsContext marks the line in hand for a closer look, in a scan of many.
func (s *scanner) needsContext() {
	if s.around == nil {
		s.secrets = append(s.secrets, span{s.at, s.at + 1})
	}
}

// minText is the length of the shortest text that matters to a built-in rule.
const minText = len("data:")

// scan applies the rules that start from something in the text. Cheap passes decide where each is worth trying.
func (s *scanner) scan() {
	if len(s.text) >= minText {
		s.findAnchors()
	}
	s.keyed = 0
	for run := range runByte.longPieces(s.text, minRun) {
		s.at = run.start
		s.scanRun(run)
	}
	if !s.source && !s.r.namesOnly {
		s.findCards()
		s.findLoneSecrets()
	}
	s.findPatterns()
}

// minRun is the length from which a run, the bytes that a key could be made of, is worth a look in itself.
const minRun = 26

func (s *scanner) scanRun(run span) {
	s.findShortAnchors(run)
	if run.len() >= minRandom && !s.source && !s.r.namesOnly {
		s.findRandom(run)
	}
}

// findKnown masks the caller's literals, and the values in each memory.
func (s *scanner) findKnown(memories ...*memory) {
	mask := func(found span) {
		// A certificate has parts in common with its key.
		if inBody := s.block.kind == publicBlock && len(lastWord(s.text)) >= minBodyLine; !inBody || blank.some(s.text[found.start:]) {
			s.mask(found, unlearned)
		}
	}
	s.r.literalsFor(s.text).find(s.text, mask)
	for _, m := range memories {
		m.find(s.text, mask)
	}
}

// findPatterns masks what the caller's patterns match.
func (s *scanner) findPatterns() {
	for _, re := range s.r.patterns {
		prefix, _ := re.LiteralPrefix()
		for i := 0; i < len(s.text); i++ {
			n := bytes.Index(s.text[i:], []byte(prefix))
			if n < 0 {
				break
			}
			start := i + n - len(lineBefore(s.text, i+n, n))
			i = lineEnd(s.text, i+n)
			for _, match := range re.FindAllSubmatchIndex(s.text[start:i], -1) {
				s.mask(secretOf(match).shift(start), suspected)
			}
		}
	}
}

func eachOccurrence(text []byte, literal string, visit func(span)) {
	for i, sought := 0, []byte(literal); ; {
		n := bytes.Index(text[i:], sought)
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
	all := slices.Clone(s.secrets)
	eachOccurrence(s.text, Marker, func(marker span) { all = append(all, marker) })
	return slices.DeleteFunc(merge(all), func(secret span) bool { return string(s.text[secret.start:secret.end]) == Marker })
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
