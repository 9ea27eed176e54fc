package redact

import "bytes"

// A nest is a stretch of lines whose values belong to a name on an earlier line.
type nest struct {
	kind   nestKind
	name   nameKind
	indent int // of the line that opened it
	lines  int // how many it has had
	// closer ends a string of several lines, or separates the columns of a table.
	closer string
	// A table has this many separators a line, and a bit for each column of secrets.
	separators int
	columns    uint64
	program    string
}

type nestKind uint8

const (
	noNest      nestKind = iota
	valueNest            // the value is on the next line, or is a list
	textNest             // a YAML block scalar
	stringNest           // a here document, CDATA, or a string in triple quotes
	fieldsNest           // every value below is a secret
	dataNest             // the data of a Kubernetes object that may be a Secret
	hexNest              // a number of a private key, as OpenSSL prints it
	tableNest            // the rows below a header
	commandNest          // a command that goes on after a backslash
)

// maxStringLines bounds the harm of a string that is never closed.
const maxStringLines = 100

// open starts a nest below the line, unless one is under way.
func (s *scanner) open(n nest) {
	if s.around == nil {
		s.needsContext()
	} else if s.nest.kind == noNest || s.nest.kind == valueNest || s.nest.kind == commandNest {
		n.indent += layoutOf(s.text).indent
		s.nest = n
	}
}

// opensNest reports whether the value of a is on later lines, and starts the nest if so.
func (s *scanner) opensNest(a assignment) bool {
	rest := bytes.TrimSpace(s.text[a.value.start:lineEnd(s.text[:min(len(s.text), a.value.start+maxName)], a.value.start)])
	word, comment, _ := bytes.Cut(rest, []byte(" "))
	if len(comment) > 0 && !hasPrefix(bytes.TrimSpace(comment), "#") {
		return false
	}
	n := nest{name: a.kind}
	switch heredoc := bytes.Trim(word, `<-~"'`); {
	case a.syntax == colonSyntax && isBlockIndicator(word):
		n.kind = textNest
	case among(word, `""" ''' <![CDATA[`):
		n.kind, n.closer = stringNest, closerOf(string(word))
	case hasPrefix(word, "<<") && len(heredoc) > 0 && upper.all(heredoc):
		n.kind, n.closer = stringNest, string(heredoc)
	case a.kind == markedName && (len(word) == 0 || among(word, "{ [")):
		n.kind = fieldsNest
	case len(word) == 0 && a.syntax != envSyntax && a.syntax != equalsSyntax, among(word, `[ \`):
		n.kind = valueNest
	default:
		return false
	}
	if n.kind != valueNest || a.syntax == fieldSyntax || a.syntax == flagSyntax || startsLine(s.text, a.name.start) {
		s.open(n)
	}
	return true
}

func isBlockIndicator(word []byte) bool {
	return len(word) > 0 && len(word) <= len("|2-") && oneOf(word[0], "|>") && len(bytes.Trim(word[1:], "+-123456789")) == 0
}

// continueNest masks what the line holds of the nest, or ends the nest.
func (s *scanner) continueNest() {
	n := &s.nest
	if n.kind == noNest || (blank | control).all(s.text) {
		return
	}
	l := layoutOf(s.text)
	content := span{l.start, max(l.start, len(bytes.TrimRight(s.text, " \t")))}
	inside := l.indent > n.indent || content.len() == 0
	switch n.kind {
	case valueNest:
		inside = inside && s.maskLoneValue(l)
	case textNest:
		inside = inside && s.maskText(content)
	case stringNest:
		end := bytes.Index(s.text[content.start:], []byte(n.closer))
		if end >= 0 {
			content.end = content.start + end
		}
		inside = s.maskText(content) && end < 0 && n.lines < maxStringLines
	case dataNest:
		inside = inside && s.decideData(l)
	case fieldsNest:
		if inside {
			s.maskField(l, content)
		}
	case hexNest:
		digits := bytes.ReplaceAll(s.text[content.start:content.end], []byte(":"), nil)
		if inside = inside && hexDigit.all(digits); inside {
			s.mask(content, unlearned)
		}
	case tableNest:
		inside = s.maskCells()
	case commandNest:
		program := n.program
		*n = nest{}
		s.readCommands(l.start, program)
		return
	case noNest:
	}
	if n.lines++; !inside {
		*n = nest{}
	}
}

// maskLoneValue masks a value that has a line to itself, and reports whether more may follow.
func (s *scanner) maskLoneValue(l layout) bool {
	a := assignment{kind: s.nest.name, syntax: colonSyntax, name: span{l.body, l.body}, value: span{l.body, l.body}}
	word := bytes.TrimRight(s.text[l.body:], ` \,`)
	bare := bytes.Trim(word, `"'`)
	quoted := len(bare) < len(word)
	if blank.some(bare) && !quoted || hasSuffix(word, ":", "{") && !isGenerated(word) || hasPrefix(word, "<") && hasSuffix(word, ">") || contains(word, `":`) {
		return false
	}
	if isSurelyGenerated(bare) || a.kind == passwordName && isDistinct(bare, named) && !hasPrefix(bare, "-") {
		s.maskIfSecret(a)
	}
	// After a flag only the next argument is its value.
	return l.item && l.indent > s.nest.indent+1 || quoted && hasSuffix(s.text, ",") && l.indent > s.nest.indent+1
}

// maskText masks a line of a value that spans lines. It reports false if that is a description, not a secret.
func (s *scanner) maskText(content span) bool {
	text := s.text[content.start:content.end]
	switch isField := contains(text, ": ", " = ", `":`); {
	case len(text) == 0, hasPrefix(text, "-----"), isTemplateLine(text), s.block.kind != noBlock:
	case s.nest.name < secretName:
		if isToken(text) && !holdsDigest(text) || s.nest.name == keyName && isSurelyGenerated(text) {
			s.mask(content, suspected)
		}
	case s.nest.lines == 0 && s.nest.name != markedName && !isField && isSentence(text):
		return false
	case isField || s.nest.name == markedName:
		s.mask(content, suspected)
	default:
		s.mask(content, named)
	}
	return true
}

func isTemplateLine(text []byte) bool {
	text = text[:min(len(text), maxJudged)]
	return (isPlaceholder(text) || contains(text, "{{")) && !isGenerated(text) || isReference(text)
}

// maskField masks the value of a line under something that is secret as a whole.
func (s *scanner) maskField(l layout, content span) {
	value := span{l.body, content.end}
	if f, a, ok := fieldAt(s.text, l.body); ok && (a.syntax == colonSyntax && blank.has(s.text[a.value.start-len(a.quote)-1]) || a.syntax == spacedSyntax) {
		if value.start = a.value.start; a.quote != "" {
			value.end = a.valueEnd(s.text)
		}
		if isBlockIndicator(f.value) {
			return
		}
	} else if q := quoteAt(s.text, l.body); q != "" {
		value = span{l.body + len(q), closingQuote(s.text, l.body+len(q), q)}
	}
	if value.start >= value.end {
		return
	}
	text := s.text[value.start:value.end]
	isPublic := hasPrefix(text, "-----", "# ", encodedCertificate) || s.block.kind != noBlock
	if !isPublic && !isTemplateLine(text) && !among(bytes.TrimSuffix(text, []byte(",")), "true false null") {
		s.mask(value, suspected)
	}
}

// findData reads the key data or stringData, below which a Kubernetes Secret has its values.
func (s *scanner) findData(i int) {
	key := span{letter.skipBack(s.text, i), letter.skip(s.text, i)}
	colon := key.end + len(quoteAt(s.text, key.end))
	name, rest := s.text[key.start:key.end], s.text[blank.skip(s.text, min(len(s.text), colon+1)):]
	if at(s.text, colon) != ':' || !among(name, "data stringData") {
		return
	}
	isPlain := string(name) == "stringData"
	switch opens := control.has(at(rest, 0)) || rest[0] == '{' && control.has(at(rest, 1)); {
	case opens && startsLine(s.text, key.start):
		n := nest{kind: dataNest}
		kind, _ := s.kindAmong(s.linesBefore(lookBehind), key.start-marginEnd(s.text)-len(quoteAt(s.text, key.end)), true)
		if isPlain || kind == "Secret" {
			n.kind = fieldsNest
		} else if kind != "" {
			return
		}
		s.open(n)
	case hasPrefix(rest, "{"):
		s.findDataInLine(key.start, len(s.text)-len(rest), isPlain)
	}
}

// findDataInLine masks the values of the object at position open, if it is the data of a Secret in compact JSON.
func (s *scanner) findDataInLine(key, open int, isSecret bool) {
	if open < s.dataEnd {
		return
	}
	q := quoteAt(s.text, open+1)
	var values []span
	i := open
	for q != "" && oneOf(at(s.text, i), "{,") {
		name := blank.skip(s.text, i+1) + len(q)
		start := blank.skip(s.text, min(len(s.text), closingQuote(s.text, min(len(s.text), name), q)+len(q)+1))
		if quoteAt(s.text, start) != q {
			break
		}
		values = append(values, span{start + len(q), closingQuote(s.text, start+len(q), q)})
		i = values[len(values)-1].end + len(q)
	}
	s.dataEnd = i
	i = min(i, len(s.text))
	kind := q + "kind" + q + ":" + q + "Secret" + q
	near := bytes.ReplaceAll(append(bytes.Clone(lineBefore(s.text, key, lookBehind/4)), s.text[i:min(len(s.text), i+maxName)]...), []byte(" "), nil)
	if last := bytes.LastIndex(near, []byte(q+"kind"+q)); isSecret || last >= 0 && hasPrefix(near[last:], kind) {
		for _, value := range values {
			if text := s.text[value.start:value.end]; len(text) > 0 && !hasPrefix(text, encodedCertificate) && !isTemplateLine(text) {
				s.mask(value, suspected)
			}
		}
	}
}

// kindAmong returns the kind of the object whose fields have that indentation, and whether it is one of Kubernetes.
func (s *scanner) kindAmong(lines func(func([]byte) bool), indent int, backwards bool) (kind string, isObject bool) {
	for line := range lines {
		l := layoutOf(line)
		if l.indent > indent || hasPrefix(line[l.body:], "#", "{{") {
			continue
		}
		if l.indent < indent || hasPrefix(line[l.start:], "---") || l.item && !backwards {
			break
		}
		f, _, _ := fieldAt(line, l.body)
		if isObject = isObject || string(f.key) == "apiVersion"; string(f.key) == "kind" {
			return string(f.value), true
		}
		if l.item {
			break
		}
	}
	return "", isObject
}

// decideData looks at the first entry of data whose kind has yet to come, as kubectl prints it.
// It reports false if the object is no Secret.
func (s *scanner) decideData(l layout) bool {
	f, _, _ := fieldAt(s.text, l.body)
	if len(f.value) == 0 && len(f.key) > 0 {
		return true
	}
	if len(f.value) == 0 || len(f.value)%4 != 0 || !(alnum | base64Mark).all(bytes.TrimRight(f.value, "=")) {
		return string(f.value) == Marker
	}
	_, isObject := s.kindAmong(s.linesBefore(lookBehind), s.nest.indent, true)
	isText := decodedText(f.value) != nil
	if !isObject && !isText && !s.asksSecret() {
		return false
	}
	kind, _ := s.kindAmong(s.linesAfter(), s.nest.indent, false)
	// With its kind out of sight, base64 in a Kubernetes object is taken for a secret.
	unknown := kind == "" && (isObject && (isText || opaque(f.value)) || s.asksSecret())
	if kind != "Secret" && !unknown && !s.undecided {
		return false
	}
	s.nest.kind = fieldsNest
	s.maskField(l, span{l.start, len(s.text)})
	return true
}

// findHexKey reads a label below which OpenSSL prints a private part of a key.
func (s *scanner) findHexKey(i int) {
	if end := (alnum | joiner).skip(s.text, i); at(s.text, end) == ':' && control.has(at(s.text, blank.skip(s.text, end+1))) &&
		among(s.text[i:end], "priv private-key privateExponent prime1 prime2 exponent1 exponent2 coefficient seed") {
		s.open(nest{kind: hexNest})
	}
}

// openTable starts a table if the name is one cell of its header, as in CSV or what psql and mysql print.
func (s *scanner) openTable(name span) {
	separator := at(s.text, blank.skip(s.text, name.end+len(quoteAt(s.text, name.end))))
	if before := bytes.TrimRight(lineBefore(s.text, name.start, maxName), ` "`); at(s.text, name.end) == '\t' {
		separator = '\t'
	} else if n := bytes.LastIndexAny(before, ",|\t;"); control.has(separator) && n >= 0 {
		separator = before[n]
	}
	if !oneOf(separator, ",|\t;") || name.start < s.tableEnd {
		return
	}
	line := span{name.start - len(lineBefore(s.text, name.start, lookBehind)), lineEnd(s.text[:min(len(s.text), name.end+lookBehind)], name.end)}
	s.tableEnd = line.end
	n := nest{kind: tableNest, closer: string(separator)}
	headings := 0
	for i, cell := range cells(s.text[line.start:line.end], separator) {
		heading := s.text[line.start+cell.start : line.start+cell.end]
		if !(nameByte | blank).all(bytes.TrimPrefix(heading, []byte("\ufeff"))) || blank.count(heading) > 3 {
			return
		}
		if kind := classify(heading); (kind == secretName || kind == passwordName || string(heading) == "token") && i < 64 {
			n.columns |= 1 << i
		}
		n.separators, headings = i, headings+min(1, len(heading))
	}
	if n.columns != 0 && headings > 1 {
		s.open(n)
	}
}

// maskCells masks the secrets in a row, and reports whether the table may go on.
func (s *scanner) maskCells() bool {
	row := cells(s.text, s.nest.closer[0])
	if len(row) != s.nest.separators+1 {
		return !alnum.some(s.text) // a rule
	}
	for i, cell := range row[:min(len(row), 64)] {
		value := s.text[cell.start:cell.end]
		isSecret := isGenerated(value) || isDistinct(value, named) && digit.some(value) && !isPlaceholder(value[:min(len(value), maxJudged)])
		if s.nest.columns&(1<<i) != 0 && isSecret && !blank.some(value) && !isSecretsName(value) {
			s.mask(cell, suspected)
		}
	}
	return true
}

// cells returns the contents of a row's cells, without their padding and quotes.
func cells(row []byte, separator byte) (all []span) {
	for i := 0; i <= len(row); i++ {
		for at(row, i) == ' ' {
			i++
		}
		cell := span{i, i}
		if at(row, i) == '"' {
			cell = span{i + 1, closingQuote(row, i+1, `"`)}
		}
		if i = indexFrom(row, separator, cell.end); cell.len() == 0 && at(row, cell.start-1) != '"' {
			cell.end = max(cell.start, blank.skipBack(row, i))
		}
		all = append(all, cell)
	}
	return all
}
