// Package tokens estimates what a text costs a language model, without loading
// a vocabulary. It follows how o200k_base splits text into words, digit groups
// and runs of punctuation, and charges each piece a typical price.
package tokens

import (
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

// A Count is an estimated number of tokens.
type Count int

// String groups thousands.
func (c Count) String() string { return humanize.Comma(int64(c)) }

// A text longer than windows*windowBytes is priced from evenly spread samples.
const (
	windows     = 256
	windowBytes = 1024
)

// Estimate returns about how many tokens text takes, in bounded time.
func Estimate(text string) Count {
	if len(text) <= windows*windowBytes {
		return Count((price(text) + whole - 1) / whole)
	}
	sum := 0
	for w := range windows {
		start := w * (len(text) / windows)
		sum += price(text[start : start+windowBytes])
	}
	return Count(float64(sum) / whole * float64(len(text)) / (windows * windowBytes))
}

// whole is the price of one token; pieces cost hundredths.
const whole = 100

func price(text string) int {
	sum := 0
	for i := 0; i < len(text); {
		var cost, end int
		switch c := text[i]; {
		case isLower(c) || isUpper(c):
			cost, end = word(text, i)
		case isDigit(c):
			end = run(text, i, isDigit)
			cost = (end - i + 2) / 3 * whole
		case isSpace(c):
			cost, end = spacing(text, i)
		case c < ' ':
			cost, end = whole, i+1
		case c < utf8.RuneSelf:
			cost, end = punctuation(text, i)
		default:
			cost, end = wideRune(text, i)
		}
		sum, i = sum+cost, end
	}
	return sum
}

func word(text string, start int) (cost, end int) {
	capitals := run(text, start, isUpper)
	end = run(text, capitals, isLower)
	length := end - start
	switch {
	case end < len(text) && isDigit(text[end]) && start > 0 && isDigit(text[start-1]):
		return whole + 45*max(0, length-2), end // inside a hash or base64
	case capitals-start > 1:
		return whole + 22*max(0, length-3), end
	case start > 0 && text[start-1] == ' ':
		return whole + 16*max(0, length-6), end // the vocabulary is richest after a space
	}
	return whole + 15*max(0, length-4), end
}

func spacing(text string, start int) (cost, end int) {
	end = run(text, start, isSpace)
	lastBreak := start - 1
	for i := start; i < end; i++ {
		if text[i] == '\n' || text[i] == '\r' {
			lastBreak = i
		}
	}
	if lastBreak >= start && (start == 0 || !isPunctuation(text[start-1])) {
		cost = whole
	}
	indent := end - lastBreak - 1
	if indent > 1 {
		cost += whole
	}
	if indent > 0 && (end == len(text) || isDigit(text[end]) || text[end-1] == '\t' && !isLower(text[end])) {
		cost += whole // otherwise the last space joins what follows
	}
	return cost + (end-start)/48*whole, end
}

func punctuation(text string, start int) (cost, end int) {
	end = run(text, start, isPunctuation)
	joinsWord := end < len(text) && (isLower(text[end]) || isUpper(text[end])) && (start == 0 || text[start-1] != ' ')
	if end-start == 1 && joinsWord {
		return 25, end
	}
	changes := 0
	for i := start + 1; i < end; i++ {
		if text[i] != text[i-1] {
			changes++
		}
	}
	return whole + 10*min(changes, 2) + 45*max(0, changes-2) + 3*(end-start-1-changes), end
}

func wideRune(text string, start int) (cost, end int) {
	r, size := utf8.DecodeRuneInString(text[start:])
	switch {
	case size == 4:
		cost = 2 * whole
	case size == 2:
		cost = 35
	case unicode.In(r, unicode.Hiragana, unicode.Katakana):
		cost = 50
	case unicode.IsLetter(r):
		cost = 75
	case start >= size && size > 1 && text[start-size:start] == text[start:start+size]:
		cost = 15 // a ruled line or a progress bar
	default:
		cost = 120
	}
	return cost, start + size
}

func run(text string, i int, in func(byte) bool) int {
	for i < len(text) && in(text[i]) {
		i++
	}
	return i
}

func isLower(c byte) bool { return c-'a' < 26 }
func isUpper(c byte) bool { return c-'A' < 26 }
func isDigit(c byte) bool { return c-'0' < 10 }
func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }
func isPunctuation(c byte) bool {
	return c > ' ' && c < utf8.RuneSelf && !isLower(c) && !isUpper(c) && !isDigit(c)
}
