package redact

import "bytes"

// A nest is a stretch of lines whose values belong to a name on an earlier line.
type nest struct {
	kind   nestKind
	name   nameKind
	indent int // of the line that opened it
	lines  int // how many it has had

	closer string // of a string
	table  table
	// program is the tool of a command that goes on, and flag its last argument if that takes a secret.
	program, flag string
}

type nestKind uint8

const (
	noNest       nestKind = iota
	valueNest             // the value is on the next line, or is a list
	pairNest              // the value is on the next line, however that is indented
	textNest              // a YAML block scalar
	stringNest            // a here document, CDATA, or a string in triple quotes
	fieldsNest            // every value below is a secret
	dataNest              // the data of a Kubernetes object that may be a Secret
	literalsNest          // a secretGenerator of Kustomize
	hexNest               // a number of a private key, as OpenSSL prints it
	tableNest             // the rows below a header
	tuplesNest            // the rows of an INSERT
	commandNest           // a command that goes on after a backslash, or as a list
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
	case len(word) == 0 && string(a.nameIn(s.text)) == "secretGenerator":
		n.kind = literalsNest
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
	case pairNest:
		n.indent, inside = l.indent, false
		s.maskLoneValue(l)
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
	case literalsNest:
		if inside && l.item {
			s.maskLiteral(l.body)
		}
	case hexNest:
		digits := bytes.ReplaceAll(s.text[content.start:content.end], []byte(":"), nil)
		if inside = inside && hexDigit.all(digits); inside {
			s.mask(content, unlearned)
		}
	case tableNest:
		inside = s.maskCells(n.table)
	case tuplesNest:
		inside = s.maskTuples(n.table, l.body)
	case commandNest:
		s.continueCommand(l)
		return
	case noNest:
	}
	if n.lines++; !inside {
		*n = nest{}
	}
}

// maskLoneValue masks a value that has a line to itself, or is one of a map, and reports whether more may follow.
func (s *scanner) maskLoneValue(l layout) bool {
	l.body = pastDumpedType(s.text, l.body)
	a := assignment{kind: s.nest.name, syntax: colonSyntax, name: span{l.body, l.body}, value: span{l.body, l.body}}
	word := bytes.TrimRight(s.text[l.body:], ` \,`)
	if closed := bytes.LastIndexByte(word, '"'); s.nest.kind == pairNest && closed > 0 && word[0] == '"' {
		word = word[:closed+1] // without the brackets that close a dump
	}
	bare := bytes.Trim(word, `"'`)
	quoted := len(bare) < len(word)
	if f, field, ok := fieldAt(s.text, l.body); ok && field.syntax == colonSyntax && blank.some(word) && l.indent > s.nest.indent+1 {
		// In passwords: {admin: …} the key says whose it is.
		if a.kind >= qualifiedName && classify(f.key) == plainName && isMixed(f.value) && isSurelyGenerated(f.value) && !isAttribute(f.key) {
			s.mask(field.value, suspected)
		}
		return a.kind >= qualifiedName
	}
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

// findHexKey reads a label below which OpenSSL prints a private part of a key.
func (s *scanner) findHexKey(i int) {
	if end := (alnum | joiner).skip(s.text, i); at(s.text, end) == ':' && control.has(at(s.text, blank.skip(s.text, end+1))) &&
		among(s.text[i:end], "priv private-key privateExponent prime1 prime2 exponent1 exponent2 coefficient seed") {
		s.open(nest{kind: hexNest})
	}
}
