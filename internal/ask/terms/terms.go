// Package terms turns lines of logs and code, and questions about them, into
// the terms of the full-text index.
package terms

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// maxWordBytes keeps out encoded data; no name is that long.
const maxWordBytes = 100

func isDigit(c byte) bool  { return c-'0' < 10 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return c|0x20-'a' < 26 }

// isUnspaced reports whether r is of a script that puts no spaces between words.
func isUnspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// Unspaced reports whether an identifier is a run of CJK or Thai text.
func Unspaced(identifier string) bool {
	r, _ := utf8.DecodeRuneInString(identifier)
	return isUnspaced(r)
}

// Identifiers yields the runs of letters, digits and underscores in text.
// Unspaced text is a run of its own.
func Identifiers(text string) iter.Seq[string] {
	const gap, spaced, unspaced = 0, 1, 2
	return func(yield func(string) bool) {
		start, run := 0, gap
		for i, r := range text {
			class := gap
			switch {
			case r < utf8.RuneSelf:
				if c := byte(r); isLetter(c) || isDigit(c) || c == '_' {
					class = spaced
				}
			case isUnspaced(r):
				class = unspaced
			case unicode.IsLetter(r) || unicode.IsMark(r):
				class = spaced
			}
			if class != run {
				if run != gap && !yield(text[start:i]) {
					return
				}
				start, run = i, class
			}
		}
		if run != gap {
			yield(text[start:])
		}
	}
}

// AppendWords appends the words of an identifier, as they are written: it
// splits at underscores, digits and changes of case. Numbers, hashes and lone
// letters are values, not words. Unspaced text gives each pair of characters.
func AppendWords(words []string, identifier string) []string {
	if identifier[0] >= utf8.RuneSelf && Unspaced(identifier) {
		return appendPairs(words, identifier)
	}
	for identifier != "" {
		var piece string
		piece, identifier, _ = strings.Cut(identifier, "_")
		if len(piece) < 2 || len(piece) > maxWordBytes || isRandom(piece) {
			continue
		}
		start := 0
		for i := 0; i <= len(piece); i++ {
			ends := i == len(piece) || isDigit(piece[i])
			if !ends && !startsHump(piece, i) {
				continue
			}
			if i-start > 1 {
				words = append(words, piece[start:i])
			}
			if start = i; ends {
				start++
			}
		}
	}
	return words
}

// startsHump finds the second word of both camelCase and HTTPServer, but not of URLs.
func startsHump(piece string, i int) bool {
	if i == 0 || !isUpper(piece[i]) {
		return false
	}
	return !isUpper(piece[i-1]) || i+2 < len(piece) && piece[i+1]-'a' < 26 && piece[i+2]-'a' < 26
}

// isRandom reports whether piece mixes letters and digits as a hash or an id does.
func isRandom(piece string) bool {
	changes, digits, hex := 0, 0, true
	for i := range len(piece) {
		if isDigit(piece[i]) {
			digits++
		} else if piece[i]|0x20-'a' >= 6 && (i != 1 || piece[i] != 'x') {
			hex = false
		}
		if i > 0 && isDigit(piece[i]) != isDigit(piece[i-1]) {
			changes++
		}
	}
	return digits > 0 && (hex || changes >= 4 && changes*6 > len(piece))
}

func appendPairs(words []string, run string) []string {
	if utf8.RuneCountInString(run) == 1 {
		return append(words, run)
	}
	for {
		_, first := utf8.DecodeRuneInString(run)
		_, second := utf8.DecodeRuneInString(run[first:])
		if second == 0 {
			return words
		}
		words, run = append(words, run[:first+second]), run[first:]
	}
}

// AppendAllWords appends the words of every identifier in text.
func AppendAllWords(words []string, text string) []string {
	for identifier := range Identifiers(text) {
		words = AppendWords(words, identifier)
	}
	return words
}

// Whole returns the term for an identifier of several words, which is the same
// for read_file, readFile and READFILE.
func Whole(words []string) string { return Stem(strings.Join(words, "")) }

// Stem returns the term for a word: "fail" for "Failed" and "failing".
func Stem(word string) string {
	word = strings.ToLower(word)
	if len(word) <= 3 || !isLetter(word[len(word)-1]) {
		return word
	}
	if regular, ok := irregular[word]; ok {
		return regular
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// irregular are the forms, common in tools' output, that the stemmer leaves apart.
var irregular = map[string]string{
	"built": "build", "failure": "fail", "failures": "fail", "found": "find", "took": "take", "taken": "take",
	"wrote": "write", "written": "write", "broke": "break", "broken": "break", "sent": "send", "kept": "keep",
	"threw": "throw", "thrown": "throw", "chose": "choos", "chosen": "choos", "hung": "hang", "caught": "catch",
	"spent": "spend", "lost": "lose", "began": "begin", "children": "child", "indices": "index",
}

// A Token is something in a line that has a term: a word, an identifier of
// several words, or the shape of a value.
type Token struct {
	text   string
	isWord bool
}

// Term returns the token's term in the index.
func (t Token) Term() string {
	if t.text[0] == '#' {
		return t.text
	}
	return Stem(t.text)
}

// Word returns a word in lower case, and "" for any other token.
func (t Token) Word() string {
	if t.isWord {
		return t.text
	}
	return ""
}

// Tokens yields the tokens of a tidied line, its words in their order.
func Tokens(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		words := make([]string, 0, 8)
		for identifier := range Identifiers(text) {
			words = AppendWords(words[:0], identifier)
			for _, word := range words {
				if !yield(Token{strings.ToLower(word), true}) {
					return
				}
			}
			compound := len(words) > 1 && len(identifier) <= maxWordBytes && !Unspaced(identifier)
			if compound && !yield(Token{text: strings.ToLower(strings.Join(words, ""))}) {
				return
			}
		}
		for _, shape := range appendShapes(words[:0], text) {
			if !yield(Token{text: shape}) {
				return
			}
		}
	}
}
