package query

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

const (
	outlineBudget Tokens = 900
	entryCost     Tokens = 40
	entryWidth           = 70
)

// Overview returns the whole output if it fits the budget, 5,000 tokens by
// default. Otherwise it returns an [Output.Outline].
func (o *Output) Overview(budget Tokens) Page {
	if page, fits := o.Whole(cmp.Or(max(budget, 0), linesBudget)); fits {
		return page
	}
	return o.Outline(budget)
}

// Whole returns every line, without numbers, if they fit the budget.
func (o *Output) Whole(budget Tokens) (page Page, fits bool) {
	if tokens.Estimate(o.doc.Content()) > budget || len(o.doc.Content())/maxBytesPerToken > int(budget) {
		return page, false
	}
	page.Text = render.Style{}.Spans(o.doc, o.doc.All())
	for n, text := range o.doc.Lines(o.doc.All()) {
		page.Lines = append(page.Lines, Line{n, text})
	}
	return page, true
}

// Outline returns the shape of data, or the line ranges of a log's parts, each with
// a line that stands for it. The budget is 900 tokens by default.
func (o *Output) Outline(budget Tokens) Page {
	budget = cmp.Or(max(budget, 0), outlineBudget)
	report := scan.Scan(o.doc)
	var entries []string
	if summarise := tools.Run(tools.Input{Doc: o.doc, Failures: report}).Summarise; summarise != nil {
		entries = summarise(budget).Outline
	}
	if len(entries) == 0 {
		entries = o.contents(report, int(max(1, budget/entryCost)))
	}
	return Page{Text: render.Outline(entries), Notes: []string{fmt.Sprintf(
		"%s, %s tokens; read them with --lines A-B, --grep PAT or --prompt QUESTION", render.Counted(o.Len(), "lines"), tokens.Estimate(o.doc.Content()))}}
}

// contents divides the output into at most count parts, at headings where it has them.
func (o *Output) contents(report *scan.Report, count int) []string {
	var entries []string
	style := render.Style{Width: entryWidth, Focus: scan.Focus}
	clues := report.Evidence()
	step := (o.Len() + count - 1) / count
	for first := 1; first <= o.Len(); {
		part := Span{First: first, Last: o.partEnd(first, step)}
		shown, failures := first, 0
		for shown < part.Last && report.Kind(shown) == scan.Blank {
			shown++
		}
		for range report.FailureLines(part) {
			failures++
		}
		label := ""
		for _, clue := range clues {
			if part.Contains(clue.Line) && report.Kind(clue.Line).IsFailure() {
				shown, label = clue.Line, " ("+render.Counted(failures, "failure lines")+")"
				break
			}
		}
		entries = append(entries, fmt.Sprintf("%s%s  %d:%s", part, label, shown, strings.TrimSpace(style.Line(o.doc, shown))))
		first = part.Last + 1
	}
	return entries
}

// partEnd returns the last line of a part that is from one to two steps long.
func (o *Output) partEnd(first, step int) int {
	for n, text := range o.doc.Lines(Span{First: first + step, Last: first + min(2*step, step+5000)}) {
		if isHeading(text) {
			return n - 1
		}
	}
	return min(o.Len(), first+step-1)
}

// isHeading recognises the titles of CI steps, tests, reports, diffs and documents.
func isHeading(text string) bool {
	for _, opening := range [...]string{"##[group]", "##[section]", "section_start:", "=== RUN", "===", "____", "# ", "## ", "diff --git", "commit ", "Step ", "> Task", "● "} {
		if rest, found := strings.CutPrefix(strings.TrimLeft(text, " "), opening); found {
			return strings.Trim(rest, "=_ ") != ""
		}
	}
	return false
}
