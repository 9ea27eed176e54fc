package fold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

const (
	// fewFailures are all named, and each may show how it differs.
	fewFailures = 20
	// fewFindings each keep their line, since each is a thing to fix.
	fewFindings = 60
	// namedAlike is how many of its other failures a cause names when there are more than that.
	namedAlike = 5
	// fewErrors of one cause are cheaper to read than to ask for.
	fewErrors = 5
)

// A causeView shows the causes of some parts on a page, each once, and counts the failures that share one.
type causeView struct {
	*job
	page   *rank.Page
	causes []scan.Cause
	// warnings are the causes that did not fail the run.
	warnings []scan.Cause
	isFew    bool
	// echoes are the causes that say just what another's first failure says, at another place.
	echoes map[*scan.Failure][]scan.Cause
	// told is how many of those each has named.
	told map[*scan.Failure]int
	// examples are the failures that are shown beside the first of their cause.
	examples map[*scan.Failure]bool
	notes    map[int][]string
	// named is how many failures each note may name, and unnamed is set if that leaves some out.
	named   int
	unnamed bool
}

func (j *job) causesIn(isInside func(n int) bool) (v causeView) {
	v.job = j
	inside := func(all []scan.Cause) (causes []scan.Cause) {
		for _, cause := range all {
			failures := slices.DeleteFunc(slices.Clone(cause.Failures), func(f *scan.Failure) bool { return !isInside(f.Title.First) })
			if len(failures) > 0 {
				causes = append(causes, scan.Cause{Failures: failures})
			}
		}
		return causes
	}
	v.causes, v.warnings = inside(j.report.Causes), inside(j.report.Warnings)
	v.isFew = areFew(v.causes)
	return v
}

func areFew(causes []scan.Cause) bool {
	counts := map[scan.FailureKind]int{}
	for _, cause := range causes {
		counts[cause.Failures[0].Kind] += len(cause.Failures)
	}
	return counts[scan.Test] <= fewFailures && counts[scan.Finding] <= fewFindings
}

// on returns the view with an empty page of its own.
func (v causeView) on(page *rank.Page) *causeView {
	v.page, v.examples, v.notes, v.told = page, map[*scan.Failure]bool{}, map[int][]string{}, map[*scan.Failure]int{}
	return &v
}

// groups reports whether the further failures of a cause give way to its first.
func groups(cause scan.Cause) bool {
	mentions := 0
	for _, f := range cause.Failures {
		mentions += len(f.Mentions)
	}
	return cause.IsStructured() || mentions > fewErrors
}

// repeats returns the lines that only say again what the first failure of a cause says.
func (v causeView) repeats() (omitted []render.Omission) {
	for _, cause := range slices.Concat(v.causes, v.warnings) {
		if !groups(cause) {
			continue
		}
		for i, f := range cause.Failures {
			spans := f.Spans()
			if f.Kind == scan.Finding && f.Place != f.Message {
				spans = append(spans, lines.One(f.Place)) // a file's name above its rows
			}
			for _, span := range spans {
				omitted = append(omitted, render.Omission{Span: span})
			}
			if i == 0 {
				omitted = append(omitted[:len(omitted)-len(spans)], render.Without(omitted[len(omitted)-len(spans):], v.worthShowing(f))...)
				omitted = append(omitted, likeChecks(f)...)
			}
		}
	}
	return append(omitted, v.echoed()...)
}

func likeChecks(f *scan.Failure) (omitted []render.Omission) {
	if len(f.LikeChecks) > fewErrors {
		for _, check := range f.LikeChecks {
			omitted = append(omitted, render.Omission{Span: check, Kind: "like checks", Count: 1})
		}
	}
	return omitted
}

// worthShowing returns the report of the first failure of a cause. Among many failures, it keeps only the frames that explain it.
func (v causeView) worthShowing(f *scan.Failure) []lines.Span {
	if v.isFew || f.Kind != scan.Test {
		return f.Whole()
	}
	core, lesser := v.report.Core(f)
	explains := lines.Covering(slices.Concat(core, lesser))
	dropped := lines.Complement(f.Whole(), v.doc.All())
	for _, span := range f.Whole() {
		for n := span.First; n <= span.Last; n++ {
			if v.report.Kind(n).IsFrame() && !explains(n) {
				dropped = append(dropped, lines.One(n))
			}
		}
	}
	return lines.Complement(dropped, v.doc.All())
}

// showLeast shows the name and the message of f. Long values are cut round the place where they differ.
func (v *causeView) showLeast(f *scan.Failure) bool {
	v.cutValues(f)
	spans := v.report.Least(f)
	if v.isFew && f.Kind == scan.Test && !f.InData {
		spans = append(spans, f.Fullest)
	}
	return v.page.Show(spans...)
}

func (v *causeView) cutValues(f *scan.Failure) {
	const width = 120
	if !slices.ContainsFunc(f.Whole(), func(span lines.Span) bool { return len(v.doc.Slice(span)) > lineWidth }) {
		return
	}
	for n, offsets := range v.report.Divergences(f) {
		if text := v.doc.Text(n); len(text) > lineWidth+width && !v.page.Has(n) {
			offsets = append(offsets, width/3)
			slices.Sort(offsets)
			v.page.Cuts[n] = render.Places(v.doc, n, offsets, width)
		}
	}
}

func (v *causeView) isShown(f *scan.Failure) bool {
	return v.page.Has(cmp.Or(f.Message, f.Title.First))
}

// showCores shows what makes each failure whole, in turns, so that the first cannot take all the room.
func (v *causeView) showCores(failures []*scan.Failure, lesserToo bool) {
	var cores [][]lines.Span
	for _, f := range failures {
		if v.isShown(f) {
			core, lesser := v.report.Core(f)
			if lesserToo {
				core = append(core, lesser...)
			}
			cores = append(cores, core)
		}
	}
	const perTurn = 3
	for len(cores) > 0 {
		for i, core := range cores {
			for _, unit := range core[:min(len(core), perTurn)] {
				v.page.Show(unit)
			}
			cores[i] = core[min(len(core), perTurn):]
		}
		cores = slices.DeleteFunc(cores, func(core []lines.Span) bool { return len(core) == 0 })
	}
}

// leads returns the first failure of each cause. Those with a message unlike any before come first.
func leads(causes []scan.Cause) []*scan.Failure {
	var unlike, like []*scan.Failure
	seen := map[lines.Template]bool{}
	for _, cause := range causes {
		if f := cause.Failures[0]; seen[f.Wording()] {
			like = append(like, f)
		} else {
			seen[f.Wording()], unlike = true, append(unlike, f)
		}
	}
	return append(unlike, like...)
}

// showEach shows every further failure by its name, and by whatever of its message, values and frames is
// not on the page yet. It is for failures that are few enough to be fixed one by one.
func (v *causeView) showEach(causes []scan.Cause) {
	shown := map[string]bool{}
	isNew := func(span lines.Span) bool { return !shown[strings.TrimSpace(v.doc.Slice(span))] }
	remember := func(spans []lines.Span) {
		for _, span := range spans {
			shown[strings.TrimSpace(v.doc.Slice(span))] = true
		}
	}
	for _, cause := range causes {
		lead := cause.Failures[0]
		if !v.isShown(lead) || !cause.IsStructured() {
			continue
		}
		clear(shown)
		for _, f := range cause.Failures {
			core, lesser := v.report.Core(f)
			units := slices.Concat([]lines.Span{lines.One(f.Message)}, core, lesser)
			fresh := slices.DeleteFunc(slices.Clone(units), func(unit lines.Span) bool { return !isNew(unit) })
			if remember(units); f == lead || f.Kind == scan.Test && len(fresh) == 0 {
				continue
			}
			if f.Kind == scan.Test && !slices.Contains(fresh, lines.One(f.Message)) {
				v.examples[f] = v.page.Show(append(fresh, f.Title)...)
			} else if v.examples[f] = v.showLeast(f); v.examples[f] {
				v.page.Show(fresh...)
			}
		}
	}
}

// showUnlike shows the further failures that say something of their own, one of each cause in turn,
// and the rarest first. That is often the unit test that names the bug.
func (v *causeView) showUnlike(causes []scan.Cause) {
	const mostTests, mostFindings = 2, 50
	var waiting [][]*scan.Failure
	for _, cause := range causes {
		lead := cause.Failures[0]
		switch {
		case !v.isShown(lead) || !groups(cause):
		case lead.Kind == scan.Error:
			waiting = append(waiting, cause.Failures[max(1, len(cause.Failures)-1):]) // the last state
		case lead.Kind == scan.Finding:
			waiting = append(waiting, unlike(cause, mostFindings, func(f *scan.Failure) string { return strings.Join(strings.Fields(f.Text), " ") }))
		default:
			waiting = append(waiting, unlike(cause, mostTests, func(f *scan.Failure) string {
				p, _ := v.report.Position(f)
				return fmt.Sprint(f.Wording(), p.File)
			}))
		}
	}
	slices.SortStableFunc(waiting, func(a, b []*scan.Failure) int { return len(a) - len(b) })
	for {
		waiting = slices.DeleteFunc(waiting, func(fresh []*scan.Failure) bool { return len(fresh) == 0 || v.examples[fresh[0]] })
		if len(waiting) == 0 {
			return
		}
		for i, fresh := range waiting {
			if waiting[i], v.examples[fresh[0]] = fresh[1:], v.showLeast(fresh[0]); !v.examples[fresh[0]] {
				waiting[i] = nil
			}
		}
	}
}

// unlike returns up to most failures of a cause, each the first with a saying that its lead does not have, the rarest first.
func unlike(cause scan.Cause, most int, saying func(*scan.Failure) string) (fresh []*scan.Failure) {
	const read = 1000
	counts, sayings := map[string]int{}, map[*scan.Failure]string{}
	for i, f := range cause.Failures[:min(len(cause.Failures), read)] {
		sayings[f] = saying(f)
		if counts[sayings[f]]++; counts[sayings[f]] == 1 && i > 0 {
			fresh = append(fresh, f)
		}
	}
	slices.SortStableFunc(fresh, func(a, b *scan.Failure) int { return counts[sayings[a]] - counts[sayings[b]] })
	return fresh[:min(len(fresh), most)]
}

// hidden returns the failures of the causes that are not on the page, and how many causes those are.
func (v *causeView) hidden() (failures []*scan.Failure, causes int) {
	for _, cause := range v.causes {
		if !slices.ContainsFunc(cause.Failures, v.isShown) {
			failures, causes = append(failures, cause.Failures...), causes+1
		}
		lead := cause.Failures[0]
		for _, echo := range v.echoes[lead][v.told[lead]:] {
			failures, causes = append(failures, echo.Failures...), causes+1
		}
	}
	return failures, causes
}
