package redact

// A dump of an object or a list ties a value to its name by position, with types and lengths between them.

// memberEnd returns the end of what PHP adds to the name of a member that ends at i, as in [password:User:private], or i.
func memberEnd(text []byte, i int) int {
	if at(text, i) != ':' {
		return i
	}
	end := indexFrom(text[:min(len(text), i+maxName)], ']', i)
	if hasSuffix(text[i:end], ":private", ":protected") {
		return end
	}
	return i
}

// serializedGap returns the length of the ;s:12: between two strings that PHP has serialized, or 0.
func serializedGap(rest []byte) int {
	if end := digit.skip(rest, len(";s:")); hasPrefix(rest, ";s:") && at(rest, end) == ':' {
		return end + 1
	}
	return 0
}

// pastDumpedType moves past the string(12) that var_dump puts before a value.
func pastDumpedType(text []byte, i int) int {
	if end := digit.skip(text, i+len("string(")); hasPrefix(text[i:], "string(") && at(text, end) == ')' {
		return blank.skip(text, end+1)
	}
	return i
}

// opensPair reports whether the line ends in a listed flag or in a key of var_dump, so that the next is its value.
func (s *scanner) opensPair(a assignment) bool {
	end := memberEnd(s.text, a.name.end+len(quoteAt(s.text, a.name.end)))
	if at(s.text, end) == ',' {
		end++
	}
	isKey := hasPrefix(s.text[end:], "]=>") && isLineEnd(at(s.text, end+len("]=>")))
	opens := isKey || hasPrefix(s.text[a.name.start:], "--") && isLineEnd(at(s.text, blank.skip(s.text, end)))
	if opens {
		s.open(nest{kind: pairNest, name: a.kind})
	}
	return opens
}

// findNeighbour is the last resort for a strong name in a syntax that no rule knows. It masks a generated word that
// comes next, in that line or alone in the following one, with only punctuation, a type or a switch between them.
func (s *scanner) findNeighbour(a assignment) {
	name := a.name
	if oneOf(at(s.text, name.start-1), ":/") || a.inTestName(s.text) { // a part of an ARN or a path
		return
	}
	text := s.text[:min(len(s.text), name.end+maxJudged)]
	for i := name.end; ; {
		start := i
		for (blank | quote).has(at(text, start)) || oneOf(at(text, start), `,:=>]\`) || hasPrefix(text[start:], "%5D") {
			if start++; text[start-1] == '%' {
				start += len("5D")
			}
		}
		end := start
		for !wordEnd.has(at(text, end)) && !oneOf(text[end], `,;&\)]}`) {
			end++
		}
		switch word := text[start:end]; {
		case isLineEnd(at(s.text, start)):
			s.open(nest{kind: pairNest, name: secretName})
		case start > i && among(word, "true false string text"):
			i = end
			continue
		case start > i && end < name.end+maxJudged && tokenByte.all(word) && isMixed(word) && isSurelyGenerated(word):
			s.maskValue(span{start, end}, suspected)
		}
		return
	}
}
