package index

import (
	"math"
	"slices"

	"github.com/pleat/pleat/internal/rank"
)

const maxNear = 40

// byMeaning ranks lines by how near their vectors are to the question's. It is
// trusted less the better the other rankings have done. It reports whether
// its best line would answer on its own.
func (r *ranking) byMeaning(question string, answered, byFailure bool) (_ ranked, near bool) {
	asked := r.meaning.questions[question]
	if asked == nil {
		return ranked{}, false
	}
	// Of the lines with one wording, the one that the question's words favour stands for all.
	lineOf := make([]int, len(r.lengths))
	for n, id := range r.templates {
		if r.covers(n) && (lineOf[id] == 0 || r.scores[n] > r.scores[lineOf[id]]) {
			lineOf[id] = n
		}
	}
	var hits []Hit
	var sum, count float64
	for _, p := range r.meaning.passages {
		if v := r.meaning.vectors[p.key]; len(v) == len(asked) {
			nearness := cosine(asked, v)
			sum, count = sum+nearness, count+1
			if n := lineOf[r.templates[p.line]]; n > 0 {
				hits = append(hits, Hit{n, nearness})
			}
		}
	}
	// Models differ in how alike they find unrelated texts, so 0 is the average line, and 1 the question itself.
	mean := min(sum/count, 0.99)
	for i, hit := range hits {
		hits[i].Score = (hit.Score - mean) / (1 - mean)
	}
	hits = slices.DeleteFunc(hits, func(hit Hit) bool { return hit.Score <= 0 })
	sortHits(hits)
	if len(hits) == 0 || !answered && (hits[0].Score < rank.MeaningToGuess.Value || r.lacksName() || r.AboutFailure) {
		return ranked{}, false
	}
	near = hits[0].Score >= rank.MeaningToAnswer.Value
	hits = hits[:min(len(hits), maxNear)]
	for i, hit := range hits {
		hits[i].Score = hit.Score * math.Pow(rank.MeaningDecay.Value, float64(i))
		if r.shaped[r.templates[hit.Line]] {
			hits[i].Score *= rank.AskedShape.Value
		}
	}
	sortHits(hits)
	switch {
	case byFailure || r.hasLiteral():
		return ranked{hits, rank.MeaningBesideExact.Value}, near
	case len(r.absent()) == 0:
		return ranked{hits, rank.MeaningBesideWords.Value}, near
	}
	return ranked{hits, 1}, near
}
