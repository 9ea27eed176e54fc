package redact

import (
	"bytes"
	"strings"
)

// quoteAt returns the quote at i, with the backslashes that escape it inside a JSON string.
func quoteAt(text []byte, i int) string {
	for _, q := range [...]string{`"`, `'`, "`", `\"`, `\'`, `\\\"`} {
		if at(text, i) == q[0] && hasPrefix(text[i:], q) {
			return q
		}
	}
	return ""
}

// spliceAt returns the idiom at i with which a shell puts a single quote between single quotes, also escaped for JSON.
func spliceAt(text []byte, i int) string {
	if at(text, i) != '\'' {
		return ""
	}
	for _, splice := range [...]string{`'\''`, `'"'"'`, `'\\''`, `'\"'\"'`} {
		if hasPrefix(text[i:], splice) {
			return splice
		}
	}
	return ""
}

// openingQuote is quoteAt for the start of a value, which may have the triple quotes of TOML and Python, or be
// quoted inside a quoted script.
func openingQuote(text []byte, i int) string {
	q := quoteAt(text, i)
	if hasPrefix(text[min(i, len(text)):], cdata) {
		return cdata
	}
	if q == "" || q == "`" {
		return q
	}
	if splice := spliceAt(text, i); splice != "" {
		return splice
	}
	if quoteAt(text, i+len(q)) == q && quoteAt(text, i+2*len(q)) == q {
		return strings.Repeat(q, 3)
	}
	return q
}

func isTriple(q string) bool { return q == `"""` || q == `'''` }

// closerOf returns what ends a string that q opens.
func closerOf(q string) string {
	if q == cdata {
		return "]]>"
	}
	return q
}

const cdata = "<![CDATA["

// quoteBeforeName returns the quote of export 'NAME=two words', -e "NAME=two words" or an item of a list.
// Anywhere else the quotes may hold a script, in which a space ends the value.
func (a *assignment) quoteBeforeName(text []byte) string {
	start, q := a.name.end+1, at(text, a.name.start-1)
	if a.kind < secretName || at(text, a.name.end) != '=' || !oneOf(q, `"'`) || a.syntax == flagSyntax || at(text, start) == q && spliceAt(text, start) == "" {
		return ""
	}
	isItem := startsLine(text, a.name.start) && !hasPrefix(text[start:], `\"`)
	if isItem || hasSuffix(text[:a.name.start-1], "export ", "local ", "readonly ", "env ", "-e ", "--build-arg ") {
		return string(q)
	}
	return ""
}

// closingQuote returns the position of the quote q that closes a string, or else the end of the line.
func closingQuote(text []byte, i int, q string) int {
	q = closerOf(q)
	for ; i < len(text) && !isLineEnd(text[i]) && text[i] != 0; i++ {
		switch {
		case text[i] != q[0] || !hasPrefix(text[i:], q):
			if text[i] == '\\' && q != "}" && q != "]]>" && !isLineEnd(at(text, i+1)) && (q != "'" || spliceAt(text, i+1) == "") {
				i++
			}
		case q == "'" && spliceAt(text, i) != "":
			i += len(spliceAt(text, i)) - 1
		case q == "'" && at(text, i+1) == '\'' && !control.has(at(text, i+2)) && !oneOf(text[i+2], `,;)]}"`), // YAML and SQL double it
			q == "}" && at(text, i+1) == '}': // and so does ODBC
			i++
		case isTriple(q) && at(text, i+len(q)) == q[0]: // the value ends in a quote
		default:
			return i
		}
	}
	return i
}

// readBraces moves into ODBC's Password={…}, unless the braces are those of a template.
func (a *assignment) readBraces(text []byte) {
	start := a.value.start + 1
	isPassword := a.kind >= secretName || hasPrefixFold(text[a.name.start:], "pwd=")
	if a.quote != "" || !isPassword || !hasPrefix(text[a.name.end:], "={") || oneOf(at(text, start), `{"'`) {
		return
	}
	end := closingQuote(text[:min(len(text), start+maxJudged)], start, "}")
	inside := text[start:end]
	listed := at(text, end+1) == ';' || hasSuffix(text[:a.name.start], ";", "; ")
	isField := len(inside) <= 2 || !digit.some(inside) && len(bytes.TrimLeft(inside[nameByte.skip(inside, 0):], `[('"`)) == 0 ||
		isSecretsName(inside) && !upper.some(inside) || hasSuffix(inside, `']`, `"]`, `")`, `')`) || !digit.some(inside) && hasSuffix(inside, ")")
	if contains(inside, ";") && at(text, end) == '}' || listed && !isField && (at(text, end) == '}' || len(inside) == maxJudged) {
		a.kind, a.quote, a.value.start = passwordName, "}", start
	}
}

// yamlProperty returns the anchor or the tag that stands at i before a value. Most tags with one ! are left out,
// because what follows those names a secret, as in !Ref Password.
func yamlProperty(text []byte, i int) []byte {
	text = text[:min(len(text), i+maxJudged)]
	end := i
	switch {
	case hasPrefix(text[i:], "&mut ", "&dyn ", "&impl "): // Rust
	case hasPrefix(text[i:], "&", "!!", "!unsafe "):
		end = nameByte.skip(text, i+2)
	case hasPrefix(text[i:], "!<tag:"):
		end = wordEnd.find(text, i)
	}
	if end == i || !blank.has(at(text, end)) || control.has(at(text, blank.skip(text, end))) {
		return nil
	}
	return text[i:end]
}

// shellWordEnd returns the end of the value as a shell reads it, which joins pieces such as 'a'"b"c\ d.
// The value's own end is that of the first piece.
func (a *assignment) shellWordEnd(text []byte) int {
	isShell := a.syntax == envSyntax || a.syntax == flagSyntax || a.syntax == equalsSyntax
	i, bare := a.value.start, a.quote == ""
	switch {
	case !isShell, !bare && (quoteAt(text, a.value.end) != a.quote || !oneOf(a.quote[0], `'"`)):
		return a.value.end
	case !bare:
		i = a.value.end + 1
	}
	first := i
	for i < len(text) {
		if end := quotedPieceEnd(text, i); end > i {
			i, bare = end, false
		} else if next := at(text, i+1); text[i] == '\\' && (oneOf(next, " !$&;()<>|*?#") || quote.has(next) && startsPiece(at(text, i+2))) {
			i, bare = i+2, true
		} else if bare && !a.endsBareValue(text, i) || startsPiece(text[i]) {
			i, bare = i+1, true
		} else {
			break
		}
	}
	for bare && i > max(first, a.value.end) && closesOuter(text[a.value.start:i]) {
		i--
	}
	if i == first {
		return a.value.end
	}
	return max(i, a.value.end)
}

// quotedPieceEnd returns the position after the quoted piece of a shell word that starts at i, or else i.
func quotedPieceEnd(text []byte, i int) int {
	if !oneOf(text[i], `'"`) || !startsPiece(at(text, i+1)) && !hasPrefix(text[i:], `'"'`) {
		return i
	}
	if end := closingQuote(text[:min(len(text), i+maxJudged)], i+1, string(text[i:i+1])); at(text, end) == text[i] {
		return end + 1
	}
	return i
}

// startsPiece tells more of a word from the punctuation that follows a string in JSON, code or prose.
func startsPiece(b byte) bool { return (alnum | joiner).has(b) || oneOf(b, "!@#$") }
