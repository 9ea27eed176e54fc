package question

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/ask/terms"
)

//go:embed synonyms.txt
var thesaurus string

// eachEntry visits the words that a question may use, with those that a tool may print for them.
func eachEntry(visit func(asked, printed string)) {
	for line := range strings.Lines(thesaurus) {
		if line[0] == '#' {
			continue
		}
		asked, printed, oneWay := strings.Cut(line, ">")
		if !oneWay {
			printed = asked
		}
		for word := range strings.FieldsSeq(asked) {
			visit(word, printed)
		}
	}
}

func appendTerms(found []string, printed, except string) []string {
	for word := range strings.FieldsSeq(printed) {
		if term := terms.Stem(word); term != except && !strings.Contains(word, "_") && !slices.Contains(found, term) {
			found = append(found, term)
		}
	}
	return found
}

func synonyms(term string) (found []string) {
	eachEntry(func(asked, printed string) {
		// Stemming the whole list would take longer than the search.
		if strings.HasPrefix(asked, term[:min(len(term), 2)]) && terms.Stem(asked) == term {
			found = appendTerms(found, printed, term)
		}
	})
	return found
}

// phrasesIn returns the phrases of the thesaurus that lower has, and their words.
func phrasesIn(lower string) (phrases []Concept, words []string) {
	joined := strings.NewReplacer(" ", "_", "-", "_").Replace(lower)
	eachEntry(func(asked, printed string) {
		if strings.Contains(asked, "_") && strings.Contains(joined, "_"+asked+"_") {
			phrases = append(phrases, Concept{Text: strings.ReplaceAll(asked, "_", " "), Synonyms: appendTerms(nil, printed, ""), Weight: 1})
			words = append(words, strings.Split(asked, "_")...)
		}
	})
	return phrases, words
}
