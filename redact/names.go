package redact

import "bytes"

// A nameKind is what a name says about the value that is assigned to it.
type nameKind uint8

const (
	plainName  nameKind = iota
	digestName          // commit, checksum: never a secret
	publicName          // id, cursor, page token: no secret, however random
	// From here on a name may hold a secret, and each kind needs less evidence from the value than the one before.
	hintName      // token_v2, key
	qualifiedName // DB_PASSWORD_RO
	keyName       // STRIPE_KEY, token
	secretName
	passwordName
	markedName // no name, but a mark that the value is sensitive
	// These are followed by a syntax of their own.
	authorizationName
	cookieName
	bearerName
)

// Only the end of a name is read: that is where English puts the noun.
const maxName = 64

// usualWords is room for the words of most names.
const usualWords = 8

// endsNoun reports whether the anchor of a name that ends at i may be, or start, a noun of nounKind.
// It spares the words that only look like one, such as passed and design, a closer look.
func endsNoun(text []byte, i int) bool {
	sameCase := lower
	if upper.has(text[i-1]) && !lower.has(at(text, i)) {
		sameCase = upper
	}
	if !letter.has(text[i-1]) || !sameCase.has(at(text, i)) {
		return true
	}
	switch toLower(text[i]) {
	case 's', 'd':
		return !sameCase.has(at(text, i+1))
	case 'w', 'p', 'c':
		return toLower(text[i-1]) == 's'
	}
	return hasPrefixFold(text[i:], "orization") || hasPrefixFold(text[i:], "ential") || hasPrefixFold(text[i:], "nature") || sameCase == upper && lower.has(at(text, i+1))
}

// classify reads a name such as DB_PASSWORD, x-api-key or config.authToken.
func classify(name []byte) nameKind {
	var letters [maxName]byte
	var store [usualWords][]byte
	words := splitWords(name[max(0, len(name)-maxName):], letters[:0], store[:0])
	for len(words) > 1 && isVariantWord(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return plainName
	}
	last := len(words) - 1
	var qualifier []byte
	if last > 0 {
		qualifier = words[last-1]
	}
	kind := nounKind(qualifier, words[last])
	if kind >= keyName && kind <= passwordName && lower.some(name) && isActionWord(qualifier) {
		return qualifiedName // resetPassword, show-password
	}
	if kind != plainName || isAttributeWord(words[last]) {
		return kind
	}
	for i, word := range words[:last] {
		switch inner := nounKind(words[max(i-1, 0)], word); {
		case inner == secretName || inner == passwordName:
			return qualifiedName
		case inner >= hintName:
			kind = hintName
		}
	}
	return kind
}

// splitWords cuts a name at punctuation, digits and changes of case. The words are in lower case.
func splitWords(name, letters []byte, words [][]byte) [][]byte {
	start := 0
	for i, b := range name {
		if !letter.has(b) {
			continue
		}
		letters = append(letters, toLower(b))
		next := at(name, i+1)
		if !letter.has(next) || upper.has(next) && (lower.has(b) || lower.has(at(name, i+2)) && at(name, i+2) != 's') {
			words, start = append(words, letters[start:]), len(letters)
		}
	}
	return words
}

func nounKind(qualifier, noun []byte) nameKind {
	switch string(noun) {
	case "authorization":
		return authorizationName
	case "cookie":
		return cookieName
	case "bearer":
		return bearerName
	case "pass", "pwd", "pw", "psw", "pswd":
		return passKind(qualifier)
	case "pat":
		if len(qualifier) == 0 { // a pattern, as a rule
			return hintName
		}
		return keyName
	case "psk", "masterauth":
		return secretName
	case "key":
		return keyKind(qualifier)
	case "token":
		return tokenKind(qualifier)
	case "auth", "credential", "credentials", "creds":
		return keyName
	case "tokens", "secrets", "passwords":
		return qualifiedName
	case "api", "access", "keys", "cookies", "sig":
		return hintName
	case "signature":
		if string(qualifier) == "amz" || string(qualifier) == "goog" { // a presigned URL
			return keyName
		}
		return publicName
	case "word", "phrase":
		if string(qualifier) == "pass" {
			return passwordName
		}
	case "tag":
		if string(qualifier) == "e" {
			return digestName
		}
	case "id":
		if string(qualifier) == "secret" || string(qualifier) == "session" {
			return plainName
		}
		return publicName
	case "sha", "hash", "digest", "checksum", "sum", "md", "h", "integrity", "etag", "commit", "ref", "rev", "revision",
		"version", "release", "fingerprint", "thumbprint":
		return digestName
	case "ids", "uid", "uuid", "guid", "requestid", "cursor", "marker", "after", "before", "nonce", "kid", "keyid", "alphabet", "charset", "mappings", "pubkey", "publickey":
		return publicName
	}
	switch {
	case hasSuffix(noun, "password", "passwd", "passphrase", "passcode"):
		return passwordName
	case hasSuffix(noun, "pass", "pwd", "pw"):
		if among(noun[:bytes.LastIndexByte(noun, 'p')], "db sql mysql pg redis ssh ftp smtp imap mail ldap bind store key user admin root require") {
			return passwordName
		}
		return qualifiedName // perhaps a bypass
	case hasSuffix(noun, "secret"):
		return secretName
	case hasSuffix(noun, "token"):
		return tokenKind(noun[:len(noun)-len("token")])
	case hasSuffix(noun, "key") && keyKind(noun[:len(noun)-len("key")]) == secretName, // not monkey or hotkey
		hasSuffix(noun, "apikey", "accesskey", "secretkey", "appkey"):
		return secretName
	}
	return plainName
}

func passKind(qualifier []byte) nameKind {
	switch string(qualifier) {
	case "", "old":
		return keyName // also a test's verdict, or the working directory
	case "first", "second", "third", "last", "next", "single", "multi", "one", "two", "render", "compiler", "test",
		"tests", "should", "must", "did", "all", "by", "low", "high", "band", "proxy", "fastcgi", "uwsgi", "grpc", "ask":
		return hintName
	}
	return passwordName
}

func keyKind(qualifier []byte) nameKind {
	switch string(qualifier) {
	case "":
		return hintName
	case "api", "secret", "private", "priv", "access", "auth", "signing", "encryption", "master", "license", "licence",
		"admin", "hmac", "jwt", "aes", "account", "preshared", "unseal":
		return secretName
	case "public", "pub", "publishable", "gpg", "host", "cache", "restore", "primary", "foreign", "sort", "partition",
		"range", "hash", "row", "shard", "unique", "index", "idempotency", "routing", "object", "s", "bucket", "dedup",
		"lock", "group", "project", "issue", "map", "lookup", "state", "matched", "site", "websocket", "socket", "evaluated":
		return publicName
	}
	return keyName
}

func tokenKind(qualifier []byte) nameKind {
	switch string(qualifier) {
	case "", "unexpected", "invalid", "unknown", "expected", "bad", "current", "last", "first", "prev", "start", "end":
		return keyName // parsers have tokens too
	case "next", "page", "nextpage", "continuation", "continue", "pagination", "starting", "sync", "resume", "forward",
		"backward", "cancellation", "cancel", "idempotency", "progress", "eos", "bos", "pad", "unk", "sep", "cls", "mask", "stop":
		return publicName
	}
	return secretName
}

// isVariantWord reports whether a word after the noun leaves its meaning alone, as in SECRET_KEY_BASE.
func isVariantWord(word []byte) bool {
	switch string(word) {
	case "value", "data", "base", "b", "v", "hex", "str", "string", "raw", "plain", "old", "new", "confirm", "confirmation",
		"prod", "production", "staging", "dev", "live", "header":
		return true
	}
	return false
}

// isActionWord reports whether a word before the noun makes the name that of a button, a function or a package.
func isActionWord(word []byte) bool {
	return among(word, "show hide reveal toggle reset forgot forget change update enter retype repeat remember generate validate "+
		"verify check copy edit save remove delete invalid incorrect wrong missing weak")
}

// isAttributeWord reports whether a name that ends in word describes a secret and does not hold one.
func isAttributeWord(word []byte) bool {
	switch string(word) {
	case "name", "names", "file", "filename", "path", "dir", "url", "uri", "endpoint", "host", "type", "kind", "length",
		"len", "size", "count", "arn", "alias", "prefix", "format", "algorithm", "alg", "method", "mode", "user", "username",
		"at", "time", "date", "expiry", "expires", "expiration", "ttl", "timeout", "regex", "regexp", "pattern", "policy", "chars", "characters", "symbols",
		"region", "source", "project", "provider", "store", "engine", "class", "sock", "image", "tag", "go", "py", "js", "ts", "rs":
		return true
	}
	return false
}

// nameBefore classifies the name that a value at position i is assigned to or follows.
func (s *scanner) nameBefore(i int) nameKind {
	const maxGap = 24 // tables pad with spaces
	before := lineBefore(s.text, i, maxName+maxGap)
	before = bytes.TrimSuffix(bytes.TrimSuffix(before, []byte(`"`)), []byte("W/")) // a weak ETag
	end := len(before)
	for end > 0 && len(before)-end < maxGap && ((blank | quote).has(before[end-1]) || oneOf(before[end-1], `=:>\[(`)) {
		end--
	}
	return classify(before[nameByte.skipBack(before, end):end])
}
