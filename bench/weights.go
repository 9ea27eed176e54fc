package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/internal/app/expand"
	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/internal/ask/ollama"
	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/text/tokens"
	"github.com/pleat/pleat/query"
)

// A quiz asks every question in process, where a weight can be switched off.
type quiz struct {
	vectors            *index.WordVectors
	outputs            map[string]indexed
	labelled, offTopic []question
	// facts are what "why did it fail" should show, by case.
	facts map[string][][]string
	// failed is set by any question that cannot be asked.
	failed error
}

type indexed struct {
	output *query.Output
	index  *index.Index
}

const (
	// briefBudget holds a few lines, so it shows changes of order that the usual budget hides.
	briefBudget      query.Tokens = 250
	noticeableTokens              = 15
	whyItFailed                   = "why did it fail"
)

// benchWeights switches off each weight of questions, of search and of Ollama's embeddings in turn.
func benchWeights(e *environment) error {
	q, err := newQuiz(e)
	if err != nil {
		return err
	}
	return errors.Join(q.ablateQuestions(), q.ablateSearch(e), q.ablateEmbeddings())
}

func newQuiz(e *environment) (*quiz, error) {
	model, modelErr := e.wordModel()
	sets, setsErr := e.questionSets()
	facts, factsErr := e.factsOfFailure()
	if err := errors.Join(modelErr, setsErr, factsErr); err != nil {
		return nil, err
	}
	q := &quiz{vectors: index.OpenWordVectors(model.path), outputs: map[string]indexed{}, facts: facts}
	// A third of them keeps a run to minutes.
	for few := range slices.Chunk(offTopic(sets), 3) {
		q.offTopic = append(q.offTopic, few[0])
	}
	names := slices.Collect(maps.Keys(facts))
	for _, set := range sets {
		for _, one := range set.questions {
			q.labelled, names = append(q.labelled, one), append(names, one.Case)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		data, readErr := e.outputOf(name)
		data = fold.Redacted(data, nil).Bytes()
		x, indexErr := index.New(data)
		if err := errors.Join(readErr, indexErr); err != nil {
			return nil, err
		}
		q.outputs[name] = indexed{query.New(data), x}
	}
	return q, nil
}

// factsOfFailure returns the labelled facts of each CI log and failing run.
func (e *environment) factsOfFailure() (map[string][][]string, error) {
	logs, logsErr := e.ciLogs()
	runs, runsErr := e.recordedRuns("failures")
	facts := map[string][][]string{}
	for _, log := range logs {
		facts[log.Name] = log.Signals
	}
	for _, run := range runs {
		facts["failures/"+run.Name] = run.facts()
	}
	return facts, errors.Join(logsErr, runsErr)
}

func (q *quiz) ask(one question, options query.AskOptions) string {
	of := q.outputs[one.Case]
	questions, splitErr := query.Questions(one.Question)
	answers, err := of.output.Ask(of.index, questions, options)
	q.failed = errors.Join(q.failed, splitErr, err)
	return answers.Text
}

// marks count the replies that hold an answer, and those that say that nothing is relevant.
type marks struct {
	right, refused int
	meanTokens     float64
}

func (q *quiz) askAll(questions []question, options query.AskOptions) (m marks) {
	for _, one := range questions {
		reply := q.ask(one, options)
		if m.meanTokens += float64(tokens.Estimate(reply)) / float64(len(questions)); one.answeredBy(reply) {
			m.right++
		}
		if strings.Contains(reply, "[pleat: nothing relevant") {
			m.refused++
		}
	}
	return m
}

// judged counts the questions that were rightly taken to be about their output, or not.
func (q *quiz) judged(labelled, offTopic marks) int {
	return len(q.labelled) - labelled.refused + offTopic.refused
}

func (q *quiz) factsShown(options query.AskOptions) (shown int) {
	for name, facts := range q.facts {
		shown += len(facts) - len(missing(q.ask(question{Case: name, Question: whyItFailed}, options), facts))
	}
	return shown
}

func (q *quiz) ablateQuestions() error {
	fmt.Printf("%d questions, %d off-topic ones, and %q on %d outputs. Tokens are estimates.\n\n", len(q.labelled), len(q.offTopic), whyItFailed, len(q.facts))
	return ablation{
		weights: rank.OfQuestions(), noticeable: noticeableTokens, measure: q.measureQuestions,
		gains: []string{"Right by full text", "With word vectors", fmt.Sprintf("Both, in %d tokens", briefBudget), "Facts of failure", "Topic judged rightly"},
		costs: []string{"Mean tokens", "Off-topic tokens"},
	}.print()
}

func (q *quiz) measureQuestions() (outcome, error) {
	withVectors := query.AskOptions{WordVectors: q.vectors}
	byText, near, offTopic := q.askAll(q.labelled, query.AskOptions{}), q.askAll(q.labelled, withVectors), q.askAll(q.offTopic, withVectors)
	briefly := q.askAll(q.labelled, query.AskOptions{Budget: briefBudget}).right + q.askAll(q.labelled, query.AskOptions{Budget: briefBudget, WordVectors: q.vectors}).right
	o := outcome{[]int{byText.right, near.right, briefly, q.factsShown(withVectors), q.judged(near, offTopic)}, []float64{near.meanTokens, offTopic.meanTokens}}
	return o, errors.Join(q.failed, q.vectors.Err())
}

// ablateSearch puts the labelled questions to a stash of the whole corpus. It
// also asks why each program failed, for which any failed run of it is right.
func (q *quiz) ablateSearch(e *environment) error {
	service := expand.Service{Pipeline: pipeline.New(&settings.Settings{StashDir: filepath.Join(e.scratch, "quiz-stash"), SearchTimeout: time.Hour})}
	questions, refs, err := q.stashCorpus(e, service.Stash.Stores()[0])
	if err != nil {
		return err
	}
	fmt.Printf("%d searches of the corpus.\n\n", len(questions))
	measure := func() (outcome, error) {
		var first, listed int
		var mean float64
		for _, one := range questions {
			reply, err := service.Search(context.Background(), expand.SearchRequest{Question: one.Question})
			if err != nil {
				return outcome{}, err
			}
			place := slices.IndexFunc(reply.Hits, func(hit expand.Hit) bool { return slices.Contains(refs[one.Case], hit.Ref) })
			if place == 0 {
				first++
			}
			if mean += float64(tokens.Estimate(reply.Text)) / float64(len(questions)); place >= 0 {
				listed++
			}
		}
		return outcome{[]int{first, listed}, []float64{mean}}, nil
	}
	return ablation{rank.OfSearch(), []string{"The right output is first", "It is listed"}, []string{"Mean tokens"}, noticeableTokens, measure}.print()
}

// stashCorpus returns the questions for a search, and by their cases the refs that answer them.
func (q *quiz) stashCorpus(e *environment, store *cas.Store) (questions []question, refs map[string][]cas.Ref, err error) {
	questions, refs = slices.Clone(q.labelled), map[string][]cas.Ref{}
	put := func(data []byte, run cas.Run, cases ...string) {
		digest, putErr := store.Put(fold.Redacted(data, nil).Bytes())
		// The order of equally good blobs goes by their times.
		used := time.Now().Add(-time.Duration(len(refs)) * time.Minute)
		err = errors.Join(err, putErr, store.Record(digest, run), os.Chtimes(store.Path(digest), used, used))
		for _, name := range cases {
			refs[name] = append(refs[name], store.Ref(digest))
		}
	}
	logs, err := e.ciLogs()
	for _, log := range logs {
		put(log.Data, cas.Run{File: log.Path}, log.Name)
	}
	for _, folder := range []string{"commands", "failures", "asked"} {
		runs, runsErr := e.recordedRuns(folder)
		err = errors.Join(err, runsErr)
		for _, run := range runs {
			cases := []string{folder + "/" + run.Name}
			if text := "why did " + filepath.Base(run.Argv[0]) + " fail"; run.Exit != 0 && len(run.Argv) > 1 {
				if cases = append(cases, text); refs[text] == nil {
					questions = append(questions, question{Case: text, Question: text})
				}
			}
			put([]byte(run.output()), cas.Run{Command: run.Argv, Exit: &run.Exit}, cases...)
		}
	}
	return questions, refs, err
}

// ablateEmbeddings comes last, since it leaves the indexes ranking by meaning.
func (q *quiz) ablateEmbeddings() error {
	if embeddingSettings() == nil {
		return nil
	}
	asked := map[string][]string{}
	for _, one := range slices.Concat(q.labelled, q.offTopic) {
		parts, _ := query.Questions(one.Question) // ask reports an error
		asked[one.Case] = append(asked[one.Case], parts...)
	}
	ctx := context.Background()
	model, err := ollama.Connect(ctx, ollama.Config{Host: os.Getenv("PLEAT_TEST_OLLAMA"), Model: os.Getenv("PLEAT_TEST_EMBED_MODEL"), Timeout: time.Minute})
	for name, questions := range asked {
		if err == nil {
			err = q.outputs[name].index.Embed(ctx, model, index.EmbedOptions{Questions: questions})
		}
	}
	if err != nil {
		return err
	}
	fmt.Printf("%d questions and %d off-topic ones with Ollama.\n\n", len(q.labelled), len(q.offTopic))
	measure := func() (outcome, error) {
		labelled, offTopic := q.askAll(q.labelled, query.AskOptions{}), q.askAll(q.offTopic, query.AskOptions{})
		briefly := q.askAll(q.labelled, query.AskOptions{Budget: briefBudget})
		return outcome{[]int{labelled.right, briefly.right, q.judged(labelled, offTopic)}, []float64{labelled.meanTokens, offTopic.meanTokens}}, q.failed
	}
	gains := []string{"Right", fmt.Sprintf("In %d tokens", briefBudget), "Topic judged rightly"}
	return ablation{rank.OfEmbeddings(), gains, []string{"Mean tokens", "Off-topic tokens"}, noticeableTokens, measure}.print()
}
