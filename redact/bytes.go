package redact

import (
	"bytes"
	"slices"
	"strings"
)

// A class is a set of the kinds of byte below.
type class uint16

const (
	lower class = 1 << iota
	upper
	digit
	hexLetter
	joiner     // _ -
	dot        // .
	base64Mark // + /
	runMark    // = ~
	blank      // space, tab
	control    // line ends and every other control byte
	quote      // " ' `

	letter    = lower | upper
	alnum     = letter | digit
	hexDigit  = digit | hexLetter
	nameByte  = alnum | joiner | dot
	tokenByte = alnum | joiner | base64Mark // base64, in both alphabets
	runByte   = tokenByte | dot | runMark
	wordEnd   = blank | control | quote
)

var classes = func() (table [256]class) {
	for c, members := range map[class]string{
		lower: "abcdefghijklmnopqrstuvwxyz", upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", digit: "0123456789",
		hexLetter: "abcdefABCDEF", joiner: "_-", dot: ".", base64Mark: "+/", runMark: "=~", blank: " \t", quote: "\"'`",
	} {
		for _, b := range []byte(members) {
			table[b] |= c
		}
	}
	for b := range byte(' ') {
		if b != '\t' {
			table[b] = control
		}
	}
	return table
}()

func (c class) has(b byte) bool { return classes[b]&c != 0 }

// skip returns the first position from i on that holds a byte outside the class.
func (c class) skip(text []byte, i int) int {
	for i < len(text) && c.has(text[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the bytes of the class that end at i.
func (c class) skipBack(text []byte, i int) int {
	for i > 0 && c.has(text[i-1]) {
		i--
	}
	return i
}

// find returns the first position from i on that holds a byte of the class, or the end of text.
func (c class) find(text []byte, i int) int {
	for i < len(text) && !c.has(text[i]) {
		i++
	}
	return i
}

func (c class) all(text []byte) bool  { return c.skip(text, 0) == len(text) }
func (c class) some(text []byte) bool { return c.find(text, 0) < len(text) }

func (c class) count(text []byte) (n int) {
	for _, b := range text {
		if c.has(b) {
			n++
		}
	}
	return n
}

// pieces yields the longest stretches of the class in text.
func (c class) pieces(text []byte) func(func(span) bool) {
	return func(yield func(span) bool) {
		for i := c.find(text, 0); i < len(text); {
			end := c.skip(text, i)
			if !yield(span{i, end}) {
				return
			}
			i = c.find(text, end)
		}
	}
}

// longPieces is pieces for those of at least n bytes, which must be 8 or more. It skips over most of the text.
func (c class) longPieces(text []byte, n int) func(func(span) bool) {
	return func(yield func(span) bool) {
		for i := c.nextProbe(text, n-probe, n); i+probe <= len(text); {
			piece := span{c.skipBack(text, i), c.skip(text, i+probe)}
			if piece.len() >= n && !yield(piece) {
				return
			}
			i = c.nextProbe(text, piece.end+1+n-probe, n)
		}
	}
}

const probe = 8

// nextProbe returns a position from i on whose probe bytes are all of the class, and passes over no piece of n bytes.
// It takes one branch a probe, since those on the bytes of words cannot be predicted.
func (c class) nextProbe(text []byte, i, n int) int {
	// A member adds at least one to this, which sets the top bit.
	const bias = 1<<15 - 1
	member := func(b byte) class { return classes[b]&c + bias }
	for ; i >= 0 && i <= len(text)-probe; i += n - probe + 1 {
		p := text[i : i+probe : i+probe]
		if member(p[0])&member(p[1])&member(p[2])&member(p[3])&member(p[4])&member(p[5])&member(p[6])&member(p[7]) > bias {
			break
		}
	}
	return i
}

// indexFrom returns the first position of b from i on, or the end of text.
func indexFrom(text []byte, b byte, i int) int {
	if n := bytes.IndexByte(text[i:], b); n >= 0 {
		return i + n
	}
	return len(text)
}

// among reports whether word is one of the words that spaces separate.
func among(word []byte, words string) bool {
	for len(word) > 0 && len(words) >= len(word) {
		var candidate string
		if candidate, words, _ = strings.Cut(words, " "); candidate == string(word) {
			return true
		}
	}
	return false
}

// isLineEnd counts a carriage return too: a progress display ends its lines with nothing else.
func isLineEnd(b byte) bool { return b == '\n' || b == '\r' }

// lineEnd returns the end of the line that holds position i, before its line break.
func lineEnd(text []byte, i int) int {
	// Steps keep a text with only one kind of line end from being read to its end each time.
	const size = 256
	for ; i < len(text); i += size {
		step := text[:min(len(text), i+size)]
		if end := indexFrom(step[:indexFrom(step, '\n', i)], '\r', i); end < len(step) || len(step) == len(text) {
			return end
		}
	}
	return i
}

// lineBefore returns up to limit bytes that precede position i on its line.
func lineBefore(text []byte, i, limit int) []byte {
	start := i
	for start > 0 && i-start < limit && !isLineEnd(text[start-1]) {
		start--
	}
	return text[start:i]
}

// at returns text[i]. Past either end it returns a line break, so the ends of text look like those of any line.
func at(text []byte, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return '\n'
}

func oneOf(b byte, set string) bool {
	for i := range len(set) {
		if set[i] == b {
			return true
		}
	}
	return false
}

func hasPrefix(text []byte, prefixes ...string) bool {
	for _, p := range prefixes {
		if len(text) >= len(p) && text[0] == p[0] && string(text[:len(p)]) == p {
			return true
		}
	}
	return false
}

func hasSuffix(text []byte, suffixes ...string) bool {
	for _, s := range suffixes {
		if start := len(text) - len(s); start >= 0 && text[start] == s[0] && string(text[start:]) == s {
			return true
		}
	}
	return false
}

func contains(text []byte, parts ...string) bool {
	return slices.ContainsFunc(parts, func(p string) bool { return bytes.Contains(text, []byte(p)) })
}

func toLower(b byte) byte {
	if upper.has(b) {
		return b | 0x20
	}
	return b
}

// hasPrefixFold reports whether text starts with prefix in any ASCII letter case.
func hasPrefixFold(text []byte, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if toLower(text[i]) != toLower(prefix[i]) {
			return false
		}
	}
	return true
}

// escapeTail returns how many bytes from i on finish an escape that began just before i: the n of \n, the 3D of %3D.
func escapeTail(text []byte, i int) int {
	hexAt := func(from, n int) bool { return from+n <= len(text) && hexDigit.all(text[from:from+n]) }
	switch before := at(text, i-1); {
	case before == '\\' && oneOf(at(text, i), "nrt"):
		return 1
	case before == '\\' && at(text, i) == 'u' && hexAt(i+1, 4):
		return len("u003d")
	case before == '%' && hexAt(i, 2):
		return len("3D")
	}
	return 0
}

// lastWord returns what follows the last space, quote or control byte of text.
func lastWord(text []byte) []byte {
	i := len(text)
	for i > 0 && !wordEnd.has(text[i-1]) {
		i--
	}
	return text[i:]
}
