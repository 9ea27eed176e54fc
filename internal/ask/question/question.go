// Package question reads what someone asks of an output. A question is prose,
// never query syntax.
package question

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pleat/pleat/internal/ask/terms"
	"github.com/pleat/pleat/internal/rank"
)

// A Question is what to look for.
type Question struct {
	Concepts []Concept
	// Shapes are the kinds of value that would answer it.
	Shapes []terms.Shape
	// AboutFailure is set when it asks what went wrong.
	AboutFailure bool
	// First and Last are set when it asks for the earliest or latest of something.
	First, Last bool
}

// A Concept is one thing that a question names.
type Concept struct {
	// Text is how the question put it.
	Text string
	// Term is its term in the index. It is empty for a phrase, and for a literal that is no identifier.
	Term string
	// Literal is set when Text is a value, path or quotation, to find as it is written.
	Literal bool
	// Synonyms are other terms by which tools say it.
	Synonyms []string
	// Weight is 1 for a word of the subject, and less for one that most questions have.
	Weight float64
	// Part is set for a word that came out of a literal.
	Part bool
	// Proper is set for a word that has a capital inside a sentence, as the name of a tool does.
	Proper bool
	vague  bool
}

// maxConcepts bounds the work for a pasted paragraph.
const maxConcepts = 32

// Parse reads one question.
func Parse(text string) Question {
	var q Question
	lower := " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(`?!,;"()`, r)
	}), " ") + " "
	lower = strings.NewReplacer(". ", " ", ": ", " ", "’", "'").Replace(lower)
	for _, quoted := range quotations(text) {
		q.add(Concept{Text: quoted, Literal: true, Weight: 1})
	}
	phrases, spent := phrasesIn(lower)
	opening := true
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("，。？、：", r) }) {
		q.addField(field, spent, opening)
		opening = strings.ContainsAny(field[len(field)-1:], ".?!:")
	}
	for _, phrase := range phrases {
		q.add(phrase)
	}
	for _, cue := range shapeCues {
		if mentions(lower, cue.words) {
			q.Shapes = append(q.Shapes, cue.shape)
		}
	}
	q.AboutFailure = mentions(lower, failureCues) || slices.ContainsFunc(foreignFailureCues, func(cue string) bool { return strings.Contains(lower, cue) }) ||
		len(q.Concepts) == 0 && mentions(lower, "why happened")
	q.First, q.Last = mentions(lower, "first earliest initial"), mentions(lower, "last final latest end")
	return q
}

// mentions reports whether lower has one of words, in which _ stands for a space.
func mentions(lower, words string) bool {
	for word := range strings.FieldsSeq(words) {
		if among(lower, strings.ReplaceAll(word, "_", " ")) {
			return true
		}
	}
	return false
}

func quotations(text string) (quoted []string) {
	for i := 0; i < len(text); i++ {
		opener, size := utf8.DecodeRuneInString(text[i:])
		if length := enclosedLen(text, i); length > 2*size+1 && strings.ContainsRune("\"'`“‘「", opener) {
			quoted = append(quoted, text[i+size:i+length-size])
			i += length - 1
		}
	}
	return quoted
}

// addField adds what lies between two spaces. Words in spent belong to a phrase.
// An opening field starts a sentence.
func (q *Question) addField(field string, spent []string, opening bool) {
	field = strings.TrimFunc(field, func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
	for _, ending := range [...]string{"'s", "’s", "n't", "n’t"} {
		field = strings.TrimSuffix(field, ending)
	}
	if strings.IndexFunc(field, func(r rune) bool { return terms.Unspaced(string(r)) }) >= 0 {
		for identifier := range terms.Identifiers(field) {
			if !terms.Unspaced(identifier) {
				q.addField(identifier, spent, opening)
				continue
			}
			for _, pair := range terms.AppendWords(nil, identifier) {
				q.add(Concept{Text: pair, Term: pair, Literal: utf8.RuneCountInString(pair) == 1, Weight: 1, Part: true})
			}
		}
		return
	}
	words := terms.AppendAllWords(nil, field)
	compound := len(field) > 1 && (len(words) != 1 || words[0] != field) || field != "" && field[0]-'0' < 10
	if compound {
		whole := Concept{Text: field, Literal: true, Weight: 1}
		if len(words) > 1 && !strings.ContainsAny(field, "0123456789") {
			whole.Term = terms.Whole(words)
			whole.Synonyms = synonyms(whole.Term)
		}
		q.add(whole)
	}
	for _, word := range words {
		lower := strings.ToLower(word)
		if among(stopWords, lower) {
			continue
		}
		c := Concept{Text: lower, Term: terms.Stem(word), Weight: 1, Part: compound}
		if !compound {
			c.Synonyms = append(synonyms(c.Term), withoutPrefix(lower)...)
			c.Proper = !opening && word[0]-'A' < 26 && word[1:] == lower[1:]
		}
		if among(vagueWords, lower) || slices.Contains(spent, lower) {
			c.Weight, c.vague = rank.VagueWord.Value, true
		}
		q.add(c)
	}
}

// withoutPrefix returns the term for "format" from "reformatting", or nothing.
func withoutPrefix(word string) []string {
	const shortestRest = 5
	for _, prefix := range [...]string{"re", "un", "pre", "mis", "sub", "auto"} {
		if rest, ok := strings.CutPrefix(word, prefix); ok && len(terms.Stem(rest)) >= shortestRest {
			return []string{terms.Stem(rest)}
		}
	}
	return nil
}

func (q *Question) add(c Concept) {
	same := slices.IndexFunc(q.Concepts, func(other Concept) bool {
		return other.Literal == c.Literal && (strings.EqualFold(other.Text, c.Text) || !c.Literal && c.Term != "" && other.Term == c.Term)
	})
	switch {
	case same >= 0 && c.Weight > q.Concepts[same].Weight:
		q.Concepts[same] = c
	case same < 0 && len(q.Concepts) < maxConcepts:
		q.Concepts = append(q.Concepts, c)
	}
}

// Vague reports whether c says little about the subject.
func (c Concept) Vague() bool { return c.vague }

// Name reports whether c is a name or value, and not just words with a hyphen.
func (c Concept) Name() bool {
	return c.Literal && strings.ContainsFunc(c.Text, func(r rune) bool { return r != '-' && !unicode.IsLower(r) })
}

// NamesShape reports whether c is a word for a kind of value, such as "version".
func (c Concept) NamesShape() bool {
	return slices.ContainsFunc(shapeCues[:], func(cue shapeCue) bool { return among(" "+cue.words+" ", strings.ReplaceAll(c.Text, " ", "_")) })
}

// Subject reports whether c names something, beyond the fact of failure.
func (c Concept) Subject() bool { return !c.Vague() && !among(" "+failureCues+" ", c.Text) }

// IsStopWord reports whether a word in lower case says nothing of a subject.
func IsStopWord(word string) bool { return among(stopWords, word) }

const stopWords = " a about all also am an and any anybody anyone anything anywhere are as at be been being both but by ca can could did do does doing each else " +
	"ever every for from get gets getting give go goes going gone got had happen happened happening happens has have having he her here his how i if in into is it its itself just me " +
	"much many must my of on or our please say says see she should show so some somebody someone something somewhere such tell than that the their them then there these they " +
	"this those to us very want was we went were what when where whether which while who whom whose why will with wo would you your "

// vagueWords are words that questions use freely and that lines may still have.
const vagueWords = " actual actually after again already among around back because before behind between came come complain complains current during end ended exact exactly " +
	"far final finally find first inside instead kind last left like line lines list log logs look looks made main make makes mention mentioned mentions more most name named need needed " +
	"no not now number numbers off one ones only other out output over overall own part point print printed put ran really refer report reported reports result run running runs same set " +
	"still sort take takes thing things through too took try under up use used uses using value values way without work job step "

const failureCues = "fail fails failed failing failure failures error errors errored wrong broke broken break breaks breaking crash crashed crashes crashing " +
	"problem problems root_cause the_cause culprit exception exceptions panic panicked traceback stack_trace stacktrace red died die aborted rejected " +
	"assertion regression unsuccessful not_pass didn't_pass not_passing not_work not_working didn't_work doesn't_work not_succeed didn't_succeed not_compile won't_compile doesn't_compile " +
	"blew_up blow_up fix to_blame non-zero nonzero exit_code exit_status go_bad went_bad unhappy"

var foreignFailureCues = []string{"失败", "失敗", "错误", "錯誤", "报错", "エラー", "실패", "오류", "ошибк", "fehler", "fehlgeschlagen", "erreur", "échec", "échou", "falló", "fallo"}

// A shapeCue lists the words that ask for a kind of value.
type shapeCue struct {
	shape terms.Shape
	words string
}

var shapeCues = [...]shapeCue{
	{terms.Version, "version versions release tag"},
	{terms.Duration, "how_long how_fast how_slow how_quickly duration durations elapsed slowest longest fastest seconds minutes much_time timing"},
	{terms.Size, "how_big how_large size sizes bytes kilobytes megabytes gigabytes largest biggest much_memory much_ram much_disk much_space much_storage much_data"},
	{terms.Count, "how_many number_of count tally total totals port"},
	{terms.Percent, "percent percentage rate coverage how_far"},
	{terms.Position, "which_line what_line line_number where"},
	{terms.URL, "url link endpoint website"},
	{terms.Hash, "commit sha hash digest checksum revision"},
}
