package query

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/internal/ask/question"
	"github.com/pleat/pleat/internal/rank/clues"
	"github.com/pleat/pleat/internal/text/lines"
)

// withFailuresOfRun adds to the result of a question about failure those of this
// run's report. An index is shared, so it knows only the text: not a project's
// rules, nor that warnings were enough to fail the command.
func (o *Output) withFailuresOfRun(result index.Result, text string, within []Span) index.Result {
	q := question.Parse(text)
	asksWhy := o.failed && !slices.ContainsFunc(q.Concepts, question.Concept.Subject)
	if !q.AboutFailure || !asksWhy && !o.rules().HasOwn() {
		return result
	}
	inFailure, inScope := clues.Structured(o.report()), lines.Covering(o.within(within))
	found := slices.DeleteFunc(clues.Of(o.report()), func(c clues.Clue) bool { return !inFailure(c.Line) || !inScope(c.Line) })
	if len(found) == 0 {
		return result
	} else if !result.Relevant {
		result = index.Result{Relevant: true}
	}
	scores := map[int]float64{}
	for _, hit := range result.Hits {
		scores[hit.Line] = hit.Score
	}
	for _, clue := range found {
		scores[clue.Line] = max(scores[clue.Line], clue.Score/found[0].Score)
	}
	result.Hits = nil
	for line, score := range scores {
		result.Hits = append(result.Hits, index.Hit{Line: line, Score: score})
	}
	slices.SortFunc(result.Hits, func(a, b index.Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Line-b.Line) })
	return result
}
