package main

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/text/tokens"
	"github.com/pleat/pleat/query"
)

// An ablation asks every question in process, where a weight can be switched off.
type ablation struct {
	vectors            *index.WordVectors
	outputs            map[string]indexed
	labelled, offTopic []question
	// facts are what "why did it fail" should show, by case.
	facts map[string][][]string
}

type indexed struct {
	*query.Output
	index *index.Index
}

// An outcome counts what one setting of the weights got right, and its mean tokens.
type outcome struct {
	byText, withVectors, briefly, facts int
	tokens, offTopicTokens              float64
}

// briefBudget holds a few lines, so it shows changes of order that the usual budget hides.
const briefBudget query.Tokens = 250

func benchAblation(e *environment) error {
	a, err := newAblation(e)
	if err != nil {
		return err
	}
	all, err := a.measure()
	if err != nil {
		return err
	}
	rows := [][]string{
		{"Weight switched off", "Right by full text", "With word vectors", fmt.Sprintf("Both, in %d tokens", briefBudget), "Facts of failure", "Mean tokens", "Off-topic tokens", "Justified"},
		{"None", fmt.Sprint(all.byText), fmt.Sprint(all.withVectors), fmt.Sprint(all.briefly), fmt.Sprint(all.facts), fmt.Sprintf("%.0f", all.tokens), fmt.Sprintf("%.0f", all.offTopicTokens), ""},
	}
	weights := rank.OfQuestions()
	for _, name := range slices.Sorted(maps.Keys(weights)) {
		restore := weights[name].Off()
		without, err := a.measure()
		if restore(); err != nil {
			return err
		}
		rows = append(rows, without.minus(all).row(name))
	}
	fmt.Printf("%d questions, %d off-topic ones, and \"why did it fail\" on %d outputs. Tokens are estimates.\n\n", len(a.labelled), len(a.offTopic), len(a.facts))
	printTable(rows)
	return nil
}

func (o outcome) minus(base outcome) outcome {
	return outcome{
		o.byText - base.byText, o.withVectors - base.withVectors, o.briefly - base.briefly, o.facts - base.facts,
		o.tokens - base.tokens, o.offTopicTokens - base.offTopicTokens,
	}
}

// row judges a change: a weight is justified if answers are lost without it, or cost noticeably more.
func (o outcome) row(name string) []string {
	const noticeableTokens = 15
	justified := o.byText+o.withVectors+o.briefly+o.facts < 0 || max(o.tokens, o.offTopicTokens) >= noticeableTokens
	row := []string{name}
	for _, change := range []float64{float64(o.byText), float64(o.withVectors), float64(o.briefly), float64(o.facts), o.tokens, o.offTopicTokens} {
		row = append(row, fmt.Sprintf("%+.0f", change))
	}
	return append(row, map[bool]string{true: "yes", false: "NO"}[justified])
}

func newAblation(e *environment) (*ablation, error) {
	model, modelErr := e.wordModel()
	sets, setsErr := e.questionSets()
	facts, factsErr := e.factsOfFailure()
	if err := errors.Join(modelErr, setsErr, factsErr); err != nil {
		return nil, err
	}
	a := &ablation{vectors: index.OpenWordVectors(model.path), outputs: map[string]indexed{}, facts: facts}
	// A third of them keeps a run to minutes.
	for few := range slices.Chunk(offTopic(sets), 3) {
		a.offTopic = append(a.offTopic, few[0])
	}
	names := slices.Collect(maps.Keys(facts))
	for _, set := range sets {
		for _, q := range set.questions {
			a.labelled, names = append(a.labelled, q), append(names, q.Case)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		data, readErr := e.outputOf(name)
		data = fold.Redacted(data, nil).Bytes()
		x, indexErr := index.New(data)
		if err := errors.Join(readErr, indexErr); err != nil {
			return nil, err
		}
		a.outputs[name] = indexed{query.New(data), x}
	}
	return a, nil
}

// factsOfFailure returns the labelled facts of each CI log and failing run.
func (e *environment) factsOfFailure() (map[string][][]string, error) {
	logs, logsErr := e.ciLogs()
	files, filesErr := e.cases("failures", "case.json")
	facts, errs := map[string][][]string{}, []error{logsErr, filesErr}
	for _, log := range logs {
		facts[log.Name] = log.Signals
	}
	for _, file := range files {
		var c commandCase
		errs = append(errs, readJSON(file, &c))
		facts["failures/"+filepath.Base(filepath.Dir(file))] = slices.Collect(slices.Chunk(c.MustKeep, 1))
	}
	return facts, errors.Join(errs...)
}

func (a *ablation) measure() (o outcome, failed error) {
	ask := func(q question, options query.AskOptions) string {
		output := a.outputs[q.Case]
		questions, splitErr := query.Questions(q.Question)
		answers, err := output.Ask(output.index, questions, options)
		failed = errors.Join(failed, splitErr, err)
		return answers.Text
	}
	count := func(right *int, q question, options query.AskOptions) string {
		reply := ask(q, options)
		if q.answeredBy(reply) {
			*right++
		}
		return reply
	}
	withVectors := query.AskOptions{WordVectors: a.vectors}
	for _, q := range a.labelled {
		count(&o.byText, q, query.AskOptions{})
		count(&o.briefly, q, query.AskOptions{Budget: briefBudget})
		count(&o.briefly, q, query.AskOptions{Budget: briefBudget, WordVectors: a.vectors})
		o.tokens += float64(tokens.Estimate(count(&o.withVectors, q, withVectors))) / float64(len(a.labelled))
	}
	for _, q := range a.offTopic {
		o.offTopicTokens += float64(tokens.Estimate(ask(q, withVectors))) / float64(len(a.offTopic))
	}
	for name, facts := range a.facts {
		o.facts += len(facts) - len(missing(ask(question{Case: name, Question: "why did it fail"}, withVectors), facts))
	}
	return o, errors.Join(failed, a.vectors.Err())
}
