package index

import (
	"math"
	"slices"

	"github.com/pleat/pleat/internal/ask/words"
	"github.com/pleat/pleat/internal/rank"
)

// Near are the lines that word vectors find.
type Near struct {
	// Hits are best first.
	Hits []Hit
	// Confidence runs from 0, for lines that chance would give, to 1.
	Confidence float64
	// Relevant is set when they are likely enough to count as an answer.
	Relevant bool
	// Words are the words that brought the best hits near.
	Words []string
}

// A nearRanking is one question under way, by word vectors. For each word of
// the question, a line counts the nearest word that it has.
type nearRanking struct {
	*ranking
	entries []entry
	// frequency counts, by word, the templates that have its term.
	frequency []int32
	// byWord and byTemplate are what each is worth for each word of the question, and most what that could be.
	byWord, byTemplate grid
	most               []float32
	pieces             []piece // by template
}

// A piece is the part of a template that is nearest to the question.
type piece struct {
	// damping divides its score, and grows with its length.
	damping float32
	// routine is the mean log frequency of its words.
	routine float32
}

func (r *ranking) near(table *words.Table) Near {
	m := newMeasurer(table, r.Question)
	if len(m.asked) == 0 || len(r.lengths) < 2 {
		return Near{}
	}
	n := nearRanking{ranking: r}
	n.countWords()
	n.weighWords(m)
	n.weighTemplates()
	hits := n.hits()
	if len(hits) == 0 {
		return Near{}
	}
	for i := range slices.Backward(hits) {
		hits[i].Score /= hits[0].Score
	}
	return Near{Hits: hits, Confidence: n.confidence(), Words: n.wordsOf(hits)}
}

func (n *nearRanking) countWords() {
	size := n.vocabulary.len()
	// The words of one term are counted under the first of them.
	first, lastSeen := make([]wordID, size), make([]template, size)
	n.entries, n.frequency = make([]entry, size), make([]int32, size)
	for id, e := range n.vocabulary.all() {
		if n.entries[id], first[id] = e, id; id > 0 && n.entries[id-1].term == e.term {
			first[id] = first[id-1]
		}
	}
	for id, ids := range n.wordings.all(size) {
		for _, word := range ids {
			if term := first[word]; lastSeen[term] != id {
				lastSeen[term] = id
				n.frequency[term]++
			}
		}
	}
	for id, term := range first {
		n.frequency[id] = n.frequency[term]
	}
}

// weighWords holds a pair of words to the rarity of the commoner one.
func (n *nearRanking) weighWords(m *measurer) {
	rarity := func(count int32) float64 { return n.rarity(int(count)) }
	weights := make([]float32, len(m.asked))
	for i, asked := range m.asked {
		var count int32
		for id := range n.vocabulary.startingWith(asked.Term + " ") {
			count = n.frequency[id]
		}
		weights[i] = float32(asked.Weight)
		n.most = append(n.most, weights[i]*float32(rarity(count)))
	}
	n.byWord = newGrid(len(n.entries), len(m.asked))
	for id, e := range n.entries {
		row, own := n.byWord.row(id), float32(rarity(n.frequency[id]))
		m.measure(e, row)
		for i := range row {
			row[i] *= min(weights[i]*own, n.most[i])
		}
	}
}

func (n *nearRanking) weighTemplates() {
	logFrequency := make([]float32, len(n.frequency))
	for id, count := range n.frequency {
		logFrequency[id] = float32(math.Log(float64(max(count, 1))))
	}
	n.byTemplate, n.pieces = newGrid(len(n.lengths), len(n.most)), make([]piece, len(n.lengths))
	worth := make([]float32, len(n.most))
	for id, ids := range n.wordings.all(len(n.entries)) {
		best := -1.0
		for part := range slices.Chunk(slices.DeleteFunc(ids, func(word wordID) bool { return n.entries[word].word == "" }), pieceWords) {
			n.byWord.bestOf(part, worth)
			p := piece{damping: damping(len(part), rank.NearLongLine.Value)}
			if score := sum(worth) / float64(p.damping); score > best {
				for _, word := range part {
					p.routine += logFrequency[word] / float32(len(part))
				}
				best, n.pieces[id] = score, p
				copy(n.byTemplate.row(int(id)), worth)
			}
		}
	}
}

// hits returns the best line of each template, if it is above the average.
func (n *nearRanking) hits() []Hit {
	const most = 300
	// In a short output, one word that comes twice would make its line look routine.
	scores, routines := spread{least: 0.001}, spread{least: 1}
	for id, p := range n.pieces[1:] {
		scores.add(sum(n.byTemplate.row(id+1)) / float64(p.damping))
		routines.add(float64(p.routine))
	}
	best := make([]Hit, len(n.lengths))
	for line, id := range n.templates {
		if id == 0 || !n.covers(line) {
			continue
		}
		if score := n.score(line); score > best[id].Score {
			best[id] = Hit{line, score}
		}
	}
	for id, hit := range best {
		best[id].Score = scores.standard(hit.Score) - rank.NearRoutine.Value*routines.standard(float64(n.pieces[id].routine))
	}
	hits := slices.DeleteFunc(best, func(hit Hit) bool { return hit.Line == 0 || hit.Score <= 0 })
	sortHits(hits)
	return n.diversify(hits[:min(len(hits), most)])
}

// mainShare is how much of a line's best word another needs, to be one of its main words.
const mainShare = 0.7

// diversify lowers a hit for each better one that is near by the same words.
func (n *nearRanking) diversify(hits []Hit) []Hit {
	seen := map[[maxAskedWords]float32]float64{}
	for i, hit := range hits {
		var main [maxAskedWords]float32
		worths := n.byTemplate.row(int(n.templates[hit.Line]))
		for word, worth := range worths {
			if worth >= mainShare*slices.Max(worths) {
				main[word] = worth
			}
		}
		hits[i].Score /= 1 + rank.NearSameWords.Value*seen[main]
		seen[main]++
	}
	sortHits(hits)
	return hits
}

// confidence is how likely the question is to be about this output at all. It
// grows with the share of the question's words that the output has, or has near
// words for, and falls with its vocabulary, which gives chance more to work with.
func (n *nearRanking) confidence() float64 {
	nearest := make([]float32, len(n.most))
	for id := range n.entries {
		for i, worth := range n.byWord.row(id) {
			nearest[i] = max(nearest[i], worth)
		}
	}
	var asked, found float64
	for _, p := range n.concepts {
		if asked += p.Weight; p.found {
			found += p.Weight
		}
	}
	const usualVocabulary, toCertain = 1000, 0.3
	chance := rank.ChanceEvidence.Value + rank.LargeVocabulary.Value*math.Log(float64(len(n.entries))/usualVocabulary)
	evidence := sum(nearest)/sum(n.most) + rank.FoundWords.Value*found/asked
	return min(max((evidence-chance)/toCertain, 0), 1)
}

// score gives a line the worth of each word: its own, or a share of a neighbour's.
func (n *nearRanking) score(line int) (score float64) {
	id, share := n.templates[line], float32(rank.NearNeighbour.Value)
	above, below := n.byTemplate.row(int(n.templates[line-1])), n.byTemplate.row(int(n.templates[min(line+1, len(n.templates)-1)]))
	for i, own := range n.byTemplate.row(int(id)) {
		score += float64(max(own, share*above[i], share*below[i]))
	}
	if n.shaped[id] {
		score *= rank.AskedShape.Value
	}
	return score / float64(n.pieces[id].damping)
}

// wordsOf returns the words to which the best hits owe most of their scores.
func (n *nearRanking) wordsOf(hits []Hit) (found []string) {
	const mostHits = 8
	hits = hits[:min(len(hits), mostHits)]
	for id, ids := range n.wordings.all(len(n.entries)) {
		if !slices.ContainsFunc(hits, func(hit Hit) bool { return n.templates[hit.Line] == id }) {
			continue
		}
		worths := n.byTemplate.row(int(id))
		for i, worth := range worths {
			at := slices.IndexFunc(ids, func(word wordID) bool { return n.byWord.row(int(word))[i] == worth })
			if word := n.entries[ids[max(at, 0)]].word; at >= 0 && worth > mainShare*slices.Max(worths) && !slices.Contains(found, word) {
				found = append(found, word)
			}
		}
	}
	return found
}

// A spread is the mean and deviation of some values.
type spread struct {
	count, total, squares float64
	// least is a floor under the deviation.
	least float64
}

func (s *spread) add(value float64) {
	s.count, s.total, s.squares = s.count+1, s.total+value, s.squares+value*value
}

// standard returns how many deviations value lies above the mean.
func (s *spread) standard(value float64) float64 {
	mean := s.total / s.count
	return (value - mean) / math.Sqrt(max(s.squares/s.count-mean*mean, s.least*s.least))
}
