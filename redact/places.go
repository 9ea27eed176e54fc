package redact

import "bytes"

// isDirective reports whether a name and the one word after it make a setting with no operator between them,
// as in redis.conf, .netrc and a Dockerfile. It is certain if the word is a secret whatever it looks like.
func (s *scanner) isDirective(a assignment) (is, certain bool) {
	name := s.text[a.name.start:a.name.end]
	if a.kind < secretName && lower.some(name) && !startsGenerated(s.text[a.value.start:]) {
		return false, false
	}
	before := lineBefore(s.text, a.name.start, maxJudged)
	line := s.text[a.name.start-len(before) : a.value.start]
	lead := bytes.TrimSpace(before[min(len(before), layoutOf(line).body):])
	first, last := lead[:blank.find(lead, 0)], lastWord(lead)
	switch isPassword := among(name, "password passwd"); {
	case isPassword && among(first, "machine login default") && blank.some(lead):
		return true, true
	case isPassword && len(lead) == 0:
		above := s.lineAbove()
		above = above[layoutOf(above).body:]
		return true, hasPrefix(above, "machine ", "login ", "account ", "user ", "from ", "machine\t", "login\t") && blank.count(bytes.TrimSpace(above)) <= 3
	case among(name, "requirepass masterauth rootpw bindpw"):
		return true, len(lead) == 0 || among(bytes.ToLower(last), "set")
	case among(last, "ENV SetEnv setenv setx -x -gx -Ux -xg fastcgi_param"):
		return true, !lower.some(name)
	}
	return len(lead) == 0 || among(last, "set config --global --local define #define"), false
}

// findTold masks a generated value that a sentence gives, as in "the password is X" and "PASSWORD FOR dev = 'X'".
func (s *scanner) findTold(a assignment) {
	text := s.text[:min(len(s.text), a.value.start+maxJudged)]
	i := a.value.start
	if !hasPrefixFold(text[i:], "is") && !hasPrefixFold(text[i:], "for ") && !hasPrefix(text[i:], "was ", "set to", "has been ") {
		return
	}
	const maxWords = 5
	for range maxWords {
		end := (blank | control).find(text, i)
		introduces := among(text[i:end], "is was to =") || hasSuffix(text[i:end], ":")
		i = blank.skip(text, end)
		word := bytes.Trim(text[i:(blank|control).find(text, i)], `"'.,;`)
		if introduces && isMixed(word) && isSurelyGenerated(word) && (a.kind >= secretName || isToken(word)) {
			s.mask(span{0, len(word)}.shift(i+bytes.Index(text[i:], word)), suspected)
			return
		}
	}
}

// findOraclePassword masks the password of user/password@host, which starts at position i.
func (s *scanner) findOraclePassword(i int) {
	i += len(quoteAt(s.text, i))
	slash := nameByte.skip(s.text, i)
	if slash == i || at(s.text, slash) != '/' {
		return
	}
	word := s.text[slash+1 : (blank|control).find(s.text[:min(len(s.text), slash+maxJudged)], slash)]
	if host := bytes.LastIndexByte(word, '@'); host >= 0 {
		word = word[:host]
	}
	if isPassword(word) {
		s.mask(span{0, len(word)}.shift(slash+1), named)
	}
}

// findPgpass masks the last field of host:port:database:user:password, given the colon before the port.
func (s *scanner) findPgpass(i int) {
	before := lineBefore(s.text, i, maxJudged)
	host := before[min(len(before), marginEnd(before)):]
	if len(host) == 0 || !nameByte.all(host) && !among(bytes.TrimLeft(host, "+-"), "* /tmp /var/run/postgresql") {
		return
	}
	line := s.text[i+1 : lineEnd(s.text[:min(len(s.text), i+maxJudged)], i)]
	fields := bytes.SplitN(line, []byte(":"), 4)
	isName := func(field []byte) bool { return string(field) == "*" || letter.some(field) && nameByte.all(field) }
	if len(fields) == 4 && isName(fields[1]) && isName(fields[2]) && !blank.some(fields[3]) && isPassword(fields[3]) {
		s.mask(span{len(line) - len(fields[3]), len(line)}.shift(i+1), named)
	}
}

// findPasswordHash masks the hash of a line of .htpasswd or /etc/shadow, given the colon before it.
func (s *scanner) findPasswordHash(i int) {
	end := i + 1
	for !wordEnd.has(at(s.text, end)) && s.text[end] != ':' {
		end++
	}
	if hash := s.text[i+1 : end]; len(hash) >= 26 && opaque(hash) && startsLine(s.text, nameByte.skipBack(s.text, i)) && nameByte.has(at(s.text, i-1)) {
		s.mask(span{i + 1, end}, unlearned)
	}
}

// findJarCookie masks the value in a line of the cookie file of curl and wget, given the start of its expiry field.
func (s *scanner) findJarCookie(i int) {
	expiry := digit.skip(s.text, i)
	if expiry == i || at(s.text, expiry) != '\t' {
		return
	}
	name := nameByte.skip(s.text, expiry+1)
	if end := (blank | control).find(s.text, min(len(s.text), name+1)); at(s.text, name) == '\t' && isLineEnd(at(s.text, end)) && isDistinct(s.text[name+1:end], named) {
		s.mask(span{name + 1, end}, suspected)
	}
}
