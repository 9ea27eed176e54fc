package index

import (
	"math"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/ask/question"
	"github.com/pleat/pleat/internal/ask/words"
	"github.com/pleat/pleat/internal/rank"
)

// An askedWord is a word or phrase of a question, with its vector if it has one.
type askedWord struct {
	question.Concept
	vector words.Vector
}

// A measurer says how near the words of an output are to those of one question.
// It is not safe for concurrent use.
type measurer struct {
	table  *words.Table
	asked  []askedWord
	reused words.Vector
	// known remembers the words that nearestLine has measured.
	known map[string][]float32
}

// maxAskedWords bounds the work for a pasted paragraph.
const maxAskedWords = 16

func newMeasurer(table *words.Table, q question.Question) *measurer {
	m := &measurer{table: table, reused: make(words.Vector, table.Dimensions), known: map[string][]float32{}}
	for _, c := range q.Concepts {
		if !c.Literal && len(m.asked) < maxAskedWords {
			m.asked = append(m.asked, askedWord{c, table.Vector(c.Text, nil)})
		}
	}
	return m
}

// measure fills a row of zeros with how near e is to each asked word: 1 for the same word or one
// that means the same, and 0 for one that is no nearer than chance.
func (m *measurer) measure(e entry, nearness []float32) {
	// The cosines of true synonyms lie about this far above chance.
	const toAlike = 0.35
	if e.word == "" || question.IsStopWord(e.word) {
		return
	}
	vector := m.table.Vector(e.word, m.reused)
	for i, asked := range m.asked {
		var near float64
		if vector != nil && asked.vector != nil {
			near = math.Sqrt(min(max(float64(vector.Dot(asked.vector))-m.table.Chance, 0)/toAlike, 1))
		}
		if e.term == asked.Term {
			near = 1
		} else if slices.Contains(asked.Synonyms, e.term) {
			near = max(near, rank.NearSynonym.Value)
		}
		nearness[i] = float32(near)
	}
}

// nearestLine scores the line of a blob that is nearest to the question, in a way that compares across blobs.
func (m *measurer) nearestLine(s summary) (best float64) {
	const mostKnown = 1 << 17
	size := s.vocabulary.len()
	byWord := newGrid(size, len(m.asked))
	for id, e := range s.vocabulary.all() {
		row := byWord.row(int(id))
		if known, ok := m.known[e.word]; ok {
			copy(row, known)
		} else if m.measure(e, row); len(m.known) < mostKnown {
			m.known[strings.Clone(e.word)] = slices.Clone(row)
		}
	}
	nearness := make([]float32, len(m.asked))
	for _, ids := range s.wordings.all(size) {
		for part := range slices.Chunk(ids, pieceWords) {
			byWord.bestOf(part, nearness)
			score := 0.0
			for i, asked := range m.asked {
				score += asked.Weight * float64(nearness[i])
			}
			best = max(best, score/float64(damping(len(part), rank.NearLongLine.Value)))
		}
	}
	return best
}

// A grid has a row of values, one for each asked word, for each word or template of an output.
type grid struct {
	values []float32
	width  int
}

func newGrid(rows, width int) grid { return grid{make([]float32, rows*width), width} }

func (g grid) row(i int) []float32 { return g.values[i*g.width:][:g.width] }

// bestOf sets best to the highest values in the rows of ids.
func (g grid) bestOf(ids []wordID, best []float32) {
	clear(best)
	for _, id := range ids {
		for i, value := range g.row(int(id)) {
			if value > best[i] {
				best[i] = value
			}
		}
	}
}

func sum(values []float32) (total float64) {
	for _, value := range values {
		total += float64(value)
	}
	return total
}

// pieceWords is how many words of a long line are judged together.
const pieceWords = 48
