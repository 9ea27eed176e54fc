package index

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pleat/pleat/internal/ask/question"
	"github.com/pleat/pleat/internal/ask/terms"
	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/text/grep"
	"github.com/pleat/pleat/internal/text/lines"
)

// A match is where one concept of a question occurs, and what that is worth.
type match struct {
	question.Concept
	// byTemplate is the worth of each template: BM25's inverse frequency, less for a synonym or a typo.
	byTemplate []float32
	// own are the templates that have the concept itself, if only misspelt.
	own []template
	// exact are the lines that have a literal, each worth exactWorth.
	exact      []lines.Span
	exactWorth float32
	// best is the highest worth of all; 0 when the concept does not occur.
	best float32
	// everywhere is set when so many lines have it that it singles out none.
	everywhere bool
}

// direct reports whether more than a synonym occurs.
func (m *match) direct() bool { return len(m.own)+len(m.exact) > 0 }

// Shorter words are too often one letter from another word.
const minTypoBytes = 5

// rarity is BM25's inverse document frequency, over templates.
func (x *Index) rarity(count int) float64 {
	// A short output would otherwise make every word look common.
	const minTemplates = 50
	total := float64(max(len(x.lengths), count, minTemplates))
	return math.Log(1 + (total-float64(count)+0.5)/(float64(count)+0.5))
}

func (x *Index) match(c question.Concept) (match, error) {
	m := match{Concept: c, byTemplate: make([]float32, len(x.lengths))}
	own, err := x.withAny(c.Term)
	if err != nil {
		return m, err
	}
	weight := c.Weight
	if c.Literal {
		weight *= rank.Literal.Value
	}
	if c.Literal || x.unindexed > 0 && c.Subject() {
		x.findLiteral(&m, weight)
	}
	if len(own) == 0 && len(m.exact) == 0 && len(c.Term) >= minTypoBytes && len(c.Synonyms) == 0 && !c.Vague() && !terms.Unspaced(c.Term) {
		if own, err = x.misspelt(c); err != nil {
			return m, err
		}
		weight *= rank.Typo.Value
	}
	m.raise(own, weight*x.rarity(len(own)))
	m.own = own
	for _, synonym := range c.Synonyms {
		found, err := x.withAny(synonym)
		if err != nil {
			return m, err
		}
		// A rare synonym must not outrank the very word that was asked for.
		m.raise(found, c.Weight*rank.Synonym.Value*x.rarity(max(len(found), len(own))))
	}
	return m, nil
}

func (m *match) raise(templates []template, worth float64) {
	for _, id := range templates {
		m.byTemplate[id] = max(m.byTemplate[id], float32(worth))
		m.best = max(m.best, float32(worth))
	}
}

func (x *Index) withAny(terms ...string) (all []template, err error) {
	for _, term := range terms {
		if term == "" {
			continue
		}
		found, err := x.postings.with(term)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// misspelt returns the templates with a word that c may be a typo for.
func (x *Index) misspelt(c question.Concept) ([]template, error) {
	near, err := x.postings.near(c.Term)
	if err != nil {
		return nil, err
	}
	// People seldom miss the first letter, whereas many words differ only there.
	near = slices.DeleteFunc(near, func(term string) bool { return term[0] != c.Term[0] })
	// A slip in the ending keeps the stemmer from removing it.
	for length := len(c.Term) - 1; len(near) == 0 && !c.Literal && length >= max(4, len(c.Term)-6); length-- {
		for _, ending := range [...]string{"ed", "ing", "ion", "ation", "ated", "ment", "ency", "encies", "ure"} {
			if word := c.Term[:length] + ending; terms.Distance(word, c.Text, 1) <= 1 {
				near = append(near, terms.Stem(word))
			}
		}
	}
	return x.withAny(near...)
}

// findLiteral looks in the text itself, since the index leaves out values, and the lines past its limit.
func (x *Index) findLiteral(m *match, weight float64) {
	if x.doc == nil {
		return
	}
	matcher := literalMatcher(m.Text)
	seen := map[template]bool{}
	count := 0
	for _, span := range matcher.Find(x.doc, x.doc.All()) {
		for n, text := range x.doc.Lines(span) {
			// The digits of a CI runner's time stamp are not the value that was asked for.
			if (m.Literal || x.templates[n] == 0) && matcher.MatchString(text) {
				m.exact, seen[x.templates[n]] = append(m.exact, lines.One(n)), true
				count++
			}
		}
	}
	if count > 0 {
		m.exactWorth = float32(weight * x.rarity(max(len(seen), int(math.Sqrt(float64(count))))))
		m.best = m.exactWorth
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

// fill sets the worth of each line.
func (m *match) fill(worth []float32, templates []template) {
	const share, fewest = 4, 20
	count := 0
	for n, id := range templates {
		if worth[n] = m.byTemplate[id]; worth[n] > 0 {
			count++
		}
	}
	m.everywhere = count > fewest && count*share > len(templates)
	for _, span := range m.exact {
		worth[span.First] = max(worth[span.First], m.exactWorth)
	}
}
