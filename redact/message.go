package redact

import (
	"bytes"
	"strings"
)

// reportsFailure reports whether the value says what went wrong with the thing that is named, and is not that thing.
func (a *assignment) reportsFailure(text []byte) bool {
	name, value := text[a.name.start:a.name.end], text[a.value.start:a.value.end]
	switch {
	case a.quote != "" || a.syntax == fieldSyntax:
		return (a.syntax == colonSyntax || a.syntax == fieldSyntax || hasPrefix(bytes.TrimLeft(text[a.name.end:a.value.start], `"' `), "=>")) && isComplaint(value)
	case a.syntax != colonSyntax:
		return false
	case isOutcome(value):
		// Puppet's settings have a :: too, so the name alone would not do.
		return hasSuffix(text[:a.name.start], "::") || hasPrefixFold(name[bytes.LastIndexByte(name, '.')+1:], "test") && lower.some(name)
	}
	return blank.has(at(text, a.value.end)) && isComplaint(text[a.value.start:lineEnd(text[:min(len(text), a.value.start+maxJudged)], a.value.start)])
}

// isOutcome recognises a test's verdict or the type of an exception.
func isOutcome(value []byte) bool {
	switch value = bytes.TrimSuffix(value, []byte(":")); string(value) {
	case "PASSED", "FAILED", "FAIL", "ERROR", "SKIPPED", "XFAIL", "XPASS", "DoesNotExist", "KeyboardInterrupt", "SystemExit", "StopIteration":
		return true
	}
	return upper.has(at(value, 0)) && letter.all(value) && hasSuffix(value, "Error", "Exception", "Warning", "Failure", "Timeout")
}

const (
	complaintWords = " required blank empty null missing invalid valid incorrect wrong short long weak common least most minimum maximum" +
		" match contain include expired shorter longer numeric mandatory "
	linkingWords = " this the a an is are was be been has have it its field value string input length size password confirmation not no cannot" +
		" can can't may must should does doesn't do don't too at of to for or and than more less between equal ensure that one data provided" +
		" entirely allowed character characters chars letter letters digit digits number numbers symbol special uppercase lowercase upper lower case "
)

// isComplaint recognises a validator's message. Every word must be one that validators use, since a passphrase can
// be a sentence too.
func isComplaint(value []byte) bool {
	if len(value) >= maxJudged || !blank.some(value) {
		return false
	}
	complains := false
	for word := range bytes.FieldsSeq(value) {
		word = bytes.Trim(word, ".,()")
		switch spaced := " " + string(bytes.ToLower(word)) + " "; {
		case strings.Contains(complaintWords, spaced):
			complains = true
		case !strings.Contains(linkingWords, spaced) && (len(word) > 3 || !digit.all(word)):
			return false
		}
	}
	return complains
}

// inTestName reports whether the name is part of a test's, as in TestLogin/password=short and test_login[token:a-1].
func (a *assignment) inTestName(text []byte) bool {
	word := lastWord(lineBefore(text, a.name.end, maxJudged))
	isCase := hasPrefix(word, "Test", "Benchmark", "Fuzz") && contains(word, "/") || contains(word, "[") && (hasPrefix(word, "test") || contains(word, "::test"))
	return isCase && !isSurelyGenerated(text[a.value.start:nameByte.skip(text, a.value.start)])
}

// passwordWords are what files of translations call a password.
const passwordWords = "password|passwort|kennwort|contraseña|mot de passe|senha|palavra-passe|wachtwoord|lösenord|passord|adgangskode|salasana|" +
	"hasło|heslo|jelszó|parola|şifre|kata sandi|mật khẩu|пароль|κωδικός|密码|密碼|パスワード|비밀번호|סיסמה|كلمة المرور|पासवर्ड|รหัสผ่าน"

// namesPassword reports whether text has the word itself.
func namesPassword(text []byte) bool {
	return contains(bytes.ToLower(text), strings.Split(passwordWords, "|")...)
}

// isPasswordCaption recognises the word alone. In English it takes a capital, since password is a common password.
func isPasswordCaption(value []byte) bool {
	word := bytes.TrimRight(value, ":*? ")
	return string(word) != "password" && contains([]byte("|"+passwordWords+"|"), "|"+string(bytes.ToLower(word))+"|")
}

// isSentence tells a description or a message from a passphrase, whose words are drawn at random.
func isSentence(text []byte) bool {
	if !blank.some(text) {
		return false
	}
	for word := range bytes.FieldsSeq(bytes.ToLower(text)) {
		if word = bytes.Trim(word, ".,:()"); isProse(word) || among(word, "a an is be to of in on or if as at by it no you your") {
			return true
		}
	}
	return namesPassword(text) || upper.has(text[0]) && hasSuffix(text, ".", "?") && readable(text)
}

// passphraseEnd returns the end of an unquoted password of several words that fills its line, or 0.
func (a *assignment) passphraseEnd(text []byte) int {
	if a.kind != passwordName || a.quote != "" || at(text, a.value.end) != ' ' || a.syntax < colonSyntax || a.syntax == flagSyntax {
		return 0
	}
	phrase, _, _ := bytes.Cut(text[a.value.start:lineEnd(text, a.value.start)], []byte(" #"))
	phrase = bytes.TrimRight(phrase, " ")
	words := bytes.Fields(phrase)
	// In a shell a command may follow, and those that are all words are short.
	enough := len(words) >= 4 || len(words) == 3 && a.syntax < equalsSyntax
	if !enough || !(alnum | blank).all(phrase) || upper.count(phrase) > len(words) || isSentence(phrase) || isComplaint(phrase) || !startsLine(text, a.name.start) {
		return 0
	}
	for _, word := range words {
		if len(word) < 3 || among(word, "npm make run yarn docker new") {
			return 0
		}
	}
	return a.value.start + len(phrase)
}

// namesResource reports whether value is the name of a Kubernetes Secret, or of a key in one, as in
// existingSecret: postgres-credentials and secretKey: password.
func namesResource(name, value []byte) bool {
	if upper.some(value) || !nameByte.all(value) || isGenerated(value) || digit.count(value) > 4 {
		return false
	}
	letters := lettersOf(name)
	switch {
	case contains(letters, "existing"), hasSuffix(letters, "pullsecret", "tlssecret", "credentialssecret", "certsecret"):
		return true
	case hasSuffix(letters, "secretkey", "passwordkey", "tokenkey") && upper.some(name) && lower.some(name):
		return !digit.some(value) && classify(value) >= hintName && !hasPrefix(value, "my", "super")
	case hasSuffix(letters, "secret"):
		holdsValue := contains(letters, "client", "jwt", "app", "api", "session", "shared", "webhook", "signing", "cookie", "consumer", "hmac", "token")
		return contains(value, "-") && readable(value) && !holdsValue && lower.some(name)
	}
	return false
}
