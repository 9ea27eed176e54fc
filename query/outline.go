package query

import (
	"cmp"
	"fmt"
	"sort"
	"strings"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan/kinds"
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
	var entries []string
	if parts := o.report().Parts; len(parts) == 1 && parts[0].Describe != nil {
		page := rank.NewPage(o.doc, render.Style{Width: entryWidth}, rank.Tokens(budget))
		parts[0].Describe(page, rank.Tokens(budget))
		entries = page.Outline()
	}
	if len(entries) == 0 {
		entries = o.contents(int(max(1, budget/entryCost)))
	}
	return Page{Text: render.Outline(entries), Notes: []string{fmt.Sprintf(
		"%s, %s tokens; read them with --lines A-B, --grep PAT or --prompt QUESTION", render.Counted(o.Len(), "lines"), tokens.Estimate(o.doc.Content()))}}
}

// contents divides the output into at most count parts, at headings where it has them.
func (o *Output) contents(count int) []string {
	var entries []string
	style, report := render.Style{Width: entryWidth, Focus: kinds.Focus}, o.report()
	failures := report.Failures
	step := (o.Len() + count - 1) / count
	for first := 1; first <= o.Len(); {
		part := Span{First: first, Last: o.partEnd(first, step)}
		shown, label := first, ""
		for shown < part.Last && report.Kind(shown) == kinds.Blank {
			shown++
		}
		if inside := sort.Search(len(failures), func(i int) bool { return failures[i].Body.First > part.Last }); inside > 0 {
			shown, label = cmp.Or(failures[0].Message, failures[0].Title.First), " ("+render.Counted(inside, "failures")+")"
			failures = failures[inside:]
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
