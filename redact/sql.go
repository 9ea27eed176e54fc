package redact

import "bytes"

// openColumnList reads the columns of an INSERT or a COPY, if the name is one of them, and reports whether it is.
func (s *scanner) openColumnList(name span) bool {
	if !oneOf(at(s.text, name.end), ",)`\"]") {
		return false
	}
	before := lineBefore(s.text, name.start, maxJudged)
	open := bytes.LastIndexAny(before, "()")
	if open < 0 || before[open] != '(' || !contains(before[:open], "INTO ", "into ", "COPY ") {
		return false
	}
	text := s.text[:lineEnd(s.text[:min(len(s.text), name.end+lookBehind/8)], name.end)]
	end := indexFrom(text, ')', name.end)
	t := table{separator: ","}
	if end == len(text) || !t.readHeadings(text[name.start-len(before)+open+1:end]) {
		return false
	}
	s.tableEnd = end
	if hasPrefix(text[end:], ") FROM stdin") {
		t.separator = "\t"
		s.open(nest{kind: tableNest, table: t})
	} else if s.maskTuples(t, end+1) {
		s.open(nest{kind: tuplesNest, table: t})
	}
	return true
}

// maskTuples masks the secrets in the VALUES from position i on, and reports whether they go on in the next line.
func (s *scanner) maskTuples(t table, i int) bool {
	if i = blank.skip(s.text, i); hasPrefixFold(s.text[i:], "values") {
		i += len("values")
	}
	for depth, column := 0, 0; !isLineEnd(at(s.text, i)); i++ {
		s.tableEnd = i
		switch b := s.text[i]; {
		case b == '(':
			if depth++; depth == 1 {
				column = 0
			}
		case depth == 0 && !oneOf(b, ", \t"):
			return false
		case b == ')':
			depth--
		case b == ',' && depth == 1:
			column++
		case b == '\'':
			value := span{i + 1, closingQuote(s.text, i+1, "'")}
			if s.maskCell(t, column, value); at(s.text, value.end) != '\'' {
				return false
			}
			i = value.end
		}
	}
	return true
}

// findIdentifiedBy masks the password of SQL's IDENTIFIED BY and IDENTIFIED WITH plugin BY, given the end of its first word.
func (s *scanner) findIdentifiedBy(i int) {
	text := s.text[:min(len(s.text), i+maxJudged)]
	for range len("WITH plugin BY") / 4 {
		start := blank.skip(text, i)
		if i = (blank | control).find(text, start); !bytes.EqualFold(text[start:i], []byte("by")) {
			continue
		}
		a := assignment{kind: passwordName, syntax: flagSyntax, name: span{start, i}}
		a.value.start = blank.skip(text, i)
		if hasPrefixFold(text[a.value.start:], "password ") {
			a.value.start += len("password ")
		}
		// Prose has things identified by others too.
		word := bytes.TrimRight(text[a.value.start:(blank|control).find(text, a.value.start)], ";")
		statement := bytes.ToLower(lineBefore(text, start, maxJudged))
		isSQL := text[start] == 'B' || contains(statement, "create user", "alter user", "grant ")
		if isSQL && (quoteAt(text, a.value.start) != "" || !among(bytes.ToLower(word), "random values password")) {
			s.maskPassword(a)
		}
		return
	}
}
