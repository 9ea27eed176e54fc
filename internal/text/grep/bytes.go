package grep

import (
	"encoding/binary"
	"strings"
	"unsafe"
)

// AppendLower appends text with its ASCII letters in lower case. Unlike
// strings.ToLower it keeps every offset, and takes eight bytes at a step.
func AppendLower(dst []byte, text string) []byte {
	const ones = 0x0101010101010101
	start := len(dst)
	dst = append(dst, text...)
	rest := dst[start:]
	for ; len(rest) >= 8; rest = rest[8:] {
		word := binary.LittleEndian.Uint64(rest)
		low := word & (0x7f * ones)
		upper := (low + (0x80-'A')*ones) &^ (low + (0x7f-'Z')*ones) &^ word & (0x80 * ones)
		binary.LittleEndian.PutUint64(rest, word|upper>>2)
	}
	for i, c := range rest {
		if c-'A' < 26 {
			rest[i] = c | 0x20
		}
	}
	return dst
}

// A lowerer lowers one text after another in the same memory.
type lowerer struct{ buffer []byte }

// lower returns a string that is valid until the next call.
func (l *lowerer) lower(text string) string {
	l.buffer = AppendLower(l.buffer[:0], text)
	return unsafe.String(unsafe.SliceData(l.buffer), len(l.buffer))
}

// commonFirst orders bytes by how often logs hold them, roughly.
const commonFirst = " 0et2:-s1aor.in/l5TZ3467c89dpu_mfhgbyvkwxjqz"

// index is strings.Index, but looks first for the literal's rarest byte.
func index(text, literal string) int {
	rare, rank := 0, -1
	for i := range len(literal) {
		r := strings.IndexByte(commonFirst, literal[i])
		if r < 0 {
			r = len(commonFirst)
		}
		if r > rank {
			rare, rank = i, r
		}
	}
	for from, misses := 0, 0; from+len(literal) <= len(text); misses++ {
		if misses > 16+from/16 {
			if i := strings.Index(text[from:], literal); i >= 0 {
				return from + i
			}
			break
		}
		i := strings.IndexByte(text[from+rare:], literal[rare])
		if i < 0 {
			break
		}
		if from += i; strings.HasPrefix(text[from:], literal) {
			return from
		}
		from++
	}
	return -1
}
