package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A question is answered when the reply holds any of its Answers.
type question struct {
	Case, Kind, Question string
	Answers              []string
}

var questionKinds = []string{"identifier", "natural", "failure", "paraphrase"}

// unseenQuestions are further model-labelled questions on the CI logs. They were
// kept unseen for full text, but the weights of word vectors were chosen with them.
//
//go:embed testdata/unseen-questions.jsonl
var unseenQuestions []byte

// moreQuestions are model-labelled too, and mostly paraphrases, on logs and runs that the other sets leave out.
//
//go:embed testdata/more-questions.jsonl
var moreQuestions []byte

// offTopicQuestions, one a line, are about nothing in the corpus.
//
//go:embed testdata/off-topic-questions.txt
var offTopicQuestions string

// A questionSet has a target for the share of right answers with word vectors.
type questionSet struct {
	title     string
	questions []question
	target    float64
}

func (e *environment) questionSets() ([]questionSet, error) {
	onLogs, logsErr := os.ReadFile(filepath.Join(e.corpus, "questions.jsonl"))
	onRuns, runsErr := os.ReadFile(filepath.Join(e.corpus, "run-questions.jsonl"))
	if err := cmp.Or(logsErr, runsErr); err != nil {
		return nil, fmt.Errorf("%w; name the data with -corpus DIR", err)
	}
	var errs []error
	decode := func(data []byte) []question {
		questions, err := decodeQuestions(data)
		errs = append(errs, err)
		return questions
	}
	sets := []questionSet{
		{"questions.jsonl", decode(onLogs), 0.87},
		{"run-questions.jsonl", decode(onRuns), 0.95},
		{"unseen-questions.jsonl", decode(unseenQuestions), 0.85},
		{"more-questions.jsonl", decode(moreQuestions), 0.85},
	}
	return sets, errors.Join(errs...)
}

// offTopic puts each off-topic question to each output that sets ask about.
func offTopic(sets []questionSet) (questions []question) {
	seen := map[string]bool{}
	for _, set := range sets {
		for _, q := range set.questions {
			if seen[q.Case] {
				continue
			}
			seen[q.Case] = true
			for text := range strings.Lines(offTopicQuestions) {
				questions = append(questions, question{Case: q.Case, Question: strings.TrimSpace(text)})
			}
		}
	}
	return questions
}

// outputOf returns the text of a case: a CI log by its name, or a recorded run by its folder.
func (e *environment) outputOf(name string) ([]byte, error) {
	if !strings.Contains(name, "/") {
		return os.ReadFile(filepath.Join(e.corpus, "ci-logs", name, "raw.log"))
	}
	stdout, outErr := os.ReadFile(filepath.Join(e.corpus, name, "stdout"))
	stderr, errErr := os.ReadFile(filepath.Join(e.corpus, name, "stderr"))
	return append(stdout, stderr...), errors.Join(outErr, errErr)
}

func (q question) answeredBy(reply string) bool {
	return slices.ContainsFunc(q.Answers, func(answer string) bool { return strings.Contains(reply, answer) })
}

func decodeQuestions(data []byte) ([]question, error) {
	var questions []question
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var q question
		if err := decoder.Decode(&q); err != nil {
			return nil, err
		}
		questions = append(questions, q)
	}
	return questions, nil
}

// stashFile reads a file into the stash, and returns its ref.
func (e *environment) stashFile(env []string, path string) (string, error) {
	out, err := e.pleat(env, "read", path, "--json")
	ref := regexp.MustCompile(`"ref":"([0-9a-f]+)"`).FindStringSubmatch(out)
	if err == nil && ref == nil {
		err = fmt.Errorf("reading %s gave no ref: %.200s", path, out)
	}
	if err != nil {
		return "", err
	}
	return ref[1], nil
}

// A tally counts the answers of one method.
type tally struct {
	asked, right map[string]int
	tokens       int
}

func (t tally) share(kind string) float64 { return float64(t.right[kind]) / float64(t.asked[kind]) }

func (t tally) meanTokens() int { return t.tokens / t.asked[""] }

func (t tally) row(method, target string) []string {
	row := []string{method}
	for _, kind := range questionKinds {
		row = append(row, fmt.Sprintf("%d/%d", t.right[kind], t.asked[kind]))
	}
	return append(row, fmt.Sprintf("%.3f", t.share("")), fmt.Sprint(t.meanTokens()), target)
}

func (e *environment) score(questions []question, ask func(question) (string, error)) (tally, error) {
	t := tally{asked: map[string]int{}, right: map[string]int{}}
	for _, q := range questions {
		reply, err := ask(q)
		if err != nil {
			return t, err
		}
		t.tokens += countTokens(reply)
		right := q.answeredBy(reply)
		for _, kind := range []string{q.Kind, ""} {
			if t.asked[kind]++; right {
				t.right[kind]++
			}
		}
		if e.verbose && !right && len(q.Answers) > 0 {
			fmt.Printf("missed (%s, %s): %s\n", q.Case, q.Kind, q.Question)
		}
	}
	return t, nil
}

// grepBaseline is what an agent would do with a saved file: grep for the
// question's longest word, with context, and read the first 1,000 tokens.
func grepBaseline(q question) []string {
	words := regexp.MustCompile(`[\pL\d_]+`).FindAllString(q.Question, -1)
	longest := slices.MaxFunc(append(words, ""), func(a, b string) int { return len(a) - len(b) })
	return []string{"--grep", longest, "-i", "-C", "1", "--budget", "1000"}
}

func prompt(q question) []string { return []string{"--prompt", q.Question} }

// An asker puts questions to the binary, and stashes each case once.
type asker struct {
	*environment
	refs map[string]string
}

func (a asker) refOf(name string) (_ string, err error) {
	if a.refs[name] != "" {
		return a.refs[name], nil
	}
	data, err := a.outputOf(name)
	path := filepath.Join(a.scratch, "asked.log")
	if err = cmp.Or(err, os.WriteFile(path, data, 0o600)); err == nil {
		a.refs[name], err = a.stashFile(nil, path)
	}
	return a.refs[name], err
}

func (a asker) measure(questions []question, env []string, flags func(question) []string) (tally, error) {
	return a.score(questions, func(q question) (string, error) {
		ref, err := a.refOf(q.Case)
		if err != nil {
			return "", err
		}
		reply, err := a.pleat(env, append([]string{"expand-ref", ref}, flags(q)...)...)
		if err == nil && strings.Contains(reply, "answered from full text") {
			err = fmt.Errorf("the model was not used: %s", reply[strings.LastIndex(reply, "[pleat:"):])
		}
		return reply, err
	})
}

func benchQuestions(e *environment) error {
	sets, setsErr := e.questionSets()
	model, modelErr := e.wordModel()
	if err := errors.Join(setsErr, modelErr); err != nil {
		return err
	}
	a, ollama := asker{e, map[string]string{}}, embeddingSettings()
	for _, set := range sets {
		if err := a.compareMethods(set, model.settings(), ollama); err != nil {
			return err
		}
	}
	const offTopicLimit = 300
	questions := offTopic(sets)
	without, withoutErr := a.measure(questions, nil, prompt)
	with, withErr := a.measure(questions, model.settings(), prompt)
	if err := errors.Join(withoutErr, withErr); err != nil {
		return err
	}
	printTable([][]string{
		{fmt.Sprintf("%d off-topic questions", len(questions)), "Mean tokens", "Target"},
		{"Full text", fmt.Sprint(without.meanTokens()), ""},
		{"With word vectors", fmt.Sprint(with.meanTokens()), fmt.Sprintf("%d: %s", offTopicLimit, verdict(with.meanTokens() < offTopicLimit))},
	})
	return nil
}

// compareMethods prints the table of one set. With no settings for Ollama, it leaves that out.
func (a asker) compareMethods(set questionSet, words, ollama []string) error {
	const tokenLimit = 850
	grep, grepErr := a.measure(set.questions, nil, grepBaseline)
	fullText, textErr := a.measure(set.questions, nil, prompt)
	near, nearErr := a.measure(set.questions, words, prompt)
	if err := errors.Join(grepErr, textErr, nearErr); err != nil {
		return err
	}
	lost := slices.ContainsFunc(questionKinds, func(kind string) bool { return near.right[kind] < fullText.right[kind] })
	met := near.share("") >= set.target && near.meanTokens() <= tokenLimit && !lost
	rows := [][]string{
		{set.title, "Identifier", "Natural", "Failure", "Paraphrase", "All", "Mean tokens", "Target"},
		grep.row("grep for the longest word", ""), fullText.row("Full text", ""),
		near.row("With word vectors", fmt.Sprintf("%.2f in %d tokens, and no kind worse: %s", set.target, tokenLimit, verdict(met))),
	}
	if ollama != nil {
		fused, err := a.measure(set.questions, ollama, prompt)
		if err != nil {
			return err
		}
		rows = append(rows, fused.row("With Ollama", ""))
	}
	printTable(rows)
	return nil
}
