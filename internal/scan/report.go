// Package scan reads an output once, into a [Report]: its parts, their noise, its
// failures and their causes. Displays, indexes, questions and diffs only consume
// that report, so they cannot disagree.
//
// Package kinds judges single lines, tools applies the profiles of known tools, and
// formats reads data. The generic reader in this package takes what those leave.
package scan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// A Run is what is known about an output. Every field is optional.
type Run struct {
	Command []string // argv, or one string for the shell
	File    string   // the file that was read, or in which the command's output was saved
	Exit    *int
	Rules   *tools.Rules // nil for the built-in profiles alone
	Effort  tools.Effort
	// Limits only decide what a part can do without. They never change a failure.
	Limits Limits
}

func (run Run) failed() bool { return run.Exit != nil && *run.Exit != 0 }

// A Role says why the reader gets a part of an output.
type Role int

// The roles.
const (
	Asked Role = iota // a read or a selection, which the reader chose line by line
	Data              // any other success
	Log               // a build, test, install or progress log, or a failure
)

// Limits are the sizes up to which each role is shown whole.
type Limits [Log + 1]rank.Size

// A Part is the output of one command of a line, or of one step of a CI job.
type Part struct {
	lines.Span
	Role Role
	// Name is that of its profile or format, or "".
	Name string
	// Noise is omitted at any size, and Surplus too when the part is over its limit.
	Noise, Surplus []render.Omission
	// Describe, if set, fills a page of Doc when the part is over its limit. A summary takes about brief.
	Describe func(page *rank.Page, brief rank.Size)
	// Doc holds the part alone.
	Doc *lines.Doc
	// Quotes is set for source, diffs, help and listings, which may mention errors but report none.
	Quotes bool
}

// A Report is all that is known about one output. It is safe for concurrent use.
type Report struct {
	*kinds.Table
	// Parts cover the output, in order.
	Parts []Part
	// Failures are in the output's order, and Causes group them.
	Failures []*Failure
	Causes   []Cause
	// Warnings group the findings that did not fail the run.
	Warnings []Cause
	// Verdicts are the lines that sum up a run, in order.
	Verdicts []int
	// Unread counts the reports of failure past the limit, which are like ones that were read.
	Unread int
	// Disputed is set when a footer counts another number of failed tests than were found.
	Disputed bool

	run Run
}

// A FailureKind says what failed.
type FailureKind string

// The kinds of failure.
const (
	Test    FailureKind = "test"
	Finding FailureKind = "finding" // of a compiler or linter
	Error   FailureKind = "error"   // any other error, or a crash
)

// A Failure is one failed test, finding or error, however often the output mentions it.
type Failure struct {
	Kind FailureKind
	// Name and Scope are a test and its file or package. A finding's Name is its file and line.
	Name, Scope string
	// Rule is the code of a finding, if it has one.
	Rule string
	// Mentions are all the lines that name it. Title is the one that heads Body, and Fullest gives its whole name.
	Mentions       []int
	Title, Fullest lines.Span
	// Body is its traceback or section, with the title.
	Body lines.Span
	// Logs are further lines of its own, and Copies repeat Body.
	Logs, Copies []lines.Span
	// Checks are the reports in Body of a test that failed again and again, but for the first. LikeChecks
	// are those among them that show a difference which an earlier one showed.
	Checks, LikeChecks []lines.Span
	// Message is the line that says why, or 0, and Text what it says.
	Message int
	Text    string
	// Place is the line with its position in the user's code, or 0.
	Place int
	// InData is set for a failure inside JSON, XML or a table.
	InData bool

	firstCheck lines.Span
	words      []string // of its whole name
	file       string   // of a finding
	warning    bool
	crash      bool // it has a stack trace
}

// A Cause is failures that one fix is likely to end. The first is the one to show.
type Cause struct {
	Failures []*Failure
}

// IsStructured reports whether the cause is one of tests, findings or data, whose lines are known, and not of loose errors.
func (c Cause) IsStructured() bool { return c.Failures[0].Kind != Error || c.Failures[0].InData }

// Read returns the report of doc.
func Read(doc *lines.Doc, run Run) *Report {
	if run.Limits == (Limits{}) {
		run.Limits = Limits{rank.Unlimited, rank.Unlimited, rank.Unlimited}
	}
	r := &Report{Table: kinds.Read(doc), run: run}
	found := r.readParts(r.split())
	slices.SortStableFunc(found, func(a, b *Failure) int { return cmp.Compare(a.Body.First, b.Body.First) })
	var warnings []*Failure
	for _, f := range found {
		if f.warning {
			warnings = append(warnings, f)
		} else {
			r.Failures = append(r.Failures, f)
		}
	}
	r.Causes, r.Warnings = r.group(r.Failures), r.group(warnings)
	return r
}

// FullName returns a test's name with its scope, or a finding's position.
func (f *Failure) FullName() string {
	if f.Scope == "" || strings.Contains(f.Name, f.Scope) {
		return f.Name
	}
	return f.Name + " [in " + f.Scope + "]"
}

// Spans returns every line that belongs to f.
func (f *Failure) Spans() []lines.Span {
	return lines.Merge(slices.Concat([]lines.Span{f.Body, f.Fullest}, f.Logs, f.Copies, lines.Each(f.Mentions)))
}

// Whole returns the lines that report f, each once.
func (f *Failure) Whole() []lines.Span { return lines.Merge(append([]lines.Span{f.Body}, f.Logs...)) }

// WithoutChecks returns [Failure.Whole] less the further checks.
func (f *Failure) WithoutChecks() []lines.Span {
	whole := f.Whole()
	if len(f.Checks) == 0 {
		return whole
	}
	all := lines.Span{First: whole[0].First, Last: whole[len(whole)-1].Last}
	return lines.Complement(append(lines.Complement(whole, all), f.Checks...), all)
}

// Crashed reports whether an error came with a stack trace, which makes it a failure whatever the exit status.
func (f *Failure) Crashed() bool { return f.crash }
