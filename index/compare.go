package index

import (
	"bytes"
	"context"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/ask/question"
	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/text/lines"
)

// A Blob is one blob of a stash.
type Blob struct {
	Store  *cas.Store
	Digest cas.Digest
}

// Compare scores how well each blob is likely to answer a question, from 1 for
// the best down to 0 for one with nothing relevant. It builds missing indexes,
// in the order given, until ctx ends, and counts the blobs that it then has to skip.
func Compare(ctx context.Context, blobs []Blob, text string) (scores []float64, skipped int) {
	c := Comparer{}.Compare(ctx, blobs, text)
	return c.Scores, c.Unindexed
}

// A Comparer is [Compare] with a time limit and word vectors.
type Comparer struct {
	// Deadline, if set, is when to stop reading blobs, indexed or not.
	Deadline time.Time
	// WordVectors, if set, are asked too when no blob has much of the question in one line.
	WordVectors *WordVectors
}

// A Comparison scores blobs, in the order given, from 1 for the best down to 0.
type Comparison struct {
	Scores []float64
	// Near scores the first blobs by word vectors, if those were asked.
	Near []float64
	// Unindexed counts the blobs that there was no time to index, and Unread those that came after the deadline.
	Unindexed, Unread int
}

// Compare scores each blob by the line that has most of the question.
func (c Comparer) Compare(ctx context.Context, blobs []Blob, text string) (result Comparison) {
	s := newSampler(question.Parse(text))
	samples := make([]sample, len(blobs))
	result.Unindexed, result.Unread = c.visit(ctx, blobs, func(i int, found summary) { samples[i] = s.sample(blobs[i], found) })
	// A concept is worth more the fewer blobs have it.
	worth := make([]float64, len(s.Concepts))
	for bit, concept := range s.Concepts {
		having := 0
		for _, one := range samples {
			having += int(one.anywhere.direct >> bit & 1)
		}
		worth[bit] = concept.Weight * math.Log(2+float64(len(blobs))/float64(1+having))
	}
	result.Scores = make([]float64, len(blobs))
	for i, one := range samples {
		result.Scores[i] = one.score(worth)
	}
	normalise(result.Scores)
	whole := conceptSet{direct: math.MaxUint32}.worth(worth)
	answers := func(one sample) bool { return one.bestLine(worth) >= whole*rank.EnoughOfQuestion.Value }
	if slices.ContainsFunc(s.Concepts, question.Concept.Subject) && !slices.ContainsFunc(samples, answers) {
		result.Near = c.near(blobs, s.Question)
	}
	return result
}

// near scores blobs by the line that is nearest to a question.
func (c Comparer) near(blobs []Blob, q question.Question) []float64 {
	// Comparing every word costs three times as much as looking a few up.
	const mostBlobs = 1000
	table := c.WordVectors.read()
	if table == nil {
		return nil
	}
	blobs = blobs[:min(len(blobs), mostBlobs)]
	scores := make([]float64, len(blobs))
	c.inParallel(len(blobs), func() func(int) {
		var buffer bytes.Buffer
		m := newMeasurer(table, q)
		return func(i int) {
			if s, err := readSummary(blobs[i].derived(tableFile), &buffer); err == nil {
				scores[i] = m.nearestLine(s)
			}
		}
	})
	normalise(scores)
	return scores
}

func normalise(scores []float64) {
	best := slices.Max(append(scores, math.SmallestNonzeroFloat64))
	for i := range scores {
		scores[i] /= best
	}
}

// visit reads the summaries on every core; none may be kept. Blobs that
// need indexing come last, so that they cannot use up the time of the others.
func (c Comparer) visit(ctx context.Context, blobs []Blob, visit func(i int, s summary)) (unindexed, unread int) {
	missing := make([]bool, len(blobs))
	read := c.inParallel(len(blobs), func() func(int) {
		var buffer bytes.Buffer
		return func(i int) {
			s, err := readSummary(blobs[i].derived(tableFile), &buffer)
			if missing[i] = err != nil; err == nil {
				visit(i, s)
			}
		}
	})
	c.inParallel(read, func() func(int) {
		return func(i int) {
			if missing[i] && ctx.Err() == nil {
				missing[i] = false
				if s, ok := buildSummary(blobs[i]); ok {
					visit(i, s)
				}
			}
		}
	})
	return len(slices.DeleteFunc(missing, func(is bool) bool { return !is })), len(blobs) - read
}

// inParallel does jobs in order until the deadline, and returns how many it did.
func (c Comparer) inParallel(jobs int, newWorker func() func(job int)) int {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for work := newWorker(); c.Deadline.IsZero() || time.Now().Before(c.Deadline); {
				job := int(next.Add(1)) - 1
				if job >= jobs {
					return
				}
				work(job)
			}
		})
	}
	workers.Wait()
	return min(int(next.Load()), jobs)
}

// buildSummary indexes a blob, unless it has gone, is damaged or is not text.
func buildSummary(blob Blob) (summary, bool) {
	data, err := blob.Store.Peek(blob.Digest)
	x := Index{doc: lines.New(data)}
	if err != nil || x.doc.Binary() {
		return summary{}, false
	}
	if !blob.Store.IsArchive() {
		x.store, x.digest = blob.Store, blob.Digest
	}
	built, err := x.build(x.keepsPostings())
	return built.summary, err == nil
}
