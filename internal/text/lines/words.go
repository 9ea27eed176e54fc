package lines

import "strings"

// TrimIndent returns text without its leading spaces and tabs.
func TrimIndent(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

// Indent returns how many spaces and tabs text starts with.
func Indent(text string) int { return len(text) - len(TrimIndent(text)) }

// StartsWithAny reports whether text starts with one of the prefixes, none of which may be empty.
func StartsWithAny(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(text) >= len(prefix) && text[0] == prefix[0] && text[:len(prefix)] == prefix {
			return true
		}
	}
	return false
}

// EndsWithAny reports whether text ends with one of the suffixes.
func EndsWithAny(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}

// ContainsAny reports whether text holds one of the parts.
func ContainsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// Among reports whether word is in list, whose words are separated by spaces.
func Among(word, list string) bool {
	for from := 0; word != ""; {
		at := strings.Index(list[from:], word)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
		from = start + 1
	}
	return false
}

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// IsWordByte reports whether c can be part of a name, in any script.
func IsWordByte(c byte) bool { return IsLetter(c) || IsDigit(c) || c == '_' || c >= 0x80 }

// TrimDigits returns text without the digits that it starts with.
func TrimDigits(text string) string {
	for text != "" && IsDigit(text[0]) {
		text = text[1:]
	}
	return text
}

// IsNumber reports whether text is one or more digits.
func IsNumber(text string) bool { return text != "" && TrimDigits(text) == "" }

// CommonStart returns how many bytes at their start two texts share.
func CommonStart(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
