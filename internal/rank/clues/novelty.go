package clues

import (
	"container/heap"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan/kinds"
)

// byNovelty orders anchors so that each is worth less the more of its words
// the ones before it have shown: the 200th like error yields to the first unlike one.
func byNovelty(anchors []anchor) []anchor {
	queue := make(anchorQueue, len(anchors))
	counters := map[string]*int{}
	for i, a := range anchors {
		queue[i] = &queued{anchor: a, gain: a.score, shown: make([]*int, len(a.words))}
		for w, word := range a.words {
			if counters[word] == nil {
				counters[word] = new(int)
			}
			queue[i].shown[w] = counters[word]
		}
	}
	heap.Init(&queue)
	var taken [kinds.Exit + 1]int
	ordered := make([]anchor, 0, len(anchors))
	for len(queue) > 0 && len(ordered) < maxOrdered {
		top := queue[0]
		novelty := 0.0
		for _, times := range top.shown {
			novelty += 1 / float64(1+*times)
		}
		novelty /= float64(max(1, len(top.words)))
		gain := top.score * (1 - rank.SeenWords.Value*(1-novelty)) / (1 + 0.02*float64(min(taken[top.kind], 40)))
		// Gains only fall, so one that is still current is the best.
		if gain < top.gain-0.005 {
			top.gain = gain
			heap.Fix(&queue, 0)
			continue
		}
		a := top.anchor
		a.score = gain
		ordered = append(ordered, a)
		taken[a.kind]++
		for _, times := range top.shown {
			*times++
		}
		heap.Pop(&queue)
	}
	return ordered
}

type queued struct {
	anchor
	gain float64
	// shown counts, for each word, the better anchors that have it.
	shown []*int
}

type anchorQueue []*queued

func (q anchorQueue) Len() int      { return len(q) }
func (q anchorQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q anchorQueue) Less(i, j int) bool {
	return q[i].gain > q[j].gain || q[i].gain == q[j].gain && q[i].line < q[j].line
}
func (q *anchorQueue) Push(x any) { *q = append(*q, x.(*queued)) }
func (q *anchorQueue) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}
