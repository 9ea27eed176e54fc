package grep

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// A clause is a set of literals of which every match holds at least one.
type clause []string

// maxAlternatives bounds the passes over the text that one clause costs.
const maxAlternatives = 24

func (c clause) shortest() int {
	return len(slices.MinFunc(c, func(a, b string) int { return len(a) - len(b) }))
}

func (c clause) in(text string) bool {
	return slices.ContainsFunc(c, func(literal string) bool { return strings.Contains(text, literal) })
}

// scatteredIn reports whether text has the bytes of one of the literals, in their order.
func (c clause) scatteredIn(text string) bool {
	return slices.ContainsFunc(c, func(literal string) bool {
		rest := text
		for i := range len(literal) {
			at := strings.IndexByte(rest, literal[i])
			if at < 0 {
				return false
			}
			rest = rest[at+1:]
		}
		return true
	})
}

// required returns clauses that all hold in any match of re, the most selective
// first. With lower set, they hold in the match with its ASCII letters lowered.
func required(re *syntax.Regexp, lower bool) []clause {
	var clauses []clause
	switch re.Op {
	case syntax.OpLiteral:
		folds := re.Flags&syntax.FoldCase != 0
		// Invalid bytes match U+FFFD, and only ASCII is lowered, so such runes promise nothing.
		for piece := range strings.FieldsFuncSeq(string(re.Rune), func(r rune) bool {
			return r == utf8.RuneError || folds && r >= utf8.RuneSelf
		}) {
			if lower {
				piece = string(AppendLower(nil, piece))
			}
			clauses = append(clauses, clause{piece})
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		for _, sub := range re.Sub {
			clauses = append(clauses, required(sub, lower)...)
		}
	case syntax.OpAlternate:
		var either clause
		for _, sub := range re.Sub {
			own := required(sub, lower)
			if len(own) == 0 || len(either)+len(own[0]) > maxAlternatives {
				return nil
			}
			either = append(either, own[0]...)
		}
		clauses = append(clauses, either)
	}
	slices.SortStableFunc(clauses, func(a, b clause) int { return b.shortest() - a.shortest() })
	return clauses
}

func foldsCase(re *syntax.Regexp) bool {
	return re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase != 0 || slices.ContainsFunc(re.Sub, foldsCase)
}

// NeededLiterals returns strings of which every match of re holds one, or nil if it knows none.
func NeededLiterals(re *syntax.Regexp) []string {
	if foldsCase(re) {
		return nil
	}
	if clauses := required(re, false); len(clauses) > 0 {
		return clauses[0]
	}
	return nil
}
