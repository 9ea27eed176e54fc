package scan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan/formats"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/scan/rules"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/filetype"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// A segment is a part before it is read: its lines, and the commands that may have printed them.
type segment struct {
	lines.Span
	line shell.Line
	role Role
	// survived marks a step of a CI job that did not fail.
	survived bool
}

// profiledSteps is the size of a CI log up to which the steps that passed are
// compacted too. A larger log is folded to those that failed in any case.
const profiledSteps = 64 << 10

// readPart adds the part of s to the report, and returns at most about room failures.
func (r *Report) readPart(s segment, room int) []*Failure {
	if r.skips(s) {
		r.Parts = append(r.Parts, Part{Span: s.Span, Role: s.role, Noise: r.scaffolding(s), Surplus: r.scaffolding(s)}.withoutNoiseIfAsked())
		return nil
	}
	view := r.Part(s.Span)
	tool, format := r.apply(view, s)
	part := Part{
		Span: s.Span, Role: s.role, Doc: view.Doc, Name: cmp.Or(tool.Name, format.Name),
		Quotes: format.Quotes || quotes(s.line, tool), Describe: format.Describe,
	}
	if tool.Describe != nil {
		part.Describe = tool.Describe
	}
	if len(tool.Omitted) == 0 && tool.Describe == nil {
		part.Name = cmp.Or(format.Name, tool.Name)
	}
	known := shift(view.Doc, tool.Omitted)
	f := newFinder(r, s, tool, known, room)
	if !part.Quotes && !s.survived {
		f.find(inWhole(view.Doc, tool.Mentions), format.Errors)
	}

	var passing []render.Omission
	// A runner may borrow another's footer, and so its profile, but print results in its own way.
	knowsResults := tool.Runner && slices.ContainsFunc(known, func(o render.Omission) bool { return strings.Contains(o.Kind, "passing") })
	if !part.Quotes && !knowsResults && !tool.Own && part.Describe == nil {
		passing = render.Without(f.passingLines(), render.Spans(known))
	}
	shaped := slices.Concat(passing, render.Without(f.outsideFailures(shift(view.Doc, format.Omitted)), render.Spans(slices.Concat(known, passing))))
	if part.Name == "" && len(passing) > 0 {
		part.Name = "tests"
	}
	if part.Role == Data && tool.Describe == nil && (format.Routine || len(passing) > 0 || mostlyNoise(known, s.Span) || f.testsFailed()) {
		part.Role = Log
	}
	known = append(known, r.scaffolding(s)...)
	part.Surplus = slices.Concat(known, shaped)
	if tool.Describe != nil {
		part.Surplus = shift(view.Doc, tool.Surplus)
	}
	switch {
	case part.Role == Log && part.Describe == nil, r.run.Effort == tools.Aggressive:
		part.Noise = part.Surplus
	case part.Role != Asked || tool.Own:
		part.Noise = known
	}
	if !part.Quotes || tool.Describe != nil {
		mayGo := func(n int) bool { return !tool.Own && f.verdicts[n] }
		part.Noise, part.Surplus = r.sparingFailures(s.Span, part.Noise, mayGo), r.sparingFailures(s.Span, part.Surplus, mayGo)
	}
	r.Parts = append(r.Parts, part)
	return f.found
}

func (p Part) withoutNoiseIfAsked() Part {
	if p.Role == Asked {
		p.Noise = nil
	}
	return p
}

// apply runs the profiles and then, where they allow it, the reader for the format.
func (r *Report) apply(view *kinds.Table, s segment) (tool tools.Result, format formats.Result) {
	in := formats.Input{
		Doc: view.Doc, Kinds: view, Files: r.filesOf(s.line), Limit: r.run.Limits[s.role],
		Failed: s.role == Log && !s.survived && (r.run.failed() || r.IsJob()),
		Whole:  r.run.Effort == tools.Gentle, Terse: r.run.Effort == tools.Aggressive,
	}
	if len(s.line.Parts) == 1 {
		in.FirstLine, in.Help = s.line.Parts[0].Window().First, s.role == Asked && s.line.Parts[0].Stages[0].AsksHelp()
	}
	if s.role == Log {
		in.Files = nil
	}
	// Matches from many files read as code too, but are a listing.
	lists := func() bool { return len(s.line.Parts) == 1 && r.run.Rules.Lists(s.line.Parts[0].Printer()) }
	isSource := slices.ContainsFunc(in.Files, filetype.IsSource) || s.role != Log && !r.IsJob() && formats.IsCode(view.Doc) && !lists()
	if !isSource && !in.Help {
		exit := r.run.Exit
		if r.IsJob() {
			exit = nil
		}
		tool = r.run.Rules.Apply(tools.Input{Doc: view.Doc, Kinds: view, Line: s.line, File: r.run.File, Exit: exit, Effort: r.run.Effort, Limit: in.Limit})
	}
	switch {
	case tool.Describe != nil, tool.Own && !tool.Formats:
	case r.IsJob() && len(view.Doc.Content()) > profiledSteps:
	case r.IsJob(), !isSource && !in.Help && (!tool.Formats || len(tool.Mentions) > 0):
		format = formats.ReadLog(in)
	default:
		format, _ = formats.Read(in)
	}
	return tool, format
}

// filesOf returns the files of which a part holds lines.
func (r *Report) filesOf(line shell.Line) (files []string) {
	if len(r.run.Command) == 0 && r.run.File != "" {
		return []string{r.run.File}
	}
	for _, part := range line.Parts {
		files = append(files, part.Files()...)
	}
	return files
}

// quotes reports whether a line prints other people's text by its nature: a listing, or matches from files that are no logs.
func quotes(line shell.Line, tool tools.Result) bool {
	return tool.Describe != nil || len(line.Parts) > 0 && !slices.ContainsFunc(line.Parts, func(part shell.Part) bool { return !part.QuotesSource() })
}

// mostlyNoise tells a log from the output of a command that a profile merely knows, such as make print-config.
func mostlyNoise(noise []render.Omission, part lines.Span) bool {
	const share = 5
	count := 0
	for _, o := range noise {
		count += o.Len()
	}
	return count*share >= part.Len()
}

func (r *Report) scaffolding(s segment) (omitted []render.Omission) {
	if r.IsJob() {
		for _, span := range r.Scaffolding(s.Span) {
			omitted = append(omitted, render.Omission{Span: span})
		}
	}
	return omitted
}

func shift(part *lines.Doc, omitted []render.Omission) []render.Omission {
	shifted := make([]render.Omission, len(omitted))
	for i, o := range omitted {
		o.Span = part.InWhole(o.Span)
		shifted[i] = o
	}
	return shifted
}

func inWhole(part *lines.Doc, mentions []rules.Mention) []rules.Mention {
	for i, m := range mentions {
		if mentions[i].Span = part.InWhole(m.Span); m.MessageLine > 0 {
			mentions[i].MessageLine = part.InWhole(lines.One(m.MessageLine)).First
		}
	}
	return mentions
}

// sparingFailures cuts failure lines out of omissions, unless the same text about
// the same place is shown elsewhere. So no profile or rule can hide one.
func (r *Report) sparingFailures(part lines.Span, omitted []render.Omission, mayGo func(n int) bool) []render.Omission {
	spans := lines.Merge(render.Spans(omitted))
	var hidden []int
	for _, span := range spans {
		hidden = slices.AppendSeq(hidden, r.FailureLines(span))
	}
	if hidden = slices.DeleteFunc(hidden, mayGo); len(hidden) == 0 {
		return omitted
	}
	shown := map[kinds.Identity]bool{}
	for _, span := range lines.Complement(spans, part) {
		for n := range r.FailureLines(span) {
			shown[r.Identity(n)] = true
		}
	}
	var spared []int
	for _, n := range hidden {
		if id := r.Identity(n); !shown[id] {
			shown[id], spared = true, append(spared, n, cmp.Or(r.Place(n), n))
		}
	}
	return render.Without(omitted, lines.Each(spared))
}
