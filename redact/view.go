package redact

import (
	"bytes"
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
	next := func(b byte, from int) int {
		if n := bytes.IndexByte(raw[from:], b); n >= 0 {
			return from + n
		}
		return len(raw)
	}
	copied := 0
	for bracket, zero := next('[', 0), next(0, 0); min(bracket, zero) < len(raw); {
		var hidden span
		if bracket < zero {
			hidden = colourCodes(raw, bracket)
			bracket = next('[', max(bracket+1, hidden.end))
		} else {
			if padsUTF16(raw, zero) {
				hidden = span{zero, zero + 1}
			}
			zero = next(0, zero+1)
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

// colourCodes returns the control sequences in a row whose first [ is at position i, or an empty span.
func colourCodes(raw []byte, i int) span {
	start := i - 1
	switch before := at(raw, i-1); {
	case before == escape:
	case before == 0 && at(raw, i-2) == escape:
		return wideColourCode(raw, i)
	// Logs and JSON write the escape byte out.
	case before == '[' && at(raw, i-2) == '^':
		start = i - len("^[")
	case (before == 'b' || before == 'B') && hasSuffix(raw[:i-1], `\u001`):
		start = i - len(`\u001b`)
	case before == 'b' && hasSuffix(raw[:i], `\x1b`), before == '3' && hasSuffix(raw[:i], `\033`):
		start = i - len(`\x1b`)
	default:
		return span{}
	}
	codes := span{start, start}
	for {
		for i++; isParameter(at(raw, i)); {
			i++
		}
		if !letter.has(at(raw, i)) {
			return codes
		}
		codes.end = i + 1
		if i += 2; at(raw, i-1) != escape || at(raw, i) != '[' {
			return codes
		}
	}
}

// wideColourCode reads a control sequence in UTF-16, where a zero byte stands between the characters.
func wideColourCode(raw []byte, i int) span {
	for end := i + 2; at(raw, end-1) == 0; end += 2 {
		if letter.has(at(raw, end)) {
			return span{i - 2, end + 1}
		}
		if !isParameter(at(raw, end)) {
			break
		}
	}
	return span{}
}

func isParameter(b byte) bool { return '0' <= b && b <= '?' }

// padsUTF16 tells the zero half of a UTF-16 character from the separator that env -0 or find -print0 writes.
// It needs no byte order mark, which a pipe or a tail would have lost.
func padsUTF16(raw []byte, i int) bool {
	isText := func(i int) bool { return at(raw, i) != 0 && !isLineEnd(at(raw, i)) }
	if at(raw, i-1) == escape {
		return false // wideColourCode hides it
	}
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
