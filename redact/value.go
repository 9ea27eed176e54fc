package redact

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

// holdsSecret weighs the value against its name and syntax. The hard part is source code, which reaches us through
// grep, diffs and tracebacks and assigns to secret names all the time.
func (a *assignment) holdsSecret(text []byte) bool {
	value := text[a.value.start:a.value.end]
	if len(value) < 3 || isPlaceholder(value) || isLocation(value) || isConstant(value) || hasPrefix(value, "----") || a.reportsFailure(text) {
		return false
	}
	name := a.nameIn(text)
	if isHarmless(name, value) || a.inTestName(text) || a.syntax <= spacedSyntax && namesResource(name, value) {
		return false
	}
	literal := a.quote != "" || a.literal || a.syntax == envSyntax || a.syntax == querySyntax || a.syntax == fieldSyntax
	if a.kind == markedName {
		return true
	}
	if !literal && a.isExpression(text) || a.syntax == flagSyntax && value[0] == '-' {
		return false
	}
	switch {
	case a.syntax <= directiveSyntax:
		return a.holdsLooseSecret(text)
	case a.kind == qualifiedName && (isSurelyGenerated(value) || a.syntax == envSyntax && isMixed(value) && isDistinct(value, named)):
		return true
	case a.syntax == defaultSyntax:
		return a.kind >= keyName && isDistinct(value, a.certainty())
	case a.kind <= qualifiedName:
		isSetting := a.syntax == querySyntax || a.syntax == envSyntax || a.syntax == flagSyntax
		// Under a bare key stands, as a rule, what something is looked up by, and stores make their ids in one case.
		isID := a.name.len() == len("key") && len(value) < minRandom && (!upper.some(value) || !lower.some(value))
		isCipherKey := len(value) >= minRandom && len(value) != 40 && hexDigit.all(value) && !lower.some(value) // digests are in lower case
		isDomain := dot.some(value) && (lower | dot).all(value)
		return len(value) >= 12 && isToken(value) && !isDomain && (isSetting || isCipherKey || !isID && !holdsDigest(value))
	case a.kind == keyName:
		return a.holdsKey(value)
	case digit.all(value):
		return len(value) >= 8 || a.kind == passwordName && len(value) >= 4 && (literal || !quote.has(at(text, a.name.end)) || len(value) >= 6)
	case len(value) < 6 && a.kind != passwordName && a.syntax != envSyntax, isVariableName(value):
		return false
	case literal:
		return !a.isLabel(value, name)
	case isCodeName(value), isPasswordCaption(value), a.kind != passwordName && hasNonASCIILetter(value) && !digit.some(value):
		return false
	case isSecretsName(value) && (a.syntax == spacedSyntax && joiner.some(value) || at(text, a.value.end) == ',' && (upper.some(value[1:]) || control.has(at(text, a.value.end+1)))):
		return false // Password: password16,
	case !isIdentifier(value) || digit.some(value) && !isProse(value) || len(value) >= 8 && opaque(value):
		return true
	}
	return a.isBareWord(text)
}

// holdsLooseSecret judges a value that no operator ties to its name, where a type or a sentence may stand too.
func (a *assignment) holdsLooseSecret(text []byte) bool {
	value := text[a.value.start:a.value.end]
	rest := bytes.TrimLeft(text[a.value.end:lineEnd(text[:min(len(text), a.value.end+maxName)], a.value.end)], `"'; `+"\t")
	isLast, isStrong := len(rest) == 0 || hasPrefix(rest, "#", "|", "│"), a.kind >= secretName
	switch {
	case a.quote == "'" && among(bytes.ToLower(bytes.TrimSpace(text[a.name.start:a.value.start-1])), "password password("): // SQL
		return true
	case a.quote == "`": // Markdown
	case a.syntax == directiveSyntax && isLast && (a.kind == passwordName && isChosen(value) || isSurelyGenerated(value) && (isStrong || isToken(value))):
		return true
	case isStrong && isMixed(value) && (isSurelyGenerated(value) || a.kind == passwordName && (isLast || a.quote != "") && isChosen(value)):
		return true
	}
	return len(value) >= 16 && isToken(value) &&
		(isStrong || (a.quote != "" || a.kind == keyName) && !holdsDigest(value) || hasPrefixFold(text[a.name.start:], "bearer"))
}

// isChosen recognises a password as people make them up, such as Tulip-42xq.
func isChosen(word []byte) bool {
	return digit.some(word) && isDistinct(word, named) && !isSecretsName(word) && !(blank | dot).some(word) && !contains(word, "/") && isPassword(word)
}

func (a *assignment) holdsKey(value []byte) bool {
	mixed := digit.some(value) && letter.some(value)
	switch {
	case len(value) < 6 || len(value) < 8 && !mixed || blank.some(value) || oneOf(value[0], "{[("):
		return false
	case a.syntax == envSyntax, a.syntax == querySyntax, a.syntax == flagSyntax:
		// What is left is the name of a column or a setting, such as created_at or user.name.
		return !isVariableName(value) && (digit.some(value) || opaque(value) || mentionsSecret(value) || hasNonASCIILetter(value) ||
			a.syntax != flagSyntax && (alnum.all(value) || len(value) >= 16 && !dot.some(value)))
	}
	spelledLikeCode := a.quote == "" && isIdentifier(value) && upper.some(value)
	return isToken(value) || mixed && !spelledLikeCode && !dot.some(value) && (len(value) >= 12 || len(value) >= 8 && alnum.all(value))
}

func mentionsSecret(value []byte) bool {
	return contains(bytes.ToLower(value), "secret", "pass", "pwd")
}

// isLabel reports whether a quoted value is a message or the name of a field, as in "password": "Enter your password".
func (a *assignment) isLabel(value, name []byte) bool {
	switch {
	case a.syntax == envSyntax:
		return false
	case hasPrefixFold(value, "x-") && isSecretsName(value), isPasswordCaption(value),
		isSecretsName(value) && bytes.Contains(lettersOf(name), lettersOf(value)) && (len(value) > len("password") && len(name) > len("password") || letter.all(value) && upper.has(value[0])):
		return true
	case a.kind == passwordName:
		return blank.some(value) && namesPassword(value) || a.syntax == fieldSyntax && isSentence(value)
	}
	return blank.some(value) && readable(value)
}

func hasNonASCIILetter(value []byte) bool {
	return bytes.ContainsFunc(value, func(r rune) bool { return r >= utf8.RuneSelf && unicode.IsLetter(r) })
}

func lettersOf(name []byte) []byte {
	return slices.DeleteFunc(bytes.ToLower(name), func(b byte) bool { return !letter.has(b) })
}

// isBareWord decides on an unquoted value that could be a variable, a type or the start of a sentence.
func (a *assignment) isBareWord(text []byte) bool {
	name, value := text[a.name.start:a.name.end], text[a.value.start:a.value.end]
	next := blank.skip(text, a.value.end)
	switch {
	case a.syntax == flagSyntax && at(text, a.name.end) != '=':
		return !isProse(value) && !isMetavariable(value)
	case oneOf(at(text, next), ",)}") && a.syntax != flagSyntax:
		// An item of a list. In code it is a variable, which is short or named for what it holds.
		return a.kind == passwordName && len(value) >= 8 && lower.all(value) && !mentionsSecret(value) && !isProse(value)
	case a.syntax == equalsSyntax, a.syntax == flagSyntax:
		return at(text, a.name.start-1) != '(' && !hasPrefix(name, "self.", "this.") && !isMetavariable(value) && !bytes.EqualFold(value, name)
	case !control.has(at(text, next)) && !hasPrefix(text[next:], "#", `\n`), isProse(value), len(value) < 5:
		return false
	case a.syntax == spacedSyntax:
		return a.kind == passwordName && !upper.some(value) && !contains(value, "_") && !isSecretsName(value)
	case !lower.some(name): // DB_PASSWORD: swordfish
		return true
	case upper.some(value): // perhaps a type
		return a.kind == passwordName && !hasSuffix(value, "Password", "Secret")
	case string(name) == "secret": // perhaps the name of a Kubernetes secret
		return len(value) >= 8 && !contains(value, "-")
	}
	return a.kind == passwordName || len(value) >= 8
}

// isToken reports whether value looks generated.
func isToken(value []byte) bool {
	for _, b := range value {
		if !runByte.has(b) && b != '%' {
			return false
		}
	}
	longest := 0
	for piece := range alnum.pieces(value) {
		longest = max(longest, piece.len())
	}
	return longest >= 8 && opaque(value) && (digit.some(value) || len(value) >= 16 || 2*wordiness(value) < -len(value))
}

// holdsDigest reports whether value is or holds a commit hash, a SHA-256 or a UUID, or is a name with a hash in it.
func holdsDigest(value []byte) bool {
	for piece := range alnum.pieces(value) {
		part := value[piece.start:piece.end]
		if hexDigit.all(part) && (len(part) == 40 || len(part) == 64 || len(part) >= 8 && len(part) < len(value)) {
			return true
		}
	}
	return false
}

// isPlaceholder reports whether value stands for a secret, or for the lack of one.
func isPlaceholder(value []byte) bool {
	first, last := value[0], value[len(value)-1]
	switch {
	case hasPrefix(value, "$(", "{{", "#{", "%(", "%{", "<%", "***", `\u003c`, `\$`, "&lt;", "!Ref", "!Sub", "!vault", "ENC[", `\fI`, `\fR`),
		hasPrefix(value, Marker) && !alnum.some(value[len(Marker):]),
		first == '$' && isVariable(value[1:]),
		first == '%' && (last == '%' || len(value) <= len(`%s\n`) || bytes.Count(value, []byte("%s")) > 1),
		first == '<' && !hasPrefix(value, Marker) && (last == '>' || readable(value)),
		first == '{' && (last == '}' || !alnum.some(value)) && !opaque(value),
		(first == '[' || first == '(') && (readable(value) || !digit.some(value) && upper.count(value) == letter.count(value)),
		!alnum.some(value) && !hasNonASCIILetter(value), isTemplate(value),
		len(bytes.Trim(value, "xX*.-_")) == 0, contains(value, "****", "**REDACTED"), hasSuffix(value, "...", "…"):
		return true
	}
	var buf [maxJudged]byte
	folded := buf[:0]
	for _, b := range value {
		folded = append(folded, toLower(b))
	}
	switch string(bytes.TrimRight(folded, ".!")) {
	case "true", "false", "yes", "off", "null", "nil", "none", "undefined", "unset", "empty", "redacted", "masked", "hidden",
		"filtered", "string", "str", "required", "optional", "enabled", "disabled", "read", "write", "include", "omit", "same-origin", "n/a", "latest", "inherit", "compat", "files":
		return true
	}
	return hasPrefix(folded, "your_", "your-", "your ") && !digit.some(value)
}

// isTemplate reports whether value is built round a ${reference}, as opposed to a password that has a ${ in it.
func isTemplate(value []byte) bool {
	before, rest, found := bytes.Cut(value, []byte("${"))
	if !found {
		return false
	}
	isPasswordLike := func(word []byte) bool { return len(word) >= 6 && letter.some(word) && digit.some(word) }
	for piece := range alnum.pieces(before) {
		// Set apart and in one case, such a word is a name, as in python311-${ARCH}.
		if word := before[piece.start:piece.end]; isPasswordLike(word) && (piece.end == len(before) || upper.some(word) && lower.some(word)) {
			return false
		}
	}
	if end := bytes.LastIndexByte(rest, '}') + 1; end > 0 {
		return !isPasswordLike(rest[end:alnum.skip(rest, end)])
	}
	// A space or a quote inside the reference may have ended the value early.
	return len(before) == 0 || len(rest) == 0 || bytes.ContainsAny(rest, "{([:")
}

// isVariable reports whether name could follow the $ of a shell, PHP or PowerShell variable.
func isVariable(name []byte) bool {
	end := (alnum | joiner).skip(name, 0)
	return end > 0 && (!lower.some(name[:end]) || readable(name[:end]) && !digit.has(name[end-1]) || !upper.some(name[:end]) && !digit.some(name[:end])) &&
		(end == len(name) || !digit.has(name[0]))
}

// isLocation reports whether value says where a secret is kept.
func isLocation(value []byte) bool {
	if hasPrefix(value, "./", "../", "~/", "arn:", "urn:", "env:", "file:", "fileb:", "op://", "http://", "https://", "projects/", "workspace:", "npm:", "catalog:", "link:", "github:", "git+") ||
		len(value) > 3 && letter.has(value[0]) && hasPrefix(value[1:], `:\`) ||
		hasSuffix(value, ".pem", ".key", ".json", ".txt", ".crt", ".p12", ".pub", ".yaml", ".yml") {
		return true
	}
	isRelative := bytes.Count(value, []byte("/")) > 1 && (lower | joiner | dot | base64Mark).all(value) && readable(value)
	return isRelative || isPath(value)
}

// isPath reports whether value is an absolute path.
func isPath(value []byte) bool {
	if !hasPrefix(value, "/") {
		return false
	}
	folder := value[1:(alnum|dot).skip(value, 1)]
	isUsual := len(folder) >= 3 && at(value, 1+len(folder)) == '/' && (lower.all(folder) || among(folder, "Users Volumes Library"))
	return len(folder) > 0 && (isUsual || readable(value))
}

// isHarmless recognises the values that stand under a secret's name, and yet are none.
func isHarmless(name, value []byte) bool {
	return isWorkingDirectory(name, value) || isRequestID(name, value) || namesHeader(name, value)
}

// namesHeader recognises a setting that says which header to send, as AUTH_HEADER=Authorization does.
func namesHeader(name, value []byte) bool {
	return hasPrefixFold(name[max(0, len(name)-len("header")):], "header") && (letter | joiner).all(value) && classify(value) >= hintName
}

// isRequestID recognises the UUID by which an API tells a repeated or an outdated request. The caller has to send it back.
func isRequestID(name, value []byte) bool {
	isUUID := len(value) == 36 && bytes.Count(value, []byte("-")) == 4 && (hexDigit | joiner).all(value)
	return isUUID && !contains(name, "_") && hasSuffix(lettersOf(name), "requesttoken", "clienttoken", "locktoken", "changetoken")
}

// isWorkingDirectory tells the shell's PWD and OLDPWD, whatever the folders are called, from a password of that name.
func isWorkingDirectory(name, value []byte) bool {
	isAbsolute := hasPrefix(value, "/", `\\`) || len(value) > 2 && hasPrefix(value[1:], ":/", `:\`)
	return isAbsolute && (bytes.EqualFold(name, []byte("PWD")) || bytes.EqualFold(name, []byte("OLDPWD")))
}

// isExpression reports whether an unquoted value is code, such as cfg.key, getenv("X"), &token or env[name].
func (a *assignment) isExpression(text []byte) bool {
	whole := text[a.value.start:a.value.end]
	value := bytes.TrimLeft(whole, "&*!@:([{")
	isStatement := a.syntax == spacedSyntax && at(text, a.value.end) == ';'
	if isStatement && !isToken(value) || isGraphQLType(whole) || hasPrefix(whole, `{"`, `{'`) || whole[0] == '!' && letter.all(value) && readable(value) {
		return true
	}
	end := nameByte.skip(value, 0)
	head, tail := value[:end], value[end:]
	if end == 0 || digit.has(head[0]) || len(head) >= 12 && isToken(head) {
		return len(value) == 0 || hasPrefix(value, "]") // []byte
	}
	if len(tail) > 0 && (oneOf(tail[0], "([<{") || hasPrefix(tail, "::", "?.", "!.", "!(", ">")) {
		// Code closes its brackets, or goes on. A password with a bracket in it just ends.
		goesOn := !alnum.has(tail[len(tail)-1]) || oneOf(at(text, a.value.end), ",\"'`") || a.syntax == spacedSyntax || oneOf(tail[0], ":?!>")
		return wordiness(head) >= -len(head)/2-1 && (goesOn || !digit.some(tail))
	}
	dotted := contains(head, ".") && !hasSuffix(head, ".") && !contains(head, "-") && !digit.has(at(head, bytes.LastIndexByte(head, '.')+1))
	return dotted && wordiness(head) > -len(head)/2 && !alnum.some(tail)
}

// isGraphQLType recognises ResetPayload! and [String!].
func isGraphQLType(value []byte) bool {
	name := bytes.Trim(value, "[]!")
	return len(name) < len(value) && letter.all(name) && upper.has(at(name, 0)) &&
		hasSuffix(name, "String", "Boolean", "Int", "ID", "Payload", "Input", "Result", "Response", "Output", "Type", "Token", "Password", "User")
}

// isConstant recognises a pointer, a number as code writes it, or the version of a package with a suspect name.
func isConstant(value []byte) bool {
	if version := bytes.TrimLeft(value, "^~<>=v"); len(version) > 0 && digit.has(version[0]) {
		end := (digit | dot).skip(version, 0)
		if dot.some(version[:end]) && end < len("10.100.1000.") && (end == len(version) || oneOf(version[end], "-+ (x")) {
			return true
		}
	}
	value = bytes.TrimPrefix(value, []byte("-"))
	if whole, fraction, _ := bytes.Cut(value, []byte(".")); len(fraction) > 0 && digit.all(whole) && digit.all(fraction) {
		return true
	}
	return hasPrefix(value, "0x") && len(value) <= len("0x")+16 && (hexDigit | joiner).all(value[2:])
}

func isIdentifier(value []byte) bool {
	value = bytes.TrimRight(bytes.TrimLeft(value, "&*:@"), "?:.")
	return len(value) > 0 && !digit.has(value[0]) && (alnum | joiner).all(value)
}

// isVariableName reports whether value names the variable that holds the secret, as in api_key: OPENAI_API_KEY.
func isVariableName(value []byte) bool {
	return !lower.some(value) && contains(value, "_") && isSecretsName(value) && !digit.has(value[len(value)-1])
}

// isCodeName recognises a variable or a type by the noun that ends it, as in testRSA2048PrivateKey and Argon2Hash.
func isCodeName(value []byte) bool {
	for number := range digit.pieces(value) {
		if lower.has(at(value, number.end)) { // MyS3cretKey
			return false
		}
	}
	return isIdentifier(value) && hasSuffix(value, "Key", "Token", "Str", "String", "Type", "Field", "Hash", "Bytes")
}

func isSecretsName(value []byte) bool { return isIdentifier(value) && classify(value) >= hintName }

// isMetavariable recognises the PASSWORD of a usage text's --password PASSWORD.
func isMetavariable(value []byte) bool {
	return !lower.some(value) && !digit.some(value) && wordiness(value) >= 0
}

// isProse lists the words that follow a secret's name in messages, usage texts and declarations.
func isProse(word []byte) bool {
	switch string(bytes.ToLower(bytes.TrimRight(word, ".:"))) {
	case "the", "and", "not", "for", "with", "from", "via", "when", "that", "this", "use", "set", "specify", "must", "can", "cannot",
		"may", "will", "was", "are", "has", "should", "requires", "flag", "option", "argument", "instead", "value", "text", "input",
		"missing", "invalid", "incorrect", "wrong", "expired", "failed", "error", "denied", "changed", "updated", "found",
		"bytes", "bool", "boolean", "number", "object", "unknown", "await", "varchar", "base64", "sha256", "sha512", "int32", "int64", "uint32", "uint64", "authentication":
		return true
	}
	return false
}
