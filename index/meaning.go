package index

import (
	"math"
	"slices"
)

// These are guesses that the question benchmark bears out, with all-MiniLM-L6-v2.
const (
	// minNearness is how far the best line must stand out for meaning alone to
	// answer, from 0 for the average line to 1 for the question itself.
	minNearness = 0.33
	maxNear     = 40
)

// byMeaning ranks lines by how near their vectors are to the question's. It is
// trusted less the better the other rankings have done.
func (r *ranking) byMeaning(question string, byWords, byFailure []Hit) ranked {
	asked := r.meaning.questions[question]
	if asked == nil {
		return ranked{}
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
	// Models differ in how alike they find unrelated texts.
	mean := min(sum/count, 0.99)
	for i, hit := range hits {
		hits[i].Score = (hit.Score - mean) / (1 - mean)
	}
	hits = slices.DeleteFunc(hits, func(hit Hit) bool { return hit.Score <= 0 })
	sortHits(hits)
	alone := len(byWords)+len(byFailure) == 0
	if len(hits) == 0 || alone && (hits[0].Score < minNearness || r.lacksName() || r.AboutFailure) {
		return ranked{}
	}
	hits = hits[:min(len(hits), maxNear)]
	for i, hit := range hits {
		hits[i].Score = hit.Score * math.Pow(0.96, float64(i))
		if r.shaped[r.templates[hit.Line]] {
			hits[i].Score *= shapeBoost
		}
	}
	sortHits(hits)
	switch {
	case len(byFailure) > 0 || slices.ContainsFunc(r.matches, func(m match) bool { return len(m.exact) > 0 }):
		return ranked{hits, 0.5}
	case len(r.absent()) == 0:
		return ranked{hits, 0.85}
	}
	return ranked{hits, 1.1}
}

// lacksName reports whether the question is about a name or value that the text does not have.
func (r *ranking) lacksName() bool {
	return slices.ContainsFunc(r.matches, func(m match) bool { return m.Literal && m.best == 0 })
}
