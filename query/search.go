package query

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/internal/rank"
)

// SearchOptions adjust [Search].
type SearchOptions struct {
	// Prefer, if set, says which blobs come first among those that are relevant.
	Prefer func(index.Blob) bool
	// Weigh, if set, multiplies a blob's score by what is known beside its text.
	Weigh func(index.Blob) float64
	// Limit is the most blobs to return; 5 by default.
	Limit int
	// Budget bounds the lines of all of them together; 1,000 tokens by default.
	Budget Tokens
	// Deadline, if set, is when to stop reading blobs, in the order given.
	Deadline time.Time
}

// A Found is a blob that answers a question, and its best lines.
type Found struct {
	index.Blob
	Page
}

// Findings are the result of a search.
type Findings struct {
	Found []Found
	// Others counts the relevant blobs past the limit, and Skipped those that there was no time to index.
	Others, Skipped int
	// Unread counts the last blobs, which came after the deadline.
	Unread int
}

const (
	usualLimit = 5
	// A blob's lines are there to show that it is the right one.
	minShare, maxShare Tokens = 60, 400
)

// Search asks one question of many blobs. Equally good ones keep the order
// given. Missing indexes are built until ctx ends. It does not count as a use
// of any blob.
func Search(ctx context.Context, blobs []index.Blob, question string, options SearchOptions) (Findings, error) {
	if _, err := Questions(question); err != nil {
		return Findings{}, err
	}
	type ranked struct {
		index.Blob
		score float64
	}
	compared := index.Comparer{Deadline: options.Deadline}.Compare(ctx, blobs, question)
	scores := compared.Scores
	var relevant []ranked
	best := math.SmallestNonzeroFloat64
	for i, score := range scores {
		if score > 0 && options.Weigh != nil {
			scores[i] *= options.Weigh(blobs[i])
		}
		best = max(best, scores[i])
	}
	for i, score := range scores {
		if score /= best; score < rank.LeastBlob.Value {
			continue
		}
		if options.Prefer != nil && options.Prefer(blobs[i]) {
			score++
		}
		relevant = append(relevant, ranked{blobs[i], score})
	}
	slices.SortStableFunc(relevant, func(a, b ranked) int { return cmp.Compare(b.score, a.score) })
	budget := cmp.Or(max(options.Budget, 0), answerBudget)
	limit := min(cmp.Or(max(options.Limit, 0), usualLimit), len(relevant))
	if options.Budget > 0 {
		limit = min(limit, max(1, int(budget/minShare)))
	}
	findings := Findings{Skipped: compared.Unindexed, Unread: compared.Unread}
	for i, r := range relevant {
		if len(findings.Found) == limit {
			findings.Others = len(relevant) - i
			break
		}
		// A blob that went or was damaged since it was scored is no finding.
		if page, err := bestLines(r.Blob, question, min(maxShare, budget/Tokens(limit)-minShare/2)); err == nil && len(page.Lines) > 0 {
			findings.Found = append(findings.Found, Found{r.Blob, page})
		}
	}
	return findings, nil
}

func bestLines(blob index.Blob, question string, budget Tokens) (Page, error) {
	data, err := blob.Store.Peek(blob.Digest)
	if err != nil {
		return Page{}, err
	}
	x, err := index.Open(blob.Store, blob.Digest, data)
	if err != nil {
		return Page{}, err
	}
	defer func() { _ = x.Close() }()
	answers, err := New(data).Ask(x, []string{question}, AskOptions{Budget: max(budget, minShare/2)})
	if err != nil || !answers.Each[0].Found {
		return Page{}, err
	}
	return Page{Text: numbered(answers.Lines), Lines: answers.Lines}, nil
}
