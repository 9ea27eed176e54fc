package fold

import (
	"sort"

	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// markerCost is what a marker such as "[… 120-4567]" takes, with its line end.
const markerCost Tokens = 8

// A selection is the lines chosen for a preview, and their cost with the
// markers between them.
type selection struct {
	*folder
	style   render.Style
	isNoise func(n int) bool
	has     map[int]bool
	shown   []lines.Span
	spent   Tokens
}

func newSelection(f *folder, isNoise func(n int) bool, style render.Style) *selection {
	return &selection{folder: f, style: style, isNoise: isNoise, has: map[int]bool{}, spent: markerCost}
}

// covering returns a test for whether a line lies in one of omissions.
func covering(omissions []render.Omission) func(n int) bool {
	return inGaps(render.Gaps(omissions))
}

func inGaps(gaps []render.Gap) func(n int) bool {
	return func(n int) bool {
		i := sort.Search(len(gaps), func(i int) bool { return gaps[i].Last >= n })
		return i < len(gaps) && gaps[i].Contains(n)
	}
}

// add takes line n, unless it is noise or the total would pass limit.
func (s *selection) add(n int, limit Tokens) bool {
	if s.has[n] || s.isNoise(n) {
		return true
	}
	if s.spent >= limit {
		return false
	}
	cost := tokens.Estimate(s.style.Line(s.doc, n)+"\n") + markerCost
	for _, step := range [...]int{-1, 1} {
		// Blank lines in between are shown in the end, at next to no cost.
		next := n + step
		for range 2 {
			if !s.has[next] && next >= 1 && next <= s.doc.Len() && len(s.doc.Text(next)) == 0 {
				next += step
			}
		}
		if s.has[next] || next < 1 || next > s.doc.Len() {
			cost -= markerCost
		}
	}
	if s.spent+cost > limit {
		return false
	}
	s.spent += cost
	s.has[n] = true
	s.shown = append(s.shown, lines.One(n))
	return true
}

// addRun takes up to count lines from n on, in one direction. After the first,
// it stops once it has spent share. Noise is passed over.
func (s *selection) addRun(n, direction, count int, share, limit Tokens) {
	start := s.spent
	for ; count > 0 && n >= 1 && n <= s.doc.Len() && s.add(n, limit); n, count = n+direction, count-1 {
		limit = min(limit, start+share)
	}
}

// bridge shows the gaps that cost less than their marker and, within limit,
// those that cost a little more: a block with holes reads badly.
func (s *selection) bridge(failures *scan.Report, limit Tokens) {
	for _, gap := range lines.Complement(s.shown, s.doc.All()) {
		little := 2 * markerCost
		if failures.Kind(gap.First - 1).IsFailure() {
			little *= 3 // what follows a failure often explains it
		}
		switch {
		case s.seen().Contains(gap.First):
			continue
		case s.cheaperThan(gap, markerCost):
		case s.spent+little <= limit && !s.isNoise(gap.First) && s.cheaperThan(gap, markerCost+little):
			s.spent += little
		default:
			continue
		}
		s.shown = append(s.shown, gap)
	}
}
