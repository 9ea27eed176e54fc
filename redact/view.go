package redact

import (
	"sort"
)

// A view is text as its reader will see it: without colour codes, and without the zero bytes of UTF-16.
type view struct {
	raw  []byte
	text []byte
	gaps []gap
	buf  []byte
}

// A gap is a stretch of raw that the view leaves out.
type gap struct {
	span
	at int // the position in text of the byte after it
}

// load makes v the view of raw. It reuses v's memory.
func (v *view) load(raw []byte) {
	v.raw, v.text, v.gaps, v.buf = raw, raw, v.gaps[:0], v.buf[:0]
	next := func(b byte, from int) int { return indexFrom(raw, b, from) }
	// A written-out escape byte is rare, and a [ is not.
	firstBracket := len(raw)
	if next('\\', 0) < len(raw) || next('^', 0) < len(raw) {
		firstBracket = next('[', 0)
	}
	copied := 0
	for bracket, esc, zero := firstBracket, next(escape, 0), next(0, 0); min(bracket, esc, zero) < len(raw); {
		i := min(bracket, esc, zero)
		hidden := hiddenAt(raw, i)
		from := max(i+1, hidden.end)
		if bracket < from {
			bracket = next('[', from)
		}
		if esc < from {
			esc = next(escape, from)
		}
		if zero < from {
			zero = next(0, from)
		}
		if hidden.len() > 0 && hidden.start >= copied {
			v.buf = append(v.buf, raw[copied:hidden.start]...)
			v.gaps = append(v.gaps, gap{hidden, len(v.buf)})
			copied = hidden.end
		}
	}
	if copied > 0 {
		v.buf = append(v.buf, raw[copied:]...)
		v.text = v.buf
	}
}

const escape = 0x1b

// hiddenAt returns what the zero, escape byte or [ at position i hides from the reader, or an empty span.
func hiddenAt(raw []byte, i int) span {
	switch {
	case raw[i] == 0 && padsUTF16(raw, i):
		return span{i, i + 1}
	case raw[i] == escape && at(raw, i+1) == 0:
		return span{i, wideSequenceEnd(raw, i)}
	case raw[i] == escape:
		end := i
		for at(raw, end) == escape {
			next := sequenceEnd(raw, end+1)
			if next < 0 {
				break
			}
			end = next
		}
		return span{i, end}
	case raw[i] == '[' && oneOf(at(raw, i-1), "[bB3"):
		// Logs and JSON write the escape byte out.
		for _, written := range [...]string{"^[", `\u001b`, `\u001B`, `\x1b`, `\033`} {
			if !hasSuffix(raw[:i], written) {
				continue
			}
			if end := sequenceEnd(raw, i); end > 0 && oneOf(raw[end-1], "mK") {
				return span{i - len(written), end}
			}
		}
	}
	return span{}
}

// sequenceEnd returns the end of the ECMA-48 sequence whose escape byte stands before position i, or -1.
// A title or a link is not taken for one, because its text may hold a secret.
func sequenceEnd(raw []byte, i int) int {
	switch b := at(raw, i); {
	case b == '[':
		for i++; isParameter(at(raw, i)); {
			i++
		}
	case oneOf(b, "()"): // a character set, as tput selects one
		i++
	case oneOf(b, "78=>"): // the cursor or the keypad
		return i + 1
	default:
		return -1
	}
	if b := at(raw, i); b < '0' || b > '~' {
		return -1
	}
	return i + 1
}

// wideSequenceEnd returns the end of the colour code in UTF-16 at position start, or else start.
func wideSequenceEnd(raw []byte, start int) int {
	for i := start + 4; at(raw, start+2) == '[' && at(raw, i-1) == 0; i += 2 {
		if letter.has(at(raw, i)) {
			return i + 1
		}
		if !isParameter(at(raw, i)) {
			break
		}
	}
	return start
}

func isParameter(b byte) bool { return '0' <= b && b <= '?' }

// padsUTF16 tells the zero half of a UTF-16 character from the separator that env -0 or find -print0 writes.
// It needs no byte order mark, which a pipe or a tail would have lost.
func padsUTF16(raw []byte, i int) bool {
	isText := func(i int) bool { return at(raw, i) != 0 && !isLineEnd(at(raw, i)) }
	return isText(i-1) && at(raw, i-2) == 0 || isText(i+1) && at(raw, i+2) == 0
}

// rawPosition returns where the byte at position i of the view stands in raw.
func (v *view) rawPosition(i int) int {
	n := sort.Search(len(v.gaps), func(n int) bool { return v.gaps[n].at > i })
	if n == 0 {
		return i
	}
	return v.gaps[n-1].end + i - v.gaps[n-1].at
}

func (v *view) rawSpan(s span) span { return span{v.rawPosition(s.start), v.rawPosition(s.end-1) + 1} }

// appendMarker appends what replaces a secret of the view: the marker in the secret's encoding, then the colour
// codes that stood inside the secret, so that the colours after it stay right.
func (v *view) appendMarker(out []byte, secret span) []byte {
	first := sort.Search(len(v.gaps), func(n int) bool { return v.gaps[n].at > secret.start })
	last := sort.Search(len(v.gaps), func(n int) bool { return v.gaps[n].at >= secret.end })
	inside := v.gaps[first:max(first, last)]
	if len(inside) == 0 || v.raw[inside[0].start] != 0 {
		out = append(out, Marker...)
		for _, g := range inside {
			if g.len() > 1 {
				out = append(out, v.raw[g.start:g.end]...)
			}
		}
		return out
	}
	// The zero before or after the secret stays, whichever the byte order puts there.
	for _, b := range []byte(Marker) {
		out = append(out, b, 0)
	}
	return out[:len(out)-v.rawSpan(secret).len()%2]
}
