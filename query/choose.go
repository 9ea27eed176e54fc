package query

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/internal/ask/question"
	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// These are guesses that the question benchmark bears out.
const (
	// strongScore is where a hit that was left out is worth offering a page for.
	strongScore = 0.7
	// grownHits is how many hits grow to their block.
	grownHits = 6
	// The best hits are shown at length; of the others, enough to judge them by.
	wideHits, wideLine, narrowLine = 4, 480, 200
)

// A selector spends budgets on hits, and remembers what it has shown.
type selector struct {
	*Output
	scope []Span
	// shown has the page on which each line was shown.
	shown   map[int]int
	current int
	// places are the parts of each huge line that have been shown.
	places map[int][]int
}

func newSelector(o *Output, within []Span) *selector {
	return &selector{Output: o, scope: o.within(within), shown: map[int]int{}, places: map[int][]int{}}
}

func (s *selector) turnPage() { s.current++ }

func (s *selector) unseen(spans []Span) []Span {
	return lines.Merge(slices.DeleteFunc(spans, func(span Span) bool { return s.shown[span.First] > 0 && len(s.places[span.First]) == 0 }))
}

// A candidate is a hit, or a line of a hit's block.
type candidate struct {
	index.Hit
	inBlock bool
}

// grow adds the blocks of the best hits, each line worth less than the one before.
func (s *selector) grow(hits []index.Hit) []candidate {
	var candidates []candidate
	for place, hit := range hits {
		candidates = append(candidates, candidate{Hit: hit})
		if place >= grownHits {
			continue
		}
		start, decay := rank.Block.Value-rank.LaterBlock.Value*float64(place), rank.BlockDecay.Value
		if place == 0 {
			start, decay = rank.BestBlock.Value, rank.BestBlockDecay.Value
		}
		for i, n := range block(s.doc, hit.Line) {
			if slices.ContainsFunc(s.scope, func(span Span) bool { return span.Contains(n) }) {
				candidates = append(candidates, candidate{index.Hit{Line: n, Score: hit.Score * start * math.Pow(decay, float64(i))}, true})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.Score, a.Score) })
	return candidates
}

// choose returns the lines to show for one question, its best lines that this
// page has already, and the strong ones that did not fit.
func (s *selector) choose(q string, hits []index.Hit, budget Tokens) (chosen []Line, above []int, rest []Span) {
	const mostAbove, mostPlaces = 5, 6
	focus := focusOn(question.Parse(q))
	said, judged := map[string]bool{}, map[int]bool{}
	for place, c := range s.grow(hits) {
		if c.Score < rank.LeastScore.Value {
			break
		}
		text := strings.TrimSpace(s.doc.Text(c.Line))
		if judged[c.Line] || said[text] && !c.inBlock || s.doc.TestEvents() && strings.HasPrefix(text, `{"Time":`) {
			continue
		}
		judged[c.Line], said[text] = true, true
		var places []int
		var more int
		if len(text) > hugeLine && place < wideHits {
			places, more = choosePlaces(focus.offsets(s.doc.Text(c.Line)), s.places[c.Line], max(1, min(mostPlaces, int(budget/placeCost))))
		}
		if page := s.shown[c.Line]; page > 0 && len(places) == 0 {
			if page == s.current && !c.inBlock && c.Score >= strongScore && len(above) < mostAbove {
				above = append(above, c.Line)
			}
			continue
		}
		style := render.Style{Width: narrowLine, Focus: focus.best}
		if place < wideHits {
			style.Width = min(wideLine, max(40, 2*int(min(budget, wideLine))))
		}
		line := Line{c.Line, style.Line(s.doc, c.Line)}
		if len(places) > 0 {
			line.Text = render.Places(s.doc, c.Line, places, min(placeWidth, style.Width))
		}
		if cost := costOf(line.Text); cost <= budget || len(chosen)+len(above) == 0 {
			chosen, budget, s.shown[c.Line] = append(chosen, line), budget-cost, s.current
			if s.places[c.Line] = append(s.places[c.Line], places...); more > 0 {
				rest = append(rest, lines.One(c.Line))
			}
		} else if c.Score >= strongScore {
			rest = append(rest, lines.One(c.Line))
		}
	}
	slices.SortFunc(chosen, func(a, b Line) int { return a.Number - b.Number })
	return chosen, above, rest
}
