package live

import (
	"slices"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
)

// A line is one whole line of a stream.
type line struct {
	n    int
	raw  string // with its line feed
	end  int64  // the offset after it
	text string // tidied, and cut to lineBytes
	kind kinds.Kind
	// blanksAbove counts the blank lines just before it, which need no marker.
	blanksAbove int
	// opening marks a line that comes through as it is, as all before it did.
	opening bool
}

const (
	lineBytes = 300
	// markerBytes is about what the marker of a gap costs.
	markerBytes = 14
	// An opening ends at the maxRepeats-th line that is like an earlier one, or a passing test.
	maxRepeats = 4
	// After steadyLines of old wordings, a new one is news.
	steadyLines = 10
	// maxRemembered bounds the wordings that are known to hold no cue.
	maxRemembered = 20_000
)

// A picker chooses, from the lines of one stream as they come, those to show early.
type picker struct {
	plan
	*allowance
	// picked are the choices that have yet to be printed, in order.
	picked []line
	last   int // the latest line that was picked
	// missed counts the new failures for which there was no room.
	missed int

	// recent ends with the lines from next on, which have not been judged.
	recent   []line
	next     int
	deferred int // a failure that waited once for the rest of its traceback

	openingLeft, repeats int
	opened               []lines.Template
	wordings             map[lines.Template]bool // met so far, with no cue in them
	shown                shownKinds
	round                int
	// steady counts the latest lines whose wording was not new.
	steady int
	// state is the latest ready line that was shown.
	state lines.Template
	// begun is a line whose start has been printed, and whose end must follow.
	begun int
	// failed and recovered say what has happened since the other was last shown.
	failed, recovered bool
}

func newPicker(p plan, a *allowance) *picker {
	return &picker{plan: p, allowance: a, openingLeft: p.opening, wordings: map[lines.Template]bool{}, shown: newKinds()}
}

// add takes the next line. It is judged at the next call of judge.
func (p *picker) add(l line) {
	l.kind = kinds.Of(l.text)
	if len(p.recent) > 0 {
		if above := p.recent[len(p.recent)-1]; above.kind == kinds.Blank && above.n == l.n-1 {
			l.blanksAbove = above.blanksAbove + 1
		}
	}
	p.recent = append(p.recent, l)
	p.open(l)
}

// judge picks from the lines that were added. With more set, a failure whose
// traceback may still be on its way waits for the next call, once.
func (p *picker) judge(more bool) {
	for ; p.next < len(p.recent); p.next++ {
		l := p.recent[p.next]
		if l.n == p.begun && p.news && len(l.text) <= lineBytes {
			p.take([]line{l}, newPurse(2*lineBytes, 0))
		}
		if l.kind.IsFailure() {
			after, unfinished := p.after(p.next)
			if more && unfinished && p.deferred < l.n {
				p.deferred = p.recent[len(p.recent)-1].n
				break
			}
			p.pickFailure(l, p.before(p.next), after)
		} else if p.news && l.kind > kinds.Pass {
			p.pickNews(l)
		}
	}
	old := max(0, p.next-reach)
	p.recent, p.next = slices.Delete(p.recent, 0, old), p.next-old
}

// open picks l if the opening goes on.
func (p *picker) open(l line) {
	if p.openingLeft == 0 {
		return
	}
	if wording := lines.TemplateOf(l.text); !p.keepsWhole && l.kind != kinds.Blank {
		if slices.Contains(p.opened, wording) || l.kind == kinds.Pass {
			p.repeats++
		}
		p.opened = append(p.opened, wording)
	}
	if l.n != p.last+1 || len(l.raw) > p.openingLeft || p.repeats >= maxRepeats {
		p.openingLeft = 0
		return
	}
	l.opening = true
	p.picked, p.last, p.openingLeft = append(p.picked, l), l.n, p.openingLeft-len(l.raw)
}

// take picks those of chosen that are new, if one of purses can pay for them.
func (p *picker) take(chosen []line, purses ...*purse) bool {
	chosen = slices.DeleteFunc(slices.Clone(chosen), func(l line) bool { return l.n <= p.last })
	cost, last := 0, p.last
	for _, l := range chosen {
		if cost += len(l.text) + 1; l.n-l.blanksAbove > last+1 {
			cost += markerBytes
		}
		last = l.n
	}
	if !pay(cost, purses...) {
		return false
	}
	p.picked, p.last = append(p.picked, chosen...), last
	return true
}

func (p *picker) pickFailure(l line, before, after []line) {
	p.failed = true
	place, block := placeOf(before, after), slices.Concat(before, []line{l}, after)
	switch {
	case p.shown.isNew(l.text, place):
		if !p.take(block, p.details) && !p.take([]line{l}, p.headlines, p.details) {
			p.missed++
			return
		}
	case p.recovered && p.shown.shownBefore(l.text, place, p.round): // a watcher has failed in the old way
		if !p.take(block, p.routine) && !p.take([]line{l}, p.routine) {
			return
		}
	default:
		return
	}
	p.shown.add(l.text, place, p.round)
}

func (p *picker) pickNews(l line) {
	wording := lines.TemplateOf(l.text)
	if p.wordings[wording] {
		p.steady++
		return
	}
	cue := cueOf(l.text)
	standsOut := p.steady >= steadyLines || l.kind == kinds.Trouble
	if cue == noCue && l.kind != kinds.Trouble {
		if len(p.wordings) > maxRemembered {
			clear(p.wordings)
		}
		p.wordings[wording], p.steady = true, 0
	}
	if cue == noCue && !standsOut {
		return
	}
	// A watcher says the same after each change, which is news if it said something else before.
	recovers, movesOn := cue != noCue && p.failed, cue == ready && wording != p.state
	changed := cue == request || recovers || movesOn
	var purses []*purse
	switch isNew := p.shown.isNew(l.text, 0); {
	case isNew && cue >= ready:
		purses = []*purse{p.cues, p.routine, p.headlines}
	case isNew:
		purses = []*purse{p.routine}
	case changed && p.shown.shownBefore(l.text, 0, p.round):
		purses = []*purse{p.routine, p.cues}
	}
	if !p.take([]line{l}, purses...) {
		return
	}
	p.shown.add(l.text, 0, p.round)
	if p.recovered = p.recovered || cue == ready || cue == progress; cue == ready {
		p.failed, p.state = false, wording
	}
}

// pause notes that the stream has gone quiet. What it said last is shown if it
// is new, as it may be a menu, or a ready line in words that we do not know.
func (p *picker) pause() {
	p.round++
	if ending := p.ending(1); p.news && len(ending) > 0 {
		last := ending[0]
		if p.shown.isNew(last.text, 0) && !last.kind.IsFailure() && p.takeEnding(3, p.routine) {
			p.shown.add(last.text, 0, p.round)
		}
	}
}

// takeEnding picks the last count lines, or as many as purses can pay for.
func (p *picker) takeEnding(count int, purses ...*purse) bool {
	for ; count > 0; count-- {
		if p.take(p.ending(count), purses...) {
			return true
		}
	}
	return false
}

// ending returns the last lines that are not blank, at most count.
func (p *picker) ending(count int) []line {
	ending := slices.DeleteFunc(slices.Clone(p.recent), func(l line) bool { return l.kind == kinds.Blank })
	return ending[max(0, len(ending)-count):]
}
