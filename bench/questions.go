package main

import (
	"bytes"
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

// unseenQuestions are further model-labelled questions on the same logs. Nothing
// is tuned on them: once something is, replace them.
//
//go:embed testdata/unseen-questions.jsonl
var unseenQuestions []byte

func (e *environment) questions() ([]question, error) {
	data, err := os.ReadFile(filepath.Join(e.corpus, "questions.jsonl"))
	if err != nil {
		return nil, fmt.Errorf("%w; name the data with -corpus DIR", err)
	}
	return decodeQuestions(data)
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

func (t tally) row(method string, target float64) []string {
	row := []string{method}
	for _, kind := range questionKinds {
		row = append(row, fmt.Sprintf("%d/%d", t.right[kind], t.asked[kind]))
	}
	mean, goal := t.tokens/t.asked[""], ""
	if target > 0 {
		goal = fmt.Sprintf("%.2f in 1,000 tokens: %s", target, verdict(t.share("") >= target && mean <= 1000))
	}
	return append(row, fmt.Sprintf("%.2f", t.share("")), fmt.Sprint(mean), goal)
}

func (e *environment) score(questions []question, ask func(question) (string, error)) (tally, error) {
	t := tally{asked: map[string]int{}, right: map[string]int{}}
	for _, q := range questions {
		reply, err := ask(q)
		if err != nil {
			return t, err
		}
		t.tokens += countTokens(reply)
		right := slices.ContainsFunc(q.Answers, func(answer string) bool { return strings.Contains(reply, answer) })
		for _, kind := range []string{q.Kind, ""} {
			if t.asked[kind]++; right {
				t.right[kind]++
			}
		}
		if e.verbose && !right {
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

func benchQuestions(e *environment) error {
	corpus, corpusErr := e.questions()
	unseen, unseenErr := decodeQuestions(unseenQuestions)
	if err := errors.Join(corpusErr, unseenErr); err != nil {
		return err
	}
	embedding := embeddingSettings()
	return errors.Join(e.scoreMethods("Corpus questions", corpus, embedding), e.scoreMethods("Unseen questions", unseen, embedding))
}

// scoreMethods prints the table of one set of questions. With no settings for embedding, it leaves that out.
func (e *environment) scoreMethods(title string, questions []question, embedding []string) (err error) {
	refs := map[string]string{}
	for _, q := range questions {
		if refs[q.Case] == "" {
			if refs[q.Case], err = e.stashFile(nil, filepath.Join(e.corpus, "ci-logs", q.Case, "raw.log")); err != nil {
				return err
			}
		}
	}
	rows := [][]string{{title, "Identifier", "Natural", "Failure", "Paraphrase", "All", "Mean tokens", "Target"}}
	measure := func(method string, target float64, env []string, flags func(question) []string) (tally, error) {
		t, err := e.score(questions, func(q question) (string, error) {
			reply, err := e.pleat(env, append([]string{"expand-ref", refs[q.Case]}, flags(q)...)...)
			if err == nil && strings.Contains(reply, "answered from full text") {
				err = fmt.Errorf("embeddings were not used: %s", reply[strings.LastIndex(reply, "[pleat:"):])
			}
			return reply, err
		})
		if err == nil {
			rows = append(rows, t.row(method, target))
		}
		return t, err
	}
	prompt := func(q question) []string { return []string{"--prompt", q.Question} }
	if _, err := measure("grep for the longest word", 0, nil, grepBaseline); err != nil {
		return err
	}
	fullText, err := measure("Full text", 0.80, nil, prompt)
	if err != nil {
		return err
	}
	if embedding == nil {
		printTable(rows)
		return nil
	}
	fused, err := measure("Full text and embeddings", 0.87, embedding, prompt)
	if err != nil {
		return err
	}
	printTable(rows)
	fmt.Printf("Embeddings do not lower the score on identifiers: %s\n\n", verdict(fused.right["identifier"] >= fullText.right["identifier"]))
	return nil
}
