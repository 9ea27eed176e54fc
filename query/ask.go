package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/internal/ask/question"
	"github.com/pleat/pleat/internal/rank"
)

// The limits of one request.
const (
	maxQuestions     = 12
	maxQuestionBytes = 2000
	maxPages         = 50
)

// Questions returns the separate questions in prompts, each of which may hold
// several: "q1, q2". A comma inside a sentence, quotes or brackets parts nothing.
func Questions(prompts ...string) ([]string, error) {
	var questions []string
	for _, prompt := range prompts {
		if len(prompt) > maxQuestionBytes {
			return nil, fmt.Errorf("a prompt is %d bytes long; shorten it to %d, or use --grep -F", len(prompt), maxQuestionBytes)
		}
		for _, q := range question.Split(prompt) {
			if !slices.Contains(questions, q) {
				questions = append(questions, q)
			}
		}
		if len(questions) > maxQuestions {
			return nil, fmt.Errorf("there are more than %d questions; ask fewer at a time", maxQuestions)
		}
	}
	if len(questions) == 0 {
		return nil, fmt.Errorf("the question is empty; ask one, such as %q", "why did it fail")
	}
	return questions, nil
}

// AskOptions adjust [Output.Ask].
type AskOptions struct {
	// Within limits the answers to these lines.
	Within []Span
	// Page counts from 1. Each page leaves out the lines of those before it.
	Page int
	// Budget bounds the page; by default 1,000 tokens, 700 for each further
	// question, and 200 more for each that has relevant near lines.
	Budget Tokens
	// WordVectors, if set, add near lines to an answer that full text leaves weak.
	WordVectors *index.WordVectors
}

// An Answer is the lines that one question found, in the output's order.
type Answer struct {
	Question string `json:"question"`
	// Found is false when nothing is relevant. Any Lines are then guesses.
	Found bool   `json:"found"`
	Lines []Line `json:"lines"`
	// Near are further lines that may say the same in other words. They are guesses too, unless Found.
	Near []Line `json:"near,omitempty"`
	// Weak is set when no line has much of the question as it was put.
	Weak bool `json:"weak,omitempty"`
	// Above are the best lines for this question that an earlier answer has shown.
	Above []int `json:"shown_above,omitempty"`
	// Absent are the names and words of the question that the output lacks.
	Absent []string `json:"absent,omitempty"`
}

// Answers are a page of answers. Its Rest are strong hits for which there was no room.
type Answers struct {
	Page
	Each []Answer
}

const (
	answerBudget  Tokens = 1000
	furtherBudget Tokens = 700
	nearBudget    Tokens = 200
	// guessBudget is less than the turn that a right guess saves.
	guessBudget Tokens = 450
	// Near lines get at least these, if the output has none of the question's subject, or some.
	noWordsBudget, someWordsBudget Tokens = 100, 300
)

// Ask answers questions from x, the index of this output. No line is shown twice.
func (o *Output) Ask(x *index.Index, questions []string, options AskOptions) (Answers, error) {
	if options.Page > maxPages {
		return Answers{}, fmt.Errorf("there are at most %d pages; ask a narrower question", maxPages)
	}
	results := make([]index.Result, len(questions))
	for i, q := range questions {
		var err error
		if results[i], err = x.SearchWith(options.WordVectors, q, options.Within...); err != nil {
			return Answers{}, err
		}
		results[i] = o.withFailuresOfRun(results[i], q, options.Within)
	}
	budget := cmp.Or(max(options.Budget, 0), answerBudget+furtherBudget*Tokens(len(questions)-1))
	for _, result := range results {
		if options.Budget <= 0 && result.Near.Relevant {
			budget += nearBudget
		}
	}
	s := newSelector(o, x, options.Within)
	var answers Answers
	for range max(options.Page, 1) {
		answers = s.page(questions, results, budget)
	}
	return answers, nil
}

func (s *selector) page(questions []string, results []index.Result, budget Tokens) (answers Answers) {
	var text strings.Builder
	s.turnPage()
	for i, q := range questions {
		var heading string
		if len(questions) > 1 {
			heading = "## " + strings.Join(strings.Fields(q), " ") + "\n"
		}
		// What one answer leaves unspent goes to those after it.
		answer, rest := s.answer(q, results[i], budget/Tokens(len(questions)-i)-costOf(heading))
		section := heading + answer.listing() + answer.remark()
		text.WriteString(section)
		budget -= costOf(section)
		answers.Each, answers.Rest = append(answers.Each, answer), append(answers.Rest, rest...)
		answers.Lines = slices.Concat(answers.Lines, answer.Lines, answer.Near)
	}
	answers.Text, answers.Rest = text.String(), s.unseen(answers.Rest)
	return answers
}

// answer spends a budget on the result of one question, and returns the strong hits that did not fit.
func (s *selector) answer(q string, result index.Result, budget Tokens) (a Answer, rest []Span) {
	a = Answer{Question: q, Found: result.Relevant || result.Near.Relevant, Absent: result.Absent, Weak: result.Weak}
	if !a.Found && s.current > 1 {
		return a, nil
	}
	parsed := question.Parse(q)
	budget -= costOf(a.remark())
	forText, forNear := divide(budget, result, parsed.AboutFailure)
	var byText choice
	if result.Relevant || len(result.Near.Hits) == 0 {
		byText = s.choose(request{hits: result.Hits, focus: focusOn(parsed), budget: forText})
	}
	near := s.choose(request{
		hits: result.Near.Hits, focus: append(focusOn(parsed), result.Near.Words...), near: true,
		budget: min(forNear, budget-byText.cost) - costOf(nearHeading), optional: len(byText.lines)+len(byText.above) > 0,
	})
	a.Lines, a.Near = byText.lines, near.lines
	switch {
	case result.Relevant:
		a.Above, rest = byText.above, slices.Concat(byText.rest, near.rest)
	case a.Found:
		a.Above, rest = near.above, near.rest
	}
	return a, rest
}

// divide returns how much of a budget full text may take, and how much near
// lines may take of what it leaves. The surer they are, the more they get.
func divide(budget Tokens, result index.Result, aboutFailure bool) (forText, forNear Tokens) {
	least := noWordsBudget
	if len(result.Hits) > 0 {
		least = someWordsBudget
	}
	forNear = least + Tokens(float64(max(budget-least, 0))*result.Near.Confidence)
	switch {
	case !result.Relevant:
		return min(budget, guessBudget), forNear
	case len(result.Near.Hits) == 0 || aboutFailure:
		return budget, forNear
	}
	return budget - Tokens(float64(min(forNear, budget))*rank.NearShare.Value), forNear
}

const nearHeading = "[pleat: near in meaning:]\n"

func (a Answer) listing() string {
	if len(a.Near) == 0 {
		return numbered(a.Lines)
	}
	return numbered(a.Lines) + nearHeading + numbered(a.Near)
}

// remark says what the lines of an answer cannot.
func (a Answer) remark() string {
	const mostNamed = 5
	var remarks []string
	switch {
	case !a.Found && len(a.Lines)+len(a.Near) > 0:
		remarks = append(remarks, "nothing relevant for sure; these lines come nearest")
	case !a.Found:
		remarks = append(remarks, "nothing relevant")
	}
	if len(a.Above) > 0 {
		remarks = append(remarks, "see above: "+strings.ReplaceAll(strings.Trim(fmt.Sprint(a.Above), "[]"), " ", ", "))
	}
	if len(a.Absent) > 0 {
		remarks = append(remarks, fmt.Sprintf("no line has: %.200s", strings.Join(a.Absent[:min(len(a.Absent), mostNamed)], ", ")))
	}
	if len(remarks) == 0 {
		return ""
	}
	return "[pleat: " + strings.Join(remarks, "; ") + "]\n"
}
