package redact

import (
	"encoding/binary"
	"strings"
	"sync"
)

// An anchor is fixed text that every match of a rule holds. One pass over the text finds them all.
type anchor struct {
	text string
	cue  cue
	rule int   // in providerRules, for a providerCue
	next int32 // the next anchor in its slot of the index, counting from 1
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
	toolCue
	hunkCue
)

// cueTexts lists the anchors of each cue, with | between them. Letter case does not matter.
var cueTexts = [...]string{
	armorCue: blockOpener,
	nameCue: `key|token|secret|pass|pwd|auth|cookie|cred|sig|bearer|api|access|psk|psw|` +
		`pw=|pw:|pw |pw"|pw'|pw\|pw>|_pw_|pat=|pat:|pat |pat"|pat'|pat\|_pat_`,
	valueCue:  `value|default|string>|result"|result `,
	dataCue:   `data:|data"|data\`,
	hexKeyCue: "priv|prime1|prime2|exponent|coefficient|seed:",
	urlCue:    "://",
	dsnCue:    "@tcp(",
	oracleCue: ":thin:|:oci:",
	sqlCue:    "identified ",
	pgpassCue: ":543|:6432:|:6543:|:25060:|:*:",
	hashCue:   ":$1$|:$2a$|:$2b$|:$2y$|:$5$|:$6$|:$y$|:$apr1$|:$argon2|:{SHA}",
	hunkCue:   hunkOpener,
}

// distinct tells an anchor such as ghp_ from one such as AKIA or s., which turns up by chance in base64 and in code.
func (a anchor) distinct() bool { return len(a.text) >= 4 && !alnum.all([]byte(a.text)) }

const filterBits = 13

// An anchorIndex finds anchors by their first bytes, in any letter case.
type anchorIndex struct {
	// filter is indexed by a hash of three bytes, and has a bit for each fourth byte that may follow them.
	filter [1 << filterBits]uint16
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
	slot, fourth := filterSlot(uint32(a.text[0])|uint32(a.text[1])<<8|uint32(a.text[2])<<16), uint16(0xffff)
	if len(a.text) > 3 {
		fourth = 1 << (a.text[3] & 15)
	}
	a.next = int32(index.first[slot])
	index.all = append(index.all, a)
	index.filter[slot], index.first[slot] = index.filter[slot]|fourth, uint16(len(index.all))
}

// filterSlot hashes the low three bytes of start, without their letter case.
func filterSlot(start uint32) uint32 {
	return (start | 0x202020) * (0x5bd1e9 << 8) >> (32 - filterBits)
}

// next returns the first position from i on at which an anchor may start, or the end of text.
//
//go:noinline
func (index *anchorIndex) next(text []byte, i int) int {
	filter := &index.filter
	passes := func(four uint32) uint32 { return uint32(filter[filterSlot(four)]) >> (four >> 24 & 15) }
	for ; i >= 0 && i < len(text)-7; i += 4 {
		eight := binary.LittleEndian.Uint64(text[i : i+8 : i+8])
		if (passes(uint32(eight))|passes(uint32(eight>>8))|passes(uint32(eight>>16))|passes(uint32(eight>>24)))&1 != 0 {
			break
		}
	}
	for ; i >= 0 && i < len(text)-3; i++ {
		if passes(binary.LittleEndian.Uint32(text[i:i+4:i+4]))&1 != 0 {
			return i
		}
	}
	return len(text)
}

// findAnchors tries each rule wherever one of its anchors stands.
func (s *scanner) findAnchors() {
	index := anchors()
	for i := index.next(s.text, 0); i < len(s.text); i = index.next(s.text, i+1) {
		for n := int32(index.first[filterSlot(binary.LittleEndian.Uint32(s.text[i:]))]); n > 0; n = index.all[n-1].next {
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
		if i >= s.nameEnd {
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
	case toolCue:
		s.findCommand(span{i, i + len(strings.TrimSpace(a.text))})
	}
}
