package query

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/ask/question"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/grep"
)

// A focus is the words by which a question finds its part of a long line.
type focus []string

func focusOn(q question.Question) (words focus) {
	for _, c := range q.Concepts {
		switch {
		case c.Literal:
			words = append(words, string(grep.AppendLower(nil, c.Text)))
		case c.Term != "" && !c.Vague():
			words = append(words, strings.TrimSuffix(c.Term, "i")) // the stem of "library" is "librari"
		}
	}
	return words
}

// best returns the offset at which text has most of the question, or -1.
func (words focus) best(text string) int { return append(words.offsets(text), -1)[0] }

// offsets returns where text has much of the question, the best first.
func (words focus) offsets(text string) (offsets []int) {
	const window, mostTried, nearlyAsGood = 120, 200, 0.7
	lower := string(grep.AppendLower(nil, text))
	rarity := make([]float64, len(words))
	for i, word := range words {
		rarity[i] = float64(len(word)) / math.Sqrt(float64(1+strings.Count(lower, word)))
	}
	worth := map[int]float64{}
	for _, word := range words {
		for from, tried := 0, 0; tried < mostTried; tried++ {
			i := strings.Index(lower[from:], word)
			if i < 0 {
				break
			}
			at, near := from+i, 0.0
			for j, other := range words {
				if strings.Contains(lower[max(0, at-window/3):min(len(lower), at+len(word)+window)], other) {
					near += rarity[j]
				}
			}
			offsets, worth[at], from = append(offsets, at), near, at+len(word)
		}
	}
	if len(offsets) == 0 {
		if at := kinds.Focus(text); at >= 0 {
			return []int{at}
		}
		return nil
	}
	slices.SortStableFunc(offsets, func(a, b int) int { return cmp.Compare(worth[b], worth[a]) })
	floor := worth[offsets[0]] * nearlyAsGood
	return slices.DeleteFunc(offsets, func(at int) bool { return worth[at] < floor })
}
