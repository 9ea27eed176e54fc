package scan

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/filetype"
	"github.com/pleat/pleat/internal/text/lines"
)

// split divides the output among the commands of its line, or the steps of its CI job.
func (r *Report) split() []segment {
	if r.Doc.Len() == 0 {
		return nil
	}
	line := shell.Parse(r.run.Command)
	whole := r.segmentOf(r.Doc.All(), line, line.Parts)
	isSource := slices.ContainsFunc(r.filesOf(line), filetype.IsSource)
	switch {
	case r.IsJob() && !isSource:
		return r.steps(whole.role)
	case len(line.Parts) < 2 || whole.role == Log && !slices.ContainsFunc(line.Parts, isHeading) && !slices.ContainsFunc(line.Parts, r.run.asks):
		return []segment{whole}
	}
	var segments []segment
	for _, section := range r.sections(line.Parts) {
		segments = append(segments, r.separateRuns(section.Span, line, section.parts)...)
	}
	return segments
}

// OnlyReads reports whether the command line says that the reader asked for every line of the output.
func (run Run) OnlyReads() bool {
	line := shell.Parse(run.Command)
	return run.roleOf(line, line.Parts) == Asked && !slices.ContainsFunc(line.Parts, func(part shell.Part) bool { return !part.Reads() && !isHeading(part) })
}

func (r *Report) segmentOf(span lines.Span, line shell.Line, parts []shell.Part) segment {
	role := r.run.roleOf(line, parts)
	line.Parts = parts
	return segment{Span: span, line: line, role: role}
}

// roleOf judges by the command alone. Its output may yet show that a success is a log.
func (run Run) roleOf(line shell.Line, parts []shell.Part) Role {
	if len(run.Command) == 0 && run.File != "" && !run.failed() {
		return Asked
	}
	runs := len(parts) == 0 || slices.ContainsFunc(parts, run.runs)
	// "cat build.log; exit 1" stands for the build.
	replays := line.SetsExit && !slices.ContainsFunc(line.Parts, run.runs) && !slices.ContainsFunc(parts, shell.Part.QuotesSource)
	switch {
	case run.failed() && (runs || replays):
		return Log
	case !runs && slices.ContainsFunc(parts, shell.Part.Reads):
		return Asked
	}
	return Data
}

// asks reports whether a part prints what the reader asked to see.
func (run Run) asks(part shell.Part) bool {
	return part.Reads() || !part.Diverted && (part.Reports() || run.Rules.Lists(part.Printer()))
}

// runs reports whether a part may be a build, a test or anything else that happens to the reader.
func (run Run) runs(part shell.Part) bool { return !isHeading(part) && !run.asks(part) }

func isHeading(part shell.Part) bool {
	_, echoes := part.Echoed()
	return echoes
}

// steps returns a segment for each step of a CI job, with its script as the command.
func (r *Report) steps(role Role) (segments []segment) {
	if role != Asked {
		role = Log
	}
	for _, step := range r.Steps() {
		s := segment{Span: lines.Span{First: cmp.Or(step.Script.First, step.Output.First), Last: step.Output.Last}, role: role}
		s.survived = !slices.ContainsFunc(r.FailedSteps(), func(failed kinds.Step) bool { return failed.Output.Within(s.Span).Len() > 0 })
		if script := r.ScriptOf(step); script != "" && !r.skips(s) {
			// A script may call anything, so tools are known by their output too.
			s.line = shell.Parse([]string{script})
			s.line.Parts = append(slices.DeleteFunc(s.line.Parts, r.run.asks), shell.Part{Stages: []shell.Call{{}}})
		}
		if s.Len() > 0 {
			segments = append(segments, s)
		}
	}
	return segments
}

// A section is the lines between two headings, and the parts that come between those.
type section struct {
	lines.Span
	parts []shell.Part
}

// maxHeadings tells headings from a loop that prints its results with echo.
const maxHeadings = 100

// sections divides the output at the lines that the command echoes. Each of those is a section too.
func (r *Report) sections(parts []shell.Part) (sections []section) {
	patterns := make([]heading, len(parts))
	for i, part := range parts {
		patterns[i] = headingOf(part)
	}
	whole := []section{{r.Doc.All(), parts}}
	if !slices.ContainsFunc(patterns, func(h heading) bool { return h != nil }) {
		return whole
	}
	next, first := 0, 1 // the part after the last heading, and the line after it
	for n, text := range r.Doc.Lines(r.Doc.All()) {
		at, between := nextHeading(parts, next, func(i int) bool { return patterns[i].matches(text) })
		if at < 0 {
			continue
		}
		if len(sections) > 2*maxHeadings {
			return whole
		}
		if n > first {
			sections = append(sections, section{lines.Span{First: first, Last: n - 1}, between})
		}
		sections, next, first = append(sections, section{lines.One(n), parts[at : at+1]}), at+1, n+1
	}
	if first <= r.Doc.Len() {
		sections = append(sections, section{lines.Span{First: first, Last: r.Doc.Len()}, parts[next:]})
	}
	for i, s := range sections {
		// A file may hold a line like a heading, such as "---". Then what follows is still that file.
		if before := i - 2; before >= 0 && !headingOf(firstOf(sections[i-1].parts)).hasWords() && slices.ContainsFunc(sections[before].parts, shell.Part.Reads) {
			sections[i].parts = slices.Concat(sections[before].parts, s.parts)
		}
		if len(sections[i].parts) == 0 {
			sections[i].parts = parts
		}
	}
	return sections
}

func firstOf(parts []shell.Part) shell.Part {
	if len(parts) == 0 {
		return shell.Part{Stages: []shell.Call{{}}}
	}
	return parts[0]
}

// nextHeading returns the first part from next on that matches, or else an earlier one of
// the same loop, and the parts that come before it.
func nextHeading(parts []shell.Part, next int, matches func(i int) bool) (at int, between []shell.Part) {
	loop := lines.Span{First: next, Last: next - 1}
	for loop.First > 0 && parts[loop.First-1].Repeats {
		loop.First--
	}
	for loop.Len() > 0 && loop.Last+1 < len(parts) && parts[loop.Last+1].Repeats {
		loop.Last++
	}
	for i := next; i < len(parts); i++ {
		if matches(i) {
			return i, parts[next:i]
		}
	}
	for i := loop.First; i < next; i++ {
		if matches(i) {
			return i, slices.Concat(parts[next:loop.Last+1], parts[loop.First:i])
		}
	}
	return -1, nil
}

// A heading is the literal pieces of an echoed line, between which anything may stand.
type heading []string

func headingOf(part shell.Part) heading {
	const least = 2 // characters, to tell it from any other line
	echoed, _ := part.Echoed()
	for _, text := range echoed {
		if pieces := strings.Split(strings.TrimSpace(text), "$"); len(strings.ReplaceAll(strings.Join(pieces, ""), " ", "")) >= least {
			return pieces
		}
	}
	return nil
}

func (h heading) matches(text string) bool {
	if h == nil {
		return false
	}
	rest, ok := strings.CutPrefix(strings.TrimSpace(text), h[0])
	for _, piece := range h[1:] {
		if !ok {
			break
		}
		_, rest, ok = strings.Cut(rest, piece)
	}
	return ok && (rest == "" || len(h) > 1 && (h[len(h)-1] == "" || strings.HasSuffix(rest, h[len(h)-1])))
}

func (h heading) hasWords() bool {
	return h == nil || len(h) > 1 || strings.ContainsFunc(h[0], unicode.IsLetter)
}
