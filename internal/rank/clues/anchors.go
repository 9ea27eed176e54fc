package clues

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
)

// An anchor is a line around which clues gather.
type anchor struct {
	line  int
	kind  kinds.Kind
	score float64
	words []string
	// inFailedStep is false for an error that the run survived.
	inFailedStep bool
}

func weightOf(kind kinds.Kind) float64 {
	switch kind {
	case kinds.Error, kinds.Failed:
		return 1
	case kinds.Summary:
		return 1.1
	case kinds.Exit:
		return 0.85
	}
	return rank.TroubleLine.Value
}

const (
	// Of the best maxAnchors, maxOrdered are ranked; no preview has room for more.
	maxAnchors = 1500
	maxOrdered = 500
	// maxCandidates bounds the lines of one kind that are read, at each end.
	maxCandidates = 4000
)

// anchors returns the best line of each wording, best first.
func (g gatherer) anchors() []anchor {
	best := map[lines.Template]int{}
	var anchors []anchor
	opened := map[int]bool{}
	for _, n := range g.candidates() {
		a := anchor{line: n, kind: g.Kind(n), inFailedStep: !g.Survived(n)}
		position := rank.SurvivedError.Value
		if s, _ := g.FailedStep(n); a.inFailedStep {
			// Tools sum up at the end, but later errors often follow from the first.
			position = 1 - rank.FarFromEnd.Value*(1-math.Exp(-float64(s.Output.Last-n)/120))
			if a.kind == kinds.Error && !opened[s.Output.First] {
				opened[s.Output.First], position = true, max(position, rank.FirstError.Value)
			}
		}
		a.score = weightOf(a.kind) * position
		wording := lines.TemplateOf(g.Doc.Text(n))
		if i, seen := best[wording]; !seen {
			best[wording], anchors = len(anchors), append(anchors, a)
		} else if a.score > anchors[i].score+0.02 || a.kind >= kinds.Summary && a.score > anchors[i].score {
			anchors[i] = a
		}
	}
	slices.SortStableFunc(anchors, func(a, b anchor) int { return cmp.Compare(b.score, a.score) })
	anchors = anchors[:min(len(anchors), maxAnchors)]
	for i, a := range anchors {
		anchors[i].words = slices.Compact(slices.Sorted(plainWords(g.Doc.Text(a.line))))
	}
	return byNovelty(anchors)
}

// candidates returns the lines that may anchor clues, in order. Of a kind
// that floods the output it takes both ends, and the first of each wording.
func (g gatherer) candidates() []int {
	var total, seen [kinds.Exit + 1]int
	for n := range g.Doc.Len() {
		total[g.Kind(n+1)]++
	}
	var found []int
	for n := 1; n <= g.Doc.Len(); n++ {
		kind := g.Kind(n)
		if kind < kinds.Trouble {
			continue
		}
		if seen[kind]++; seen[kind] <= maxCandidates || seen[kind] > total[kind]-maxCandidates {
			found = append(found, n)
		}
	}
	if slices.Max(total[kinds.Trouble:]) > 2*maxCandidates {
		found = append(found, slices.DeleteFunc(g.FirstSightings(), func(n int) bool { return g.Kind(n) < kinds.Trouble })...)
		slices.Sort(found)
	}
	return slices.DeleteFunc(slices.Compact(found), g.omitted)
}

// plainWords yields the words at the start of a line that have no digit.
func plainWords(line string) iter.Seq[string] {
	const longest = 400
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(line[:min(len(line), longest)], func(r rune) bool { return r < utf8.RuneSelf && !lines.IsWordByte(byte(r)) }) {
			if !strings.ContainsAny(word, "0123456789") && !yield(word) {
				return
			}
		}
	}
}
