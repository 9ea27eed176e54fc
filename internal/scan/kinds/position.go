package kinds

import (
	"strconv"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// A Position is a place in a source file, as a line of output gives it.
type Position struct {
	File         string
	Line, Column int
	// Start and End are its offsets in the text.
	Start, End int
}

// String returns file:line.
func (p Position) String() string { return p.File + ":" + strconv.Itoa(p.Line) }

// IsLibrary reports whether the file belongs to a runtime or a dependency.
func (p Position) IsLibrary() bool { return IsLibrary(p.File) }

// PositionIn returns the first position in text, in any of the usual spellings:
// a.go:12:5, a.cs(12,5), A.java:[12,5], "a.py", line 12 and a.pl line 12.
func PositionIn(text string) (Position, bool) {
	const longest, longestExtension = 600, 6
	text = text[:min(len(text), longest)]
	for dot := 1; dot < len(text)-2; dot++ {
		if text[dot] != '.' || !lines.IsLetter(text[dot+1]) {
			continue
		}
		end := dot + 1
		for end < len(text) && (lines.IsLetter(text[end]) || lines.IsDigit(text[end])) {
			end++
		}
		if end-dot-1 > longestExtension {
			continue
		}
		if p, ok := positionAt(text, dot, end); ok {
			return p, true
		}
	}
	return Position{}, false
}

// positionAt reads the position of a file whose extension runs from dot to end.
func positionAt(text string, dot, end int) (p Position, ok bool) {
	rest, closer := text[end:], ""
	for _, lead := range [...]string{":[", ":line ", ":", "(", `", line `, ", line ", " line ", " on line "} {
		if after, found := strings.CutPrefix(rest, lead); found && after != "" && lines.IsDigit(after[0]) {
			rest, ok = after, true
			closer = map[byte]string{'(': ")", '[': "]"}[lead[len(lead)-1]]
			break
		}
	}
	if !ok || lines.Among(text[dot+1:end], "com org net io dev local test") {
		return p, false
	}
	p.Line, rest = leadingNumber(rest)
	if len(rest) > 1 && (rest[0] == ':' || rest[0] == ',') && lines.IsDigit(rest[1]) {
		p.Column, rest = leadingNumber(rest[1:])
	}
	rest, closed := strings.CutPrefix(rest, closer)
	p.Start, p.End = strings.LastIndexAny(text[:dot], " \t\"'`([<=,")+1, len(text)-len(rest)
	p.File = strings.TrimPrefix(text[p.Start:end], "file://")
	isCall := closer == ")" && (!closed || p.Column == 0 && !strings.HasPrefix(rest, ":")) // as in tax.rate(19)
	return p, !isCall && p.Start < dot && !strings.Contains(p.File, "://")
}

func leadingNumber(text string) (n int, rest string) {
	rest = lines.TrimDigits(text)
	n, _ = strconv.Atoi(text[:len(text)-len(rest)])
	return n, rest
}

// isBarePosition matches a frame that starts with its position, and has at most a function
// after it. Ruby, PHP, pytest and AVA print those.
func isBarePosition(body string) bool {
	body = strings.TrimPrefix(strings.TrimPrefix(body, "# "), "› ")
	first, _, _ := strings.Cut(body[:min(len(body), 300)], " ")
	if colon := strings.IndexByte(first, ':'); colon < 3 || !lines.IsDigit(first[len(first)-1]) && !lines.EndsWithAny(first, ":", ":in") {
		return false
	}
	p, ok := PositionIn(body)
	if !ok || p.Start > 0 {
		return false
	}
	rest := strings.TrimSpace(body[p.End:])
	return rest == "" || rest == ":" || strings.HasPrefix(rest, ":in ") || strings.HasPrefix(rest, ": in ") && strings.Count(rest, " ") == 2
}
