package redact

import (
	"bytes"
	"io"
	"slices"
	"strings"
)

// A certainty says how sure a rule is that what it masks is a secret, and so whether that is worth remembering.
type certainty uint8

const (
	// unlearned is for what is known by its shape alone and has public parts, as a card number or a key's body has.
	unlearned certainty = iota
	// suspected values are remembered if they look generated.
	suspected
	// named values stood under a strong name, and are remembered unless they could be ordinary words.
	named
)

// A lesson is a masked value.
type lesson struct {
	value     []byte
	certainty certainty
}

// values returns what is worth remembering of a lesson, without its escapes and encoding too.
func (l lesson) values() (values []string) {
	add := func(value []byte, c certainty) {
		value = bytes.TrimSpace(value)
		if isDistinct(value, c) && !slices.Contains(values, string(value)) {
			values = append(values, string(value[:min(len(value), maxLearnedValue)]))
		}
	}
	if l.certainty == unlearned || contains(l.value, Marker, "://") {
		return nil
	}
	if l.certainty == suspected && isParameterList(l.value) { // a Cookie header
		for piece := range (nameByte | base64Mark).pieces(l.value) {
			add(l.value[piece.start:piece.end], suspected)
		}
		return values
	}
	add(l.value, l.certainty)
	if plain := new(unescaped); plain.load(l.value) && !control.some(plain.text) {
		add(plain.text, l.certainty)
	}
	if decoded := bytes.TrimSpace(decodedText(l.value)); !control.some(decoded) {
		if user, password, isPair := bytes.Cut(decoded, []byte(":")); isPair && nameByte.all(user) && !hasPrefix(password, "//") {
			add(password, named)
		} else if !contains(decoded, "://", `":`) {
			add(decoded, l.certainty)
		}
	}
	return values
}

func isParameterList(value []byte) bool {
	name := value[:nameByte.skip(value, 0)]
	return at(value, len(name)) == '=' && !wordEnd.has(at(value, len(name)+1)) && value[len(name)+1] != '=' && !opaque(name) ||
		contains(value, "; ", ", ")
}

// isDistinct reports whether a value cannot be an ordinary word, name or number, so that it can be masked anywhere.
func isDistinct(value []byte, c certainty) bool {
	value = value[:min(len(value), maxJudged)]
	switch {
	case len(value) < minKnown || isSequence(value) && len(value) < 2*minKnown || hasAlphabet(value) || entropy(value) < 2:
		return false
	case hasPrefix(value, "MII", "LS0t"), hasPrefix(value, "30") && len(value) > 64 && hexDigit.all(value):
		return false // an encoded key has much in common with its certificate
	case len(bytes.Trim(value, "0123456789abcdef-")) == 0: // a number, hex or a UUID
		return len(value) >= 16 || c == named && (letter.some(value) || len(value) >= minFragment)
	case isCodeName(value) && lower.has(value[0]):
		return false
	case c == suspected:
		return isSurelyGenerated(value)
	case isGenerated(value), hasNonASCIILetter(value):
		return true
	case isDummy(value), isPath(value):
		return false
	case digit.some(value):
		return letter.some(value)
	case !(nameByte | blank).all(value):
		return upper.some(value) && lower.some(value) || len(value) >= minFragment
	}
	// A passphrase is words, but more of them than a name has.
	words := 0
	for range letter.pieces(value) {
		words++
	}
	return !isSecretsName(value) && !dot.some(value) && (words >= 3 && len(value) >= 16 || blank.some(value) && len(value) >= minFragment) ||
		words == 1 && len(value) >= 24 && lower.all(value)
}

// isDummy recognises a value that stands in for a secret in development, and so turns up in tests and documents too.
func isDummy(value []byte) bool {
	if upper.some(value) && lower.some(value) || digit.count(value) > 4 {
		return false
	}
	for piece := range letter.pieces(value) {
		if among(bytes.ToLower(value[piece.start:piece.end]), "test testing dev development local example sample dummy fake "+
			"changeme change default password secret token credentials postgres mysql") {
			return true
		}
	}
	return false
}

// SecretValues returns, for [Options.Literals], the secrets in environ, which has the form of os.Environ: the values
// of secret-named variables, and the passwords inside others, such as URLs. It leaves out values that would mask
// ordinary text: words, short ones, paths, switches and placeholders.
func SecretValues(environ []string) []string {
	var values []string
	for _, entry := range environ {
		name, text, _ := strings.Cut(entry, "=")
		value := bytes.TrimSpace([]byte(text))
		if len(value) < minKnown {
			continue
		}
		var found []string
		if !tokenByte.all(value) && !isPath(value) && !strings.HasSuffix(name, "PATH") {
			found = namedSecrets(value)
		}
		// Of a connection string or a header only the password is secret.
		hasPublicParts := len(found) > 0 && (blank.some(value) || contains(value, "://", ";"))
		if c := variableCertainty([]byte(name), value); c > unlearned && !hasPublicParts {
			if !control.some(value) && isDistinct(value, c) {
				found = append(found, string(value))
			}
			for line := range bytes.Lines(value) {
				if line = bytes.TrimSpace(line); len(line) < len(value) && !hasPrefix(line, "-----") && isDistinct(line, suspected) {
					found = append(found, string(line))
				}
			}
		}
		values = append(values, found...)
	}
	return values
}

func variableCertainty(name, value []byte) certainty {
	value = value[:min(len(value), maxJudged)]
	a := assignment{kind: classify(name), syntax: envSyntax}
	switch {
	case a.kind < hintName, isWorkingDirectory(name, value), isPath(value):
		return unlearned
	case (isPlaceholder(value) || isLocation(value)) && !isGenerated(value), a.kind == secretName && namesResource(name, value):
		return unlearned
	case a.kind == hintName && (len(value) < 16 || !isToken(value)):
		return unlearned
	}
	return a.certainty()
}

// namedSecrets returns what is worth remembering of the values that text gives a secret's name or place.
// It tries no provider's rule: those keys are known by their shape wherever they turn up.
func namedSecrets(text []byte) []string {
	known := new(memory)
	w := Writer{r: &Redactor{namesOnly: true}, dst: io.Discard, known: known}
	_, _ = w.Write(text)
	_ = w.Close()
	return known.values
}
