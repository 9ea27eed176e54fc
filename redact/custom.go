package redact

import (
	"bytes"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// findCustom masks the caller's literals and patterns.
func (s *scanner) findCustom() {
	for _, literal := range s.r.literals {
		s.eachOccurrence(literal, s.mask)
	}
	for _, re := range s.r.patterns {
		prefix, _ := re.LiteralPrefix()
		for i := 0; i < len(s.text); i++ {
			n := bytes.Index(s.text[i:], []byte(prefix))
			if n < 0 {
				break
			}
			start := i + n - len(lineBefore(s.text, i+n, n))
			i = lineEnd(s.text, i+n)
			for _, match := range re.FindAllSubmatchIndex(s.text[start:i], -1) {
				s.mask(secretOf(match).shift(start))
			}
		}
	}
}

func (r *Redactor) allows(value []byte) bool {
	return slices.ContainsFunc(r.allow, func(re *regexp.Regexp) bool { return re.Match(value) })
}

// spellings returns the forms in which a literal may be printed. One of several lines is sought line by line,
// leaving out those that are too common to give it away.
func spellings(literal string) []string {
	lines := strings.FieldsFunc(literal, func(r rune) bool { return r == '\n' || r == '\r' })
	if len(lines) > 1 {
		for i := range lines {
			lines[i] = strings.TrimSpace(lines[i])
		}
		lines = slices.DeleteFunc(lines, func(line string) bool { return len(line) < minLiteral || strings.HasPrefix(line, "-----") })
	}
	forms := lines
	for _, line := range lines {
		if quoted, err := json.Marshal(line); err == nil {
			forms = append(forms, string(quoted[1:len(quoted)-1]))
		}
		forms = append(forms, url.QueryEscape(line))
	}
	return forms
}

// minLiteral is the length below which a value is too likely to turn up as something else.
const minLiteral = 8

// SecretValues returns, for [Options.Literals], the values of the secret-named variables in environ, which has the
// form of os.Environ. It leaves out values that would mask ordinary text: short ones, paths, switches and placeholders.
func SecretValues(environ []string) []string {
	var values []string
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if isWorkingDirectory([]byte(name), []byte(value)) {
			continue
		}
		if value = strings.TrimSpace(value); len(value) >= minLiteral && isSecretVariable(classify([]byte(name)), []byte(value)) {
			values = append(values, value)
		}
	}
	return values
}

func isSecretVariable(kind nameKind, value []byte) bool {
	value = value[:min(len(value), maxJudged)]
	switch {
	case kind < hintName, isPlaceholder(value), isLocation(value):
		return false
	case kind == hintName:
		return len(value) >= 16 && isToken(value)
	case len(value) < 12 && isWord(value):
		return false // a development password such as postgres is also the name of the user, the image and the program
	case kind == secretName, kind == passwordName:
		return true
	}
	return (&assignment{syntax: envSyntax}).holdsKey(value) || blank.some(value) && !readable(value)
}
