package index

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/pleat/pleat/internal/ask/question"
	"github.com/pleat/pleat/internal/ask/terms"
	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
)

// A Span is a run of lines, numbered from 1, with both ends included.
type Span = lines.Span

// A Hit is a line that may answer a question.
type Hit struct {
	Line int
	// Score is 1 for the best hit, and less for the others.
	Score float64
}

// A Result is what a question found.
type Result struct {
	// Hits are best first.
	Hits []Hit
	// Relevant is false when the text has too little of the question. Any Hits are then guesses.
	Relevant bool
	// Absent are the names and words of the question that the text lacks.
	Absent []string
	// Weak is set when no line has much of the question as it was put.
	Weak bool
	// Near is what word vectors find for a weak result.
	Near Near
}

// Search ranks lines against one question, which is prose and never query
// syntax. If spans are given, only their lines are ranked.
func (x *Index) Search(text string, within ...Span) (Result, error) {
	return x.SearchWith(nil, text, within...)
}

// SearchWith is [Index.Search], and asks vectors too when full text does poorly.
func (x *Index) SearchWith(vectors *WordVectors, text string, within ...Span) (Result, error) {
	r, err := x.rankByWords(question.Parse(text), within)
	if err != nil {
		return Result{}, fmt.Errorf("cannot search the index: %w; use --grep", err)
	}
	var byWords, byFailure []Hit
	if r.AboutFailure {
		byFailure = r.failures()
	}
	if r.relevant() || len(byFailure) == 0 && r.worthGuessing() {
		byWords = r.diversify(r.best())
	}
	sure := r.relevant() && len(byWords) > 0 || len(byFailure) > 0
	byMeaning, near := r.byMeaning(text, sure, len(byFailure) > 0)
	hits := fuse(ranked{byWords, r.wordsWeight(byFailure)}, ranked{byFailure, 1}, byMeaning)
	// A question about a tool or value that the text never names gets only a guess.
	answered := (sure || near) && !r.lacksName() && !r.lacksProperNoun()
	result := Result{Hits: hits, Relevant: len(byFailure) > 0 || answered, Absent: r.absent()}
	if len(byFailure) > 0 {
		// What failed is shown, whatever word the output has for it.
		result.Absent = slices.DeleteFunc(result.Absent, func(word string) bool { return !question.Concept{Text: word}.Subject() })
	}
	hasSubject := slices.ContainsFunc(r.Concepts, question.Concept.Subject)
	result.Weak = !result.Relevant || (hasSubject || len(byFailure) == 0) && r.bestShare(byWords) < rank.EnoughOfQuestion.Value
	// No other word stands for a name, or for a failure that did not happen.
	onlyFailure := r.AboutFailure && !hasSubject
	if !result.Weak || r.turnsOnAbsentName() || onlyFailure {
		return result, nil
	}
	if table := vectors.read(); table != nil {
		result.Near = r.near(table)
		result.Near.Relevant = result.Near.Confidence >= 0.5 && !r.lacksName() && !r.AboutFailure
	}
	return result, nil
}

// bestShare returns how much of the question one of the best hits has, by rarity.
func (r *ranking) bestShare(hits []Hit) (best float64) {
	const mostHits = 10
	for _, hit := range hits[:min(len(hits), mostHits)] {
		var asked, found float64
		for _, m := range r.matches {
			if asked += float64(m.best); !m.direct {
				asked += m.Weight*r.rarity(0) - float64(m.best)
			}
			found += float64(m.worth(hit.Line, r.templates[hit.Line]))
		}
		best = max(best, found/asked)
	}
	return best
}

// A ranking is one question under way.
type ranking struct {
	*Index
	question.Question
	within []Span
	coverage
	matches []*match
	scores  []float32 // by line
	shaped  []bool    // by template: it has a value of the kind that is asked for
}

// damping is BM25's divisor for a line of that many words, with weight as its b.
func damping(words int, weight float64) float32 {
	const usual = 10
	return float32(1 - weight + weight*float64(min(max(words, usual/2), 6*usual))/usual)
}

func (x *Index) rankByWords(q question.Question, within []Span) (*ranking, error) {
	r := &ranking{Index: x, Question: q, within: lines.Merge(within), scores: make([]float32, len(x.templates))}
	for _, c := range q.Concepts {
		m, err := x.match(c)
		if err != nil {
			return nil, err
		}
		if m.found {
			r.add(m)
		}
		r.matches, r.concepts = append(r.matches, m), append(r.concepts, m.presence)
	}
	r.shaped = make([]bool, len(x.lengths))
	for _, shape := range q.Shapes {
		found, err := x.postings.with(string(shape))
		if err != nil {
			return nil, err
		}
		for _, id := range found {
			r.shaped[id] = true
		}
	}
	for n, id := range x.templates {
		if r.scores[n] == 0 {
			continue
		}
		if r.shaped[id] {
			r.scores[n] *= float32(rank.AskedShape.Value)
		}
		if x.kinds[n] == kinds.Blank || !r.covers(n) {
			r.scores[n] = 0
		}
	}
	if slices.Contains(q.Shapes, terms.Duration) {
		return r, r.raiseFooter()
	}
	return r, nil
}

// raiseFooter ranks the last line with a duration with the best. There most tools
// give the time of the whole run with no word for it.
func (r *ranking) raiseFooter() error {
	const footerLines = 6
	timed, err := r.postings.with(string(terms.Duration))
	for n := len(r.templates) - 1; n > 0 && n >= len(r.templates)-footerLines && !r.timed; n-- {
		if r.timed = r.covers(n) && slices.Contains(timed, r.templates[n]); r.timed {
			r.scores[n] = max(slices.Max(r.scores), 1)
		}
	}
	return err
}

func (r *ranking) covers(n int) bool {
	i := sort.Search(len(r.within), func(i int) bool { return r.within[i].Last >= n })
	return len(r.within) == 0 || i < len(r.within) && r.within[i].Contains(n)
}

// add gives each line the worth of one concept: its own, or a share of that in a line above it.
func (r *ranking) add(m *match) {
	fromAbove, decay := float32(rank.FromAbove.Value), float32(rank.AboveDecay.Value)
	var above float32
	for n, id := range r.templates {
		own := m.worth(n, id)
		if worth := max(own, above); worth > 0 {
			r.scores[n] += worth / damping(int(r.lengths[id]), rank.LongLine.Value)
		}
		if above < 0.01 { // denormal numbers are slow
			above = 0
		}
		above = max(above*decay, own*fromAbove)
	}
}

const (
	maxCandidates = 300
	// Of lines with one wording, a few stand for all.
	maxPerTemplate = 12
)

// best returns the lines with the highest scores.
func (r *ranking) best() []Hit {
	floor := slices.Max(r.scores) * 0.15
	byTemplate := map[template][]Hit{}
	for n, score := range r.scores {
		if score <= floor {
			continue
		}
		id := r.templates[n]
		// Among equals the first wins, unless the question asks for the last.
		hits := byTemplate[id]
		i := sort.Search(len(hits), func(i int) bool { return hits[i].Score < float64(score) || r.Last && hits[i].Score == float64(score) })
		if i < maxPerTemplate {
			byTemplate[id] = slices.Insert(hits[:min(len(hits), maxPerTemplate-1)], i, Hit{n, float64(score)})
		}
	}
	var all []Hit
	for _, hits := range byTemplate {
		all = append(all, hits...)
	}
	sortHits(all)
	seen := map[template]int{}
	for i, hit := range all {
		all[i].Score *= math.Pow(rank.Repeat.Value, float64(seen[r.templates[hit.Line]]))
		seen[r.templates[hit.Line]]++
	}
	sortHits(all)
	return all[:min(len(all), maxCandidates)]
}

// diversify lowers a hit for each better one that matched the same concepts, so
// that one common reading of a question does not crowd out the others.
func (r *ranking) diversify(hits []Hit) []Hit {
	seen := map[uint64]int{}
	for i, hit := range hits {
		var concepts uint64
		for bit, m := range r.matches {
			if !m.Vague() && (m.byTemplate[r.templates[hit.Line]] > 0 || m.hasExactly(hit.Line)) {
				concepts |= 1 << bit
			}
		}
		hits[i].Score /= 1 + rank.SameWords.Value*float64(seen[concepts])
		seen[concepts]++
	}
	sortHits(hits)
	return hits
}

// failures returns the evidence of failure, best first.
func (r *ranking) failures() (hits []Hit) {
	if !slices.ContainsFunc(r.kinds, func(kind kinds.Kind) bool { return kind >= kinds.Trouble }) {
		return nil
	}
	for _, clue := range r.clues {
		if r.covers(clue.Line) && r.kinds[clue.Line] != kinds.Blank {
			hits = append(hits, Hit{clue.Line, clue.Score})
		}
	}
	return hits
}

// wordsWeight says how far to trust the words of a question beside the evidence
// of failure: little, when they only say that something failed.
func (r *ranking) wordsWeight(failures []Hit) float64 {
	subject := 0.0
	for _, m := range r.matches {
		if m.direct && m.Subject() {
			subject += float64(m.best) / r.rarity(1)
		}
	}
	if len(failures) == 0 {
		return 1
	}
	return min(1.2, rank.BareWords.Value+rank.SubjectWord.Value*subject)
}

// ranked are the hits of one method, best first, and the trust in it.
type ranked struct {
	hits   []Hit
	weight float64
}

// fuse joins rankings. A line has its best weighted score, and a share of its others.
func fuse(rankings ...ranked) []Hit {
	scores := map[int]float64{}
	for _, r := range rankings {
		for _, hit := range r.hits {
			score := r.weight * hit.Score / r.hits[0].Score
			scores[hit.Line] = max(scores[hit.Line], score) + rank.Agreement.Value*min(scores[hit.Line], score)
		}
	}
	var hits []Hit
	for line, score := range scores {
		hits = append(hits, Hit{line, score})
	}
	sortHits(hits)
	for i := range slices.Backward(hits) {
		hits[i].Score /= hits[0].Score
	}
	return hits
}

func sortHits(hits []Hit) {
	slices.SortFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Line-b.Line) })
}
