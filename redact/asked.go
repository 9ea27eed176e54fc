package redact

import (
	"bytes"
	"slices"

	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/filetype"
)

// A command that picks a secret out by its name prints the value with no name beside it.

// asksForSecret recognises a call such as terraform output -raw db_password.
func asksForSecret(call shell.Call) bool {
	const stores = "kubectl oc vault bao terraform tofu pulumi aws az gcloud op pass gopass doppler heroku security secret-tool printenv redis-cli jq yq"
	return among([]byte(call.Program), stores) && slices.ContainsFunc(call.Args, namesSecret)
}

// namesSecret reports whether an argument or a script has a secret's name, and assigns nothing to it.
func namesSecret(arg string) bool {
	text := []byte(arg)
	for piece := range nameByte.pieces(text) {
		name := text[piece.start:piece.end]
		assigns := at(text, piece.end) == '=' && !wordEnd.has(at(text, piece.end+1))
		if !assigns && (classify(name) >= secretName || among(name, "secrets token --with-decryption")) {
			return true
		}
	}
	return false
}

// findLoneSecrets masks each generated word that has a line to itself, if the command names a secret.
// That is how any script or filter prints the field that it has picked.
func (s *scanner) findLoneSecrets() {
	if s.r.run == nil || !s.r.run.reading().namesSecret {
		return
	}
	for start := 0; start < len(s.text); {
		end := lineEnd(s.text, start)
		word := bytes.Trim(s.text[start:end], `"' `)
		if len(word) <= maxJudged && !blank.some(word) && isMixed(word) && isSurelyGenerated(word) && looksAskedFor(word) {
			found := span{0, len(word)}.shift(start + bytes.Index(s.text[start:end], word))
			if s.block.kind == noBlock && !s.isPublic(found) && !filetype.IsKnown(string(word)) {
				s.mask(found, suspected)
			}
		}
		start = end + 1
	}
}

func (s *scanner) asksSecret() bool { return s.r.run != nil && s.r.run.reading().asksSecret }

// findAskedSecret masks a secret that the command asked for by name: a generated token anywhere in the line,
// or a password that has the line to itself.
func (s *scanner) findAskedSecret() {
	margin := marginEnd(s.text)
	line := s.text[margin:]
	switch {
	case s.block.kind != noBlock, contains(line, "arn:", "sha256:", "SHA256:"):
		return
	case hasPrefix(line, `{"`): // the data of a Secret, unless it is the whole object
		if !contains(line, `":{`, `":[`) && hasSuffix(line, `"}`) {
			s.findDataInLine(margin, margin, true)
		}
		return
	}
	for token := range tokenByte.longPieces(s.text, minFragment) {
		if text := s.text[token.start:token.end]; isMixed(text) && isSurelyGenerated(text) && isToken(text) && !s.isInPath(token) && !s.isPublic(token) {
			s.mask(span{token.start, paddingEnd(s.text, token.end)}, suspected)
		}
	}
	word := span{margin, len(s.text)}
	if hasPrefix(line, `"`) && hasSuffix(line[1:], `"`) {
		word = span{margin + 1, len(s.text) - 1}
		if n := bytes.Index(s.text, []byte(`" "`)); n > margin && n+len(`" "`) < word.end { // after its user
			word.start = n + len(`" "`)
		}
	}
	// In .pgpass and its kin, the fields before it say what it is for.
	for fields, i := 0, word.start; fields < 4; fields++ {
		field := s.text[i:indexFrom(s.text[:word.end], ':', i)]
		if i += len(field) + 1; i >= word.end || string(field) != "*" && (!nameByte.all(field) || upper.some(field) && lower.some(field)) {
			break
		}
		word.start = i
	}
	if looksAskedFor(s.text[word.start:word.end]) {
		s.mask(word, named)
	}
}

// looksAskedFor reports whether text could be the secret that a command asked for, and is no field or address.
func looksAskedFor(text []byte) bool {
	name := text[:nameByte.skip(text, 0)]
	if oneOf(at(text, len(name)), "=:") && readable(name) || hasPrefix(text, "//", encodedCertificate) || blank.some(text) || contains(text, "://") {
		return false
	}
	return isSurelyGenerated(text) || isMixed(text) && isDistinct(text, named) || len(text) >= minRandom && hexDigit.all(text)
}
