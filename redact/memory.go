package redact

import (
	"encoding/base64"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	// minKnown is the length below which a value is too likely to turn up as something else.
	minKnown = 8
	// minFragment is the length from which a part of a value is masked, whatever stands next to it.
	minFragment = 12
	// Any match of minKnown bytes holds a gram that starts at a multiple of stride, so only those are looked up.
	gram, stride = 5, minKnown - 5 + 1

	// maxLearnedBytes bounds what a run remembers. It holds the spellings of about 1,500 values of 30 bytes.
	maxLearnedBytes = 256 << 10
	maxLearnedValue = 2 << 10
	// maxAlike bounds the work on a gram that many learned values share, as tokens share a prefix.
	maxAlike = 32
)

// A memory holds secret values, and finds them in text: whole, in part, escaped or in base64.
// It is safe for concurrent use. A nil memory stays empty.
type memory struct {
	// exact is set for the caller's literals, of which none may be forgotten or passed over.
	exact bool

	mu     sync.RWMutex
	values []string
	held   map[string]bool
	short  []string // those under minKnown bytes
	// spellings holds each form of each value. A plain one ends in \n, and one in base64 in \r.
	spellings []byte
	// latest has the last position in spellings of each hash of a gram, and earlier the one before each position.
	latest, earlier []int32
	filter          []uint64 // a bit for each hash; it is sparse, so most lookups end there
	// symbols has the bytes of the values that an encoder may escape.
	symbols   [256]bool
	escapable bool
	additions atomic.Int64
}

func (m *memory) add(value string) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.held[value] {
		return
	}
	if !m.exact && len(m.spellings) > maxLearnedBytes {
		m.forgetMiddle()
	}
	m.spell(value)
	m.index()
	m.additions.Add(1)
}

// version changes whenever a value is added.
func (m *memory) version() int64 {
	if m == nil {
		return 0
	}
	return m.additions.Load()
}

// forgetMiddle keeps the first values, which came from the command and its settings, and the latest.
func (m *memory) forgetMiddle() {
	first := 0
	for size := 0; first < len(m.values) && size < maxLearnedBytes/16; first++ {
		size += len(m.values[first])
	}
	kept := slices.Concat(m.values[:first], m.values[len(m.values)-(len(m.values)-first)/4:])
	m.values, m.held, m.spellings, m.earlier = nil, nil, m.spellings[:0], m.earlier[:0]
	clear(m.latest)
	clear(m.filter)
	for _, value := range kept {
		m.spell(value)
	}
}

func (m *memory) spell(value string) {
	if m.held == nil {
		m.held, m.spellings = map[string]bool{}, append(m.spellings, '\n')
	}
	m.held[value], m.values = true, append(m.values, value)
	for _, b := range []byte(value) {
		if !alnum.has(b) {
			m.symbols[b], m.escapable = true, true
		}
	}
	if len(value) < minKnown {
		m.short = append(m.short, value)
		return
	}
	m.spellings = append(append(m.spellings, value...), '\n')
	if strings.Contains(value, " ") {
		m.spellings = append(append(m.spellings, strings.ReplaceAll(value, " ", "+")...), '\n')
	}
	// Inside longer data a value starts at one of three offsets. The digits that it shares with its neighbours are left out.
	for offset := range 3 {
		data := append(make([]byte, offset), value...)
		digits := base64.RawStdEncoding.EncodeToString(data)[(offset*8+5)/6 : len(data)*8/6]
		m.spellings = append(append(m.spellings, digits...), '\r')
		if strings.ContainsAny(digits, "+/") {
			m.spellings = append(append(m.spellings, strings.ReplaceAll(strings.ReplaceAll(digits, "+", "-"), "/", "_")...), '\r')
		}
	}
}

// index enters the grams that spell has added.
func (m *memory) index() {
	if len(m.latest) < len(m.spellings) {
		size := 2 << bits.Len(uint(len(m.spellings)))
		m.latest, m.filter, m.earlier = make([]int32, size), make([]uint64, min(2*size, max(size/8, 1<<12))), m.earlier[:0]
	}
	for i := len(m.earlier); i < len(m.spellings); i++ {
		m.earlier = append(m.earlier, 0)
		if i+gram <= len(m.spellings) && !slices.ContainsFunc(m.spellings[i:i+gram], isLineEnd) {
			hash := gramHash(gramAt(m.spellings, i))
			slot := &m.latest[hash&uint64(len(m.latest)-1)]
			m.earlier[i], *slot = *slot, int32(i)
			m.filter[hash/64&uint64(len(m.filter)-1)] |= 1 << (hash % 64)
		}
	}
}

func gramAt(text []byte, i int) uint64 {
	return uint64(binary.LittleEndian.Uint32(text[i:])) | uint64(text[i+4])<<32
}

// gramHash hashes the low five bytes of eight.
func gramHash(eight uint64) uint64 { return (eight << 24) * 0x9e3779b97f4a7c15 >> 40 }

// find calls visit with each place in text that gives a value away, in no order.
func (m *memory) find(text []byte, visit func(span)) {
	if m == nil {
		return
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	if len(m.values) == 0 {
		return
	}
	m.findSpellings(text, visit)
	if !m.escapable {
		return
	}
	// No list of spellings would do, as each encoder escapes other bytes. So the text is decoded.
	var plain unescaped
	for line := range linesWithEscapes(text, &m.symbols) {
		if plain.load(text[line.start:line.end]) {
			m.findSpellings(plain.text, func(found span) { visit(plain.rawSpan(found).shift(line.start)) })
		}
	}
}

func (m *memory) findSpellings(text []byte, visit func(span)) {
	for _, value := range m.short {
		eachOccurrence(text, value, visit)
	}
	for i := m.nextGram(text, 0); i+gram <= len(text); i = m.nextGram(text, i+stride) {
		var best span
		tries := 0
		for j := m.latest[gramHash(gramAt(text, i))&uint64(len(m.latest)-1)]; j > 0 && (m.exact || tries < maxAlike); j = m.earlier[j] {
			if found := m.match(text, i, int(j)); found.len() > best.len() {
				best = found
			}
			tries++
		}
		if best.len() > 0 {
			visit(best)
			i = max(i, best.end-gram-stride)
		}
	}
}

// nextGram returns the first position from i on, in steps of stride, whose gram may be known. Near the end of text
// it returns every one.
//
//go:noinline
func (m *memory) nextGram(text []byte, i int) int {
	filter := m.filter
	for mask := uint64(len(filter) - 1); i >= 0 && i < len(text)-7 && len(filter) > 0; i += stride {
		if hash := gramHash(binary.LittleEndian.Uint64(text[i : i+8 : i+8])); filter[hash/64&mask]>>(hash%64)&1 != 0 {
			break
		}
	}
	return i
}

// match returns what text at i has in common with spellings at j, or nothing if that gives no value away.
func (m *memory) match(text []byte, i, j int) span {
	known, found := span{j, j}, span{i, i}
	for !isLineEnd(m.spellings[known.end]) && at(text, found.end) == m.spellings[known.end] {
		known.end, found.end = known.end+1, found.end+1
	}
	for !isLineEnd(m.spellings[known.start-1]) && at(text, found.start-1) == m.spellings[known.start-1] {
		known.start, found.start = known.start-1, found.start-1
	}
	whole := isLineEnd(m.spellings[known.start-1]) && isLineEnd(m.spellings[known.end])
	if found.len() < minKnown || !whole && !isFragment(text, found) {
		return span{}
	}
	if m.spellings[lineEnd(m.spellings, known.end)] == '\r' {
		// The digits on both sides hold some of the value's bits.
		const reach = 80
		before := lineBefore(text, found.start, reach)
		found.start -= len(before) - (alnum|base64Mark).skipBack(before, len(before))
		found.start += escapeTail(text, found.start)
		found.end = paddingEnd(text, tokenByte.skip(text[:min(len(text), found.end+reach)], found.end))
	}
	return found
}

// isFragment reports whether a part of a value is more than a chance likeness, or the words in a key's prefix.
func isFragment(text []byte, found span) bool {
	part := text[found.start:found.end]
	standsAlone := !alnum.has(at(text, found.start-1)) && !alnum.has(at(text, found.end))
	if len(part) < minFragment && !standsAlone || !letter.some(part) || isSequence(part) {
		return false
	}
	return entropy(part) > 2 && (isNoisy(part) || hexDigit.all(part) || len(part) >= minFragment && !readable(part) && isMixed(part))
}

// unfinished returns the position from which the end of text could be the start of a value, or the length of text.
func (m *memory) unfinished(text []byte) int {
	end := len(text)
	if m == nil {
		return end
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	for _, value := range m.values {
		for i := max(0, len(text)-len(value)+1); i < end; i++ {
			if value[:len(text)-i] == string(text[i:]) && (i == 0 || !alnum.has(text[i-1]) || len(text)-i > 1) {
				end = i
			}
		}
	}
	return end
}
