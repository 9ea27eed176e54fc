package rules

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// An edge is the bytes that may stand first, or last, on a line that a pattern
// matches, blanks aside. Most patterns are anchored, so it rules most lines out at once.
type edge [256]bool

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

// edgeOf returns the first edge of re for the anchor ^, and the last for $. It is nil if any byte will do.
func edgeOf(re *syntax.Regexp, anchor syntax.Op) *edge {
	var e edge
	if !isAnchored(re, anchor) || e.add(re, anchor) {
		return nil
	}
	return &e
}

// inward returns the parts of a sequence, from the anchor's end on.
func inward(re *syntax.Regexp, anchor syntax.Op) []*syntax.Regexp {
	subs := slices.Clone(re.Sub)
	if anchor == syntax.OpEndText {
		slices.Reverse(subs)
	}
	return subs
}

func isAnchored(re *syntax.Regexp, anchor syntax.Op) bool {
	switch re.Op {
	case syntax.OpConcat, syntax.OpCapture:
		return len(re.Sub) > 0 && isAnchored(inward(re, anchor)[0], anchor)
	case syntax.OpAlternate:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !isAnchored(sub, anchor) })
	}
	return re.Op == anchor
}

// add takes in the outermost bytes that re may match, blanks aside. It reports
// whether re may match blanks alone, so that what comes next counts too.
func (e *edge) add(re *syntax.Regexp, anchor syntax.Op) (blank bool) {
	switch re.Op {
	case syntax.OpLiteral:
		runes := slices.Clone(re.Rune)
		if anchor == syntax.OpEndText {
			slices.Reverse(runes)
		}
		for _, r := range runes {
			if r == ' ' || r == '\t' {
				continue
			}
			e.addRange(r, r)
			for other := unicode.SimpleFold(r); other != r && re.Flags&syntax.FoldCase != 0; other = unicode.SimpleFold(other) {
				e.addRange(other, other)
			}
			return false
		}
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(re.Rune, 2) {
			blank = e.addRange(bounds[0], bounds[1]) || blank
		}
		return blank
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return e.addRange(0, unicode.MaxRune)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(inward(re, anchor), func(sub *syntax.Regexp) bool { return !e.add(sub, anchor) })
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			blank = e.add(sub, anchor) || blank
		}
		return blank
	case syntax.OpStar, syntax.OpQuest, syntax.OpRepeat:
		return e.add(re.Sub[0], anchor) || re.Op != syntax.OpRepeat || re.Min == 0
	}
	return true
}

// addRange reports whether the range holds a blank. A rune past ASCII stands for every such byte.
func (e *edge) addRange(low, high rune) (blank bool) {
	if high >= utf8.RuneSelf {
		low, high = min(low, utf8.RuneSelf), 255
	}
	for c := low; c <= high; c++ {
		e[c], blank = true, blank || isBlank(byte(c))
	}
	return blank
}

// edges are the outermost bytes of a line, blanks aside. A blank line has blanks for them.
type edges struct{ first, last byte }

func edgesOf(text string) edges {
	start, end := 0, len(text)-1
	for start < end && isBlank(text[start]) {
		start++
	}
	for end > start && isBlank(text[end]) {
		end--
	}
	if text == "" {
		return edges{' ', ' '}
	}
	return edges{text[start], text[end]}
}
