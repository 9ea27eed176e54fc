package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/internal/ask/question"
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
	// Budget bounds the page; by default 1,000 tokens, and 700 for each further question.
	Budget Tokens
}

// An Answer is the lines that one question found, in the output's order.
type Answer struct {
	Question string `json:"question"`
	// Found is false when nothing is relevant. Any Lines are then guesses.
	Found bool   `json:"found"`
	Lines []Line `json:"lines"`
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
	// guessBudget is less than the turn that a right guess saves.
	guessBudget Tokens = 450
)

// Ask answers questions from x, the index of this output. No line is shown twice.
func (o *Output) Ask(x *index.Index, questions []string, options AskOptions) (Answers, error) {
	if options.Page > maxPages {
		return Answers{}, fmt.Errorf("there are at most %d pages; ask a narrower question", maxPages)
	}
	results := make([]index.Result, len(questions))
	for i, q := range questions {
		var err error
		if results[i], err = x.Search(q, options.Within...); err != nil {
			return Answers{}, err
		}
	}
	budget := cmp.Or(max(options.Budget, 0), answerBudget+furtherBudget*Tokens(len(questions)-1))
	s := newSelector(o, options.Within)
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
		answer := Answer{Question: q, Found: results[i].Relevant, Absent: results[i].Absent}
		// What one answer leaves unspent goes to those after it.
		share := budget/Tokens(len(questions)-i) - costOf(heading+answer.remark())
		var rest []Span
		if answer.Found {
			answer.Lines, answer.Above, rest = s.choose(q, results[i].Hits, share)
		} else if s.current == 1 {
			answer.Lines, _, _ = s.choose(q, results[i].Hits, min(share, guessBudget))
		}
		section := heading + numbered(answer.Lines) + answer.remark()
		text.WriteString(section)
		budget -= costOf(section)
		answers.Each, answers.Lines, answers.Rest = append(answers.Each, answer), append(answers.Lines, answer.Lines...), append(answers.Rest, rest...)
	}
	answers.Text, answers.Rest = text.String(), s.unseen(answers.Rest)
	return answers
}

// remark says what the lines of an answer cannot.
func (a Answer) remark() string {
	const mostNamed = 5
	var remarks []string
	switch {
	case !a.Found && len(a.Lines) > 0:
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
