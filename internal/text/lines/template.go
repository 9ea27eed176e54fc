package lines

import "strings"

// A Template identifies a line's wording, and is the one test of whether two lines are alike.
// Lines that differ only in spacing,
// punctuation and words with a digit in them or of hex letters alone (counts,
// times, hashes) share one.
type Template uint64

const (
	wordPart = 1 << iota
	digitPart
	notHexPart
)

var wordParts = func() (table [256]uint8) {
	for c := range table {
		switch {
		case c >= '0' && c <= '9':
			table[c] = wordPart | digitPart
		case c|0x20 >= 'a' && c|0x20 <= 'f':
			table[c] = wordPart
		case c|0x20 >= 'a' && c|0x20 <= 'z', c >= 0x80:
			table[c] = wordPart | notHexPart
		}
	}
	return table
}()

// TemplateOf returns the template of a tidied line.
func TemplateOf(text string) Template {
	const prime = 0x9e3779b97f4a7c15
	var sum uint64
	for i := 0; i < len(text); i++ {
		var word uint64
		var parts uint8
		start := i
		for ; i < len(text) && wordParts[text[i]] != 0; i++ {
			parts |= wordParts[text[i]]
			word = word*33 + uint64(text[i])
		}
		// One group of a UUID in fifty has no digit.
		if parts == wordPart|notHexPart || parts == wordPart && i-start < 4 {
			sum = (sum ^ sum>>29 ^ word) * prime
		}
	}
	return Template(sum)
}

// WithoutValues removes what a message quotes or brackets, and its paths, flags and
// other words that are not plain. Its template is then that of any message like it.
func WithoutValues(text string) string {
	var out strings.Builder
	for text = strings.TrimSpace(text); text != ""; text = TrimIndent(text) {
		word, plain := nextWord(text)
		if text = text[len(word):]; plain {
			out.WriteString(word + " ")
		}
	}
	return out.String()
}

// nextWord returns what text starts with, up to a space that is outside quotes and brackets.
func nextWord(text string) (word string, plain bool) {
	end, depth, quoted := 0, 0, false
	for ; end < len(text) && (text[end] != ' ' || depth > 0); end++ {
		switch c := text[end]; c {
		case '(', '[', '{', '<':
			if strings.ContainsAny(text[end:], ")]}>") {
				depth++
			}
		case ')', ']', '}', '>':
			depth = max(0, depth-1)
		case '"', '\'', '`':
			if closing := strings.IndexByte(text[end+1:], c); closing >= 0 && (end == 0 || !IsLetter(text[end-1])) {
				quoted, end = true, end+1+closing
			}
		}
	}
	word = text[:end]
	name := strings.TrimRight(word, ":,.;!?")
	return word, !quoted && name != "" && IsWordByte(name[0]) && !strings.ContainsAny(name, `/\=([{<`)
}
