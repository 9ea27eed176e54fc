package redact

import (
	"bytes"
	"encoding/base64"
	"iter"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// An unescaped is a line without the escapes of URLs, JSON, shells and XML.
type unescaped struct {
	text []byte
	from []int // where each byte of text stands in the line, and then the line's end
}

// load reuses u's memory, and reports whether the line has an escape.
func (u *unescaped) load(line []byte) bool {
	u.text, u.from = u.text[:0], u.from[:0]
	for i := 0; i < len(line); {
		width := 1
		if b := line[i]; b == '%' || b == '\\' || b == '&' || b == '\'' {
			u.text, width = appendUnescaped(u.text, line, i)
		} else {
			u.text = append(u.text, b)
		}
		for len(u.from) < len(u.text) {
			u.from = append(u.from, i)
		}
		i += width
	}
	u.from = append(u.from, len(line))
	return len(u.text) < len(line)
}

func (u *unescaped) rawSpan(s span) span { return span{u.from[s.start], u.from[s.end]} }

// appendUnescaped appends what the bytes at i stand for, and returns how many they are.
func appendUnescaped(out, line []byte, i int) (_ []byte, width int) {
	rest := line[i:min(len(line), i+len("&#x0027;"))]
	number := func(digits []byte, base int) rune {
		n, _ := strconv.ParseInt(string(digits), base, 32)
		return rune(n)
	}
	switch tail := escapeTail(line, i+1); {
	case spliceAt(line, i) != "":
		return append(out, '\''), len(spliceAt(line, i))
	case rest[0] == '%' && tail > 0:
		return append(out, byte(number(rest[1:3], 16))), len("%3D")
	case rest[0] == '\\' && tail > 1:
		return utf8.AppendRune(out, number(rest[2:6], 16)), len(`\u003d`)
	case rest[0] == '\\' && len(rest) > 1 && !alnum.has(rest[1]):
		return append(out, rest[1]), 2
	case rest[0] == '&':
		entity, _, ended := bytes.Cut(rest[1:], []byte(";"))
		var r rune
		switch {
		case !ended:
		case hasPrefix(entity, "#x"):
			r = number(entity[2:], 16)
		case hasPrefix(entity, "#"):
			r = number(entity[1:], 10)
		default:
			r = namedEntity(entity)
		}
		if r > 0 {
			return utf8.AppendRune(out, r), len(entity) + 2
		}
	}
	return append(out, rest[0]), 1
}

func namedEntity(name []byte) rune {
	if i := slices.Index([]string{"amp", "lt", "gt", "quot", "apos"}, string(name)); i >= 0 {
		return rune(`&<>"'`[i])
	}
	return 0
}

// linesWithEscapes yields the lines of text that have the escape of one of the symbols.
func linesWithEscapes(text []byte, symbols *[256]bool) iter.Seq[span] {
	return func(yield func(span) bool) {
		for percent, backslash, ampersand, from := -1, -1, -1, 0; ; {
			if percent < from {
				percent = indexFrom(text, '%', from)
			}
			if backslash < from {
				backslash = indexFrom(text, '\\', from)
			}
			if ampersand < from {
				ampersand = indexFrom(text, '&', from)
			}
			i := min(percent, backslash, ampersand)
			if i == len(text) {
				return
			}
			var buffer [utf8.UTFMax]byte
			if plain, width := appendUnescaped(buffer[:0], text, i); width == 1 || !symbols[plain[0]] {
				from = i + width
				continue
			}
			line := span{i - len(lineBefore(text, i, i)), lineEnd(text, i)}
			if from = line.end; !yield(line) {
				return
			}
		}
	}
}

// decodedText returns the printable text of which digits is the base64, or nil.
func decodedText(digits []byte) []byte {
	text, err := base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(digits, "="))
	isBinary := func(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) && !unicode.IsSpace(r) }
	if err != nil || bytes.ContainsFunc(text, isBinary) {
		return nil
	}
	return text
}

// paddingEnd moves past the = that may end base64 at i.
func paddingEnd(text []byte, i int) int {
	for pad := 0; pad < 2 && at(text, i) == '='; pad++ {
		i++
	}
	return i
}
