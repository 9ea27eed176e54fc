package redact

import "bytes"

// A syntax is the way in which a value is tied to its name. It tells configuration from code and prose.
type syntax uint8

const (
	looseSyntax     syntax = iota // name value, or "name", "value"
	directiveSyntax               // name value, alone on a line
	colonSyntax                   // name: value
	spacedSyntax                  // name = value
	equalsSyntax                  // name=value
	querySyntax                   // ?name=value&
	flagSyntax                    // --name value
	envSyntax                     // NAME=value
	defaultSyntax                 // ${NAME:-value}
	fieldSyntax                   // <name>value</name>
)

// An assignment is a name that may hold a secret, with its value.
type assignment struct {
	kind   nameKind
	syntax syntax
	name   span
	value  span
	quote  string // as it stands round the value, such as " or \"
	// label is the name that another field of a record gives the value.
	label []byte
	// literal is set when the value cannot be code, although it has no quotes.
	literal bool
}

// nameIn returns the name that the value goes by.
func (a *assignment) nameIn(text []byte) []byte {
	if a.label != nil {
		return a.label
	}
	return text[a.name.start:a.name.end]
}

func (a *assignment) certainty() certainty {
	if a.kind == secretName || a.kind == passwordName {
		return named
	}
	return suspected
}

// maxJudged bounds the work on a value that turns out to be no secret.
const maxJudged = 200

// findAssignment masks the value of the name that holds position i, and returns the end of the name.
func (s *scanner) findAssignment(i int) int {
	name := span{nameByte.skipBack(s.text, i), nameByte.skip(s.text, i)}
	name.start = min(name.start+escapeTail(s.text, name.start), name.end)
	if name.start < s.assigned || oneOf(at(s.text, name.end), "/)@") {
		return name.end
	}
	a := assignment{name: name, kind: classify(s.text[name.start:name.end])}
	if a.kind == hintName && name.len() == len("key") && at(s.text, name.start-1) == ' ' { // API Key: …
		if classify(s.text[letter.skipBack(s.text, name.start-1):name.end]) == secretName {
			a.kind = keyName
		}
	}
	if a.kind < hintName {
		return name.end
	}
	if a.kind >= keyName {
		if s.openTable(name); s.opensPair(a) {
			return name.end
		}
	}
	found := len(s.secrets)
	if a.readElement(s.text) || a.readOperator(s.text) && (a.syntax != fieldSyntax || a.value.start == name.end+1) {
		s.judge(a)
	}
	if (a.kind == secretName || a.kind == passwordName) && len(s.secrets) == found && s.nest.kind == noNest {
		s.findNeighbour(a)
	}
	return name.end
}

// judge masks the value of an assignment whose operator has been read, if it is a secret.
func (s *scanner) judge(a assignment) {
	s.skipProperties(&a)
	if a.syntax != looseSyntax && s.opensNest(a) {
		return
	}
	if a.syntax == looseSyntax && a.kind >= keyName && blank.all(s.text[a.name.end:a.value.start]) {
		if is, certain := s.isDirective(a); certain {
			a.kind, a.syntax, a.literal = max(a.kind, secretName), flagSyntax, true
		} else if is {
			a.syntax = directiveSyntax
		}
		s.findTold(a)
	}
	opened := a
	hasValue := opened.readOpeningQuote(s.text)
	if !opened.refineKind(s.text) {
		return
	}
	a.kind = opened.kind
	switch {
	case a.kind == authorizationName && hasValue:
		s.findAuthorization(opened)
	case a.kind == cookieName && hasValue:
		s.findCookie(opened)
	case a.kind == bearerName && hasValue:
		opened.kind = keyName
		s.maskIfSecretValue(opened)
	case a.kind <= markedName:
		a.syntax = max(a.syntax, min(opened.syntax, equalsSyntax))
		s.maskIfSecret(a)
	}
}

// maskIfSecret is maskIfSecretValue for a value whose quote has yet to be read.
func (s *scanner) maskIfSecret(a assignment) {
	opened := a
	hasValue := opened.readOpeningQuote(s.text)
	if hasValue {
		opened.readBraces(s.text)
	}
	// Under a strong name a generated value goes whole, whatever it looks like.
	isStrong := a.kind >= secretName || a.kind == keyName && a.syntax == envSyntax
	if isStrong && a.syntax > directiveSyntax && opened.quote != "}" && !a.inTestName(s.text) && s.maskGenerated(a) {
		s.maskNewValue(a)
		return
	}
	if hasValue {
		s.maskIfSecretValue(opened)
		s.maskNewValue(a)
	}
}

// maskNewValue masks the second half of "old" -> "new" in a Terraform plan.
func (s *scanner) maskNewValue(a assignment) {
	if at(s.text, a.value.start) != '"' || a.syntax != spacedSyntax {
		return
	}
	if end := closingQuote(s.text, a.value.start+1, `"`); hasPrefix(s.text[end:], `" -> "`) {
		if a.value.start = end + len(`" -> `); a.readOpeningQuote(s.text) {
			s.maskIfSecretValue(a)
		}
	}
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
			s.maskIfSecretValue(*a)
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
		string(name) == "PASS" && a.syntax == envSyntax && !digit.has(at(text, a.value.start)), string(name) == "--pass",
		(string(name) == "pass" || string(name) == "pwd") && a.quote != "" && a.syntax != looseSyntax,
		hasPrefixFold(name, "pwd") && at(text, a.name.start-1) == ';': // ODBC
		a.kind, a.syntax = passwordName, max(a.syntax, equalsSyntax)
	}
	return true
}

// maskIfSecretValue masks a value whose opening quote has been read, if it is a secret.
func (s *scanner) maskIfSecretValue(a assignment) {
	judged := s.text[:min(len(s.text), a.value.start+maxJudged)]
	a.value.end = a.valueEnd(judged)
	word := a
	word.value.end = a.shellWordEnd(judged)
	if end := a.passphraseEnd(judged); end > a.value.end {
		s.maskValue(span{a.value.start, end}, named)
	} else if a.holdsSecret(s.text) || word.value.end > a.value.end && word.holdsSecret(s.text) {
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
		s.mask(span{a.value.start, end}, a.certainty())
	case s.text[end-1] == a.quote[0]:
		s.mask(span{a.value.start, end - 1}, a.certainty())
	default:
		s.mask(a.value, a.certainty())
		s.mask(span{a.value.end + 1, end}, a.certainty())
	}
	return end
}

// maskValue masks a value and skips the names inside it, which keeps the time linear.
func (s *scanner) maskValue(value span, c certainty) {
	s.mask(value, c)
	s.assigned = max(s.assigned, value.end)
}

// readOperator sets the syntax and the start of the value. It reports false if no value follows the name.
func (a *assignment) readOperator(text []byte) bool {
	closed := a.name.end + len(quoteAt(text, a.name.end))
	quoted := closed > a.name.end
	if closed = memberEnd(text, closed); at(text, closed) == ']' && (quoted || at(text, a.name.start-1) == '[') {
		closed++
	}
	op := blank.skip(text, closed)
	rest := text[op:]
	isFlag := at(text, a.name.start) == '-'
	width := 1
	switch {
	case len(rest) == 0 || control.has(rest[0]):
		return false
	case oneOf(rest[0], "=:|?") && op > closed && (isFlag || rest[0] != '=' || oneOf(at(rest, 1), "=~")) && !quote.has(at(rest, 2)) && startsGenerated(rest):
		a.syntax, width = looseSyntax, 0 // no operator, but the first symbol of a password
		if isFlag {
			a.syntax = flagSyntax
		}
	case op == a.name.end && hasPrefix(rest, "==", "=~", "=>") && a.startsWithSymbol(text):
		a.syntax = a.equalsKind(text)
	case hasPrefix(rest, "==", "::", "=~"):
		return false
	case hasPrefix(rest, ":-", ":=") && hasSuffix(text[:a.name.start], "${"):
		a.syntax, width = defaultSyntax, 2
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
	case quoted && serializedGap(rest) > 0:
		a.syntax, width = colonSyntax, serializedGap(rest)
	case rest[0] == '>' && at(text, a.name.start-1) == '<' && !hasPrefix(rest, ">@", ">]@"): // not a placeholder in a URL
		a.syntax = fieldSyntax
	case rest[0] == ',' && quoted && isFlag && !letter.has(at(rest, blank.skip(rest, 1))):
		a.syntax = flagSyntax
	case rest[0] == ',' && (quoted || quote.has(at(rest, blank.skip(rest, 1)))), rest[0] == '(' && quote.has(at(rest, 1)), rest[0] == '|', hasPrefix(rest, "│"):
		a.syntax, width = looseSyntax, max(1, len(rest)-len(bytes.TrimLeft(rest, "|│")))
	case op > closed && isFlag && at(text, a.name.start+1) != '-' && a.name.len() < len("-token"):
		return false
	case op > closed:
		// A help page sets a flag's description further off.
		if a.syntax, width = looseSyntax, 0; isFlag && op == closed+1 {
			a.syntax = flagSyntax
		}
	default:
		return false
	}
	a.value.start = blank.skip(text, op+width)
	return true
}

// startsWithSymbol reports whether the ==, =~ or => after the name is an = and the first symbol of a password.
func (a *assignment) startsWithSymbol(text []byte) bool {
	rest := text[a.name.end+2:]
	isSetting := a.equalsKind(text) != equalsSyntax && !blank.has(at(rest, 0)) || at(text, a.name.start-1) == ';'
	return isSetting || !quote.has(at(rest, 0)) && startsGenerated(rest) && !isConstant(rest[:nameByte.skip(rest, 0)])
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

// readElement moves to the content of an XML element that has the name in its tag or in an attribute,
// as <wsse:Password Type="text"> and <entry key="password"> do.
func (a *assignment) readElement(text []byte) bool {
	if !oneOf(at(text, a.name.start-1), `<:"'`) {
		return false
	}
	before := lineBefore(text, a.name.start, maxJudged)
	open := bytes.LastIndexAny(before, "<>")
	if open < 0 || before[open] != '<' || hasPrefix(before[open:], "</") {
		return false
	}
	tag := bytes.TrimRight(before[open+1:], `\"'`)
	inTag := len(tag) == 0 || hasSuffix(tag, ":") && nameByte.all(tag[:len(tag)-1])
	end := indexFrom(text[:lineEnd(text[:min(len(text), a.name.end+maxJudged)], a.name.end)], '>', a.name.end)
	if !inTag && !hasSuffix(bytes.ToLower(tag), "name=", "key=", " id=") || at(text, end) != '>' || text[end-1] == '/' {
		return false
	}
	content := text[end:lineEnd(text[:min(len(text), end+lookBehind)], end)]
	hasChild := hasPrefix(content, "><") && letter.has(at(content, 2)) && bytes.Count(content, []byte("</")) > 1
	hasText := contains(content, "</") || hasPrefix(content[1:], cdata) || inTag && blank.all(content[1:])
	if hasChild || !hasText {
		return false
	}
	a.syntax, a.value.start = fieldSyntax, blank.skip(text, end+1)
	return true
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

// readOpeningQuote moves into a quoted value. It reports false if the quote ends a string, as in "password: " + p.
func (a *assignment) readOpeningQuote(text []byte) bool {
	i := a.value.start
	switch first := at(text, i); {
	case a.quoteBeforeName(text) != "":
		a.syntax, a.quote, a.value.start = envSyntax, a.quoteBeforeName(text), a.name.end+1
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
	if a.syntax == fieldSyntax {
		content := text[end:lineEnd(text, end)]
		if n := bytes.Index(content, []byte("</")); n >= 0 {
			return max(end, blank.skipBack(text, end+n))
		}
	}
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
	case '}':
		return a.syntax == defaultSyntax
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
