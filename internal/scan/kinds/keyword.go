package kinds

import (
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// kind judges a keyword by its neighbours: "error:" is a failure, but
// "errors.go", "--fail-fast" and "0 failed" are not.
func (k keyword) kind() Kind {
	if k.role == errorType {
		return k.asErrorType()
	}
	if k.isPartOfName() {
		return Plain
	}
	switch k.role {
	case errorWord, failWord:
		return k.asVerdict()
	case exitWord:
		return k.asExit()
	case passWord:
		if k.isCapitals() || k.word() == "Passed" && lines.EndsWithAny(k.before(), "..", "  ") && !strings.HasPrefix(k.after(), ":") ||
			k.word() == "skipped" && strings.HasSuffix(k.before(), "... ") {
			return Pass
		}
	case negation:
		if lines.EndsWithAny(k.before(), ": ", ": command ") && lines.StartsWithAny(k.line[k.start:], "not found", "No such file", "No space left") && !k.inSourceCode() {
			return Error
		}
		if lines.StartsWithAny(k.after(), " found", " such ", " space left", " of memory", " permitted", " defined", " rule to", " module named") ||
			k.word() == "not" && lines.EndsWithAny(k.before(), "ould ", "did ", "does ") {
			return Trouble
		}
	case troubleWord:
		return k.asTrouble()
	case detailWord:
		return Detail
	case warningWord:
		return Warning
	}
	return Plain
}

func (k keyword) isCapitals() bool { return k.line[k.end-1] < 'a' }

func (k keyword) isPartOfName() bool {
	before, after := k.before(), k.after()
	if before != "" {
		c := before[len(before)-1]
		if lines.IsWordByte(c) && c < 0x80 || strings.IndexByte(`/\-.$@`, c) >= 0 && !strings.HasSuffix(before, "..") ||
			strings.HasSuffix(before, "::") && len(before) > 2 {
			return true
		}
	}
	if after == "" {
		return false
	}
	c := after[0]
	return lines.IsWordByte(c) && c < 0x80 && !k.isErrorCode() || strings.IndexByte(`/\-(@`, c) >= 0 && !strings.HasPrefix(after, "(s)") ||
		c == '.' && len(after) > 1 && lines.IsWordByte(after[1]) ||
		strings.HasPrefix(after, "::") && before != "::"
}

// isErrorCode matches the start of a code such as ERR_MODULE_NOT_FOUND.
func (k keyword) isErrorCode() bool { return k.word() == "ERR" && strings.HasPrefix(k.after(), "_") }

// inSourceCode reports whether the line is code that handles errors, not a report of one.
func (k keyword) inSourceCode() bool {
	return lines.StartsWithAny(k.line, "except ", "catch ", "} catch", "class ", "def ", "func ", "if ", "return ",
		"raise ", "throw ", "import ", "from ", "case ", "echo ", "+ echo ", "// ", "with ")
}

func (k keyword) asErrorType() Kind {
	after := k.after()
	switch {
	case k.inSourceCode() || strings.HasPrefix(after, "::"):
		return Plain
	case k.line[k.start] >= 'a' || lines.StartsWithAny(k.word(), "Test"):
		return Plain // onError, TestParseError
	case lines.StartsWithAny(after, ": ", " [") || after == ":":
		return Error
	case after == "" && (!strings.ContainsAny(k.before(), " /:") || strings.HasSuffix(k.before(), ": ")):
		return Error
	}
	return Plain
}

func (k keyword) asVerdict() Kind {
	before, after := k.before(), k.after()
	if count, counted := k.count(); counted {
		if count == "0" {
			return Plain
		}
		return Summary
	}
	if k.inSourceCode() || lines.EndsWithAny(before, "no ", "No ", "without ", "expected ", "on ") {
		return Plain
	}
	if lines.EndsWithAny(before, `"`, "=", "'") && !strings.HasPrefix(before, "==") {
		return k.asField()
	}
	labelled := lines.StartsWithAny(after, ":", "：", " :", "[", "!", "]") && !isEmptyValue(after[1:])
	leads := strings.TrimLeft(before, " *>│|=-[") == "" && !lines.StartsWithAny(after, " =", "=", ",", ")", ";")
	if k.role == failWord {
		switch {
		case k.isCapitals() && !strings.HasPrefix(after, "="), lines.EndsWithAny(before, "..", "***"):
			return Failed
		case leads || labelled:
			return Error
		}
		return Trouble
	}
	switch {
	case k.isCapitals() && strings.HasPrefix(after, "="), strings.EqualFold(k.word(), "err") && !k.isCapitals():
		return Plain
	case k.word() == "ERROR" && (strings.HasSuffix(before, "... ") || before == "" && strings.Contains(after, "::")):
		return Failed
	case k.isCapitals(), labelled, leads, k.word() == "panicked", k.word() == "Error" && strings.HasPrefix(after, " at "),
		strings.HasPrefix(after, "  ") && strings.HasSuffix(before, "  "), // a column, as eslint prints
		lines.EndsWithAny(before, ": ", " - ") && hasDiagnosticCode(after):
		return Error
	}
	return Trouble
}

// asField judges a keyword that is a key or value in a structured log.
func (k keyword) asField() Kind {
	key := strings.ToLower(strings.TrimRight(k.line[max(0, k.start-16):k.start], `"'=: `))
	if lines.EndsWithAny(key, "level", "lvl", "severity", "status", "result", "conclusion", "levelname") && k.word() != "err" {
		return Error
	}
	if value, isKey := strings.CutPrefix(k.after(), `":`); isKey && !isEmptyValue(value) {
		return Trouble
	}
	return Plain
}

func isEmptyValue(value string) bool {
	value = strings.TrimLeft(value, " ")
	for _, empty := range [...]string{"null", "nil", "<nil>", "none", "None", "false", "False", `""`, "[]", "{}", "0"} {
		if rest, found := strings.CutPrefix(value, empty); found && (rest == "" || strings.IndexByte(",;}]", rest[0]) >= 0) {
			return true
		}
	}
	return false
}

// hasDiagnosticCode matches " TS2322:" or " C2065:".
func hasDiagnosticCode(after string) bool {
	code, _, found := strings.Cut(after[:min(len(after), 12)], ":")
	return found && len(code) > 3 && lines.IsDigit(code[len(code)-1])
}

// count finds the number in "3 failed", "3 tests failed", "errors=3" or "Failures: 3".
func (k keyword) count() (string, bool) {
	if k.isCapitals() && !strings.HasSuffix(k.word(), "ED") {
		return "", false // a log level after a time stamp
	}
	plural := k.role == failWord || strings.HasSuffix(k.word(), "s")
	if value := strings.TrimLeft(k.after(), ":= "); plural && len(value) < len(k.after()) {
		rest := lines.TrimDigits(value)
		if len(rest) < len(value) && (rest == "" || lines.StartsWithAny(rest, ",", ")", ";", "  ") || k.after()[0] == '=') {
			return value[:len(value)-len(rest)], true
		}
	}
	before := strings.TrimSuffix(k.before(), " ")
	for _, noun := range [...]string{" tests", " test", " specs", " checks", " previous", "'"} {
		before = strings.TrimSuffix(before, noun)
	}
	rest := strings.TrimRight(before, "0123456789")
	standsAlone := rest == "" || strings.IndexByte(" ('\t", rest[len(rest)-1]) >= 0
	return before[len(rest):], len(rest) < len(before) && standsAlone && !lines.StartsWithAny(k.after(), ":", " to ", "  ", " with")
}

// asExit matches "exit code 2", "exited with status 2" and their like.
func (k keyword) asExit() Kind {
	rest, named := k.after(), k.word() != "exit"
	for _, word := range [...]string{"with", "non-zero", "exit", "code", "status", "value"} {
		if next, found := strings.CutPrefix(strings.TrimLeft(rest, " :"), word); found {
			rest, named = next, true
		}
	}
	rest = strings.TrimLeft(rest, " :='(-")
	if named && rest != "" && rest[0] != '0' && lines.IsDigit(rest[0]) && !k.inSourceCode() {
		return Exit
	}
	return Plain
}

func (k keyword) asTrouble() Kind {
	switch word, after := strings.ToLower(k.word()), k.after(); {
	case k.inSourceCode() || strings.HasPrefix(after, "="):
		return Plain
	case word == "timeout" && (strings.HasPrefix(after, ":") || k.start == 0), word == "race" && !strings.HasPrefix(after, " detected"):
		return Plain
	case word == "undefined" && lines.StartsWithAny(after, ": ", " reference", " symbol"),
		word == "assertion" && strings.Contains(after, "failed"),
		word == "denied" && strings.HasSuffix(k.before(), ": Permission "),
		k.word() == "CONFLICT":
		return Error
	}
	return Trouble
}
