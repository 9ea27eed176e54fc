package scan

import (
	"cmp"
	"hash/maphash"
	"math"
	"slices"

	"github.com/pleat/pleat/internal/text/tokens"
)

// An anchor is a line around which evidence gathers.
type anchor struct {
	line  int
	kind  Kind
	score float64
	// alone is the score before any discount for being like better anchors.
	alone float64
	words []string
	cost  tokens.Count
	// twins are a few other lines with the same words, perhaps for another place.
	twins []int
	// fresh is how many of its words no better anchor has.
	fresh int
	// newTest marks the name of a failed test that no better anchor has.
	newTest bool
	// inFailedStep is false for an error that the job survived.
	inFailedStep bool
}

// The weights are guesses, in an order that the CI log benchmark bears out.
var kindWeights = [...]float64{Frame: 0.25, Warning: 0.22, Detail: 0.35, Trouble: 0.55, Cause: 1, Failed: 1, Summary: 1.1, Exit: 0.85}

const (
	// Of the best maxAnchors, maxOrdered are ranked; no preview has room for more.
	maxAnchors = 1500
	maxOrdered = 500
	// maxCandidates bounds the lines of one kind that are read, at each end.
	maxCandidates = 4000
)

// anchors returns the best line of each distinct wording, best first.
func (r *Report) anchors(omitted func(n int) bool) []anchor {
	best := map[uint64]int{}
	var anchors []anchor
	opened := map[int]bool{}
	candidates := slices.DeleteFunc(r.candidates(), func(n int) bool { return omitted(n) || r.partOfFailure(n) != r.kinds[n] })
	places := r.placeInLists(candidates)
	seed, signatures := maphash.MakeSeed(), make([]uint64, len(candidates))
	r.share(len(candidates), func(_, from, to int) {
		for c := from; c < to; c++ {
			for word := range identifiers(r.wording(candidates[c])) {
				signatures[c] = signatures[c]*31 + maphash.String(seed, word)
			}
		}
	})
	for c, n := range candidates {
		a := anchor{line: n, kind: r.kinds[n]}
		s, failed := r.job.failedStep(n)
		a.inFailedStep = failed && !r.insidePassingTest(n)
		a.score = kindWeights[a.kind] * 0.4
		if a.inFailedStep {
			// Tools sum up at the end, but later errors often follow from the first.
			place := places[n]
			position := 0.62 + 0.38*math.Exp(-float64(max(0, s.output.Last-max(n, place.listEnd)))/120)
			position *= max(0.7, 1/(1+0.03*float64(place.before)), 0.9/(1+0.1*float64(place.after)))
			if a.kind == Cause && !opened[s.output.First] {
				opened[s.output.First], position = true, max(position, 0.9)
			}
			a.score = kindWeights[a.kind] * position
		}
		if i, seen := best[signatures[c]]; seen {
			anchors[i].absorb(a)
		} else {
			best[signatures[c]] = len(anchors)
			anchors = append(anchors, a)
		}
	}
	slices.SortStableFunc(anchors, func(a, b anchor) int { return cmp.Compare(b.score, a.score) })
	anchors = anchors[:min(len(anchors), maxAnchors)]
	r.share(len(anchors), func(_, from, to int) {
		for i := from; i < to; i++ {
			r.readWords(&anchors[i])
		}
	})
	ordered := byNovelty(anchors)
	r.markNewTests(ordered)
	return ordered
}

func (r *Report) readWords(a *anchor) {
	text := r.doc.Text(a.line)
	a.words = slices.Compact(slices.Sorted(identifiers(r.wording(a.line))))
	if len(a.words) < 2 && a.kind != Summary {
		a.score *= 0.8 // a heading such as "failures:"
	}
	a.cost = tokens.Estimate(text[:min(len(text), 400)])
}

func (r *Report) wording(n int) string {
	if place := r.Place(n); place > 0 {
		return r.doc.Text(n) + " " + r.doc.Text(place)
	}
	return r.doc.Text(n)
}

// markNewTests finds the failed tests that no better anchor names. Names are
// often new mixes of the same words, and a runner may list each in two styles.
func (r *Report) markNewTests(anchors []anchor) {
	type listing struct {
		style byte
		words []string
	}
	var listed []listing
	for i, a := range anchors {
		if a.kind != Failed {
			continue
		}
		style := trimIndent(r.doc.Text(a.line))[0]
		anchors[i].newTest = !slices.ContainsFunc(listed, func(l listing) bool {
			return l.style != style && (holdsAll(l.words, a.words) || holdsAll(a.words, l.words))
		})
		if anchors[i].newTest && len(a.words) >= 2 {
			listed = append(listed, listing{style, a.words})
		}
	}
}

func holdsAll(sorted, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool {
		_, found := slices.BinarySearch(sorted, word)
		return !found
	})
}

// absorb makes a the better of two lines with the same words, and the other its twin.
func (a *anchor) absorb(other anchor) {
	const maxTwins = 5
	if other.score > a.score+0.02 || other.kind >= Summary && other.score > a.score {
		other.twins = a.twins
		*a, other = other, *a
	}
	if len(a.twins) < maxTwins && other.inFailedStep && other.kind.IsFailure() {
		a.twins = append(a.twins, other.line)
	}
}

// A place is where an error or a failed test stands in a list of its kind.
type place struct{ before, after, listEnd int }

func (r *Report) placeInLists(candidates []int) map[int]place {
	places := map[int]place{}
	for _, kind := range [...]Kind{Cause, Failed} {
		entries := slices.DeleteFunc(slices.Clone(candidates), func(n int) bool { return r.kinds[n] != kind })
		for len(entries) > 0 {
			length := 1
			for length < len(entries) && r.sameList(entries[length-1], entries[length]) {
				length++
			}
			for i, n := range entries[:length] {
				places[n] = place{i, length - 1 - i, entries[length-1]}
			}
			entries = entries[length:]
		}
	}
	return places
}

func (r *Report) sameList(entry, next int) bool {
	const gap = 30
	return next-entry <= gap && !slices.Contains(r.kinds[entry:next], Summary)
}

// candidates returns the lines that may anchor evidence, in order. Of a kind
// that floods the output it takes both ends, and the first of each template.
func (r *Report) candidates() []int {
	var total, seen [Exit + 1]int
	for _, kind := range r.kinds {
		total[kind]++
	}
	var found []int
	for n, kind := range r.kinds {
		if kind < Frame {
			continue
		}
		most := maxCandidates
		if kind < Trouble {
			most /= 8 // these seldom outrank a failure, which brings its own
		}
		if seen[kind]++; seen[kind] <= most || seen[kind] > total[kind]-most {
			found = append(found, n)
		}
	}
	for _, p := range r.parts {
		for _, s := range p.templates {
			if kind := r.kinds[s.first]; kind >= Trouble && total[kind] > 2*maxCandidates {
				found = append(found, int(s.first))
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// insidePassingTest reports whether line n is an error that a test logged on its way to passing.
func (r *Report) insidePassingTest(n int) bool {
	if r.kinds[n] > Cause {
		return false
	}
	for next := n + 1; next <= n+6; next++ {
		switch kind := r.Kind(next); {
		case kind == Pass:
			return startsWithAny(trimIndent(r.doc.Text(next)), "--- PASS", "--- SKIP", "[       OK ]", "PASSED")
		case kind >= Failed:
			return false
		}
	}
	return false
}
