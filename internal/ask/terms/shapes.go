package terms

import (
	"slices"
	"strings"
)

// A Shape is a kind of value that a question may ask for. A line that holds one
// has its Shape among its terms, where no word can be mistaken for it.
type Shape string

// The shapes.
const (
	Version  Shape = "#version"
	Duration Shape = "#duration"
	Size     Shape = "#size"
	Count    Shape = "#count" // a number that stands alone
	Percent  Shape = "#percent"
	Position Shape = "#position" // file.go:12, or line 12
	URL      Shape = "#url"
	Hash     Shape = "#hash"
)

func appendShapes(terms []string, text string) []string {
	first := len(terms)
	add := func(shape Shape) {
		if shape != "" && !slices.Contains(terms[first:], string(shape)) {
			terms = append(terms, string(shape))
		}
	}
	if strings.Contains(text, "://") {
		add(URL)
	}
	for identifier := range Identifiers(text) {
		if len(identifier) >= 7 && strings.Trim(identifier, "0123456789abcdef") == "" && strings.ContainsAny(identifier, "abcdef") {
			add(Hash)
		}
	}
	for i := 0; i < len(text); i++ {
		if !isDigit(text[i]) {
			continue
		}
		start := i
		for i < len(text) && (isDigit(text[i]) || text[i] == '.' && i+1 < len(text) && isDigit(text[i+1])) {
			i++
		}
		add(shapeOf(text[:start], text[start:i], text[i:]))
	}
	return terms
}

func shapeOf(before, number, after string) Shape {
	last := byte(' ')
	if before != "" {
		last = before[len(before)-1]
	}
	unit := strings.TrimPrefix(after, " ")
	end := 0
	for end < len(unit) && end < 16 && isLetter(unit[end]) {
		end++
	}
	if !isLetter(last) {
		switch strings.ToLower(unit[:end]) {
		case "s", "ms", "us", "ns", "m", "h", "sec", "secs", "second", "seconds", "min", "mins", "minute", "minutes", "hours", "days", "milliseconds":
			return Duration
		case "b", "k", "kb", "kib", "mb", "mib", "g", "gb", "gib", "tb", "tib", "bytes":
			return Size
		}
	}
	switch dots := strings.Count(number, "."); {
	case strings.HasPrefix(after, "%"):
		return Percent
	case dots == 1, dots == 2, last == 'v' || last == '@':
		return Version
	case strings.HasSuffix(before, "line ") || (last == ':' || last == '(') && len(before) > 1 && isLetter(before[len(before)-2]):
		return Position
	case strings.IndexByte(" \t([=", last) >= 0 && (after == "" || strings.IndexByte(" ,./)]", after[0]) >= 0):
		return Count
	}
	return ""
}
