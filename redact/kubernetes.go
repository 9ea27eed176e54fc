package redact

import (
	"bytes"
	"iter"
)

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
		kind, _ := kindAmong(s.linesBefore(lookBehind), key.start-marginEnd(s.text)-len(quoteAt(s.text, key.end)), true)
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
func kindAmong(lines iter.Seq[[]byte], indent int, backwards bool) (kind string, isObject bool) {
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
	_, isObject := kindAmong(s.linesBefore(lookBehind), s.nest.indent, true)
	isText := decodedText(f.value) != nil
	if !isObject && !isText && !s.asksSecret() {
		return false
	}
	kind, _ := kindAmong(s.linesAfter(), s.nest.indent, false)
	// With its kind out of sight, base64 in a Kubernetes object is taken for a secret.
	unknown := kind == "" && (isObject && (isText || opaque(f.value)) || s.asksSecret())
	if kind != "Secret" && !unknown && !s.undecided {
		return false
	}
	s.nest.kind = fieldsNest
	s.maskField(l, span{l.start, len(s.text)})
	return true
}

// maskLiteral masks the value of the name=value at position i, unless it names a file to take the value from.
func (s *scanner) maskLiteral(i int) {
	item := bytes.TrimRight(s.text[i:], ` "'`)
	start := nameByte.skip(item, len(quoteAt(item, 0))) + 1
	if at(item, start-1) == '=' && start < len(item) && !isLocation(item[start:]) && !isTemplateLine(item[start:]) {
		s.mask(span{start, len(item)}.shift(i), suspected)
	}
}
