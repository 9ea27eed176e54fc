package query

import (
	"cmp"
	"context"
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
	// Both are asked only about the 2,000 blobs that score best.
	Weigh func(index.Blob) float64
	// Limit is the most blobs to return; 5 by default.
	Limit int
	// Budget bounds the lines of all of them together; 1,000 tokens by default.
	Budget Tokens
	// Deadline, if set, is when to stop reading blobs, in the order given.
	Deadline time.Time
	// WordVectors, if set, find further blobs and lines when full text does poorly.
	WordVectors *index.WordVectors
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
	compared := index.Comparer{Deadline: options.Deadline, WordVectors: options.WordVectors}.Compare(ctx, blobs, question)
	byText, near := options.order(blobs, compared.Scores), options.order(blobs, compared.Near)
	budget, limit := cmp.Or(max(options.Budget, 0), answerBudget), cmp.Or(max(options.Limit, 0), usualLimit)
	if options.Budget > 0 {
		limit = min(limit, max(1, int(budget/minShare)))
	}
	// Near blobs come after the best few of those that have the question's own words.
	first := min(len(byText), limit/2)
	var candidates []index.Blob
	listed := map[index.Blob]bool{}
	for _, blob := range slices.Concat(byText[:first], near[:min(len(near), limit-limit/2)], byText[first:]) {
		if !listed[blob] {
			candidates, listed[blob] = append(candidates, blob), true
		}
	}
	findings := Findings{Skipped: compared.Unindexed, Unread: compared.Unread}
	share := max(minShare/2, min(maxShare, budget/Tokens(max(1, min(limit, len(candidates))))-minShare/2))
	for i, blob := range candidates {
		late := !options.Deadline.IsZero() && time.Now().After(options.Deadline) && i >= limit
		if len(findings.Found) == limit || late {
			findings.Others = len(candidates) - i
			break
		}
		// A blob that went or was damaged since it was scored is no finding.
		if page, err := bestLines(blob, question, AskOptions{Budget: share, WordVectors: options.WordVectors}); err == nil && len(page.Lines) > 0 {
			findings.Found = append(findings.Found, Found{blob, page})
		}
	}
	return findings, nil
}

// mostWeighed bounds the calls of Prefer and Weigh, which may each read a file, and come after the deadline.
const mostWeighed = 2000

// order returns the blobs that score nearly as well as the best, in the order in which to list them.
func (o SearchOptions) order(blobs []index.Blob, scores []float64) (ordered []index.Blob) {
	var matching []int
	for i, score := range scores {
		if score > 0 {
			matching = append(matching, i)
		}
	}
	bestFirst := func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) }
	slices.SortFunc(matching, bestFirst)
	split := min(len(matching), mostWeighed)
	weighed, others := matching[:split], matching[split:]
	var best float64
	for _, i := range weighed {
		if o.Weigh != nil {
			scores[i] *= o.Weigh(blobs[i])
		}
		best = max(best, scores[i])
	}
	slices.SortFunc(weighed, bestFirst)
	var preferred []index.Blob
	for place, i := range slices.Concat(weighed, others) {
		switch {
		case scores[i] == 0 || scores[i] < best*rank.LeastBlob.Value:
		case place < split && o.Prefer != nil && o.Prefer(blobs[i]):
			preferred = append(preferred, blobs[i])
		default:
			ordered = append(ordered, blobs[i])
		}
	}
	return append(preferred, ordered...)
}

func bestLines(blob index.Blob, question string, options AskOptions) (Page, error) {
	data, err := blob.Store.Peek(blob.Digest)
	if err != nil {
		return Page{}, err
	}
	answers, err := askBlob(blob, data, []string{question}, options)
	if err != nil || !answers.Each[0].Found {
		return Page{}, err
	}
	return Page{Text: answers.Each[0].listing(), Lines: answers.Lines}, nil
}
