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

// A rerun is how the failures of a command differ from those that the reader was last shown.
// A nil rerun changes nothing.
type rerun struct {
	*job
	before  *scan.Report
	changes scan.Changes
	// unchanged are the causes that were set aside.
	unchanged []scan.Cause
}

func (j *job) compareWithPrevious(run scan.Run) *rerun {
	if len(j.source.Previous) == 0 || j.NoCompact {
		return nil
	}
	// What the reader saw was a failure, whatever the status is now.
	run.Exit = cmp.Or(j.source.Exit, new(1))
	if *run.Exit == 0 {
		run.Exit = nil
	}
	before := scan.Read(lines.New(j.source.Previous), run)
	if len(before.Failures) == 0 {
		return nil
	}
	return &rerun{job: j, before: before, changes: scan.Compare(before, j.report)}
}

// setAside takes the causes that the reader has seen as they are out of the view, and returns their lines.
func (r *rerun) setAside(view *causeView) (omitted []render.Omission) {
	if r == nil {
		return nil
	}
	same := map[*scan.Failure]bool{}
	for _, survivor := range r.changes.Still {
		same[survivor.Is] = !survivor.Changed
	}
	r.unchanged = nil
	view.causes = slices.DeleteFunc(view.causes, func(cause scan.Cause) bool {
		if slices.ContainsFunc(cause.Failures, func(f *scan.Failure) bool { return !same[f] }) {
			return false
		}
		r.unchanged = append(r.unchanged, cause)
		for _, f := range cause.Failures {
			for _, span := range f.Spans() {
				omitted = append(omitted, render.Omission{Span: span, Kind: "as before"})
			}
		}
		return true
	})
	if len(r.unchanged) > 0 {
		view.warnings = nil
	}
	return omitted
}

// withoutKnown drops the shown lines that the earlier run printed too, but for new failures and the run's last verdict.
func (r *rerun) withoutKnown(shown []lines.Span, view *causeView) []lines.Span {
	if r == nil || len(r.unchanged) == 0 {
		return shown
	}
	var needed []lines.Span
	for _, cause := range view.causes {
		for _, f := range cause.Failures {
			needed = append(needed, append(f.Spans(), lines.One(f.Place))...)
		}
	}
	isNeeded, wordings := lines.Covering(append(needed, lines.One(cmp.Or(r.report.LastCount(), r.report.End())))), map[lines.Template]bool{}
	for _, span := range shown {
		for _, text := range r.doc.Lines(span) {
			wordings[lines.TemplateOf(text)] = true
		}
	}
	const most = 20_000 // lines that are worth comparing
	known := map[string]bool{}
	for _, text := range r.before.Doc.Lines(r.before.Doc.All()) {
		if wordings[lines.TemplateOf(text)] && len(known) < most {
			known[lines.Steady(text)] = true
		}
	}
	var kept []int
	for _, span := range shown {
		for n, text := range r.doc.Lines(span) {
			if isNeeded(n) || !known[lines.Steady(text)] {
				kept = append(kept, n)
			}
		}
	}
	return lines.Merge(lines.Each(kept))
}

// preface says what was fixed and what is new, by name, and gives each unchanged cause one line.
func (r *rerun) preface(room rank.Size) (preface []string) {
	if r == nil {
		return nil
	}
	var facts []string
	for _, group := range []struct {
		what     string
		failures []*scan.Failure
	}{{"fixed", r.changes.Gone}, {"not run", r.changes.NotRun}, {"new", r.changes.New}} {
		if len(group.failures) > 0 {
			facts = append(facts, fmt.Sprintf("%d %s: %s", len(group.failures), group.what, namesOf(group.failures)))
		}
	}
	if len(facts) == 0 {
		facts = []string{"none fixed, none new"}
	}
	if len(r.unchanged) > 0 {
		facts = append(facts, "unchanged:")
	}
	preface = []string{"[rerun: " + strings.Join(facts, "; ") + "]"}
	width := 100
	if len(r.unchanged) > namedAlike {
		width = 56
	}
	budget := rank.NewBudget(room)
	for i, cause := range r.unchanged {
		f := cause.Failures[0]
		name := lastWords(f.Name)
		if i > 0 {
			name = lastWords(shortName(f, r.unchanged[i-1].Failures[0], false))
		}
		line := strings.TrimRight(strings.TrimPrefix(name+": "+render.Clip(f.Summary(), width), ": "), ": ")
		if more := len(cause.Failures) - 1; more > 0 {
			line += fmt.Sprintf(" (+%d)", more)
		}
		if line = "[" + line + "]"; !budget.Spend(rank.SizeOfLine(line)) {
			return append(preface, "[and "+render.Counted(len(r.unchanged)-i, "more causes")+"]")
		}
		preface = append(preface, line)
	}
	return preface
}

// lastWords drops the folders of a name that starts with its file. The reader has seen them.
func lastWords(name string) string {
	file, _, _ := strings.Cut(name, ":")
	if at := strings.LastIndexByte(file, '/'); at > 0 && strings.Contains(file[at:], ".") {
		return name[at+1:]
	}
	return name
}

func namesOf(failures []*scan.Failure) string {
	const longest = 100
	shown := failures
	if len(failures) > fewFailures {
		shown = failures[:namedAlike]
	}
	names := make([]string, len(shown))
	for i, f := range shown {
		names[i] = render.Clip(cmp.Or(f.Name, f.Text), longest)
	}
	if rest := len(failures) - len(shown); rest > 0 {
		return strings.Join(names, ", ") + " and " + render.Counted(rest, "others")
	}
	return strings.Join(names, ", ")
}
