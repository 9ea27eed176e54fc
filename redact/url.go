package redact

import "bytes"

// findURLPassword masks the password in the URL whose :// ends before position start.
func (s *scanner) findURLPassword(start int) {
	if s.maskGeneratedInURL(start) {
		return
	}
	colon, atSign, slash := -1, -1, -1
scan:
	for i := start; i < len(s.text); i++ {
		switch b := s.text[i]; {
		case b == ':' && hasPrefix(s.text[i:], "://"), b == '"', wordEnd.has(b) && (b != '\'' || atSign >= 0 || !alnum.has(at(s.text, i+1))):
			break scan
		case b == ':' && colon < 0 && atSign < 0, b == ':' && colon < 0 && !digit.has(at(s.text, i+1)):
			colon = i
		case b == '@':
			atSign = i
		case oneOf(b, `/?#,\`):
			// People leave these unescaped in passwords. After a host or a port they end the authority.
			if colon < 0 || atSign > colon && s.isHost(span{atSign + 1, i}) || s.isPort(span{colon + 1, i}, slash) {
				break scan
			}
			slash = i
		}
	}
	if atSign < 0 || hasPrefix(s.text[atSign:], "@sha256:") || s.text[start] == '[' {
		return
	}
	user := span{start, atSign}
	if colon >= 0 && colon < atSign {
		user.end = colon
		password := s.text[colon+1 : atSign]
		if string(password) != "x-oauth-basic" && isPassword(password) && !isExample(password, s.text[atSign+1:nameByte.skip(s.text, atSign+1)]) {
			s.mask(span{colon + 1, atSign}, named)
			return
		}
	}
	// Git hosts and Sentry take a token in the place of the user.
	if user.len() >= 20 && isToken(s.text[user.start:user.end]) {
		s.mask(user, suspected)
	}
}

// isExample recognises the URL of a manual, whose password is a stand-in and whose host cannot exist.
func isExample(password, host []byte) bool {
	isReserved := hasSuffix(append([]byte("."), host...), ".example.com", ".example.org", ".example.net", ".example", ".invalid") || among(host, "host hostname")
	return isReserved && among(bytes.ToLower(password), "foo bar baz pass passwd password pwd")
}

// maskGeneratedInURL masks a generated password that was put into a URL with none of its symbols escaped.
func (s *scanner) maskGeneratedInURL(start int) bool {
	colon := nameByte.skip(s.text, start)
	if at(s.text, colon) != ':' {
		return false
	}
	text := s.text[:(blank|control).find(s.text[:min(len(s.text), colon+maxJudged)], colon)]
	if port := digit.skip(text, colon+1); port > colon+2 && oneOf(at(text, port), `/"',`) {
		return false
	}
	for i := indexFrom(text, '@', colon); i < len(text); {
		next := indexFrom(text, '@', i+1)
		host := text[i+1 : nameByte.skip(text, i+1)]
		rest := text[i+1 : next]
		hasPort := len(rest) >= minKnown && oneOf(at(rest, len(host)), ":/,") // or a path, or another host
		isHost := len(host) > 0 && (next == len(text) || hasPort && !isNoisy(rest) || contains(rest, `","`, "://"))
		if password := text[colon+1 : i]; isHost {
			return !contains(password, "://", `","`) && !hasPrefix(text[i:], "@sha256:") && s.maskIf(isGenerated(password), span{colon + 1, i}, named)
		}
		i = next
	}
	return false
}

// isHost tells the host of user:secret@host/a@b from the middle of a password such as p@ss/word.
func (s *scanner) isHost(host span) bool {
	text := s.text[host.start:host.end]
	return len(text) >= len("localhost") || contains(text, ".", ":") || s.text[host.end] != '/' && s.text[host.end] != '#' ||
		!alnum.has(at(s.text, host.end+1))
}

func (s *scanner) isPort(port span, lastSlash int) bool {
	text := s.text[port.start:port.end]
	return lastSlash < 0 && (len(text) <= len("65535") && digit.all(text) || oneOf(text[0], "${%<") || string(text) == "port")
}

// isPassword judges a value whose position leaves no doubt about its role.
func isPassword(value []byte) bool {
	return len(value) > 0 && (!isPlaceholder(value[:min(len(value), maxJudged)]) && !hasPrefix(value, "file:", "fileb:", "env:") || isGenerated(value))
}

// findDSNPassword masks the password in Go's MySQL form, user:password@tcp(host), given the position of the @.
func (s *scanner) findDSNPassword(atSign int) {
	if !hasPrefix(s.text[atSign:], "@tcp(") {
		return
	}
	before := lineBefore(s.text, atSign, maxJudged)
	word := lastWord(before)
	if wider := before[bytes.LastIndexAny(before, " \t")+1:]; !contains(word, ":") || isGenerated(wider[bytes.IndexByte(wider, ':')+1:]) && !contains(wider, `":`) {
		word = wider
	}
	if _, rest, isURL := bytes.Cut(word, []byte("://")); isURL {
		word = rest
	}
	if _, password, ok := bytes.Cut(word, []byte(":")); ok && isPassword(password) {
		s.mask(span{atSign - len(password), atSign}, named)
	}
}
