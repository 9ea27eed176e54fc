package scan

import (
	"cmp"
	"math"
	"slices"

	"github.com/pleat/pleat/internal/text/lines"
)

// A Clue is a line worth showing to someone who asks why a run failed.
type Clue struct {
	Line int
	// Score runs from about 1, for the cause, down to 0.
	Score float64
	// Distinct marks a failure unlike all better ones, or the line that explains
	// it: worth showing even when the preview has to grow.
	Distinct bool
}

// Evidence returns the clues in the output, best first: each distinct failure
// with its traceback or assertion, the summary, the exit line, what led up to
// the end, and rare lines. A line whose text a better clue has is left out.
func (r *Report) Evidence() []Clue { return r.EvidenceBeside(nothingOmitted) }

func nothingOmitted(int) bool { return false }

// EvidenceBeside is [Report.Evidence] for an output of which some lines are
// omitted as noise. Those are no clues, and a failure's block reaches across them.
func (r *Report) EvidenceBeside(omitted func(n int) bool) []Clue {
	anchors := r.anchors(omitted)
	g := gatherer{Report: r, omitted: omitted, clues: map[int]Clue{}, headers: r.testHeaders(anchors)}
	causeKnown := slices.ContainsFunc(anchors, func(a anchor) bool {
		return a.inFailedStep && (a.kind == Cause || a.kind == Failed)
	})
	explained, causes := 0, 0
	for _, a := range anchors {
		if !causeKnown && a.kind < Cause {
			a.score *= 1.5 // these are all that there is to go by
		}
		g.addAnchor(a)
		if a.kind < Summary && (a.kind >= Trouble || !causeKnown) {
			score := a.score
			if a.kind == Failed {
				score = max(score, 0.8*a.alone) // a name that was listed before may head the details
			}
			g.addContext(a, score/(1+0.06*float64(min(explained, 12))))
			explained++
		}
		if a.kind == Cause && a.inFailedStep && causes < mainCauses {
			g.secureBlock(a)
			causes++
		}
	}
	for i, s := range slices.Backward(r.job.failed) {
		if i == 0 || i >= len(r.job.failed)-3 {
			g.addStep(s)
		}
	}
	if r.job.title > 0 {
		g.add(Clue{Line: r.job.title, Score: 0.7})
	}
	g.addRare(causeKnown)
	return g.ranked()
}

// isDistinct reports whether a tells enough that is new for what it costs.
func (a anchor) isDistinct() bool {
	const tokensPerFreshWord = 15
	fresh := a.fresh
	if a.kind == Failed {
		fresh *= 2 // one new word is a whole new test
	}
	return a.inFailedStep && a.kind.IsFailure() && fresh*tokensPerFreshWord >= int(a.cost)
}

type gatherer struct {
	*Report
	omitted func(n int) bool
	clues   map[int]Clue
	headers map[string][]int
}

func (g gatherer) add(c Clue) {
	if g.omitted(c.Line) {
		return
	}
	old := g.clues[c.Line]
	g.clues[c.Line] = Clue{c.Line, max(c.Score, old.Score), c.Distinct || old.Distinct}
}

// Worthwhile is the score from which a clue is worth its tokens when there is room.
const Worthwhile = 0.27

func (g gatherer) addAnchor(a anchor) {
	score := a.score
	if a.inFailedStep && a.kind.IsFailure() {
		score = max(score, Worthwhile+score/4) // however like the others, it beats an empty space
	}
	const longestName = 60 // tokens
	g.add(Clue{a.line, score, a.isDistinct() || a.newTest && a.inFailedStep && a.cost <= longestName})
	for _, twin := range a.twins {
		g.add(Clue{Line: twin, Score: Worthwhile + score/10})
	}
}

func (g gatherer) addContext(a anchor, score float64) {
	distinct := a.isDistinct()
	if score < Worthwhile && !distinct {
		return
	}
	g.addTestLog(a.line, score, distinct)
	g.addBlock(a.line, score, distinct)
	if a.kind == Failed || g.Place(a.line) == a.line+1 {
		// A runner lists a test's name once as it runs, and again above the details.
		// A compiler repeats a message, and says what differs under the arrow.
		for _, twin := range a.twins {
			g.add(Clue{Line: twin, Score: score * 0.8})
			g.addBlock(twin, score, distinct)
		}
	}
}

func (g gatherer) addBlock(anchor int, score float64, distinct bool) {
	for _, direction := range [...]int{-1, 1} {
		explained := !distinct
		g.walk(anchor, direction, func(n int, weight float64) {
			explains := !explained && (g.kinds[n] == Detail || g.partOfFailure(n) == Frame)
			explained = explained || explains
			g.add(Clue{n, score * weight, explains})
		})
	}
	if heading := g.headingOf(anchor); heading > 0 {
		g.add(Clue{Line: heading, Score: max(score*0.8, Worthwhile)})
	}
}

// mainCauses is how many errors keep their explanation, however many names compete for the room.
const mainCauses = 6

// secureBlock marks an error, and the values and positions nearest to it, as distinct.
func (g gatherer) secureBlock(a anchor) {
	const eachSide = 6
	for _, direction := range [...]int{-1, 1} {
		taken := 0
		g.walk(a.line, direction, func(n int, _ float64) {
			if kind := g.partOfFailure(n); taken < eachSide && (kind == Detail || kind == Frame) {
				g.add(Clue{Line: a.line, Distinct: true})
				g.add(Clue{Line: n, Score: Worthwhile * 0.9, Distinct: true})
				taken++
			}
		})
	}
}

// headingOf returns the unindented line that an indented error stands under,
// such as a file's name, or 0.
func (g gatherer) headingOf(anchor int) int {
	if g.kinds[anchor] != Cause || indentOf(g.doc.Text(anchor)) == 0 {
		return 0
	}
	for n := anchor - 1; n > max(0, anchor-maxContext) && !g.kinds[n].isNoise(); n-- {
		if indentOf(g.doc.Text(n)) == 0 {
			return n
		}
	}
	return 0
}

// maxContext is how far a failure's block may reach on each side.
const maxContext = 40

// maxSkipped is how many omitted lines a block may reach across.
const maxSkipped = 400

// walk visits the lines that belong to the failure at anchor, on one side of
// it, each with a weight for how much it is likely to explain.
func (g gatherer) walk(anchor, direction int, visit func(n int, weight float64)) {
	indent := indentOf(g.doc.Text(anchor))
	reach, frames, skipped := 0.86, 0, 0
	for n := anchor + direction; n >= 1 && n <= g.doc.Len() && (n-anchor)*direction-skipped <= maxContext; n += direction {
		kind := g.partOfFailure(n)
		if skipped < maxSkipped && (kind == Blank || !kind.isNoise() && !kind.IsFailure()) && g.omitted(n) {
			skipped++
			continue
		}
		if kind == Blank {
			reach *= 0.94
			continue
		}
		if kind.isNoise() || kind >= Failed || kind == Cause && g.kinds[anchor] != Failed {
			return
		}
		text, distance := g.doc.Text(n), (n-anchor)*direction-skipped
		switch inBlock := indentOf(text) > indent; {
		case isTestTitle(text):
			if direction < 0 {
				visit(n, 0.86)
			}
			return
		case kind == Frame || kind == LibraryFrame && frames < 3 && distance <= 3:
			visit(n, math.Max(reach, 0.8)*math.Pow(0.85, float64(frames)))
			frames++
		case kind == LibraryFrame:
			reach *= 0.99
		case reach >= 0.3 && (kind >= Detail || direction > 0 && isDiffLine(text)):
			visit(n, math.Max(reach, 0.7))
			reach *= 0.96
		case reach < 0.3:
			// Too far for a plain line, but a frame may yet follow.
		case kind == Warning:
			reach *= 0.9
			visit(n, reach*0.5)
		case inBlock && frames == 0:
			visit(n, reach*g.rarity(text))
			reach *= 0.93
		default:
			reach *= 0.83
			visit(n, reach*g.rarity(text))
		}
	}
}

// isDiffLine matches a line of the difference that an assertion prints.
func isDiffLine(text string) bool { return startsWithAny(trimIndent(text), "- ", "+ ", "-\t", "+\t") }

func indentOf(text string) int { return len(text) - len(trimIndent(text)) }

// rarity discounts a line by how often its wording recurs.
func (r *Report) rarity(text string) float64 {
	return max(0.55, 1-0.05*math.Log2(float64(r.Repeats(lines.TemplateOf(text)))))
}

// addStep adds a failed step's command and the last things that it said, which
// hold the cause when no line has the shape of a failure.
func (g gatherer) addStep(s step) {
	score := 0.85
	seen := map[lines.Template]int{}
	for n := s.output.Last; n >= max(s.output.First, s.output.Last-200) && score > 0.25; n-- {
		if kind := g.kinds[n]; kind.isNoise() || kind == LibraryFrame {
			continue
		}
		text := g.doc.Text(n)
		template := lines.TemplateOf(text)
		weight := g.rarity(text) * math.Pow(0.75, float64(seen[template]))
		if g.kinds[n] == Warning {
			weight *= 0.6
		}
		g.add(Clue{Line: n, Score: score * weight})
		seen[template]++
		score *= 0.96
	}
	for n := range g.commandOf(s) {
		g.add(Clue{Line: n, Score: 0.7})
	}
}

// addRare adds the lines that stand out from a monotonous output. The more
// lines stand out, the less that means, above all when a cause is known.
func (g gatherer) addRare(causeKnown bool) {
	const manyWordings = 1000
	if causeKnown && len(g.parts[0].templates) > manyWordings {
		return
	}
	var odd []Clue
	for _, c := range g.Informative() {
		if _, failed := g.job.failedStep(c.Line); failed && c.Score >= 0.5 {
			odd = append(odd, c)
		}
	}
	crowd := float64(min(len(odd), 100)) / 150
	if causeKnown {
		crowd = float64(len(odd)) / 15
	}
	for i, c := range odd[:min(len(odd), 40)] {
		c.Score *= 0.8 / (1 + crowd + float64(i)/30)
		g.add(c)
	}
}

func (g gatherer) ranked() []Clue {
	clues := make([]Clue, 0, len(g.clues))
	for _, c := range g.clues {
		clues = append(clues, c)
	}
	sortClues(clues)
	seen := map[Identity]bool{}
	return slices.DeleteFunc(clues, func(c Clue) bool {
		id := g.Identity(c.Line)
		repeated := seen[id]
		seen[id] = true
		return repeated
	})
}

func sortClues(clues []Clue) {
	slices.SortFunc(clues, func(a, b Clue) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Line-b.Line) })
}

// Block returns the lines that belong to the failure on line n.
func (r *Report) Block(n int) lines.Span {
	block := lines.One(n)
	for _, direction := range [...]int{-1, 1} {
		gatherer{Report: r, omitted: nothingOmitted}.walk(n, direction, func(line int, weight float64) {
			if weight >= 0.55 {
				block = lines.Span{First: min(block.First, line), Last: max(block.Last, line)}
			}
		})
	}
	return block
}
