package redact

import "bytes"

// A syntax is the way in which a value is tied to its name. It tells configuration from code and prose.
type syntax uint8

const (
	looseSyntax  syntax = iota // name value, or "name", "value"
	colonSyntax                // name: value
	spacedSyntax               // name = value
	equalsSyntax               // name=value
	querySyntax                // ?name=value&
	flagSyntax                 // --name value
	envSyntax                  // NAME=value
	fieldSyntax                // <name>value</name>, or a name field followed by a value field
)

// An assignment is a name that may hold a secret, with its value.
type assignment struct {
	kind   nameKind
	syntax syntax
	name   span
	value  span
	quote  string // as it stands round the value, such as " or \"
}

// maxJudged bounds the work on a value that turns out to be no secret.
const maxJudged = 200

// findAssignment masks the value of the name that holds position i, and returns the end of the name.
func (s *scanner) findAssignment(i int) int {
	name := span{nameByte.skipBack(s.text, i), nameByte.skip(s.text, i)}
	name.start = min(name.start+escapeTail(s.text, name.start), name.end)
	a := assignment{name: name}
	if name.start < s.assigned || !a.readOperator(s.text) {
		return name.end
	}
	if a.kind = classify(s.text[name.start:name.end]); a.kind < hintName {
		return name.end
	}
	s.skipProperties(&a)
	if !a.readOpeningQuote(s.text) || !a.refineKind(s.text) {
		return name.end
	}
	switch a.kind {
	case authorizationName:
		s.findAuthorization(a)
	case cookieName:
		s.findCookie(a)
	case bearerName:
		a.kind = keyName
		s.maskIfSecret(a)
	default:
		a.readBraces(s.text)
		s.maskIfSecret(a)
	}
	return name.end
}

// skipProperties moves past the anchor and the tag of a YAML value.
func (s *scanner) skipProperties(a *assignment) {
	for n := 0; n < 2 && a.syntax == colonSyntax; n++ {
		property := yamlProperty(s.text, a.value.start)
		if property == nil {
			return
		}
		// Outside YAML, this may be a password that starts with & or !!.
		if word := bytes.TrimLeft(property, "&!"); nameByte.all(word) && len(word) >= 6 && (digit.some(word) || opaque(word)) {
			s.maskIfSecret(*a)
		}
		a.value.start = blank.skip(s.text, a.value.start+len(property))
	}
}

// refineKind takes the name's place into account. It reports false if the name is none after all.
func (a *assignment) refineKind(text []byte) bool {
	name := text[a.name.start:a.name.end]
	tight := a.syntax == colonSyntax && a.value.start == a.name.end+1
	switch {
	case tight && oneOf(at(text, a.name.start-1), ":/"): // a part of an ARN, a Redis key, an image tag or a URL
		return false
	case string(name) == "PASS" && a.syntax != envSyntax && a.quote == "": // a test's verdict
		return false
	case string(name) == "pass" && tight && contains(lineBefore(text, a.name.start, len("-password ")), "-pass"), // openssl
		string(name) == "PASS" && a.syntax == envSyntax && !digit.has(text[a.value.start]), string(name) == "--pass",
		(string(name) == "pass" || string(name) == "pwd") && a.quote != "" && a.syntax != looseSyntax,
		hasPrefixFold(name, "pwd") && at(text, a.name.start-1) == ';': // ODBC
		a.kind, a.syntax = passwordName, max(a.syntax, equalsSyntax)
	}
	return true
}

func (s *scanner) maskIfSecret(a assignment) {
	judged := s.text[:min(len(s.text), a.value.start+maxJudged)]
	a.value.end = a.valueEnd(judged)
	word := a
	word.value.end = a.shellWordEnd(judged)
	if a.holdsSecret(s.text) || word.value.end > a.value.end && word.holdsSecret(s.text) {
		a.value.end = a.valueEnd(s.text)
		s.assigned = max(s.assigned, s.maskWord(a))
	} else {
		s.assigned = max(s.assigned, s.values.miss(a.value))
	}
}

// maskWord masks a value with the pieces that a shell would join to it, and returns their end.
// It leaves the quotes in pairs, so that a second run finds the same end.
func (s *scanner) maskWord(a assignment) int {
	end := a.shellWordEnd(s.text)
	switch {
	case end == a.value.end || a.quote == "":
		s.mask(span{a.value.start, end})
	case s.text[end-1] == a.quote[0]:
		s.mask(span{a.value.start, end - 1})
	default:
		s.mask(a.value)
		s.mask(span{a.value.end + 1, end})
	}
	return end
}

// maskValue masks a value and skips the names inside it, which keeps the time linear.
func (s *scanner) maskValue(value span) {
	s.mask(value)
	s.assigned = max(s.assigned, value.end)
}

// readOperator sets the syntax and the start of the value. It reports false if no value follows the name.
func (a *assignment) readOperator(text []byte) bool {
	closed := a.name.end + len(quoteAt(text, a.name.end))
	quoted := closed > a.name.end
	if at(text, closed) == ']' && (quoted || at(text, a.name.start-1) == '[') {
		closed++
	}
	op := blank.skip(text, closed)
	rest := text[op:]
	isFlag := at(text, a.name.start) == '-'
	width := 1
	switch {
	case len(rest) == 0 || control.has(rest[0]) || hasPrefix(rest, "==", "::", "=~"):
		return false
	case quoted && a.readValueField(text, closed):
		return true
	case hasPrefix(rest, ":=", "=>", "?="):
		a.syntax, width = spacedSyntax, 2
	case rest[0] == '=' && op > closed:
		a.syntax = spacedSyntax
	case rest[0] == '=':
		// In NAME= command, and in a log line's name= other=x, the value is empty.
		a.syntax, a.value.start = a.equalsKind(text), op+1
		if blank.has(at(text, op+1)) {
			a.syntax, a.value.start = looseSyntax, blank.skip(text, op+1)
		}
		return true
	case hasPrefixFold(rest, "%3D"):
		a.syntax, width = querySyntax, len("%3D")
	case rest[0] == ':':
		a.syntax = colonSyntax
		width += typeAnnotation(text[op+1:])
		if width > 1 {
			a.syntax = spacedSyntax
		}
	case rest[0] == '>' && at(text, a.name.start-1) == '<':
		a.syntax = fieldSyntax
	case rest[0] == ',' && quoted && isFlag:
		a.syntax = flagSyntax
	case rest[0] == ',' && quoted, rest[0] == '(' && quote.has(at(rest, 1)), rest[0] == '|':
		a.syntax = looseSyntax
		if hasPrefix(rest, "||") {
			width = 2
		}
	case op > closed && isFlag && at(text, a.name.start+1) != '-' && a.name.len() < len("-token"):
		return false
	case op > closed:
		a.syntax, width = looseSyntax, 0
		if isFlag || inNetrc(text, a.name) {
			a.syntax = flagSyntax
		}
	default:
		return false
	}
	a.value.start = blank.skip(text, op+width)
	return true
}

func (a *assignment) equalsKind(text []byte) syntax {
	name := text[a.name.start:a.name.end]
	switch {
	case oneOf(at(text, a.name.start-1), "?&"), hasSuffix(text[:a.name.start], "&amp;", `\u0026`):
		return querySyntax
	case hasPrefix(name, "-"):
		return flagSyntax
	case !lower.some(name):
		return envSyntax
	}
	return equalsSyntax
}

// readValueField reads the second half of "name": "DB_PASSWORD", "value": "…" or key="Password" value="…".
func (a *assignment) readValueField(text []byte, i int) bool {
	if at(text, i) == ',' {
		i++
	}
	i = blank.skip(text, i)
	i += len(quoteAt(text, i))
	if !hasPrefixFold(text[i:], "value") {
		return false
	}
	i += len("value")
	i += len(quoteAt(text, i))
	a.syntax, a.value.start = fieldSyntax, blank.skip(text, min(i+1, len(text)))
	return oneOf(at(text, i), ":=") && quoteAt(text, a.value.start) != ""
}

// typeAnnotation returns the length of the ` str =` in password: str = "…", or 0.
func typeAnnotation(rest []byte) int {
	rest = rest[:min(len(rest), len(" &'static Optional[SecretStr] = "))]
	i := bytes.Index(rest, []byte(" = "))
	if i < 2 || rest[0] != ' ' || (wordEnd).some(rest[1:i]) || quoteAt(rest, i+3) == "" {
		return 0
	}
	return i + len(" =")
}

func inNetrc(text []byte, name span) bool {
	return string(text[name.start:name.end]) == "password" && hasPrefix(bytes.TrimSpace(lineBefore(text, name.start, maxJudged)), "machine ", "login ", "default login ")
}

// readOpeningQuote moves into a quoted value. It reports false if the quote ends a string, as in "password: " + p.
func (a *assignment) readOpeningQuote(text []byte) bool {
	i := a.value.start
	switch first := at(text, i); {
	case a.isQuotedWithName(text):
		a.syntax, a.quote, a.value.start = envSyntax, "'", a.name.end+1
		return true
	case oneOf(first, "brfu@$") && quote.has(at(text, i+1)): // b"…", r"…"
		i++
	case hasPrefix(text[i:], `Some("`, `Secret("`, `SecretStr("`, `SecretStr('`, `String("`, `[]byte("`):
		i += bytes.IndexByte(text[i:], '(') + 1
	case first == '[' && (a.kind >= authorizationName || quoteAt(text, i+1) != ""): // Go and Java print headers as lists
		i++
	}
	a.quote = openingQuote(text, i)
	a.value.start = i + len(a.quote)
	first := at(text, a.value.start)
	if a.quote == "" || alnum.has(first) {
		return !control.has(first)
	}
	if control.has(first) || blank.has(first) && a.syntax != envSyntax && !isTriple(a.quote) {
		return false
	}
	return !oneOf(first, ",;)]}+.%> \t") || bytes.Count(lineBefore(text, i, maxJudged), []byte(a.quote))%2 == 0
}

func (a *assignment) valueEnd(text []byte) int {
	if a.quote != "" {
		return closingQuote(text, a.value.start, a.quote)
	}
	end := a.value.start
	for end < len(text) {
		if splice := spliceAt(text, end); splice != "" && startsPiece(at(text, end+len(splice))) {
			end += len(splice)
		} else if a.endsBareValue(text, end) {
			break
		}
		end++
	}
	for end > a.value.start && closesOuter(text[a.value.start:end]) {
		end--
	}
	return end
}

func (a *assignment) endsBareValue(text []byte, i int) bool {
	switch b := text[i]; b {
	case '\\':
		return oneOf(at(text, i+1), `nrt"'`) || isLineEnd(at(text, i+1)) || hasPrefix(text[i:], `\u0026`)
	case ']', '>':
		return a.syntax == querySyntax && !hasSuffix(text[:i+1], Marker)
	case ')': // a Markdown link, or def f(password=None):
		return a.syntax == querySyntax || a.syntax != envSyntax && hasPrefix(text[i:], "):", ").", ")->") && !contains(text[max(a.value.start, i-maxJudged):i], "(")
	case '<':
		return at(text, i+1) == '/'
	case '#':
		return a.syntax == querySyntax
	case '%':
		return a.syntax == querySyntax && text[a.value.start-1] != '=' && hasPrefix(text[i:], "%26")
	case '&', ';', ',':
		next := nameByte.skip(text, i+1)
		return b == '&' && (a.syntax == querySyntax || at(text, i+1) == '&') || quote.has(at(text, i+1)) ||
			next > i+1 && oneOf(at(text, next), "=:") && at(text, next+1) != '='
	case '\'', '"', '`':
		return !alnum.has(at(text, i+1))
	default:
		return wordEnd.has(b)
	}
}

// closesOuter reports whether the last byte of a bare value belongs to the text round it.
func closesOuter(value []byte) bool {
	last := value[len(value)-1]
	value = value[:min(len(value), maxJudged)]
	if i := bytes.IndexByte([]byte(")]}>"), last); i >= 0 {
		return bytes.IndexByte(value, "([{<"[i]) < 0
	}
	return last == ',' || last == ';'
}
