package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/text/render"
)

// A Failure is a failing test or an error, with the lines that report it.
type Failure struct {
	Span
	// Line names it, and Detail, if there is one, explains it.
	Line   Line  `json:"line"`
	Detail *Line `json:"detail,omitempty"`
	// In is its Go package or its suite, where Line does not say.
	In string `json:"in,omitempty"`
	// Was is its place in the old output, for one that is still there.
	Was *Span `json:"old,omitempty"`
	// Changed marks one that is still there, but with other values or another message.
	Changed bool `json:"changed,omitempty"`
}

// Changes are how the failures of two runs differ. Gone has lines of the old
// output; New and Still have lines of the new one.
type Changes struct {
	New   []Failure `json:"new"`
	Gone  []Failure `json:"gone"`
	Still []Failure `json:"still"`
	// Text lists as many of them as the budget allows, and Unlisted counts the others.
	Text     string `json:"-"`
	Unlisted int    `json:"-"`
	// Partial is set when an output had more failures than can be compared.
	Partial bool `json:"partial,omitempty"`
	// Unreached is set when a new error or panic may have kept the tests in Gone from running.
	Unreached bool `json:"unreached,omitempty"`
}

// Diff compares the failures of two runs, whatever their order, timings,
// addresses and line numbers. The budget is 2,000 tokens by default.
func Diff(before, after *Output, budget Tokens) Changes {
	olds, allOld := faults(before.doc)
	news, allNew := faults(after.doc)
	c := Changes{New: []Failure{}, Gone: []Failure{}, Still: []Failure{}, Partial: !allOld || !allNew}
	// Those that say the very same pair up first.
	partner, taken := map[int]int{}, map[int]bool{}
	// A run that was cut short names no package.
	scoped := func(f fault) bool { return f.scope != "" }
	useScope := slices.ContainsFunc(olds, scoped) && slices.ContainsFunc(news, scoped)
	for parts := 4; parts >= 2; parts-- {
		key := func(f fault) (key [4]string) {
			copy(key[:parts], []string{f.scope, f.identity, f.wording, f.source})
			if !useScope {
				key[0] = ""
			}
			return key
		}
		waiting := map[[4]string][]int{}
		for i, f := range olds {
			if !taken[i] {
				waiting[key(f)] = append(waiting[key(f)], i)
			}
		}
		for i, f := range news {
			if _, paired := partner[i]; !paired && len(waiting[key(f)]) > 0 {
				partner[i], waiting[key(f)] = waiting[key(f)][0], waiting[key(f)][1:]
				taken[partner[i]] = true
			}
		}
	}
	stopped := false
	for i, f := range news {
		described := after.describe(f)
		if old, paired := partner[i]; paired {
			described.Was, described.Changed = &olds[old].Span, !sameWording(olds[old].wording, f.wording)
			c.Still = append(c.Still, described)
		} else {
			c.New, stopped = append(c.New, described), stopped || f.stops
		}
	}
	for i, f := range olds {
		if !taken[i] {
			c.Gone, c.Unreached = append(c.Gone, before.describe(f)), c.Unreached || stopped && !f.stops
		}
	}
	c.write(cmp.Or(max(budget, 0), grepBudget))
	return c
}

// sameWording allows for a run that printed fewer lines of a message, or cut it short.
func sameWording(a, b string) bool {
	within := func(part, whole string) bool {
		if start, cut := strings.CutSuffix(part, "..."); cut || part == "" {
			return strings.Contains(whole, start)
		}
		return strings.Contains("\n"+whole+"\n", "\n"+part+"\n")
	}
	return within(a, b) || within(b, a)
}

func (o *Output) describe(f fault) Failure {
	line := func(n int) Line {
		style := render.Style{Width: narrowLine, Focus: scan.Focus}
		return Line{n, strings.Join(strings.Fields(style.Line(o.doc, n)), " ")}
	}
	described := Failure{Span: f.Span, Line: line(f.line), In: f.scope}
	if f.detail > 0 {
		described.Detail = new(line(f.detail))
	}
	return described
}

func (c *Changes) write(budget Tokens) {
	var text strings.Builder
	fmt.Fprintf(&text, "failures: %d new, %d gone, %d still there\n", len(c.New), len(c.Gone), len(c.Still))
	left := len(c.New) + len(c.Gone) + len(c.Still)
	for i, group := range []struct {
		heading  string
		failures []Failure
	}{{"## new\n", c.New}, {"## gone (lines of the old output)\n", c.Gone}, {"## still there\n", c.Still}} {
		// Each group leaves room for those after it.
		share := budget
		if left -= len(group.failures); left > 0 {
			share -= min(budget/Tokens(3-i), Tokens(left)*entryCost)
		}
		pending := group.heading
		for listed, f := range group.failures {
			pending += f.entry(i == 0)
			if cost := costOf(pending); cost > share {
				c.Unlisted += len(group.failures) - listed
				break
			} else {
				share, budget = share-cost, budget-cost
			}
			text.WriteString(pending)
			pending = ""
		}
	}
	c.Text = text.String()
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
