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
	case "PASSED", "SKIPPED", "XFAIL", "XPASS", "DoesNotExist", "KeyboardInterrupt", "SystemExit", "StopIteration":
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
