package live

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/text/lines"
)

// A line is one whole line of a stream.
type line struct {
	n    int
	raw  string // with its line feed
	text string // tidied, and cut to lineBytes
	kind scan.Kind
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
	maxRepeats = 6
	// A failure comes with this many lines on each side, found within reach.
	contextLines, reach = 6, 80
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
	shown                kinds
	round                int
	// failed and recovered say what has happened since the other was last shown.
	failed, recovered bool
}

func newPicker(p plan, a *allowance) *picker {
	return &picker{plan: p, allowance: a, openingLeft: p.opening, wordings: map[lines.Template]bool{}, shown: newKinds()}
}

// add takes the next line. It is judged at the next call of judge.
func (p *picker) add(l line) {
	l.kind = scan.Classify(l.text)
	if len(p.recent) > 0 {
		if above := p.recent[len(p.recent)-1]; above.kind == scan.Blank && above.n == l.n-1 {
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
		if l.kind.IsFailure() {
			after, unfinished := p.after(p.next)
			if more && unfinished && p.deferred < l.n {
				p.deferred = p.recent[len(p.recent)-1].n
				break
			}
			p.pickFailure(l, p.before(p.next), after)
		} else if p.news && l.kind > scan.Pass {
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
	if wording := lines.TemplateOf(l.text); !p.keepsWhole && l.kind != scan.Blank {
		if slices.Contains(p.opened, wording) || l.kind == scan.Pass {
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
		return
	}
	var purses []*purse
	cue := cueOf(l.text)
	switch {
	case cue == noCue && l.kind != scan.Trouble:
		if len(p.wordings) > maxRemembered {
			clear(p.wordings)
		}
		p.wordings[wording] = true
		return
	case cue >= ready && p.shown.isNew(l.text, 0):
		purses = []*purse{p.cues, p.routine, p.headlines}
	case (cue == request || cue != noCue && p.failed) && p.shown.shownBefore(l.text, 0, p.round):
		purses = []*purse{p.routine, p.cues}
	case p.shown.isNew(l.text, 0):
		purses = []*purse{p.routine}
	}
	if p.take([]line{l}, purses...) {
		p.shown.add(l.text, 0, p.round)
		if cue == ready || cue == progress {
			p.failed, p.recovered = false, true
		}
	}
}

// pause notes that the stream has gone quiet. What it said last is shown if it
// is new, as it may be a menu, or a ready line in words that we do not know.
func (p *picker) pause() {
	p.round++
	if ending := p.ending(3); p.news && len(ending) > 0 {
		last := ending[len(ending)-1]
		if p.shown.isNew(last.text, 0) && !last.kind.IsFailure() && (p.take(ending, p.routine) || p.take([]line{last}, p.routine)) {
			p.shown.add(last.text, 0, p.round)
		}
	}
}

// ending returns the last lines that are not blank, at most count.
func (p *picker) ending(count int) []line {
	ending := slices.DeleteFunc(slices.Clone(p.recent), func(l line) bool { return l.kind == scan.Blank })
	return ending[max(0, len(ending)-count):]
}

// belongs reports whether l may be part of the traceback or message beside it.
func belongs(l line) bool {
	isDetail := l.kind == scan.Frame || l.kind == scan.LibraryFrame || l.kind == scan.Detail
	return !l.kind.IsFailure() && l.kind != scan.Pass && (isDetail || l.kind == scan.Blank || indentOf(l) > 0)
}

func indentOf(l line) int { return len(l.text) - len(strings.TrimLeft(l.text, " \t")) }

// before returns the lines that lead up to the failure at recent[i].
func (p *picker) before(i int) []line {
	first := i
	for first > max(0, i-reach) && belongs(p.recent[first-1]) {
		first--
	}
	own := withoutLibraries(p.recent[first:i])
	return own[max(0, len(own)-contextLines):]
}

// after returns the lines that follow from the failure at recent[i], and whether more may come.
func (p *picker) after(i int) (own []line, unfinished bool) {
	end := i + 1
	for end < min(len(p.recent), i+reach) && belongs(p.recent[end]) {
		end++
	}
	own = withoutLibraries(p.recent[i+1 : end])
	return own[:min(len(own), contextLines)], end == len(p.recent)
}

// withoutLibraries drops blank lines, and the frames of libraries with the source that they quote.
func withoutLibraries(block []line) (own []line) {
	libraryIndent := -1
	for _, l := range block {
		switch {
		case l.kind == scan.LibraryFrame:
			libraryIndent = indentOf(l)
		case l.kind == scan.Blank, libraryIndent >= 0 && indentOf(l) > libraryIndent:
		default:
			libraryIndent, own = -1, append(own, l)
		}
	}
	return own
}

// placeOf names the user's frame that is nearest to a failure: most languages print it below, Python above.
func placeOf(before, after []line) lines.Template {
	isFrame := func(l line) bool { return l.kind == scan.Frame }
	if i := slices.IndexFunc(after, isFrame); i >= 0 {
		return lines.TemplateOf(after[i].text)
	}
	for _, l := range slices.Backward(before) {
		if isFrame(l) {
			return lines.TemplateOf(l.text)
		}
	}
	return 0
}
