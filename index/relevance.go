package index

import (
	"slices"

	"github.com/pleat/pleat/internal/rank"
)

// A coverage is what an output has of a question.
type coverage struct {
	concepts []presence
	timed    bool // the question asks how long, and the output's footer says
}

func (c coverage) absent() (absent []string) {
	for _, p := range c.concepts {
		answeredByFooter := c.timed && p.NamesShape()
		if !p.found && !p.Vague() && !p.Part && !answeredByFooter {
			absent = append(absent, p.Text)
		}
	}
	return absent
}

// relevant reports whether the text has enough of the question's subject to answer it.
func (c coverage) relevant() bool {
	const fewLines = 5
	var asked, found float64
	for _, p := range c.concepts {
		if p.exactLines > 0 && p.exactLines <= fewLines && p.Name() {
			return true
		}
		weight := p.Weight
		// A line can give a version or a size without that word.
		implied := !p.direct && p.NamesShape()
		if p.Vague() || p.everywhere || implied && !p.found && !c.timed {
			weight *= rank.IdleWord.Value
		}
		if asked += weight; p.found || implied && c.timed {
			found += weight
		}
	}
	return found > 0 && found >= asked*rank.LeastShare.Value
}

// worthGuessing reports whether the text has any of the question's subject, and no name that it lacks.
func (c coverage) worthGuessing() bool {
	return !c.lacksName() && slices.ContainsFunc(c.concepts, func(p presence) bool { return p.found && p.Subject() && !p.everywhere })
}

// lacksName reports whether the question is about a name or value that the text does not have.
func (c coverage) lacksName() bool {
	return slices.ContainsFunc(c.concepts, func(p presence) bool { return !p.found && p.Name() })
}

// lacksProperNoun reports whether the question is about a tool or product that the text never names.
func (c coverage) lacksProperNoun() bool {
	return slices.ContainsFunc(c.concepts, func(p presence) bool { return !p.found && p.Proper && p.Subject() })
}

func (c coverage) hasLiteral() bool {
	return slices.ContainsFunc(c.concepts, func(p presence) bool { return p.exactLines > 0 })
}

// turnsOnAbsentName reports whether the question has little beside a name or value that the text lacks.
func (c coverage) turnsOnAbsentName() bool {
	const fewWords = 2
	others := 0
	for _, p := range c.concepts {
		if p.Subject() && !p.Literal && !p.Part {
			others++
		}
	}
	return c.lacksName() && others <= fewWords
}
