package redact

import "bytes"

// codePairs are the symbols that follow one another in code, templates and paths.
const codePairs = `(" ") (' ') [" "] [' '] {" "} () [] {} ${ $( {{ }} )) (( ]] [[ ]) )] ([ ({ }) ), ); ], ]; }, }; ", "; ', '; ` +
	`). ]. ". }. }/ }_ }- }: }" }$ /$ _$ -$ :$ "$ ($ $_ -> => :: ?. !. !( || && ?? == := ../ ./ // :/ ~/ __ _. ._ {. -- :- ": "" '' #{ %( %{ <% %> ` +
	`>( >, >; >> >) (& (* (_ [: :] ): )? \" **`

// noise scores how unlike anything that people write a word is, symbols included. It averages about +1.2 a byte on
// what a password manager makes, and -1 on code and paths.
func noise(word []byte) int {
	score := -wordiness(word)
	var open []byte
	for i, b := range word {
		if n := bytes.IndexByte([]byte(")]}"), b); n >= 0 {
			if len(open) > 0 && open[len(open)-1] == "([{"[n] {
				open = open[:len(open)-1]
			} else {
				score++
			}
		} else if oneOf(b, "([{") {
			open = append(open, b)
		}
		if i > 0 {
			score += symbolNoise(word[i-1], b)
		}
	}
	return score + len(open)
}

func symbolNoise(a, b byte) int {
	switch {
	case alnum.has(a) && alnum.has(b), a >= 0x80 || b >= 0x80:
		return 0
	case alnum.has(a) && oneOf(b, "._/-"), alnum.has(b) && oneOf(a, "._/-"):
		return -1
	case alnum.has(a) && oneOf(b, `([,;:)]}="' `), alnum.has(b) && oneOf(a, `([{"'=:, `):
		return 0
	case alnum.has(a), alnum.has(b):
		return 2
	case bytes.Contains([]byte(codePairs), []byte{a, b}):
		return -1
	}
	return 3
}

// isGenerated reports whether a word that stands where a password would is one, although it may have the symbols
// of code or of a placeholder.
func isGenerated(word []byte) bool {
	word = word[:min(len(word), maxJudged)]
	return len(word) >= 8 && letter.some(word) && !isReference(word) && !isConstant(word) && !isCodeName(word) && isNoisy(word)
}

// startsGenerated reports whether text starts with a generated word.
func startsGenerated(text []byte) bool {
	return isGenerated(text[:(blank|control).find(text[:min(len(text), maxJudged)], 0)])
}

func isNoisy(word []byte) bool { return 4*noise(word) > len(word) }

// isSurelyGenerated is isGenerated for a word whose place says little.
func isSurelyGenerated(word []byte) bool {
	word = word[:min(len(word), maxJudged)]
	varied := isMixed(word) || digit.some(word) && len(word) >= minFragment || upper.count(word) >= 3 && lower.count(word) >= 3
	return varied && isGenerated(word) && !blank.some(word) && !isPath(word) && !contains(word, "://") && (2*noise(word) > len(word) || isMixed(word))
}

// isMixed reports whether a word has digits and letters of both cases.
func isMixed(word []byte) bool { return digit.some(word) && upper.some(word) && lower.some(word) }

// isSequence reports whether a word counts through the digits or the alphabet.
func isSequence(word []byte) bool {
	for i, length := 1, 1; i < len(word); i++ {
		if length++; word[i] != word[i-1]+1 {
			length = 1
		} else if length == len("123456") {
			return true
		}
	}
	return false
}

// isReference recognises a well-formed variable, template, mask or word of a man page, however short and odd the name in it.
func isReference(word []byte) bool {
	for _, ends := range [...][2]string{{"${{", "}}"}, {"{{", "}}"}, {"${", "}"}, {"$(", ")"}, {"#{", "}"}, {"%(", ")s"}, {"%", "%"}, {"<", ">"}, {"{", "}"}, {"$", ""}} {
		inside, opens := bytes.CutPrefix(bytes.TrimPrefix(word, []byte(`\`)), []byte(ends[0]))
		name := inside[:nameByte.skip(inside, 0)]
		oneCase := !upper.some(name) || !lower.some(name)
		if opens && string(inside[len(name):]) == ends[1] && (oneCase && digit.count(name) <= 2 || readable(name)) {
			return true
		}
	}
	if joinsVariables(word) {
		return true
	}
	return hasPrefix(word, "ENC[", "{{ ", "${{ ", "<%= ", "-----", `\fI`, `\fB`, `\fR`) || contains(word, Marker, "****", "xxxx", "XXXX") || hasSuffix(word, "...")
}

// joinsVariables recognises a word made of a shell's variables, such as $PREFIX-${DB_PW}.
func joinsVariables(word []byte) bool {
	for name := range (alnum | joiner).pieces(word) {
		if text := word[name.start:name.end]; alnum.some(text) && (!hasSuffix(word[:name.start], "$", "${") || lower.some(text) || digit.has(text[0])) {
			return false
		}
	}
	return true
}

// maskGenerated masks the value that starts at a.value.start if it is a generated password, and reports whether it is.
// Such a value may hold any symbol, so a symbol ends it only if what follows is plainly something else.
func (s *scanner) maskGenerated(a assignment) bool {
	text := s.text[:min(len(s.text), a.value.start+maxJudged)]
	raw := a
	raw.value.end = a.generatedEnd(text)
	if raw.value.end == len(text) && len(text) < len(s.text) {
		return false
	}
	if a.readOpeningQuote(text) && a.quote != "" {
		a.value.end = a.valueEnd(text)
		closed := a.value.end + len(closerOf(a.quote))
		// With a space inside it is the quotes that delimit the value.
		if closed <= len(text) && hasPrefix(text[a.value.end:], closerOf(a.quote)) && (closed > raw.value.end || !a.goesOn(text, closed, raw.value.end)) {
			value := text[a.value.start:a.value.end]
			return !blank.some(value) && !isHarmless(a.nameIn(text), value) && s.maskIf(isGenerated(value), a.value, a.certainty())
		}
	}
	value := raw.value
	if isHarmless(a.nameIn(text), text[value.start:value.end]) {
		return false
	}
	if a.syntax < querySyntax && startsCall(text[value.start:value.end]) {
		return false
	}
	// Quotes stay only in pairs, so that a second run finds the same end.
	if q := at(text, value.start); quote.has(q) && value.len() > 1 {
		if last := len(bytes.TrimRight(text[:value.end], ",;)]}")) - 1; last > value.start && text[last] == q {
			value = span{value.start + 1, last}
		} else if next := at(text, value.end); blank.has(next) && closingQuote(text, value.start+1, string(q)) > value.end && a.quote != "" && at(text, a.value.end) == q {
			return false
		}
	}
	return s.maskIf(isGenerated(text[value.start:value.end]), value, a.certainty())
}

// startsCall recognises code whose arguments look generated, such as fromHex("3a88…").
func startsCall(word []byte) bool {
	name := word[:nameByte.skip(word, 0)]
	hasArguments := quote.has(at(word, len(name)+1)) || !bytes.ContainsAny(word, "!#%?@^|~")
	return len(name) >= 4 && hasPrefix(word[len(name):], "(", `["`, `['`) && wordiness(name) > 0 && hasArguments
}

func (s *scanner) maskIf(isSecret bool, value span, c certainty) bool {
	if isSecret {
		s.maskValue(value, c)
	}
	return isSecret
}

// generatedEnd returns the end of the word that starts at a.value.start, without what belongs to the text round it.
func (a *assignment) generatedEnd(text []byte) int {
	end := (blank | control).find(text, a.value.start)
	outer := enclosingQuote(text, a.value.start)
	for i := a.value.start; i < end; i++ {
		switch b := text[i]; {
		case alnum.has(b):
		case outer != "" && spliceAt(text, i) != "":
			i += len(spliceAt(text, i)) - 1
		case outer != "" && hasPrefix(text[i:], outer) && (!alnum.has(at(text, i+len(outer))) || outer != "'"):
			return a.withoutClosers(text, i)
		case outer == `"` && b == '\\' && oneOf(at(text, i+1), `"\`):
			i++
		case b == '\\' && outer != "" && oneOf(at(text, i+1), "nr"), i > a.value.start && a.startsNext(text[:end], i):
			return i
		}
	}
	return a.withoutClosers(text, end)
}

// withoutClosers moves the end of a value before the punctuation of a list or a call, unless the value has its line to itself.
func (a *assignment) withoutClosers(text []byte, end int) int {
	isListed := a.syntax != envSyntax && oneOf(at(text, end-1), ",;")
	if control.has(at(text, end)) && !isListed && startsLine(text, a.name.start) || a.syntax == flagSyntax && blank.has(at(text, end)) && !isListed {
		return end
	}
	for end > a.value.start && closesOuter(text[a.value.start:end]) {
		end--
	}
	return end
}

// goesOn reports whether what follows a closing quote, from i to end, is more of a password that has that quote in it.
func (a *assignment) goesOn(text []byte, i, end int) bool {
	rest := text[i:end]
	if len(bytes.Trim(rest, `,;)]}>/\.?!`)) == 0 {
		return false
	}
	return len(rest) < minKnown && !oneOf(rest[0], ",;)]}.") || len(rest) >= minKnown && isNoisy(rest) && !hasPrefix(rest, `,"`, `),`, `},`, `],`, `}]`, `}}`) ||
		text[end-1] == text[i-1] && !oneOf(rest[0], ",)]}")
}

// startsNext reports whether the symbol at i ends a value, because another field, element or command follows.
func (a *assignment) startsNext(text []byte, i int) bool {
	separator, start := text[i], i+1
	switch {
	case hasPrefix(text[i:], "&&", "||"):
		command := text[i+2 : lower.skip(text, i+2)]
		return isWord(command) && i+2+len(command) == len(text)
	case hasPrefix(text[i:], "&amp;"), hasPrefix(text[i:], `\u0026`):
		separator, start = '&', bytes.IndexAny(text[i:], ";6")+i+1
	case hasPrefix(text[i:], "%26") && a.syntax == querySyntax:
		return text[a.value.start-1] != '='
	case hasPrefix(text[i:], `\n\n`, "\\n```"):
		return true
	case hasPrefix(text[i:], "</", `\n`):
		start++
	case !oneOf(separator, "&;,|#"):
		return false
	}
	q := quoteAt(text, start)
	name := text[start+len(q) : nameByte.skip(text, start+len(q))]
	after := start + 2*len(q) + len(name)
	listed := oneOf(at(text, a.name.start-1), "?&;,") && (separator == '&') == (a.syntax == querySyntax)
	switch next := at(text, after); {
	case len(name) == 0:
		return false
	case separator == '<':
		return oneOf(next, ">:") && (readable(name) || bytes.Equal(name, text[a.name.start:a.name.end]))
	case q != "":
		return next == ':' && quoteAt(text, after-len(q)) == q
	case oneOf(next, "=:") && separator != '#':
		isName := len(name) >= 4 && readable(name) || listed && next == '=' && len(name) > 1 && letter.all(name) && !upper.some(name[1:])
		// Symbols on both sides make it a likeness by chance.
		return isName && (listed || runByte.all(text[a.value.start:i]) || !isNoisy(text[after:]))
	}
	// Such as ;echo, #top, or the start of ;User Id=.
	return after == len(text) && len(name) >= 3 && readable(name) && letter.all(name) && (listed || a.syntax == querySyntax || isWord(name) && len(name) > 3)
}

// enclosingQuote returns the quote that opens the string in which position i stands, as far as the nearest one tells.
func enclosingQuote(text []byte, i int) string {
	before := lineBefore(text, i, maxJudged)
	n := bytes.LastIndexAny(before, `"'`)
	if n < 0 {
		return ""
	}
	start := len(bytes.TrimRight(before[:n], `\`))
	if lead := at(before, start-1); !isLineEnd(lead) && !oneOf(lead, " \t:=,([{") {
		return ""
	}
	return string(before[start : n+1])
}
