package fold

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/rank/clues"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// A logView chooses from a log, or from any other text that is too large and has no outline.
type logView struct {
	*job
	unit   unit
	causes causeView
	// omitted are noise and repeats, and rest the unit's other lines.
	omitted []render.Omission
	rest    []lines.Span
	// A preview aims at target. Failures may grow it to limit, and causes that would otherwise be hidden to ceiling.
	target, limit, ceiling rank.Size
}

// chooseFromLog shows all but noise and repeats if that is small enough, and otherwise a preview.
func (j *job) chooseFromLog(u unit, limit, room rank.Size) selection {
	v := logView{job: j, unit: u}
	var spans []lines.Span
	var s selection
	for _, part := range u.parts {
		spans = append(spans, part.Span)
		s.omit(part.Name, part.Surplus)
	}
	v.causes = j.causesIn(lines.Covering(spans))
	unchanged := j.rerun.setAside(&v.causes)
	v.omitted = slices.Concat(s.omitted, unchanged)
	if !j.NoCompact {
		v.causes.setEchoesAside()
		v.omitted = append(v.omitted, v.causes.repeats()...)
	}
	v.rest = lines.Complement(append(lines.Complement(spans, j.doc.All()), render.Spans(v.omitted)...), j.doc.All())
	v.limit = limit.Min(u.limit.Minus(bannerSize))
	v.target, v.ceiling = j.budget(v.usualBudget()).Min(v.limit), v.limit
	if u.role == scan.Log {
		v.ceiling = j.causesLimit(u.limit).Minus(bannerSize).Min(room)
	}
	preface := j.rerun.preface(v.ceiling.Times(0.5))
	taken := rank.SizeOf(strings.Join(preface, "\n"))
	v.limit, v.ceiling = v.limit.Minus(taken), v.ceiling.Minus(taken)

	overflowed := !u.size.Fits(limit) || j.report.IsJob() && !j.fits(limit)
	view, whole := v.compacted(overflowed)
	if !whole {
		view = v.preview()
	}
	if len(unchanged) == 0 {
		v.showLooseComparisons(view, lines.Covering(render.Spans(s.omitted)))
	}
	if u.role != scan.Log {
		v.showOpening(view.page, j.opening(u.size, limit))
	}
	v.settleNotes(view)
	view.noteEchoes()
	chosen := selectionOf(view.page)
	chosen.shown = j.rerun.withoutKnown(v.withoutBlankEdges(chosen.shown), view)
	chosen.Notes, chosen.unnamed, chosen.preface = view.notes, view.unnamed, preface
	chosen.omitted, chosen.name, chosen.nameLines = v.labels(s.omitted), cmp.Or(s.name, u.parts[0].Name), s.nameLines
	chosen.overflowed, chosen.folded = overflowed, !whole || len(unchanged) > 0
	chosen.hidden, chosen.hiddenCauses = view.hidden()
	return chosen
}

func (v logView) usualBudget() Tokens {
	exit := v.source.Exit
	failed := exit != nil && *exit != 0 || slices.ContainsFunc(v.causes.causes, func(c scan.Cause) bool {
		return exit == nil || c.IsStructured() || c.Failures[0].Crashed()
	})
	switch {
	case v.Mode == Entropy:
		return dataBudget
	case failed && !v.causes.isFew:
		return bulkBudget
	case failed:
		return failureBudget
	case len(v.causes.causes)+len(v.causes.warnings) > 0:
		return noisyBudget
	case exit == nil:
		return dataBudget
	}
	return successBudget
}

// compacted shows every line that is neither noise nor a repeat, and reports whether that fits.
// Failures in bulk, and a long CI log, get the smaller size of a preview.
func (v logView) compacted(overflowed bool) (*causeView, bool) {
	limit := v.limit
	if !overflowed {
		limit = v.unit.limit
	}
	if !v.causes.isFew && (overflowed || !v.NoCompact) {
		limit = v.target
	}
	var raw rank.Size
	for _, span := range v.rest {
		raw.Bytes += len(v.doc.Slice(span))
	}
	const hopeless = 50 // times the limit; tidying seldom saves more
	if overflowed && v.report.IsJob() || !raw.Times(1.0/hopeless).Fits(rank.Bytes(min(limit.Bytes, 4*int(limit.Tokens))+1)) && v.doc.Len() > 100 {
		return nil, false
	}
	view := v.causes.on(rank.NewPage(v.doc, render.Style{}, limit))
	if !overflowed && v.causes.isFew {
		view.page = rank.NewPage(v.doc, render.Style{}, rank.Unlimited)
	}
	for _, cause := range slices.Concat(view.causes, view.warnings) {
		if !view.showLeast(cause.Failures[0]) {
			return nil, false
		}
	}
	if !view.tellEchoes() || !view.page.Show(v.rest...) {
		return nil, false
	}
	v.showAlike(view)
	return view, true
}

// showAlike accounts for the failures that share a cause with one that is shown.
func (v logView) showAlike(view *causeView) {
	if view.isFew {
		view.showEach(view.causes)
	}
	view.noteAtLeast(namedAlike)
	view.page.UpTo(v.target, func() {
		if !view.isFew {
			view.page.Share(2, func() { view.noteAlike(math.MaxInt) })
		}
		view.showUnlike(slices.DeleteFunc(slices.Clone(view.causes), func(c scan.Cause) bool { return view.isFew && c.IsStructured() }))
		if len(view.causes) == 0 && areFew(view.warnings) {
			view.showEach(view.warnings)
		} else if len(view.causes) == 0 {
			view.showUnlike(view.warnings)
		}
	})
}

// settleNotes words the notes for the page as it ended up.
func (v logView) settleNotes(view *causeView) {
	if view.isFew {
		view.noteAtLeast(fewFindings)
		return
	}
	listed := false
	view.page.UpTo(v.target, func() { listed = view.noteAlike(math.MaxInt) })
	if !listed {
		view.noteAtLeast(view.named)
	}
}

// preview shows the end of the run, each cause, and then the best of the other lines.
func (v logView) preview() *causeView {
	view := v.causes.on(rank.NewPage(v.doc, v.style(v.target), v.ceiling))
	page, isNoise := view.page, lines.Covering(lines.Complement(v.rest, v.doc.All()))
	structured := slices.DeleteFunc(slices.Clone(view.causes), func(c scan.Cause) bool { return !c.IsStructured() })
	main := leads(structured)
	if len(main) > 0 {
		view.showLeast(main[0])
	}
	ranked := v.clues(isNoise)
	page.UpTo(v.target, func() {
		if len(main) == 0 {
			v.showClues(view, ranked[:min(len(ranked), 3)], func(c clues.Clue) bool { return v.report.Kind(c.Line).IsFailure() })
		}
		v.showEnds(page, isNoise)
	})
	// The notes need room too.
	page.UpTo(v.ceiling.Times(0.85), func() {
		for _, f := range main {
			view.showLeast(f)
		}
		view.tellEchoes()
	})
	view.noteAtLeast(namedAlike)
	crashes := slices.DeleteFunc(leads(view.causes), func(f *scan.Failure) bool { return !f.Crashed() })
	crashes = crashes[:min(len(crashes), mainErrors)]
	page.UpTo(v.limit, func() {
		for _, f := range crashes {
			view.showLeast(f)
		}
		view.showCores(slices.Concat(main, crashes), view.isFew)
		v.showAlike(view)
	})
	page.UpTo(v.target, func() { v.showClues(view, ranked, func(c clues.Clue) bool { return c.Score >= clues.Worthwhile }) })
	switch all := slices.Concat(main, crashes); {
	case !view.isFew:
		page.UpTo(v.target, func() {
			if view.showCores(all, true); len(all) <= mainErrors && !v.report.IsJob() {
				v.showWhole(view, all, isNoise)
			}
		})
	case v.report.IsJob():
		page.UpTo(v.target, func() { v.showWhole(view, all, isNoise) })
	default:
		page.UpTo(v.limit, func() { v.showWhole(view, all, isNoise) })
	}
	v.showLooseErrors(view)
	page.UpTo(v.target, func() {
		for _, f := range leads(view.warnings) {
			view.showLeast(f)
		}
		if v.Budget > 0 || v.Mode == Reference {
			v.showClues(view, ranked, func(clues.Clue) bool { return true })
		}
	})
	if !slices.ContainsFunc(view.causes, func(c scan.Cause) bool { return view.isShown(c.Failures[0]) }) {
		v.showBothEnds(page)
	}
	page.UpTo(v.target, func() { v.bridge(page, isNoise) })
	return view
}

// mainErrors is how many loose errors keep their explanation, however many compete for the room.
const mainErrors = 6

func (v logView) clues(isNoise func(n int) bool) []clues.Clue {
	structured := clues.Structured(v.report)
	ranked := clues.Beside(v.report, func(n int) bool { return isNoise(n) || structured(n) })
	if v.Mode != Entropy {
		return ranked
	}
	// No mode hides an error for the merely rare.
	ranked = slices.DeleteFunc(ranked, func(c clues.Clue) bool { return !v.report.Kind(c.Line).IsFailure() })
	for _, c := range clues.Informative(v.report) {
		if !isNoise(c.Line) {
			ranked = append(ranked, clues.Clue{Line: c.Line, Score: 1})
		}
	}
	return ranked
}

// showClues shows each wanted clue with what it needs to make sense: the error that it is
// part of, the line that it explains, or the source that it points into.
func (v logView) showClues(view *causeView, ranked []clues.Clue, wanted func(clues.Clue) bool) {
	for _, c := range ranked {
		if !wanted(c) || c.Needs > 0 && !view.page.Has(c.Needs) {
			continue
		}
		unit := []lines.Span{v.report.UnitAt(c.Line)}
		if f := v.report.FailureAt(c.Line); f != nil {
			unit = append(unit, v.report.Least(f)...)
		}
		view.page.Show(unit...)
	}
}

// showWhole shows the other lines of each failure, the shortest failure first.
func (v logView) showWhole(view *causeView, failures []*scan.Failure, isNoise func(n int) bool) {
	const longReport, sourceAbove = 60, 10 // lines
	isTelling := func(f *scan.Failure, n int) bool {
		kind := v.report.Kind(n)
		return !isNoise(n) && kind != kinds.Blank && (kind != kinds.LibraryFrame || f.Place == 0 || n == f.Message+1)
	}
	failures = slices.DeleteFunc(failures, func(f *scan.Failure) bool { return !view.isShown(f) })
	slices.SortStableFunc(failures, func(a, b *scan.Failure) int { return a.Body.Len() - b.Body.Len() })
	for i, f := range failures {
		var own []lines.Span
		seen := map[string]bool{}
		for _, span := range f.WithoutChecks() {
			for n := span.First; n <= span.Last; n++ {
				// A retry prints its log again.
				if text := v.doc.Text(n); isTelling(f, n) && (!seen[text] || f.Body.Len() < longReport) {
					own, seen[text] = append(own, v.report.UnitAt(n)), true
				}
			}
		}
		view.page.Share(len(failures)-i, func() {
			if view.page.Show(own...) {
				view.page.UpTo(view.page.Spent().Plus(v.target), func() { showChecks(view.page, f, isNoise) })
				return
			}
			// Too long to show whole, so the lines nearest to its message.
			own = slices.DeleteFunc(own, func(span lines.Span) bool {
				return f.Message-span.First > sourceAbove && v.report.Kind(span.First) <= kinds.Plain
			})
			distance := func(span lines.Span) int { return max(span.First-f.Message, 2*(f.Message-span.First)) }
			slices.SortStableFunc(own, func(a, b lines.Span) int { return distance(a) - distance(b) })
			for _, unit := range own {
				if !view.page.Show(unit) {
					break
				}
			}
		})
	}
}

// showChecks shows the further checks of a test, each whole or not at all.
func showChecks(page *rank.Page, f *scan.Failure, isNoise func(n int) bool) {
	for _, check := range f.Checks[:page.AtMost(len(f.Checks))] {
		if !isNoise(check.First) {
			page.Show(check)
		}
	}
}

// showLooseErrors makes sure of the errors that no clue brought in. No cause is dropped while there is room.
func (v logView) showLooseErrors(view *causeView) {
	if v.usualBudget() < bulkBudget && v.Mode != Entropy {
		return
	}
	loose := slices.DeleteFunc(slices.Clone(view.causes), func(c scan.Cause) bool { return c.IsStructured() || slices.ContainsFunc(c.Failures, view.isShown) })
	view.page.UpTo(v.ceiling.Times(0.95), func() {
		for _, f := range leads(loose) {
			view.showLeast(f)
		}
	})
}

// showLooseComparisons is for a run whose failures were not understood, so that nothing ties these lines to them.
func (v logView) showLooseComparisons(view *causeView, isNoise func(n int) bool) {
	told := 0
	for _, cause := range view.causes {
		if cause.IsStructured() && cause.Failures[0].Message > 0 {
			told++
		}
	}
	isUnderstood := told*2 >= len(view.causes) && !v.report.Disputed
	if isUnderstood || len(view.causes) == 0 || v.report.IsJob() || len(v.report.Parts) > 1 {
		return
	}
	view.page.UpTo(v.target, func() {
		for _, n := range slices.DeleteFunc(v.report.LooseComparisons(), isNoise) {
			view.page.ShowLines(n)
		}
	})
}
