package index

import (
	"iter"
	"math"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/bits-and-blooms/bitset"

	"github.com/pleat/pleat/internal/ask/question"
	"github.com/pleat/pleat/internal/ask/terms"
	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/text/grep"
	"github.com/pleat/pleat/internal/text/lines"
)

// A presence says whether an output has one concept of a question.
type presence struct {
	question.Concept
	// direct is set when it has the concept itself, if only misspelt, and found when it has that or a synonym.
	direct, found bool
	// exactLines counts the lines that have a literal.
	exactLines int
	// everywhere is set when so many lines have it that it singles out none.
	everywhere bool
}

// A match is where one concept of a question occurs, and what that is worth.
type match struct {
	presence
	// byTemplate is the worth of each template: BM25's inverse frequency, less for a synonym.
	byTemplate []float32
	// exact are the lines that have a literal, each worth exactWorth.
	exact      bitset.BitSet
	exactWorth float32
	// best is the highest worth of all.
	best float32
}

// rarity is BM25's inverse document frequency, over templates.
func (x *Index) rarity(count int) float64 {
	// A short output would otherwise make every word look common.
	const minTemplates = 50
	total := float64(max(len(x.lengths), count, minTemplates))
	return math.Log(1 + (total-float64(count)+0.5)/(float64(count)+0.5))
}

func (x *Index) match(c question.Concept) (*match, error) {
	m := &match{presence: presence{Concept: c}, byTemplate: make([]float32, len(x.lengths))}
	own, err := x.postings.with(c.Term)
	if err != nil {
		return nil, err
	}
	if c.Literal || x.unindexed > 0 && c.Subject() {
		x.findLiteral(m)
	}
	if len(own) == 0 && m.exactLines == 0 {
		if own, err = x.postings.with(x.vocabulary.misspelt(c)...); err != nil {
			return nil, err
		}
	}
	m.raise(own, c.Weight*x.rarity(len(own)))
	m.direct = m.best > 0
	for _, synonym := range c.Synonyms {
		found, err := x.postings.with(synonym)
		if err != nil {
			return nil, err
		}
		// A rare synonym must not outrank the very word that was asked for.
		m.raise(found, c.Weight*rank.Synonym.Value*x.rarity(max(len(found), len(own))))
	}
	m.found, m.everywhere = m.best > 0, m.inManyLines(x.templates)
	return m, nil
}

func (m *match) raise(templates []template, worth float64) {
	for _, id := range templates {
		m.byTemplate[id] = max(m.byTemplate[id], float32(worth))
		m.best = max(m.best, float32(worth))
	}
}

func (m *match) inManyLines(templates []template) bool {
	const share, fewest = 4, 20
	count := 0
	for _, id := range templates {
		if m.byTemplate[id] > 0 {
			count++
		}
	}
	return count > fewest && count*share > len(templates)
}

func (m *match) hasExactly(n int) bool { return m.exact.Test(uint(n)) }

// worth returns what the concept is worth in line n, which has that template.
func (m *match) worth(n int, id template) float32 {
	if m.hasExactly(n) {
		return max(m.byTemplate[id], m.exactWorth)
	}
	return m.byTemplate[id]
}

// misspelt returns the terms that c may be a typo for.
func (v vocabulary) misspelt(c question.Concept) (near []string) {
	// Shorter words are too often one letter from another word.
	const minBytes = 5
	if len(c.Term) < minBytes || len(c.Synonyms) > 0 || c.Vague() || terms.Unspaced(c.Term) {
		return nil
	}
	// People seldom miss the first letter, whereas many words differ only there.
	for _, e := range v.startingWith(c.Term[:1]) {
		// A slip in the ending keeps the stemmer from removing it, so words are compared too.
		if terms.Distance(c.Term, e.term, 1) <= 1 || !c.Literal && terms.Distance(c.Text, e.word, 1) <= 1 {
			if len(near) == 0 || near[len(near)-1] != e.term {
				near = append(near, strings.Clone(e.term))
			}
		}
	}
	return near
}

// findLiteral looks in the text itself, since the index leaves out values, and the lines past its limit.
func (x *Index) findLiteral(m *match) {
	seen := map[template]bool{}
	for n := range linesWith(literalMatcher(m.Text), x.doc) {
		if m.Literal || x.templates[n] == 0 {
			m.exact.Set(uint(n))
			m.exactLines, seen[x.templates[n]] = m.exactLines+1, true
		}
	}
	if m.exactLines > 0 {
		m.exactWorth = float32(m.Weight * x.rarity(max(len(seen), int(math.Sqrt(float64(m.exactLines))))))
		m.best = m.exactWorth
	}
}

// linesWith yields the lines whose tidied text matches: the digits of a CI
// runner's time stamp are not the value that was asked for.
func linesWith(matcher *grep.Matcher, doc *lines.Doc) iter.Seq2[int, string] {
	const atOnce = 1 << 18 // lines, which bounds the list of matches
	return func(yield func(int, string) bool) {
		for first := 1; first <= doc.Len(); first += atOnce {
			for _, span := range matcher.Find(doc, Span{First: first, Last: first + atOnce - 1}) {
				for n, text := range doc.Lines(span) {
					if matcher.MatchString(text) && !yield(n, text) {
						return
					}
				}
			}
		}
	}
}

// literalMatcher finds text in any letter case, but not inside a longer word or number.
func literalMatcher(text string) *grep.Matcher {
	edge := func(c byte) string {
		switch {
		case c-'0' < 10:
			return `\D`
		case c|0x20-'a' < 26:
			return `[^a-z]`
		}
		return `.|`
	}
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(text, string(utf8.RuneError)))
	matcher, err := grep.Compile(`(?i)(?:^|` + edge(text[0]) + `)` + quoted + `(?:$|` + edge(text[len(text)-1]) + `)`)
	if err != nil {
		panic(err) // quoted text is always a valid expression
	}
	return matcher
}
