package query

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/internal/ask/question"
	"github.com/pleat/pleat/internal/rank/clues"
	"github.com/pleat/pleat/internal/text/lines"
)

// withOwnRules adds to the result of a question about failure what only the rules
// of a user or project find. An index is shared, so it does not know those.
func (o *Output) withOwnRules(result index.Result, text string, within []Span) index.Result {
	if !question.Parse(text).AboutFailure || !o.rules().HasOwn() {
		return result
	}
	inFailure, inScope := clues.Structured(o.report()), lines.Covering(o.within(within))
	var added []index.Hit
	for _, clue := range clues.Of(o.report()) {
		if inFailure(clue.Line) && inScope(clue.Line) {
			added = append(added, index.Hit{Line: clue.Line, Score: min(clue.Score, 1)})
		}
	}
	switch {
	case len(added) == 0:
	case result.Relevant:
		result.Hits = append(result.Hits, added...)
		slices.SortStableFunc(result.Hits, func(a, b index.Hit) int { return cmp.Compare(b.Score, a.Score) })
	default:
		result = index.Result{Hits: added, Relevant: true}
	}
	return result
}
