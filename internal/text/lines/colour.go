package lines

import (
	"strings"
	"unsafe"
)

// StripColour removes terminal control sequences from a line: real ones, and
// colour codes that a log viewer wrote out as ^[[0m.
func StripColour(line string) string {
	line = strip(line, "\x1b", sequenceLen)
	return strip(line, "^[[", writtenColourLen)
}

// strip cuts length(rest) bytes, if any, after each intro, along with the intro.
func strip(line, intro string, length func(rest string) int) string {
	if strings.IndexByte(line, intro[0]) < 0 {
		return line
	}
	// Codes come close together, where a search costs more to start than a loop.
	out, kept, first := make([]byte, len(line)), 0, intro[0]
	for i := 0; i < len(line); {
		if line[i] == first {
			if end := plainColourEnd(line, i); end > 0 {
				i = end
				continue
			}
			if rest, found := strings.CutPrefix(line[i:], intro); found {
				if n := length(rest); n > 0 {
					i += len(intro) + n
					continue
				}
			}
		}
		out[kept] = line[i]
		kept++
		i++
	}
	return unsafe.String(unsafe.SliceData(out), kept)
}

// plainColourEnd returns the end of a code such as ESC[0m or ESC[32m at i, or 0. Most codes are those.
func plainColourEnd(line string, i int) int {
	if len(line)-i < 5 || line[i:i+2] != "\x1b[" || line[i+2]-'0' > 9 {
		return 0
	}
	if i += 3; line[i]-'0' <= 9 {
		i++
	}
	if line[i] != 'm' {
		return 0
	}
	return i + 1
}

// sequenceLen measures the ECMA-48 sequence that follows an escape byte.
func sequenceLen(rest string) int {
	if rest == "" {
		return 0
	}
	i := 0
	lastParameter := byte(0x2f)
	switch rest[0] {
	case ']': // a title or link, up to a bell or the next sequence
		if end := strings.IndexAny(rest, "\a\x1b"); end >= 0 {
			if rest[end] == '\a' {
				end++
			}
			return end
		}
		return 0
	case '[':
		i, lastParameter = 1, 0x3f
	}
	for i < len(rest) && rest[i] >= 0x20 && rest[i] <= lastParameter {
		i++
	}
	if i < len(rest) && rest[i] >= 0x30 && rest[i] <= 0x7e {
		return i + 1
	}
	return 0
}

func writtenColourLen(rest string) int {
	after := strings.TrimLeft(rest, "0123456789;")
	if after != "" && (after[0] == 'm' || after[0] == 'K') {
		return len(rest) - len(after) + 1
	}
	return 0
}
