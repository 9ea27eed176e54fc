package fold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// The sizes of a preview, banner included. The CI log benchmark chose the one
// for failures; the others are guesses.
const (
	successBudget Tokens = 300
	noisyBudget   Tokens = 700 // a success that printed errors
	dataBudget    Tokens = 1000
	failureBudget Tokens = 1500
	bannerCost    Tokens = 55
)

// lineWidth keeps a long error message whole and a minified file out.
const lineWidth = 360

// A previewer chooses the lines of an output that is too large to show.
type previewer struct {
	*folder
	in      tools.Input
	noise   tools.Result
	isNoise func(n int) bool
	clues   []scan.Clue
	pytest  func() pytestRun
}

// preview plans the largest preview that the limits allow.
func (f *folder) preview(in tools.Input, noise tools.Result) plan {
	v := previewer{folder: f, in: in, noise: noise, isNoise: covering(noise.Omitted)}
	v.pytest = sync.OnceValue(func() pytestRun { return readPytest(f.doc, in.Failures) })
	budget, ceiling := v.budgets()
	if noise.Summarise == nil {
		v.clues = v.findClues()
	}
	for hardLimit := max(f.Threshold, bannerCost); ; {
		p := v.within(budget-bannerCost, ceiling-bannerCost)
		text := f.print(p, placeholderRef)
		size := tokens.Estimate(text)
		if size <= hardLimit && (f.MaxBytes == 0 || len(text) <= f.MaxBytes) || ceiling <= 0 {
			return p
		}
		shrunk := min(ceiling, size, hardLimit) * 9 / 10
		if f.MaxBytes > 0 && len(text) > f.MaxBytes {
			shrunk = min(shrunk, Tokens(int(size)*f.MaxBytes/len(text)))
		}
		budget, ceiling = min(budget, shrunk), shrunk
	}
}

// budgets returns the usual size of this preview, and the size to which
// further distinct failures may grow it.
func (v previewer) budgets() (budget, ceiling Tokens) {
	if v.Budget > 0 {
		return v.Budget, v.Budget
	}
	worst, exit := v.in.Failures.Worst(), v.source.Exit
	grows := false
	switch {
	case v.noise.Summarise != nil, v.isSource(), v.Mode == Entropy:
		budget = dataBudget
	case exit != nil && *exit != 0, worst >= scan.Failed, exit == nil && worst.IsFailure():
		budget, grows = failureBudget, v.Mode != Aggressive
	case worst.IsFailure():
		budget = noisyBudget
	case exit == nil:
		budget = dataBudget
	default:
		budget = successBudget
	}
	budget = min(v.Mode.scale(budget), v.Threshold)
	if grows {
		// Files have a high threshold so that they can be read, not to fit more errors.
		return budget, max(budget, min(v.Threshold, defaultThreshold))
	}
	return budget, budget
}

func (v previewer) isSource() bool { return tools.IsSource(v.in) }

func (v previewer) findClues() []scan.Clue {
	switch {
	case v.isSource():
		return declarations(v.doc)
	case v.Mode == Entropy:
		// Distinct failures still come first: no mode hides them for the merely rare.
		var clues []scan.Clue
		for _, c := range v.in.Failures.EvidenceBeside(v.isNoise) {
			if c.Distinct {
				clues = append(clues, c)
			}
		}
		for _, c := range v.in.Failures.Informative() {
			clues = append(clues, scan.Clue{Line: c.Line, Score: 1})
		}
		return clues
	}
	return v.in.Failures.EvidenceBeside(v.isNoise)
}

// declarations are the unindented lines of source code: its table of contents.
func declarations(doc *lines.Doc) []scan.Clue {
	const enough = 1000
	var clues []scan.Clue
	for n, text := range doc.Lines(doc.All()) {
		if len(text) > 3 && !strings.ContainsAny(text[:1], " \t/#*-})") {
			if clues = append(clues, scan.Clue{Line: n, Score: 1}); len(clues) == enough {
				break
			}
		}
	}
	return clues
}

func (v previewer) within(budget, ceiling Tokens) plan {
	s := newSelection(v.folder, v.isNoise, render.Style{Width: min(lineWidth, max(40, int(budget))), Focus: scan.Focus})
	p := plan{label: Folded, name: cmp.Or(v.noise.Name, "fold")}
	var outline []string
	if v.noise.Summarise != nil && budget > 0 {
		summary := v.noise.Summarise(budget)
		s.shown, outline = summary.Shown, summary.Outline
	} else {
		v.choose(s, budget, ceiling)
		s.bridge(v.in.Failures, budget)
	}
	var hidden hiddenLines
	p.gaps, hidden = v.labelGaps(s.shown)
	p.body = s.style.Display(v.doc, p.gaps) + render.Outline(outline)
	if n := v.bestFailure(s); n > 0 {
		p.notes = append(p.notes, fmt.Sprintf("failure at line %d", n))
	}
	p.notes = append(p.notes, v.hiddenNotes(hidden, p.gaps, outline)...)
	return p
}

func (v previewer) choose(s *selection, budget, ceiling Tokens) {
	add := func(c scan.Clue, limit Tokens) {
		if place := v.in.Failures.Place(c.Line); place == 0 || s.add(place, limit) {
			s.add(c.Line, limit)
		}
	}
	const first = 3 // the best clues outrank even the last line
	for _, c := range v.clues[:min(first, len(v.clues))] {
		if v.in.Failures.Kind(c.Line).IsFailure() {
			add(c, budget)
		}
	}
	last := v.in.Failures.End()
	s.addRun(last, -1, 3, budget/4, budget)
	if !v.in.Failures.IsJob() {
		s.addRun(1, 1, 2, budget/12, budget)
	}
	for _, c := range v.clues {
		if c.Score >= scan.Worthwhile || v.Budget > 0 || v.Mode == Reference {
			add(c, budget)
		}
	}
	// Names come first as a preview grows, but leave room for their causes.
	for _, c := range v.clues {
		if c.Distinct && v.in.Failures.Kind(c.Line) == scan.Failed {
			add(c, budget+(ceiling-budget)*2/3)
		}
	}
	for _, c := range v.clues {
		if c.Distinct {
			add(c, ceiling)
		}
	}
	// An output with nothing to point at is best known by its ends.
	if v.bestFailure(s) == 0 {
		floor := budget
		if v.source.File == "" && v.Budget == 0 {
			floor = min(budget, v.Mode.scale(successBudget)-bannerCost)
		}
		s.addRun(1, 1, 200, (floor-s.spent)/2, floor)
		s.addRun(last, -1, 200, floor, floor)
	}
}

func (v previewer) bestFailure(s *selection) int {
	best := 0
	for _, c := range v.clues {
		switch kind := v.in.Failures.Kind(c.Line); {
		case !s.has[c.Line]:
		case kind == scan.Cause || kind == scan.Failed:
			return c.Line
		case kind.IsFailure() && best == 0:
			best = c.Line
		}
	}
	return best
}

// labelGaps returns what shown leaves out, and the failure lines that this
// hides. A marker counts those in its range, or else names the noise there.
func (v previewer) labelGaps(shown []lines.Span) (gaps []render.Gap, hidden hiddenLines) {
	visible := map[scan.Identity]bool{}
	for _, span := range lines.Merge(append(slices.Clip(shown), v.seen())) {
		for n := range v.in.Failures.FailureLines(span) {
			visible[v.in.Failures.Identity(n)] = true
		}
	}
	noise := render.Without(v.noise.Omitted, shown)
	for _, span := range lines.Complement(shown, v.doc.All()) {
		gap, above := render.Gap{Span: span}, hidden
		for n := range v.in.Failures.FailureLines(span) {
			if !visible[v.in.Failures.Identity(n)] {
				hidden.add(n)
			}
		}
		if hidden.count > above.count && !v.isSource() {
			gap.Label = render.Counted(hidden.count-above.count, "failure lines")
		} else {
			gap.Label, hidden = render.LabelOf(span, noise), above
		}
		gaps = append(gaps, gap)
	}
	return gaps, hidden
}
