package redact

import "bytes"

// findAuthorization masks the credentials of an Authorization header, and keeps the scheme.
func (s *scanner) findAuthorization(a assignment) {
	a.kind = keyName
	scheme := span{a.value.start, (alnum | joiner).skip(s.text, a.value.start)}
	credentials := blank.skip(s.text, scheme.end)
	if a.syntax == looseSyntax && a.quote == "" || credentials == scheme.end || scheme.len() > len("AWS4-ECDSA-P256-SHA256") {
		if a.syntax == colonSyntax && a.name.len() == len("authorization") && !readable(s.text[scheme.start:scheme.end]) {
			a.kind = secretName
		}
		s.maskIfSecretValue(a)
		return
	}
	switch string(bytes.ToLower(s.text[scheme.start:scheme.end])) {
	case "basic", "bearer", "token", "apikey", "api-key", "key", "negotiate", "ntlm", "bot", "ssws", "dpop", "digest", "oauth", "aws", "sharedkey":
	default:
		if s.maskIfSecretValue(a); !upper.has(s.text[scheme.start]) || !s.looksLikeCredentials(credentials) {
			return
		}
	}
	if s.startsParameters(credentials) { // Digest username="…", response="…"
		s.maskValue(span{credentials, s.headerEnd(a, credentials)}, suspected)
		return
	}
	a.value.start, a.quote = credentials, ""
	a.value.end = a.valueEnd(s.text[:min(len(s.text), credentials+maxJudged)])
	value := s.text[a.value.start:a.value.end]
	if len(value) >= 3 && !isPlaceholder(value) && !isProse(value) && !isVariableName(value) && (len(value) > len("APIKEY") || !isMetavariable(value)) && string(value) != "token" {
		s.maskValue(span{credentials, a.valueEnd(s.text)}, named)
	}
}

func (s *scanner) looksLikeCredentials(i int) bool {
	word := s.text[i:runByte.skip(s.text[:min(len(s.text), i+maxJudged)], i)]
	return s.startsParameters(i) || len(word) >= 8 && opaque(word)
}

// startsParameters reports whether name=value stands at i, as opposed to base64 and its padding.
func (s *scanner) startsParameters(i int) bool {
	end := nameByte.skip(s.text, i)
	if end == i || at(s.text, end) != '=' {
		return false
	}
	start := end + 1 + len(quoteAt(s.text, end+1))
	value := s.text[start:wordEnd.find(s.text[:min(len(s.text), start+maxJudged)], start)]
	return len(value) > 0 && !oneOf(value[0], `=,;\)]}`) && (alnum.has(value[0]) || !isPlaceholder(bytes.TrimRight(value, ";,")))
}

// findCookie masks a Cookie header whole. Of Set-Cookie it keeps the cookie's name and attributes.
func (s *scanner) findCookie(a assignment) {
	start := a.value.start
	if a.syntax == looseSyntax && a.quote == "" {
		return
	}
	name := s.text[a.name.start:a.name.end]
	isSetCookie := hasPrefixFold(name[max(0, len(name)-len("set-cookie")):], "set")
	equals := nameByte.skip(s.text, start)
	switch {
	case isSetCookie && s.startsParameters(equals-min(1, equals-start)):
		start = equals + 1
		end := start
		if q := quoteAt(s.text, start); q != "" {
			start += len(q)
			end = closingQuote(s.text, start, q)
		}
		for !wordEnd.has(at(s.text, end)) && !oneOf(s.text[end], `;\]`) {
			end++
		}
		s.maskValue(span{start, end}, suspected)
	case !isSetCookie && (s.startsParameters(start) || equals > start && hasPrefix(s.text[equals:], "=; ", "="+Marker+";")):
		s.maskValue(span{start, s.headerEnd(a, start)}, suspected)
	default:
		a.kind = keyName
		s.maskIfSecretValue(a)
	}
}

// headerEnd finds the end of a header value that may hold spaces: a list of name=value, in a string or not.
func (s *scanner) headerEnd(a assignment, i int) int {
	if a.quote != "" {
		return closingQuote(s.text, i, a.quote)
	}
	for ; !control.has(at(s.text, i)); i++ {
		b, q := s.text[i], quoteAt(s.text, i)
		switch {
		case q != "" && s.text[i-1] == '=' && alnum.has(at(s.text, i+len(q))):
			end := closingQuote(s.text, i+len(q), q)
			if quoteAt(s.text, end) != q {
				return end
			}
			i = end + len(q) - 1
		case q != "", b == ']', b == '\\' && oneOf(at(s.text, i+1), "nr"), blank.has(b) && !oneOf(s.text[i-1], ";,"):
			return i
		}
	}
	return i
}
