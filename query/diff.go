package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan"
)

// Changes are how the failures of two runs differ. Gone and NotRun have lines of
// the old output; New and Still have lines of the new one.
type Changes struct {
	New   []Failure `json:"new"`
	Gone  []Failure `json:"gone"`
	Still []Failure `json:"still"`
	// NotRun are the failures that the new run left out or never reached.
	NotRun []Failure `json:"not_run,omitempty"`
	// Text lists as many of them as the budget allows, and Unlisted counts those that are left for later pages.
	Text     string `json:"-"`
	Unlisted int    `json:"-"`
	// Partial is set when an output had more failures than can be compared.
	Partial bool `json:"partial,omitempty"`
	// Unreached is set when a new error or panic may have kept tests from running.
	Unreached bool `json:"unreached,omitempty"`

	budget Tokens
}

// Diff compares the failures of two runs, whatever their order, timings,
// addresses and line numbers. The budget is 2,000 tokens by default.
func Diff(before, after *Output, budget Tokens) Changes {
	changes := scan.Compare(before.report(), after.report())
	c := Changes{
		New: after.describeAll(changes.New), Gone: before.describeAll(changes.Gone), Still: []Failure{},
		Partial: before.report().Unread+after.report().Unread > 0,
	}
	if len(changes.NotRun) > 0 {
		c.NotRun = before.describeAll(changes.NotRun)
	}
	c.Unreached = changes.Stopped && slices.ContainsFunc(slices.Concat(changes.Gone, changes.NotRun), func(f *scan.Failure) bool { return f.Kind == scan.Test })
	for _, survivor := range changes.Still {
		still := after.describe(survivor.Is)
		still.Was, still.Changed = &survivor.Was.Body, survivor.Changed
		c.Still = append(c.Still, still)
	}
	c.budget = cmp.Or(max(budget, 0), grepBudget)
	return c.Page(1)
}

// Page returns c with the Text of its nth page, counted from 1. Together the pages list each failure once.
func (c Changes) Page(n int) Changes {
	left := [...][]Failure{c.New, c.Gone, c.Still, c.NotRun}
	list := c.list(&left)
	for ; n > 1 && list != ""; n-- {
		list = c.list(&left)
	}
	c.Text = fmt.Sprintf("failures: %d new, %d gone, %d still there", len(c.New), len(c.Gone), len(c.Still))
	if len(c.NotRun) > 0 {
		c.Text += fmt.Sprintf(", %d not run", len(c.NotRun))
	}
	c.Text, c.Unlisted = c.Text+"\n"+list, len(slices.Concat(left[:]...))
	return c
}

// list takes one page of failures from the groups. It takes at least one, so that paging ends.
func (c Changes) list(groups *[4][]Failure) string {
	headings := [...]string{"## new\n", "## gone (lines of the old output)\n", "## still there\n", "## not run (lines of the old output)\n"}
	var text strings.Builder
	budget := rank.NewBudget(rank.Tokens(c.budget))
	for i, pending := range headings {
		// Each group leaves room for those after it.
		later := 0
		for _, group := range groups[i+1:] {
			later += len(group)
		}
		reserved := min(budget.Left().Tokens/Tokens(len(groups)-i), Tokens(later)*entryCost)
		budget.UpTo(rank.Tokens(c.budget-reserved), func() {
			for ; len(groups[i]) > 0; groups[i], pending = groups[i][1:], "" {
				if pending += groups[i][0].entry(i == 0); !budget.Spend(sizeOf(pending)) && text.Len() > 0 {
					return
				}
				text.WriteString(pending)
			}
		})
	}
	return text.String()
}

func (f Failure) entry(isNew bool) string {
	entry := f.String() + ":" + f.Line.Text
	if f.In != "" {
		entry += " [in " + f.In + "]"
	}
	if f.Changed {
		entry += " [changed]"
	}
	if entry += "\n"; f.Detail != nil && (isNew || f.Changed) {
		entry += "  " + numbered([]Line{*f.Detail})
	}
	return entry
}
