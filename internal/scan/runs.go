package scan

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan/formats"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/scan/rules"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/lines"
)

// separateRuns divides a section in which reads and runs both printed. Only the lines
// from a run's first sign to its last count as that run, so a doubt shows more, not less.
func (r *Report) separateRuns(span lines.Span, line shell.Line, parts []shell.Part) (segments []segment) {
	first := slices.IndexFunc(parts, r.run.runs)
	if first < 0 || !slices.ContainsFunc(parts, r.run.asks) {
		return []segment{r.segmentOf(span, line, parts)}
	}
	last := first
	for i, part := range parts {
		if r.run.runs(part) {
			last = i
		}
	}
	asked, runs := slices.DeleteFunc(slices.Clone(parts), r.run.runs), slices.DeleteFunc(slices.Clone(parts), func(part shell.Part) bool { return !r.run.runs(part) })
	before, after := parts[:first], parts[last+1:]
	interleaved := slices.ContainsFunc(parts[first:last], r.run.asks) || slices.ContainsFunc(asked, func(part shell.Part) bool { return part.Repeats })
	if interleaved {
		before, after = asked, asked
	}

	searched := span
	searched.First += min(linesOfLogs(before), span.Len()-1)
	found := r.findRuns(searched, shell.Line{Parts: runs}, interleaved)
	const tail = 15 // lines, which hold the cause of a failure that has no usual shape
	switch readsAfter := slices.ContainsFunc(after, r.run.asks); {
	case len(found) == 0 && r.run.failed() && !readsAfter && span.Len() > tail:
		found = []lines.Span{{First: span.Last - tail + 1, Last: span.Last}}
	case len(found) == 0:
		return []segment{r.segmentOf(span, line, asked)}
	case !readsAfter:
		found[len(found)-1].Last = span.Last
	}
	if !slices.ContainsFunc(before, r.run.asks) {
		found[0].First = span.First
	}
	next := span.First
	for _, run := range found {
		if run.First > next {
			segments = append(segments, r.segmentOf(lines.Span{First: next, Last: run.First - 1}, line, before))
		}
		segments, next = append(segments, r.segmentOf(run, line, runs)), run.Last+1
	}
	if next <= span.Last {
		segments = append(segments, r.segmentOf(lines.Span{First: next, Last: span.Last}, line, after))
	}
	return segments
}

// linesOfLogs returns how many lines the reads may have taken from files that look like a run, such as saved logs.
func linesOfLogs(reads []shell.Part) (most int) {
	for _, part := range reads {
		if part.Reads() && !part.QuotesSource() {
			most += part.Window().Most
		}
	}
	return most
}

// findRuns returns the lines from the first sign of a run to the last. If reads may
// come between several runs, each run ends at its footer.
func (r *Report) findRuns(span lines.Span, runs shell.Line, several bool) (found []lines.Span) {
	const shortestRead = 4
	view := r.Part(span)
	profiles := r.run.Rules.Matching(tools.Input{Doc: view.Doc, Kinds: view, Line: runs})
	isRunner := slices.ContainsFunc(profiles, (*rules.Rule).HasFooter)
	ended := false
	for n, text := range r.Doc.Lines(span) {
		known := slices.ContainsFunc(profiles, func(profile *rules.Rule) bool { return profile.Recognises(text) })
		if !known && !r.signalsRun(n, isRunner) {
			continue
		}
		if len(found) == 0 || several && ended && n-found[len(found)-1].Last > shortestRead {
			found = append(found, lines.One(n))
		}
		found[len(found)-1].Last = n
		ended = r.Kind(n) >= kinds.Summary || slices.ContainsFunc(profiles, func(profile *rules.Rule) bool { return profile.IsVerdict(text) }) || isPassFooter(text)
	}
	return found
}

// signalsRun reports whether line n has a shape that a file seldom has. A known runner's own lines are the better sign.
func (r *Report) signalsRun(n int, isRunner bool) bool {
	const near, dense = 6, 3
	isResult := func(n int) bool { return r.Kind(n) == kinds.Pass || r.Kind(n) == kinds.Failed }
	switch kind := r.Kind(n); {
	case isResult(n) && !isRunner:
		results := 0
		for at := n - near; at <= n+near; at++ {
			if isResult(at) {
				results++
			}
		}
		return results >= dense && !formats.IsCodeLine(strings.TrimRight(r.Doc.Text(n), ")"))
	case kind.IsFailure() || kind == kinds.Warning:
		text := r.Doc.Text(n)
		_, isFinding := r.findingAt(n)
		return lines.Indent(text) == 0 && (isFinding || kind.IsFailure() && r.Kind(n+1).IsFrame() || kind >= kinds.Summary && !isRunner && isFooter(text))
	}
	return false
}
