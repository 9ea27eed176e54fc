package redact

import "bytes"

// A record is a group of fields in which one holds a value, and others say what it is:
//
//   - name: DB_PASSWORD        "result": {                variable "db_password" {
//     value: …                   "value": "…",              default = "…"
//     "sensitive": true        }
//     }
type record struct {
	name      []byte
	sensitive bool
}

func (r record) isSecret() bool { return r.sensitive || classifyLabel(r.name) >= hintName }

// A field is a key and its value, in any syntax.
type field struct{ key, value []byte }

// fieldAt reads the field whose key starts at or just after position i, past a quote or the < of a tag.
func fieldAt(text []byte, i int) (f field, a assignment, ok bool) {
	if i += len(quoteAt(text, i)); at(text, i) == '<' {
		i++
	}
	a.name = span{i, nameByte.skip(text, i)}
	if a.name.len() == 0 || !a.readOperator(text) || a.syntax == looseSyntax {
		return f, a, false
	}
	f.key = text[a.name.start:a.name.end]
	if a.readOpeningQuote(text) {
		a.value.end = a.valueEnd(text[:min(len(text), a.value.start+maxJudged)])
		f.value = text[a.value.start:a.value.end]
	} else {
		a.value.end = a.value.start
	}
	return f, a, true
}

// lastWordOf returns the last word of a key in lower case, such as value for ParameterValue.
func lastWordOf(key []byte, letters *[maxName]byte) (word []byte, count int) {
	var store [usualWords][]byte
	words := splitWords(key[max(0, len(key)-maxName):], letters[:0], store[:0])
	if len(words) == 0 {
		return nil, 0
	}
	return words[len(words)-1], len(words)
}

func isValueKey(key []byte) bool {
	var letters [maxName]byte
	word, count := lastWordOf(key, &letters)
	return string(word) == "value" && count <= 2 || count == 1 && among(word, "default string result")
}

func isAttribute(key []byte) bool {
	var letters [maxName]byte
	word, _ := lastWordOf(key, &letters)
	return isAttributeWord(word)
}

// note takes in another field of the record. The first name counts.
func (r *record) note(f field) {
	var letters [maxName]byte
	word, _ := lastWordOf(f.key, &letters)
	switch value := bytes.ToLower(f.value); {
	case among(word, "sensitive secret masked secure secured echo concealed") && among(value, "true yes"):
		r.sensitive = string(word) != "echo" || hasPrefixFold(f.key, "no") // CloudFormation's NoEcho
	case string(word) == "type" && among(value, "securestring secret secret_text sensitive concealed password"):
		r.sensitive = true
	case among(word, "name key variable") && r.name == nil && len(f.value) > 0:
		r.name = f.value
	}
}

// findRecordValue masks the value of a key such as value or default, if its record says that it is a secret.
// It returns the end of the key.
func (s *scanner) findRecordValue(i int) int {
	key := span{nameByte.skipBack(s.text, i), nameByte.skip(s.text, i)}
	if oneOf(at(s.text, key.end), `"'\:=> `) && key.start >= s.assigned {
		s.maskRecordValue(key.start)
	}
	return key.end
}

func (s *scanner) maskRecordValue(start int) {
	f, a, ok := fieldAt(s.text, start)
	if !ok || !isValueKey(f.key) || string(f.key) == "string" && a.syntax != fieldSyntax {
		return
	}
	opens := a.quote == "" && (len(f.value) == 0 || among(f.value, "{ [") || isBlockIndicator(f.value))
	if a.syntax == spacedSyntax && a.quote == "" && !opens && !hasPrefix(f.value, "<<") { // code
		return
	}
	if !opens && (len(f.value) < 3 || bytes.EqualFold(f.key, f.value) || isPlaceholder(f.value)) && !startsGenerated(s.text[a.value.start:]) {
		return
	}
	r, closed := recordInLine(s.text, a)
	if string(f.key) == "input_value" { // Pydantic names the field that it refuses on the line above
		r.name = bytes.TrimSpace(s.lineAbove())
	}
	r.sensitive = r.sensitive || s.asksSecret() && looksAskedFor(f.value)
	if a.syntax == fieldSyntax {
		start-- // to its <
	}
	if !closed && !r.isSecret() && startsLine(s.text, start) {
		r = s.recordInLines(f, opens)
	}
	if !r.isSecret() && !s.undecided {
		return
	}
	a = assignment{name: a.name, label: r.name, kind: classifyLabel(r.name)}
	if r.sensitive || s.undecided {
		a.kind = markedName
	}
	if a.kind == keyName && lower.some(r.name) {
		a.kind = qualifiedName // the key of a tag or a map, as a rule
	}
	a.readOperator(s.text)
	a.literal = a.syntax == colonSyntax && !hasSuffix(s.text, ",")
	s.judge(a)
}

// classifyLabel classifies a name that is itself a value, and so may be a path or a few words.
func classifyLabel(label []byte) nameKind {
	if len(label) == 0 || blank.count(label) > 2 {
		return plainName
	}
	return classify(label)
}

// recordInLine reads the fields that share a's line. It reports whether the record starts in that line.
func recordInLine(text []byte, a assignment) (r record, closed bool) {
	const reach = 2 * maxJudged
	start, depth := a.name.start-len(lineBefore(text, a.name.start, reach)), 0
	for i := a.name.start - 1; i >= start && !closed; i-- {
		switch b := text[i]; {
		case b == '}':
			depth++
		case b == '{' && depth > 0:
			depth--
		case b == '{', b == '<' && depth == 0 && at(text, i+1) != '/' && i < a.name.start-1 && !contains(text[i:a.name.start], ">"):
			// The key of an object, or an element's tag, is the name of last resort.
			closed = true
			label := span{i + 1, nameByte.skip(text, i+1)}
			if b == '{' {
				label.end = start + len(bytes.TrimRight(text[start:i], `\"':= `))
				label.start = nameByte.skipBack(text, label.end)
			}
			defer func() { r.fallBackOn(text[label.start:label.end]) }()
		case depth == 0 && nameByte.has(b) && !nameByte.has(at(text, i-1)) && at(text, i-1) != '/':
			f, _, ok := fieldAt(text, i)
			if ok && isValueKey(f.key) {
				return r, true
			} else if ok {
				r.note(f)
			}
		}
	}
	if !closed && a.syntax != flagSyntax {
		return r, r.name != nil
	}
	text = text[:lineEnd(text[:min(len(text), a.value.end+reach)], a.value.end)]
	for i := a.value.end; i < len(text) && depth >= 0; i++ {
		switch b := text[i]; {
		case b == '{':
			depth++
		case b == '}', b == '>':
			depth--
		case depth == 0 && nameByte.has(b) && !nameByte.has(text[i-1]):
			if f, _, ok := fieldAt(text, i); ok {
				r.note(f)
			}
		}
	}
	return r, true
}

// fallBackOn names the record for what holds it, unless that is a list of secrets or the record has a name.
func (r *record) fallBackOn(parent []byte) {
	if r.name == nil && classify(parent) >= keyName {
		r.name = parent
	}
}

// recordInLines reads the fields on the lines round the value's own, which have the same indentation.
func (s *scanner) recordInLines(value field, opens bool) (r record) {
	if s.around == nil {
		s.needsContext()
		return r
	}
	own := layoutOf(s.text)
	if string(value.key) == "result" {
		r.sensitive = s.isInRandomPassword()
		return r
	}
	if lines := 0; !own.item {
		for line := range s.linesBefore(lookBehind) {
			l := layoutOf(line)
			if l.indent < own.indent {
				r.fallBackOn(parentName(line[l.body:]))
				break
			}
			if f, _, ok := fieldAt(line, l.body); ok && l.indent == own.indent {
				r.note(f)
			}
			// A property list is a row of keys, each with its value next.
			if lines++; l.item && l.indent == own.indent || string(value.key) == "string" || lines == lookAheadLines {
				break
			}
		}
	}
	// To wait for the next line is worth it only for a value that could be a secret.
	couldBeSecret := r.name == nil && (opens || len(value.value) >= 6) || isDistinct(value.value, named)
	if r.isSecret() || !couldBeSecret || own.indent == 0 || string(value.key) == "string" {
		return r
	}
	for line := range s.linesAfter() {
		l := layoutOf(line)
		if l.indent > own.indent {
			continue
		}
		f, _, ok := fieldAt(line, l.body)
		closes := oneOf(at(line, l.body), "}]")
		if l.indent < own.indent || l.item || !ok && !closes && !hasSuffix(line, ":") || ok && isValueKey(f.key) && !oneOf(line[0], "+") {
			break
		}
		if r.note(f); r.isSecret() {
			break
		}
	}
	return r
}

// parentName returns the last name on a line that opens a block, as in db_password: or variable "db_password" {.
func parentName(line []byte) []byte {
	if _, attribute, found := bytes.Cut(line, []byte(` name="`)); found && hasPrefix(line, "<") {
		return attribute[:nameByte.skip(attribute, 0)]
	}
	line = bytes.TrimRight(line, ` "':={>`)
	return line[nameByte.skipBack(line, len(line)):]
}

// isInRandomPassword reports whether the line is in the Terraform resource that makes passwords.
func (s *scanner) isInRandomPassword() bool {
	for line := range s.linesBefore(lookBehind / 4) {
		if contains(line, `"type":`, `resource "`) {
			return contains(line, `"random_password"`)
		}
	}
	return false
}
