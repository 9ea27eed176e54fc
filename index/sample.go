package index

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/pleat/pleat/internal/ask/question"
	"github.com/pleat/pleat/internal/ask/terms"
	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/text/grep"
	"github.com/pleat/pleat/internal/text/lines"
)

// A conceptSet has a bit for each concept of a question.
type conceptSet struct{ direct, synonym uint32 }

func (s conceptSet) union(other conceptSet) conceptSet {
	return conceptSet{s.direct | other.direct, s.synonym | other.synonym}
}

// covers reports whether s is worth as much as other for every concept.
func (s conceptSet) covers(other conceptSet) bool {
	return other.direct&^s.direct == 0 && other.synonym&^(s.direct|s.synonym) == 0
}

func (s conceptSet) worth(each []float64) (total float64) {
	for bit, worth := range each {
		total += worth * max(float64(s.direct>>bit&1), rank.BlobSynonym.Value*float64(s.synonym>>bit&1))
	}
	return total
}

// A sample is what one blob has of a question.
type sample struct {
	anywhere conceptSet
	together []conceptSet // on one line
	failed   bool         // and the question asks about that
}

func (s *sample) addLine(set conceptSet) {
	if set != (conceptSet{}) && !slices.Contains(s.together, set) {
		s.together = append(s.together, set)
	}
}

func (s sample) bestLine(worth []float64) (best float64) {
	for _, set := range s.together {
		best = max(best, set.worth(worth))
	}
	return best
}

func (s sample) score(worth []float64) float64 {
	score := s.bestLine(worth) + rank.ElsewhereInBlob.Value*s.anywhere.worth(worth)
	if s.failed {
		score += rank.FailedBlob.Value
	}
	return score
}

// A sampler finds one question in the summaries of many blobs. It is safe for concurrent use.
type sampler struct {
	question.Question
	// values has, by concept, what only a blob's text can show.
	values map[int]value
}

// A value is a literal that no index has, and the terms that a line with it would have.
type value struct {
	matcher *grep.Matcher
	terms   []string
	whole   string
}

func newSampler(q question.Question) *sampler {
	s := &sampler{Question: q, values: map[int]value{}}
	for bit, c := range q.Concepts {
		if c.Literal && c.Term == "" {
			words := terms.AppendAllWords(nil, c.Text)
			v := value{matcher: literalMatcher(c.Text), whole: terms.Whole(words)}
			for _, word := range words {
				// A run of unspaced text may be part of a longer one, which is cut otherwise.
				if !terms.Unspaced(word) {
					v.terms = append(v.terms, terms.Stem(word))
				}
			}
			s.values[bit] = v
		}
	}
	return s
}

func (s *sampler) sample(blob Blob, of summary) sample {
	found := sample{failed: s.AboutFailure && of.failed}
	marks := s.mark(of.vocabulary)
	for _, set := range marks {
		found.anywhere = found.anywhere.union(set)
	}
	has := coverage{concepts: make([]presence, len(s.Concepts))}
	s.findValues(blob, of, &found, has.concepts)
	for bit, c := range s.Concepts {
		p := &has.concepts[bit]
		p.Concept, p.direct = c, found.anywhere.direct>>bit&1 == 1
		p.found = p.direct || found.anywhere.synonym>>bit&1 == 1
	}
	switch {
	case found.anywhere == conceptSet{} || !has.relevant():
		return sample{failed: found.failed}
	case bits.OnesCount32(found.anywhere.direct|found.anywhere.synonym) == 1:
		found.addLine(found.anywhere)
	default:
		found.addLines(of, marks)
	}
	return found
}

// mark returns the concepts that the entries of v stand for.
func (s *sampler) mark(v vocabulary) map[wordID]conceptSet {
	marks := map[wordID]conceptSet{}
	mark := func(set conceptSet, terms ...string) (found bool) {
		for _, term := range terms {
			for id := range v.startingWith(term + " ") {
				marks[id], found = marks[id].union(set), true
			}
		}
		return found
	}
	for bit, c := range s.Concepts {
		if own := (conceptSet{direct: 1 << bit}); !mark(own, c.Term) {
			mark(own, v.misspelt(c)...)
		}
		mark(conceptSet{synonym: 1 << bit}, c.Synonyms...)
	}
	return marks
}

func (s *sample) addLines(of summary, marks map[wordID]conceptSet) {
	var line conceptSet
	var current template
	for id, word := range of.wordings.having(slices.Collect(maps.Keys(marks))) {
		if id != current {
			s.addLine(line)
			current, line = id, conceptSet{}
		}
		if line = line.union(marks[word]); line.covers(s.anywhere) {
			break
		}
	}
	s.addLine(line)
}

// findValues reads the blob itself, if its summary allows that it has one of the values.
func (s *sampler) findValues(blob Blob, of summary, found *sample, each []presence) {
	// A few of its lines are enough to judge a blob by.
	const mostLines = 50
	var doc *lines.Doc
	for bit, v := range s.values {
		lacksWord := slices.ContainsFunc(v.terms, func(term string) bool { return !of.vocabulary.has(term) }) && !of.vocabulary.has(v.whole)
		if lacksWord && of.unindexed == 0 || !of.numbers.mayHave(s.Concepts[bit].Text) {
			continue
		}
		if doc == nil {
			data, _ := blob.Store.Peek(blob.Digest)
			doc = lines.New(data)
		}
		for _, text := range linesWith(v.matcher, doc) {
			found.addLine(s.conceptsIn(text))
			found.anywhere.direct |= 1 << bit
			if each[bit].exactLines++; each[bit].exactLines == mostLines {
				break
			}
		}
	}
}

// conceptsIn returns the concepts that one line has.
func (s *sampler) conceptsIn(line string) (set conceptSet) {
	const longest = 2000
	for bit, v := range s.values {
		if v.matcher.MatchString(line) {
			set.direct |= 1 << bit
		}
	}
	for token := range terms.Tokens(line[:min(len(line), longest)]) {
		term := token.Term()
		for bit, c := range s.Concepts {
			if c.Term == term {
				set.direct |= 1 << bit
			} else if slices.Contains(c.Synonyms, term) {
				set.synonym |= 1 << bit
			}
		}
	}
	return set
}
