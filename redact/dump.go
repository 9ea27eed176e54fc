package redact

import "bytes"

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

// opensPair reports whether a name has its line to itself, as an item of a list or a key of a dump has.
// The next line is then its value, however that is indented.
func (s *scanner) opensPair(a assignment) bool {
	end := memberEnd(s.text, a.name.end+len(quoteAt(s.text, a.name.end)))
	if !oneOf(at(s.text, end), ",] \r\n") {
		return false
	}
	rest := bytes.Trim(s.text[end:lineEnd(s.text[:min(len(s.text), end+maxName)], end)], `, `)
	isKey, isFlag := string(rest) == "]=>", hasPrefix(s.text[a.name.start:], "--")
	if len(rest) > 0 && !isKey {
		return false
	}
	n := nest{kind: valueNest, name: a.kind, indent: -1}
	switch {
	case isKey, isFlag:
	case a.kind >= secretName && a.kind <= passwordName && startsLine(s.text, a.name.start):
		n.name = secretName // it may be a list of names, so the next must look generated
	default:
		return false
	}
	s.open(n)
	return true
}
