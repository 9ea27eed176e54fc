// Package clues ranks the lines of a report by how well they explain a failure.
// It serves where the report's own failures end: loose errors and what surrounds
// them, the summary, the last lines, and lines that are merely rare.
package clues

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
)

// A Clue is a line worth showing to someone who asks why a run failed.
type Clue struct {
	Line int
	// Score runs from about 1, for the cause, down to 0.
	Score float64
	// Needs is the line without which this one means nothing, or 0.
	Needs int
}

// Worthwhile is the score from which a clue is worth its tokens when there is room.
const Worthwhile = 0.27

// Of returns the clues for a question about failure, best first: each cause with
// what explains it, the names of the other failures, and then those of [Beside].
func Of(r *scan.Report) []Clue {
	const mostCauses, mostFailures = 100, 300
	g := gatherer{Report: r, omitted: func(int) bool { return false }, clues: map[int]Clue{}}
	addAll := func(spans []lines.Span, score float64) {
		for _, span := range spans {
			for n := span.First; n <= span.Last; n++ {
				g.add(Clue{Line: n, Score: score})
			}
		}
	}
	causes := slices.DeleteFunc(slices.Clone(r.Causes), func(c scan.Cause) bool { return !c.IsStructured() })
	for _, cause := range causes[:min(len(causes), mostCauses)] {
		lead, score := cause.Failures[0], weightOf(kinds.Summary)
		addAll(append(r.Least(lead), lead.Fullest), score)
		core, lesser := r.Core(lead)
		for j, unit := range append(core, lesser...) {
			addAll([]lines.Span{unit}, score*0.75*math.Pow(0.93, float64(j)))
		}
		for j, f := range cause.Failures[1:min(len(cause.Failures), mostFailures/len(causes)+2)] {
			addAll([]lines.Span{cmp.Or(f.Fullest, f.Title)}, score*0.8*math.Pow(0.93, float64(j)))
		}
	}
	structured := Structured(r)
	for _, c := range Beside(r, structured) {
		g.add(c)
	}
	return g.ranked()
}

// Structured returns a test of whether a line belongs to a failed test, a finding or an error in data.
// The report knows which of those lines matter, so they need no ranking.
func Structured(r *scan.Report) func(n int) bool {
	var spans []lines.Span
	for _, cause := range slices.Concat(r.Causes, r.Warnings) {
		for _, f := range cause.Failures {
			if cause.IsStructured() {
				spans = append(spans, f.Spans()...)
			}
		}
	}
	return lines.Covering(spans)
}

// Beside returns the clues among the lines that are not omitted, best first. An error's block reaches across omitted lines.
func Beside(r *scan.Report, omitted func(n int) bool) []Clue {
	g := gatherer{Report: r, omitted: omitted, clues: map[int]Clue{}}
	anchors := g.anchors()
	structured := slices.ContainsFunc(r.Causes, scan.Cause.IsStructured)
	causeKnown := structured || slices.ContainsFunc(anchors, func(a anchor) bool { return a.inFailedStep && (a.kind == kinds.Error || a.kind == kinds.Failed) })
	for _, a := range anchors {
		if structured && a.kind < kinds.Summary {
			a.score *= rank.BesideFailures.Value
		}
		score := a.score
		if a.inFailedStep && a.kind.IsFailure() && (!structured || a.kind >= kinds.Summary) {
			score = max(score, Worthwhile+score/4) // however like the others, it beats an empty space
		}
		g.add(Clue{Line: a.line, Score: score})
		if a.score >= Worthwhile && a.kind < kinds.Summary {
			g.addBlock(a.line, a.score)
		}
	}
	const lastSteps = 3
	for i, s := range slices.Backward(r.FailedSteps()) {
		if i == 0 || i >= len(r.FailedSteps())-lastSteps {
			g.addStep(s, structured)
		}
	}
	if r.JobTitle() > 0 {
		g.add(Clue{Line: r.JobTitle(), Score: rank.StepCommand.Value})
	}
	g.addRare(causeKnown)
	return g.ranked()
}

type gatherer struct {
	*scan.Report
	omitted func(n int) bool
	clues   map[int]Clue
}

func (g gatherer) add(c Clue) {
	if old, known := g.clues[c.Line]; c.Line > 0 && !g.omitted(c.Line) && (!known || c.Score > old.Score) {
		g.clues[c.Line] = c
	}
}

// maxContext is how far an error's block may reach on each side, and maxSkipped how many omitted lines it may cross.
const maxContext, maxSkipped = 40, 400

// addBlock adds the lines on both sides of an anchor, and the heading that it stands under.
func (g gatherer) addBlock(anchor int, score float64) {
	for _, direction := range [...]int{-1, 1} {
		g.walk(anchor, direction, func(n int, weight float64) { g.add(Clue{n, score * weight, anchor}) })
	}
	if g.Kind(anchor) != kinds.Error || lines.Indent(g.Doc.Text(anchor)) == 0 {
		return
	}
	for n := anchor - 1; n > max(0, anchor-maxContext) && !g.Kind(n).IsRoutine(); n-- {
		if lines.Indent(g.Doc.Text(n)) == 0 {
			g.add(Clue{n, max(score*0.8, Worthwhile), anchor})
			return
		}
	}
}

// walk visits the lines on one side of an anchor, each with a weight for how much it is likely to explain.
func (g gatherer) walk(anchor, direction int, visit func(n int, weight float64)) {
	const nearest, tooFar = 0.86, 0.3
	indent := lines.Indent(g.Doc.Text(anchor))
	reach, frames, skipped := nearest, 0, 0
	for n := anchor + direction; n >= 1 && n <= g.Doc.Len() && (n-anchor)*direction-skipped <= maxContext; n += direction {
		kind := g.Kind(n)
		if crossable := kind == kinds.Blank || !kind.IsRoutine() && !kind.IsFailure(); skipped < maxSkipped && crossable && g.omitted(n) {
			skipped++
			continue
		}
		if kind == kinds.Blank {
			reach *= 0.94
			continue
		}
		if kind.IsRoutine() || kind >= kinds.Failed || kind == kinds.Error && g.Kind(anchor) != kinds.Failed {
			return
		}
		text, distance := g.Doc.Text(n), (n-anchor)*direction-skipped
		isDiffLine := direction > 0 && lines.StartsWithAny(lines.TrimIndent(text), "- ", "+ ", "-\t", "+\t")
		switch {
		case kind == kinds.Frame || kind == kinds.LibraryFrame && frames < 3 && distance <= 3:
			visit(n, math.Max(reach, 0.8))
			frames++
		case kind == kinds.LibraryFrame, reach < tooFar: // a frame may yet follow
		case kind >= kinds.Detail || isDiffLine:
			visit(n, math.Max(reach, 0.7))
			reach *= 0.96
		case lines.Indent(text) > indent && frames == 0:
			visit(n, reach)
			reach *= 0.93
		default:
			reach *= rank.PlainDecay.Value
			visit(n, reach)
		}
	}
}

// addStep adds a failed step's command and the last things that it said, which
// hold the cause when no line has the shape of a failure.
func (g gatherer) addStep(s kinds.Step, explained bool) {
	const reach = 200
	score, decay := rank.LastLine.Value, 0.96
	if explained {
		decay = rank.ExplainedEnd.Value
	}
	for n := s.Output.Last; n >= max(s.Output.First, s.Output.Last-reach) && score > 0.25; n-- {
		if kind := g.Kind(n); kind.IsRoutine() || kind == kinds.LibraryFrame {
			continue
		}
		weight := 1.0
		if g.Kind(n) == kinds.Warning {
			weight *= 0.6
		}
		g.add(Clue{Line: n, Score: score * weight})
		score *= decay
	}
	for n := range g.CommandOf(s) {
		g.add(Clue{Line: n, Score: rank.StepCommand.Value})
	}
}

// addRare adds the lines that stand out from a monotonous output. The more
// lines stand out, the less that means, above all when a cause is known.
func (g gatherer) addRare(causeKnown bool) {
	const manyWordings = 1000
	if causeKnown && g.Wordings() > manyWordings {
		return
	}
	var odd []Clue
	for _, c := range Informative(g.Report) {
		if _, failed := g.FailedStep(c.Line); failed && c.Score >= 0.5 && !g.omitted(c.Line) {
			odd = append(odd, c)
		}
	}
	crowd := float64(min(len(odd), 100)) / 150
	if causeKnown {
		crowd = float64(len(odd)) / 15
	}
	for i, c := range odd[:min(len(odd), 40)] {
		c.Score *= rank.RareLine.Value / (1 + crowd + float64(i)/30)
		g.add(c)
	}
}

// ranked leaves out a line whose text a better clue has.
func (g gatherer) ranked() []Clue {
	clues := slices.Collect(maps.Values(g.clues))
	sortClues(clues)
	seen := map[kinds.Identity]bool{}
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
