package redact

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"sync"
)

// An anchor is fixed text that every match of a rule holds. One pass over the text finds them all.
type anchor struct {
	text string
	cue  cue
	rule int    // in providerRules, for a providerCue
	next uint16 // the next anchor in its slot of the index, counting from 1
}

// A cue says which rule an anchor calls for.
type cue uint8

const (
	providerCue cue = iota
	armorCue
	// The rest do not apply to source code.
	nameCue
	valueCue
	dataCue
	hexKeyCue
	urlCue
	dsnCue
	oracleCue
	sqlCue
	pgpassCue
	hashCue
	cookieJarCue
	leadInCue
	toolCue
	hunkCue
)

// cueTexts lists the anchors of each cue, with | between them. Letter case does not matter.
var cueTexts = [...]string{
	armorCue: blockOpener,
	nameCue: `key|token|secret|pass|pwd|auth|cookie|cred|sig|bearer|api|access|psk|psw|` +
		`pw=|pw:|pw |pw"|pw'|pw\|pw>|_pw_|pat=|pat:|pat |pat"|pat'|pat\|_pat_`,
	valueCue:     `value|default|string>|result"|result `,
	dataCue:      `data:|data"|data\`,
	hexKeyCue:    "priv|prime1|prime2|exponent|coefficient|seed:",
	urlCue:       "://",
	dsnCue:       "@tcp(",
	oracleCue:    ":thin:|:oci:",
	sqlCue:       "identified ",
	pgpassCue:    ":543|:6432:|:6543:|:25060:|:*:",
	hashCue:      ":$1$|:$2a$|:$2b$|:$2y$|:$5$|:$6$|:$y$|:$apr1$|:$argon2|:{SHA}",
	cookieJarCue: "\tTRUE\t|\tFALSE\t",
	leadInCue:    "::add-mask::|issecret=true]|issecret=true;]|rocommunity |rwcommunity ",
	hunkCue:      hunkOpener,
}

// distinct tells an anchor such as ghp_ from one such as AKIA or s., which turns up by chance in base64 and in code.
func (a anchor) distinct() bool { return len(a.text) >= 4 && !alnum.all([]byte(a.text)) }

const filterBits = 13

// An anchorIndex finds anchors by their first bytes, in any letter case.
type anchorIndex struct {
	// filter is indexed by a hash of three bytes, and has a bit for each fourth byte that may follow them.
	filter [1 << filterBits]uint32
	first  [1 << filterBits]uint16 // each slot's first anchor, counting from 1
	all    []anchor
	short  []anchor // the providers' anchors of two bytes
}

var anchors = sync.OnceValue(func() *anchorIndex {
	index := &anchorIndex{all: make([]anchor, 0, 2*len(providerRules))}
	for rule := range providerRules {
		for _, text := range providerRules[rule].anchors {
			index.add(anchor{text: text, rule: rule})
		}
	}
	for c, texts := range cueTexts {
		for text := range strings.FieldsFuncSeq(texts, func(r rune) bool { return r == '|' }) {
			index.add(anchor{text: text, cue: cue(c)})
		}
	}
	for _, t := range tools {
		for name := range strings.FieldsSeq(t.names) {
			// A short name needs its space, or it would turn up everywhere.
			if len(name) < 3 || strings.HasPrefix(name, "http") {
				name += " "
			}
			index.add(anchor{text: name, cue: toolCue})
		}
	}
	return index
})

func (index *anchorIndex) add(a anchor) {
	if len(a.text) < 3 {
		index.short = append(index.short, a)
		return
	}
	slot, fourth := slotOf(a.text[0], a.text[1], a.text[2]), ^uint32(0)
	if len(a.text) > 3 {
		fourth = 1 << (a.text[3] & 31)
	}
	a.next = index.first[slot]
	index.all = append(index.all, a)
	index.filter[slot], index.first[slot] = index.filter[slot]|fourth, uint16(len(index.all))
}

func slotOf(a, b, c byte) uint32 { return filterSlot(uint32(a) | uint32(b)<<8 | uint32(c)<<16) }

// filterSlot hashes the low three bytes of start, without their letter case.
func filterSlot(start uint32) uint32 {
	return (start | 0x202020) * (0x5bd1e9 << 8) >> (32 - filterBits)
}

// next returns the first position from i on at which an anchor may start, or one with less than four bytes after it.
//
//go:noinline
func (index *anchorIndex) next(text []byte, i int) int {
	filter := &index.filter
	passes := func(four uint32) uint32 { return filter[filterSlot(four)] >> (four >> 24 & 31) }
	for ; i >= 0 && i < len(text)-7; i += 4 {
		p := text[i : i+7 : i+7]
		a, b := passes(binary.LittleEndian.Uint32(p)), passes(binary.LittleEndian.Uint32(p[1:]))
		c, d := passes(binary.LittleEndian.Uint32(p[2:])), passes(binary.LittleEndian.Uint32(p[3:]))
		if (a|b|c|d)&1 != 0 {
			return i + bits.TrailingZeros32(a&1|b&1<<1|c&1<<2|8)
		}
	}
	for ; i >= 0 && i < len(text)-3; i++ {
		if passes(binary.LittleEndian.Uint32(text[i:i+4:i+4]))&1 != 0 {
			return i
		}
	}
	return i
}

// findAnchors tries each rule wherever one of its anchors stands.
func (s *scanner) findAnchors() {
	index := anchors()
	for i := index.next(s.text, 0); i+3 <= len(s.text); i = index.next(s.text, i+1) {
		for n := index.first[slotOf(s.text[i], s.text[i+1], s.text[i+2])]; n > 0; n = index.all[n-1].next {
			if a := &index.all[n-1]; hasPrefixFold(s.text[i:], a.text) {
				s.tryAnchor(a, i)
			}
		}
	}
}

func (s *scanner) tryAnchor(a *anchor, i int) {
	if s.at = i; s.source && a.cue > armorCue {
		return
	}
	switch end := i + len(a.text); a.cue {
	case providerCue:
		s.tryProvider(*a, i)
	case armorCue, hunkCue:
		s.needsContext()
	case nameCue:
		if i >= s.nameEnd && endsNoun(s.text, end) {
			s.nameEnd = s.findAssignment(i)
		}
	case valueCue:
		if i >= s.valueEnd {
			s.valueEnd = s.findRecordValue(i)
		}
	case dataCue:
		s.findData(i)
	case hexKeyCue:
		s.findHexKey(i)
	case urlCue:
		s.findURLPassword(end)
	case dsnCue:
		s.findDSNPassword(i)
	case oracleCue:
		s.findOraclePassword(end)
	case sqlCue:
		s.findIdentifiedBy(end)
	case pgpassCue:
		s.findPgpass(i)
	case hashCue:
		s.findPasswordHash(i)
	case cookieJarCue:
		s.findJarCookie(end)
	case leadInCue:
		s.maskPassword(argumentAt(s.text, end))
	case toolCue:
		s.findCommand(span{i, i + len(strings.TrimSpace(a.text))})
	}
}
