package query

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/pleat/pleat/index"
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
	index *index.Index
	scope []Span
	// shown has the page on which each line was shown.
	shown   map[int]int
	current int
	// places are the parts of each huge line that have been shown.
	places map[int][]int
}

func newSelector(o *Output, x *index.Index, within []Span) *selector {
	return &selector{Output: o, index: x, scope: o.within(within), shown: map[int]int{}, places: map[int][]int{}}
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

// A request asks for the lines of one ranking.
type request struct {
	hits   []index.Hit
	focus  focus
	budget Tokens
	// near hits are less sure, so more of them are shown, each briefly and without its block.
	near bool
	// optional is set when no line need be shown, if none fits.
	optional bool
}

// grow adds the blocks of the best hits, each line worth less than the one before.
func (s *selector) grow(r request) []candidate {
	var candidates []candidate
	for place, hit := range r.hits {
		candidates = append(candidates, candidate{Hit: hit})
		if place >= grownHits || r.near {
			continue
		}
		decay := rank.BlockDecay.Value
		if place == 0 {
			decay = rank.BestBlockDecay.Value
		}
		for i, n := range block(s.doc, s.index, hit.Line) {
			if slices.ContainsFunc(s.scope, func(span Span) bool { return span.Contains(n) }) {
				candidates = append(candidates, candidate{index.Hit{Line: n, Score: hit.Score * rank.Block.Value * math.Pow(decay, float64(i))}, true})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.Score, a.Score) })
	return candidates
}

// A choice is what a request got.
type choice struct {
	lines []Line
	cost  Tokens
	// above are the best lines that this page has already, and rest the strong ones that did not fit.
	above []int
	rest  []Span
}

func (s *selector) choose(r request) (got choice) {
	const mostAbove, mostPlaces = 5, 6
	said, judged := map[string]bool{}, map[int]bool{}
	least := rank.LeastScore.Value
	if r.near {
		least = rank.LeastNear.Value
	}
	for place, c := range s.grow(r) {
		if c.Score < least {
			break
		}
		text, left := strings.TrimSpace(s.doc.Text(c.Line)), r.budget-got.cost
		repeated, bareEvent := said[text] && !c.inBlock, s.doc.TestEvents() && strings.HasPrefix(text, `{"Time":`)
		if judged[c.Line] || repeated || bareEvent {
			continue
		}
		judged[c.Line], said[text] = true, true
		var places []int
		var more int
		if len(text) > hugeLine && place < wideHits {
			places, more = choosePlaces(r.focus.offsets(s.doc.Text(c.Line)), s.places[c.Line], max(1, min(mostPlaces, int(left/placeCost))))
		}
		if page := s.shown[c.Line]; page > 0 && len(places) == 0 {
			if page == s.current && !c.inBlock && c.Score >= strongScore && len(got.above) < mostAbove {
				got.above = append(got.above, c.Line)
			}
			continue
		}
		style := render.Style{Width: narrowLine, Focus: r.focus.best}
		if place < wideHits && !r.near {
			style.Width = min(wideLine, max(40, 2*int(min(left, wideLine))))
		}
		line := Line{c.Line, style.Line(s.doc, c.Line)}
		if len(places) > 0 {
			line.Text = render.Places(s.doc, c.Line, places, min(placeWidth, style.Width))
		}
		needed := len(got.lines)+len(got.above) == 0 && !r.optional
		if cost := costOf(line.Text); cost <= left || needed {
			got.lines, got.cost, s.shown[c.Line] = append(got.lines, line), got.cost+cost, s.current
			if s.places[c.Line] = append(s.places[c.Line], places...); more > 0 {
				got.rest = append(got.rest, lines.One(c.Line))
			}
		} else if c.Score >= strongScore {
			got.rest = append(got.rest, lines.One(c.Line))
		}
	}
	slices.SortFunc(got.lines, func(a, b Line) int { return a.Number - b.Number })
	return got
}
