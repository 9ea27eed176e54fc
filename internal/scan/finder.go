package scan

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/pleat/pleat/internal/scan/formats"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/scan/rules"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// A finder reads the failures of one part. Each reader in turn claims the lines that it explains.
type finder struct {
	*Report
	segment  segment
	profiles []*rules.Rule
	// room is how many more failures are worth reading one by one.
	room    int
	claimed []bool // from the part's first line
	found   []*Failure
	// known is set when a profile named a test, and counted when a footer agrees with the tests found.
	known, counted bool
	verdicts       map[int]bool
	// isRoutine reports whether a built-in profile knows a line for the log of a passing test, or the like.
	isRoutine func(n int) bool
	// wordings are those of the failures so far, so that one unlike them is read even when there is no room.
	wordings map[lines.Template]bool
}

func newFinder(r *Report, s segment, tool tools.Result, routine []render.Omission, room int) *finder {
	if !tool.Runner || tool.Own {
		routine = nil
	}
	return &finder{Report: r, segment: s, profiles: tool.Profiles, isRoutine: lines.Covering(render.Spans(routine)),
		room: room, claimed: make([]bool, s.Len()), verdicts: map[int]bool{}, wordings: map[lines.Template]bool{}}
}

// find runs the readers, from the one that knows most to the one that takes what is left.
func (f *finder) find(named []rules.Mention, inData []formats.Error) {
	for _, e := range inData {
		f.addData(e)
	}
	f.findTests(slices.DeleteFunc(slices.Clone(named), func(m rules.Mention) bool { return m.Rule != "" }))
	f.findFindings(slices.DeleteFunc(named, func(m rules.Mention) bool { return m.Rule == "" }))
	f.findErrors()
	verdicts := slices.DeleteFunc(slices.Sorted(maps.Keys(f.verdicts)), func(n int) bool { return !f.verdicts[n] })
	if len(f.found) == 0 {
		// A bare verdict counts only when nothing else explains it.
		if at := slices.IndexFunc(verdicts, func(n int) bool { return f.Kind(n).IsFailure() && f.inFailedStep(n) }); at >= 0 {
			f.addError(verdicts[at], lines.One(verdicts[at]), map[string]*Failure{})
		}
	}
	f.Verdicts = append(f.Verdicts, verdicts...)
}

func (f *finder) addData(e formats.Error) {
	span := lines.Span{First: e.First + f.segment.First - 1, Last: e.Last + f.segment.First - 1}
	failure := &Failure{Kind: Error, Name: e.Name, Scope: e.Scope, Body: span, Title: lines.One(span.First), Mentions: []int{span.First}, Message: span.First, Text: e.Message, InData: true}
	if e.Name != "" {
		failure.Kind, failure.words = Test, nameWords(e.Name)
	}
	f.add(failure)
}

func (f *finder) add(failure *Failure) {
	f.found = append(f.found, failure)
	for _, span := range failure.Spans() {
		f.claim(span)
	}
}

func (f *finder) claim(span lines.Span) {
	span = span.Within(f.segment.Span)
	for n := span.First; n <= span.Last; n++ {
		f.claimed[n-f.segment.First] = true
	}
}

// isFree reports whether line n is in the part, and no failure has claimed it.
func (f *finder) isFree(n int) bool { return f.segment.Contains(n) && !f.claimed[n-f.segment.First] }

// admits reports whether the failure on line n is read. Past the limit, only one unlike all others is.
func (f *finder) admits(n int) bool {
	const unlikeRoom = 2000
	if f.room--; f.room >= tools.MaxFailures/2 {
		return true
	}
	wording := lines.TemplateOf(f.Doc.Text(n))
	if f.room < 0 && (f.wordings[wording] || len(f.wordings) >= tools.MaxFailures/2+unlikeRoom) {
		f.Unread++
		return false
	}
	f.wordings[wording] = true
	return true
}

// sumsUp reports whether line n only says that something failed, as headings, totals and the tools round the failing one do.
func (f *finder) sumsUp(n int) bool {
	sums, judged := f.verdicts[n]
	if judged {
		return sums
	}
	kind, raw := f.Kind(n), f.Doc.Text(n)
	if kind == kinds.Blank || f.room < 0 && kind < kinds.Summary {
		return false
	}
	text, _ := f.Line(n)
	// A user's rule may add failures, but not explain one away.
	sums = slices.ContainsFunc(f.profiles, func(p *rules.Rule) bool {
		return (p.Path == "" || kind > kinds.Failed || kind < kinds.Error) && p.IsVerdict(raw)
	}) ||
		kind == kinds.Exit && strings.Count(text, " ") < 12 || kind == kinds.Summary && isFooter(text) || kind.IsFailure() && saysNothingElse(text) ||
		kind == kinds.Failed && strings.Contains(text, "Passed") && footers().countFirst.MatchString(text)
	if sums || kind.IsFailure() && len(f.verdicts) < tools.MaxFailures {
		f.verdicts[n] = sums
	}
	return sums
}

// saysNothingElse reports whether text has only the words with which any failure is announced.
func saysNothingElse(text string) bool {
	const announcing = "a an and are at below build built but cases check checks code command compilation compile complete completed did error errors " +
		"emitted examples exception exit exited fail failed failing failure failures files following found in info is it listed looks like ms of out problem problems " +
		"process result results running s sec seconds some status step subtests suite suites summary test tests the there time total was warning warnings " +
		"went were what while with wrong you your"
	for word := range strings.FieldsFuncSeq(strings.ToLower(text[:min(len(text), 300)]), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if !lines.Among(word, announcing) {
			return false
		}
	}
	return true
}

// testsFailed reports whether the part is surely a run with failing tests or findings, whatever its status says.
func (f *finder) testsFailed() bool {
	return slices.ContainsFunc(f.found, func(failure *Failure) bool {
		return !failure.InData && (failure.Kind == Test && (f.known || f.counted) || failure.Kind == Finding && len(f.profiles) > 0)
	})
}

// outsideFailures keeps omissions out of the reports of failure. Frames are the exception.
func (f *finder) outsideFailures(omitted []render.Omission) []render.Omission {
	var reports []lines.Span
	for _, failure := range f.found {
		if !failure.InData {
			reports = append(reports, failure.Body)
		}
	}
	var frames, others []render.Omission
	for _, o := range omitted {
		if f.Kind(o.First).IsFrame() || f.Kind(o.First+1).IsFrame() {
			frames = append(frames, o)
		} else {
			others = append(others, o)
		}
	}
	return append(frames, render.Without(others, reports)...)
}
