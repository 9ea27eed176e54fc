package query

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/pleat/pleat/internal/ask/terms"
	"github.com/pleat/pleat/internal/text/grep"
	"github.com/pleat/pleat/internal/text/render"
)

// hint says what would match, after patterns matched nothing.
func (s *search) hint(patterns []string) string {
	other := func(change func(*search)) string {
		retry := *s
		change(&retry)
		expressions, _ := retry.expressions(patterns)
		if retry.run(expressions) != nil || len(retry.found) == 0 {
			return ""
		}
		first := retry.found[0].First
		return fmt.Sprintf("%s, such as %.60q on line %d", render.Counted(countLines(retry.found, s.doc.All()), "lines"),
			retry.matcher.FindString(s.doc.Text(first)), first)
	}
	joined := strings.Join(patterns, " ")
	for _, try := range []struct {
		applies bool
		advice  string
		change  func(*search)
	}{
		{len(s.Within) > 0, "without --lines it finds", func(s *search) { s.scope = s.within(nil) }},
		{!s.IgnoreCase, "-i finds", func(s *search) { s.IgnoreCase = true }},
		{!s.Fixed && !s.matcher.MatchString(joined), "as plain text, -F finds", func(s *search) { s.Fixed = true }},
		{s.Fixed && regexp.QuoteMeta(joined) != joined, "without -F it finds", func(s *search) { s.Fixed = false }},
	} {
		if !try.applies {
			continue
		}
		if found := other(try.change); found != "" {
			return "no match; " + try.advice + " " + found
		}
	}
	present, absent := s.locateWords(joined)
	if near := s.nearestWords(absent); len(near) > 0 {
		return "no match; nearest words: " + strings.Join(near, ", ")
	}
	if len(present) > 0 {
		return "no match; on their own, its words first occur as " + strings.Join(present, ", ")
	}
	return "no match in " + render.Counted(countLines(s.scope, s.doc.All()), "lines") + ", and no word is near; try --prompt"
}

func isWordBreak(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// How many words a hint names, and how long they may be.
const hintWords, shortestWord, longestWord = 5, 3, 80

// anyOf returns the matcher of any of texts, in either letter case.
func anyOf(texts ...string) *grep.Matcher {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = regexp.QuoteMeta(text)
	}
	matcher, err := grep.Compile("(?i)" + strings.Join(quoted, "|"))
	if err != nil {
		panic(err) // quoted words are always a valid expression
	}
	return matcher
}

// locateWords says where the output has each word of pattern, and returns those that it lacks.
func (s *search) locateWords(pattern string) (present, absent []string) {
	words := slices.DeleteFunc(strings.FieldsFunc(strings.ToLower(regexp.MustCompile(`\\[a-zA-Z]`).ReplaceAllString(pattern, " ")), isWordBreak),
		func(word string) bool { return len(word) < shortestWord || len(word) > longestWord })
	for _, word := range words[:min(len(words), hintWords)] {
		matcher := anyOf(word)
		if n := matcher.First(s.doc, s.doc.All()); n > 0 {
			present = append(present, fmt.Sprintf("%q on line %d", cmp.Or(matcher.FindString(s.doc.Text(n)), word), n))
		} else {
			absent = append(absent, word)
		}
	}
	return present, absent
}

// nearestWords returns the words of the output that are most like those wanted.
func (s *search) nearestWords(wanted []string) []string {
	if len(wanted) == 0 {
		return nil
	}
	// One slip leaves a word's start or its end, so only lines with either are read.
	var ends []string
	for _, word := range wanted {
		runes := []rune(word)
		length := max(1, min(4, (len(runes)-1)/2))
		ends = append(ends, string(runes[:length]), string(runes[len(runes)-length:]))
	}
	type nearness struct{ distance, count int }
	near := map[string]nearness{}
	// The words already judged are remembered, up to a bound on memory.
	far := map[string]bool{}
	for _, span := range anyOf(ends...).Find(s.doc, s.doc.All()) {
		for _, text := range s.doc.Lines(span) {
			for word := range strings.FieldsFuncSeq(text, isWordBreak) {
				if len(word) < shortestWord || len(word) > longestWord || far[word] {
					continue
				}
				n, ok := near[word]
				if !ok {
					n.distance, ok = wordDistance(wanted, strings.ToLower(word))
				}
				if ok {
					near[word] = nearness{n.distance, n.count + 1}
				} else if len(far) < 1<<16 {
					far[word] = true
				}
			}
		}
	}
	words := slices.SortedFunc(maps.Keys(near), func(a, b string) int {
		return cmp.Or(near[a].distance-near[b].distance, near[b].count-near[a].count, cmp.Compare(a, b))
	})
	words = words[:min(len(words), hintWords)]
	for i, word := range words {
		words[i] = fmt.Sprintf("%s (%d)", word, near[word].count)
	}
	return words
}

// wordDistance says how far word is from the nearest of wanted, if it is near one.
func wordDistance(wanted []string, word string) (distance int, near bool) {
	const sameStart = 5
	distance = len(word)
	for _, want := range wanted {
		limit := min(1+len(want)/6, 3)
		if d := terms.Distance(want, word, limit); d <= limit {
			distance, near = min(distance, d), true
		} else if len(want) >= sameStart && strings.HasPrefix(word, want[:max(sameStart, len(want)*2/3)]) {
			distance, near = min(distance, limit+1), true
		}
	}
	return distance, near
}
