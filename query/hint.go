package query

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/pleat/pleat/internal/render"
	"github.com/pleat/pleat/internal/terms"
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
		{!s.Fixed && regexp.QuoteMeta(joined) != joined, "as plain text, -F finds", func(s *search) { s.Fixed = true }},
		{s.Fixed && regexp.QuoteMeta(joined) != joined, "without -F it finds", func(s *search) { s.Fixed = false }},
	} {
		if !try.applies {
			continue
		}
		if found := other(try.change); found != "" {
			return "no match; " + try.advice + " " + found
		}
	}
	if near := s.nearestWords(joined); len(near) > 0 {
		return "no match; nearest words: " + strings.Join(near, ", ")
	}
	return "no match in " + render.Counted(countLines(s.scope, s.doc.All()), "lines") + ", and no word is near; try --prompt"
}

func isWordBreak(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// nearestWords returns the words of the output that are most like those of pattern.
func (s *search) nearestWords(pattern string) []string {
	const most, shortest, longest = 5, 3, 80
	wanted := slices.DeleteFunc(strings.FieldsFunc(strings.ToLower(regexp.MustCompile(`\\[a-zA-Z]`).ReplaceAllString(pattern, " ")), isWordBreak),
		func(word string) bool { return len(word) < shortest || len(word) > longest })
	wanted = wanted[:min(len(wanted), most)]
	if len(wanted) == 0 {
		return nil
	}
	type nearness struct{ distance, count int }
	near := map[string]nearness{}
	// The words already judged are remembered, up to a bound on memory.
	far := map[string]bool{}
	for _, span := range s.scope {
		for _, text := range s.doc.Lines(span) {
			for word := range strings.FieldsFuncSeq(text, isWordBreak) {
				if len(word) < shortest || len(word) > longest || far[word] {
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
	words = words[:min(len(words), most)]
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
