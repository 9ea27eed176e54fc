// Package query answers requests about one stored output: line ranges,
// patterns, questions and jq expressions. It also compares the failures of two
// outputs, and searches many.
//
// Call [New], then a method of [Output]. Every answer is a [Page] of the
// output's own lines, numbered as in a preview, within a budget of tokens.
package query

import (
	"strconv"
	"strings"
	"sync"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/tokens"
)

type (
	// Tokens is an estimated number of tokens.
	Tokens = tokens.Count
	// A Span is a run of lines, numbered from 1, with both ends included.
	Span = lines.Span
)

// An Output is a text to query. It is safe for concurrent use.
type Output struct {
	data []byte
	doc  *lines.Doc
	// report reads the failures when they are first needed.
	report func() *scan.Report
	// rules are those of the run's folders, and the built-in profiles.
	rules  func() *tools.Rules
	failed bool
}

// New returns the Output of data, which must not change afterwards.
func New(data []byte) *Output { return (&Output{data: data, doc: lines.New(data)}).OfRun(Run{}) }

// A Run says how an output came about. Every field is optional.
type Run struct {
	Command []string // argv, or one string for the shell
	File    string
	Exit    *int
	// RuleDirs are folders of TOML rules, which may name further failures.
	RuleDirs []string
}

// OfRun returns the output as that of run, so that its failures are the ones that a fold of that run shows.
func (o *Output) OfRun(run Run) *Output {
	rules := sync.OnceValue(func() *tools.Rules {
		loaded, _ := tools.LoadRules(run.RuleDirs...) // a fold reports the bad ones
		return loaded
	})
	failed := run.Exit != nil && *run.Exit != 0
	return &Output{data: o.data, doc: o.doc, rules: rules, failed: failed, report: sync.OnceValue(func() *scan.Report {
		return scan.Read(o.doc, scan.Run{Command: run.Command, File: run.File, Exit: run.Exit, Rules: rules()})
	})}
}

// Len returns the number of lines.
func (o *Output) Len() int { return o.doc.Len() }

// Binary reports whether the output is not meant to be read as text.
func (o *Output) Binary() bool { return o.doc.Binary() }

// ParseRanges reads a list of line ranges, such as "5,10-20,90-".
func (o *Output) ParseRanges(list string) ([]Span, error) { return lines.ParseRanges(list, o.Len()) }

// within returns spans in order and inside the output; none means all of it.
func (o *Output) within(spans []Span) []Span {
	if len(spans) == 0 {
		spans = []Span{o.doc.All()}
	}
	inside := make([]Span, len(spans))
	for i, span := range spans {
		inside[i] = span.Within(o.doc.All())
	}
	return lines.Merge(inside)
}

// A Line is one line as it is shown: tidied, and cut if it is long.
type Line struct {
	Number int    `json:"line"`
	Text   string `json:"text"`
}

// A Page is as much of an answer as its budget allows.
type Page struct {
	// Text is what a reader is shown.
	Text string
	// Lines are the lines of the output that Text holds.
	Lines []Line
	// Notes tell the reader how the request was understood, or what to try next.
	Notes []string
	// Rest are the lines for which there was no room.
	Rest []Span
	// RestByte, if not 0, is where the page stopped inside a line or a jq result, counted from 1.
	RestByte int
}

// The budgets that apply when none is given. They are guesses: a range was asked
// for in full, whereas a loose pattern is better narrowed than read.
const (
	linesBudget Tokens = 5000
	grepBudget  Tokens = 2000
)

// maxBytesPerToken bounds a page of text that is cheap in tokens, such as rules
// and padding, since agents' hosts also cut by length.
const maxBytesPerToken = 5

// A pager fills a page with lines until its budget is spent.
type pager struct {
	*rank.Budget
	show func(n int) string
	page Page
}

func newPager(show func(n int) string, limit rank.Size) *pager {
	return &pager{Budget: rank.NewBudget(limit), show: show}
}

// sizeOf returns what a line of an answer takes.
func sizeOf(text string) rank.Size {
	return rank.Size{Tokens: costOf(text), Bytes: len(text), Lines: strings.Count(text, "\n")}
}

// costOf returns what a line costs with its number.
func costOf(text string) Tokens {
	const number = 3
	return number + max(tokens.Estimate(text), Tokens(len(text)/maxBytesPerToken))
}

// add takes a line if it fits. The first always does, so that paging ends.
func (p *pager) add(line Line) bool {
	size := rank.Size{Tokens: costOf(line.Text), Bytes: len(strconv.Itoa(line.Number)) + len(line.Text) + len(":\n"), Lines: 1}
	if len(p.page.Lines) == 0 {
		p.Charge(size)
	} else if !p.Spend(size) {
		return false
	}
	p.page.Lines = append(p.page.Lines, line)
	return true
}

// fill adds the lines of spans, and leaves those that do not fit in Rest.
func (p *pager) fill(spans []Span) {
	for i, span := range spans {
		for n := span.First; n <= span.Last; n++ {
			if !p.add(Line{n, p.show(n)}) {
				p.page.Rest = append([]Span{{First: n, Last: span.Last}}, spans[i+1:]...)
				return
			}
		}
	}
}

func (p *pager) finish() Page {
	p.page.Text = numbered(p.page.Lines)
	return p.page
}
