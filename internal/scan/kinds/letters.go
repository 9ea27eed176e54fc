package kinds

import (
	"encoding/binary"
	"unicode/utf8"
)

// These take eight bytes at a step, since a branch for each byte of a large log
// would be most of the cost of a fold.

const (
	ones     = 0x0101010101010101
	highBits = 0x80 * ones
)

// load returns the eight bytes of text from i on, the first lowest, padded with zeros.
func load(text string, i int) (packed uint64) {
	if i+8 <= len(text) {
		return binary.LittleEndian.Uint64([]byte(text[i:])) // which the compiler does not copy
	}
	for j := len(text) - 1; j >= i; j-- {
		packed = packed<<8 | uint64(text[j])
	}
	return packed
}

// letterBits has a bit for each of the first 64 bytes of text that is an ASCII letter.
func letterBits(text string) (found uint64) {
	for i := 0; i < min(len(text), 64); i += 8 {
		packed := load(text, i)
		lower := packed&^highBits | 0x20*ones
		letters := (lower + (0x80-'a')*ones) &^ (lower + (0x7f-'z')*ones) &^ packed & highBits
		found |= letters * 0x02040810204081 >> 56 << i // gathers the high bits
	}
	return found
}

func isASCII(text string) bool {
	var all uint64
	for i := 0; i < len(text); i += 8 {
		all |= load(text, i)
	}
	return all&(utf8.RuneSelf*ones) == 0
}
