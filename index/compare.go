package index

import (
	"context"
	"math"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/ask/question"
	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan"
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
	q := question.Parse(text)
	samples := make([]sample, len(blobs))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, blob := range blobs {
		workers.Go(func() error {
			samples[i] = sampleOf(ctx, blob, q)
			return nil
		})
	}
	_ = workers.Wait()
	// A concept is worth more the fewer blobs have it.
	worth := make([]float64, len(q.Concepts))
	for bit, c := range q.Concepts {
		having := 0
		for _, s := range samples {
			having += int(s.anywhere.direct >> bit & 1)
		}
		worth[bit] = c.Weight * math.Log(2+float64(len(blobs))/float64(1+having))
	}
	scores = make([]float64, len(blobs))
	for i, s := range samples {
		if scores[i] = s.score(worth); s.skipped {
			skipped++
		}
	}
	best := slices.Max(append(scores, math.SmallestNonzeroFloat64))
	for i := range scores {
		scores[i] /= best
	}
	return scores, skipped
}

// A conceptSet has a bit for each concept of a question.
type conceptSet struct{ direct, synonym uint64 }

func (s conceptSet) worth(each []float64) (total float64) {
	for bit, worth := range each {
		total += worth * max(float64(s.direct>>bit&1), rank.Synonym.Value*rank.Synonym.Value*float64(s.synonym>>bit&1))
	}
	return total
}

// A sample is what one blob has of a question.
type sample struct {
	anywhere conceptSet
	together map[conceptSet]bool // on one line
	failed   bool                // and the question asks about that
	skipped  bool
}

func (s sample) score(worth []float64) (score float64) {
	for set := range s.together {
		score = max(score, set.worth(worth)+s.anywhere.worth(worth)/4)
	}
	if s.failed {
		score += 0.5
	}
	return score
}

// sampleOf returns nothing for a blob that has gone, is damaged or is not text.
func sampleOf(ctx context.Context, blob Blob, q question.Question) (s sample) {
	x := &Index{}
	var err error
	x.postings, x.table, err = load(filepath.Join(blob.Store.DerivedDir(blob.Digest), textFolder))
	if err == nil {
		defer func(stored *postings) { _ = stored.close() }(x.postings)
	} else if ctx.Err() != nil {
		return sample{skipped: true}
	}
	// The blob itself is read only to index it, or for a value, which no index has.
	if indexed := err == nil; !indexed || slices.ContainsFunc(q.Concepts, func(c question.Concept) bool { return c.Literal && c.Term == "" }) {
		data, err := blob.Store.Peek(blob.Digest)
		if x.doc = lines.New(data); err != nil || x.doc.Binary() {
			return s
		}
		if !indexed || len(x.templates) != x.doc.Len()+1 {
			if x, err = Open(blob.Store, blob.Digest, data); err != nil {
				return s
			}
			defer func() { _ = x.Close() }()
		}
	}
	return x.sample(q)
}

func (x *Index) sample(q question.Question) (s sample) {
	r := ranking{Index: x, Question: q}
	sets := make([]conceptSet, len(x.lengths))
	for bit, c := range q.Concepts {
		m, err := x.match(c)
		if err != nil {
			return sample{}
		}
		r.matches = append(r.matches, m)
		for id, worth := range m.byTemplate {
			if worth > 0 {
				sets[id].synonym |= 1 << bit
			}
		}
		for _, span := range m.exact {
			m.own = append(m.own, x.templates[span.First])
		}
		for _, id := range m.own {
			sets[id].direct |= 1 << bit
		}
	}
	if r.relevant() {
		s.together = map[conceptSet]bool{}
		for _, set := range sets {
			if set != (conceptSet{}) {
				s.together[set] = true
				s.anywhere = conceptSet{s.anywhere.direct | set.direct, s.anywhere.synonym | set.synonym}
			}
		}
	}
	s.failed = q.AboutFailure && slices.ContainsFunc(x.kinds, scan.Kind.IsFailure)
	return s
}
