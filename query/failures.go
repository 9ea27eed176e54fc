package query

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// A Failure is a failing test, a finding or an error, with the lines that report it.
type Failure struct {
	Span
	// Kind is "test", "finding" or "error". Name is the test's, or the finding's file and line.
	Kind string `json:"kind"`
	Name string `json:"name,omitempty"`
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

// A Cause is failures that one fix is likely to end.
type Cause struct {
	// Message is that of the first failure, and Rule the code of a finding.
	Message  string    `json:"message"`
	Rule     string    `json:"rule,omitempty"`
	Failures []Failure `json:"failures"`
}

// FailuresOptions adjust [Output.Failures].
type FailuresOptions struct {
	// From is the failure at which the page starts, counted from 1 through all causes.
	From int
	// Budget bounds the page; 5,000 tokens by default. MaxBytes and MaxLines, if set, bound it too.
	Budget             Tokens
	MaxBytes, MaxLines int
}

// A FailureList is every failure of an output, by cause.
type FailureList struct {
	Causes []Cause
	// Text lists as many as the budget allows. Unlisted counts those after them, of which Next is the first.
	Text           string
	Unlisted, Next int
	// Unread counts further reports of failure, past the 10,000 that are told apart.
	Unread int
}

// Failures lists every failure by cause, with its lines.
func (o *Output) Failures(options FailuresOptions) FailureList {
	report := o.report()
	list := FailureList{Causes: []Cause{}, Unread: report.Unread}
	budget := rank.NewBudget(rank.Tokens(cmp.Or(max(options.Budget, 0), linesBudget)).Min(rank.Bytes(options.MaxBytes)).Min(rank.Lines(options.MaxLines)))
	var text strings.Builder
	fmt.Fprintf(&text, "%s, %s\n", render.Counted(len(report.Failures), "failures"), render.Counted(len(report.Causes), "causes"))
	budget.Charge(sizeOf(text.String()))
	number, listed := 0, 0
	for _, cause := range report.Causes {
		lead := cause.Failures[0]
		list.Causes = append(list.Causes, Cause{lead.Text, lead.Rule, o.describeAll(cause.Failures)})
		pending := fmt.Sprintf("## %d × %s\n", len(cause.Failures), render.Clip(cmp.Or(lead.Text, "no message"), narrowLine))
		for _, f := range cause.Failures {
			if number++; number < options.From {
				continue
			}
			entry := f.FullName()
			if differs := f.Kind == scan.Finding && f.Summary() != lead.Summary(); differs || entry == "" {
				entry = strings.TrimSpace(entry + " " + render.Clip(f.Summary(), narrowLine))
			}
			if pending += f.Body.String() + ":" + entry + "\n"; list.Next == 0 && (budget.Spend(sizeOf(pending)) || listed == 0) {
				text.WriteString(pending)
				listed++
			} else {
				list.Next, list.Unlisted = cmp.Or(list.Next, number), list.Unlisted+1
			}
			pending = ""
		}
	}
	list.Text = text.String()
	return list
}

func (o *Output) describeAll(failures []*scan.Failure) []Failure {
	described := make([]Failure, len(failures))
	for i, f := range failures {
		described[i] = o.describe(f)
	}
	return described
}

func (o *Output) describe(f *scan.Failure) Failure {
	text := func(span Span) string {
		return strings.Join(strings.Fields(render.Style{Width: narrowLine, Focus: kinds.Focus}.Spans(o.doc, span)), " ")
	}
	naming := cmp.Or(f.Fullest, f.Title)
	if f.Kind == scan.Error && f.Message > 0 {
		naming = lines.One(f.Message)
	}
	described := Failure{Span: f.Body, Kind: string(f.Kind), Name: f.Name, Line: Line{naming.First, text(naming)}}
	if f.InData && f.Name != "" {
		described.Line.Text = f.Name + ": " + render.Clip(f.Text, narrowLine)
	}
	if where := cmp.Or(f.Scope, f.Name); !strings.Contains(described.Line.Text, where) && (f.Scope != "" || f.Place != f.Message && f.Kind == scan.Finding) {
		described.In = where
	}
	if f.Message > 0 && !naming.Contains(f.Message) {
		described.Detail = &Line{f.Message, text(lines.One(f.Message))}
	}
	return described
}
