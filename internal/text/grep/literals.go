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

// fixedText is what an expression says about the text of its matches.
type fixedText struct {
	// clauses all hold in any match, the most selective first.
	clauses []clause
	// Any match starts with one of starts. If whole is set, it is one of them.
	starts []string
	whole  bool
}

// These bound the starts that a class and a sequence may multiply to.
const maxClass, maxStarts = 6, 12

var anyStart = []string{""}

// required returns the clauses of re. With lower set, they hold in the match with its ASCII letters lowered.
func required(re *syntax.Regexp, lower bool) []clause { return fixedTextOf(re, lower).clauses }

// Prefixes returns texts with one of which every match of re starts. One may be empty.
// Where re ignores case, they are in lower case.
func Prefixes(re *syntax.Regexp) []string { return slices.Clone(fixedTextOf(re, false).starts) }

func fixedTextOf(re *syntax.Regexp, lower bool) fixedText {
	f := fixedText{starts: anyStart}
	switch re.Op {
	case syntax.OpEmptyMatch:
		f.whole = true
	case syntax.OpLiteral:
		f = fixedLiteral(string(re.Rune), re.Flags&syntax.FoldCase != 0, lower)
	case syntax.OpCharClass:
		if members := fewMembers(re.Rune); members != nil {
			f.starts, f.whole = members, true
		}
	case syntax.OpCapture:
		f = fixedTextOf(re.Sub[0], lower)
	case syntax.OpPlus:
		f.clauses = required(re.Sub[0], lower)
	case syntax.OpQuest:
		sub := fixedTextOf(re.Sub[0], lower)
		f.starts, f.whole = slices.Concat(sub.starts, anyStart), sub.whole
	case syntax.OpConcat:
		f.whole = true
		for _, sub := range re.Sub {
			f.extend(fixedTextOf(sub, lower))
		}
	case syntax.OpAlternate:
		f = fixedChoice(re.Sub, lower)
	}
	slices.SortStableFunc(f.clauses, func(a, b clause) int { return b.shortest() - a.shortest() })
	return f
}

func fixedLiteral(text string, folds, lower bool) fixedText {
	f := fixedText{starts: []string{text}, whole: true}
	if folds {
		f.starts[0] = strings.ToLower(text)
	}
	// Invalid bytes match U+FFFD, and only ASCII is lowered, so such runes promise nothing.
	for piece := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == utf8.RuneError || folds && r >= utf8.RuneSelf }) {
		if lower {
			piece = string(AppendLower(nil, piece))
		}
		f.clauses = append(f.clauses, clause{piece})
	}
	return f
}

// fewMembers lists the runes in the ranges of a class, or returns nil if there are many.
func fewMembers(ranges []rune) (members []string) {
	for pair := range slices.Chunk(ranges, 2) {
		if len(members)+int(pair[1]-pair[0]) >= maxClass {
			return nil
		}
		for r := pair[0]; r <= pair[1]; r++ {
			members = append(members, string(r))
		}
	}
	return members
}

// extend adds the next part of a sequence.
func (f *fixedText) extend(next fixedText) {
	f.clauses = append(f.clauses, next.clauses...)
	if f.whole = f.whole && len(f.starts)*len(next.starts) <= maxStarts; !f.whole {
		return
	}
	var longer []string
	for _, start := range f.starts {
		for _, tail := range next.starts {
			longer = append(longer, start+tail)
		}
	}
	f.starts, f.whole = longer, next.whole
}

func fixedChoice(choices []*syntax.Regexp, lower bool) fixedText {
	f, either, eachHasOne := fixedText{whole: true}, clause{}, true
	for _, choice := range choices {
		own := fixedTextOf(choice, lower)
		f.starts, f.whole = append(f.starts, own.starts...), f.whole && own.whole
		if eachHasOne = eachHasOne && len(own.clauses) > 0; eachHasOne {
			either = append(either, own.clauses[0]...)
		}
	}
	if eachHasOne && len(either) <= maxAlternatives {
		f.clauses = []clause{either}
	}
	return f
}

func foldsCase(re *syntax.Regexp) bool {
	return re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase != 0 || slices.ContainsFunc(re.Sub, foldsCase)
}

// Literals are texts without which a pattern cannot match.
type Literals []clause

// LiteralsOf returns those of re. There may be none.
func LiteralsOf(re *syntax.Regexp) Literals {
	if foldsCase(re) {
		return nil
	}
	return required(re, false)
}

// In reports whether text has all that a match needs.
func (l Literals) In(text string) bool {
	for _, c := range l {
		if !c.in(text) {
			return false
		}
	}
	return true
}
