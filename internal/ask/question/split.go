package question

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Split returns the questions in a prompt. It parts them at question marks,
// semicolons, line ends and commas, but not inside quotes or brackets, and not
// at a comma that only joins the clauses of one question.
func Split(prompt string) []string {
	var questions []string
	for _, sentence := range cut(prompt, endsSentence) {
		questions = append(questions, splitAtCommas(sentence)...)
	}
	return questions
}

func endsSentence(r rune, next string) bool {
	return r == '\n' || r == '？' || r == '；' || (r == '?' || r == ';') && (strings.HasPrefix(next, " ") || strings.HasPrefix(next, ","))
}

func splitAtCommas(sentence string) []string {
	clauses := cut(sentence, func(r rune, next string) bool {
		// A comma in front of a digit groups thousands, or lists numbers.
		return r == '，' || r == ',' && (next == "" || next[0]-'0' > 9)
	})
	asks := slices.ContainsFunc(clauses, isAsking)
	var questions []string
	start, end, open := 0, 0, false
	for _, clause := range clauses {
		from := end + strings.Index(sentence[end:], clause)
		if end > 0 && !open && !leansBack(clause, asks) {
			questions, start = append(questions, sentence[start:end]), from
		}
		if end == 0 {
			start = from
		}
		end = from + len(clause)
		open = leadsOn(clause, asks) && (open || start == from)
	}
	if end > 0 {
		questions = append(questions, sentence[start:end])
	}
	return questions
}

func plainWords(clause string) []string {
	return strings.FieldsFunc(strings.ToLower(clause), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("?!'’", r) })
}

func among(list, word string) bool { return strings.Contains(list, " "+word+" ") }

const (
	askers       = " what which why how where when who whose is are was were does do did has have had can could should will would must show list give tell find name any "
	conjunctions = " and but so or yet nor then because though although while with without as compared versus vs not including except especially such like e.g. i.e. if unless please exactly rather instead "
	prepositions = " in on at of for from to after before during among between inside within under given since if once according regarding about with besides "
	pronouns     = " it its they them their that those one ones there "
	// verbs make a clause a statement, which sets the scene for the question after it.
	verbs = " i we is are was were has have had fails failed crashed crashes broke went returned says said shows looks seems got "
)

func isAsking(clause string) bool {
	words := plainWords(clause)
	if len(words) > 1 && (among(conjunctions, words[0]) || among(prepositions, words[0])) {
		words = words[1:]
	}
	return len(words) > 0 && among(askers, words[0])
}

// leansBack reports whether a clause means little without the one before it.
func leansBack(clause string, asks bool) bool {
	words := plainWords(clause)
	if len(words) == 0 || among(conjunctions, words[0]) || among(prepositions, words[0]) && !isAsking(clause) {
		return true
	}
	subject := len(Parse(clause).Concepts)
	refers := slices.ContainsFunc(words, func(word string) bool { return among(pronouns, word) })
	return subject == 0 && !Parse(clause).AboutFailure || asks && refers && subject < 2 && !Parse(clause).AboutFailure
}

// leadsOn reports whether a clause prepares the one after it.
func leadsOn(clause string, asks bool) bool {
	words := plainWords(clause)
	if len(words) == 0 || isAsking(clause) && !among(prepositions, words[0]) {
		return false
	}
	states := slices.ContainsFunc(words, func(word string) bool { return among(verbs, word) })
	return among(prepositions, words[0]) || asks && states || len(Parse(clause).Concepts) == 0 && !Parse(clause).AboutFailure
}

// cut splits text after each separator that is outside quotes and brackets, and
// drops what is empty. A question mark stays with its question.
func cut(text string, separates func(r rune, next string) bool) []string {
	var pieces []string
	start := 0
	add := func(end int) {
		if piece := strings.Trim(text[start:end], " \t\r\n,;，；"); piece != "" {
			pieces = append(pieces, piece)
		}
		start = end
	}
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if length := enclosedLen(text, i); length > 0 {
			i += length
		} else if i += size; separates(r, text[i:]) {
			add(i)
		}
	}
	add(len(text))
	return pieces
}

var closers = map[rune]rune{'"': '"', '\'': '\'', '`': '`', '“': '”', '‘': '’', '「': '」', '(': ')', '[': ']', '{': '}', '<': '>', '（': '）'}

// enclosedLen measures the quotation or bracket that opens at i, or returns 0.
func enclosedLen(text string, i int) int {
	opener, size := utf8.DecodeRuneInString(text[i:])
	closer, opens := closers[opener]
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	if !opens || opener == '\'' && unicode.IsLetter(before) {
		return 0
	}
	depth := 1
	for at, r := range text[i+size:] {
		end := i + size + at + utf8.RuneLen(closer)
		switch r {
		case closer:
			if after, _ := utf8.DecodeRuneInString(text[end:]); r == '\'' && unicode.IsLetter(after) {
				continue // an apostrophe
			}
			if depth--; depth == 0 {
				return end - i
			}
		case opener:
			depth++
		}
	}
	return 0
}
