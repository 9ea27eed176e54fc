// Package tools finds the noise in an output: passing tests, progress, the
// thousandth row. A compactor returns spans to omit and never writes text, so
// it cannot invent a verdict.
package tools

import (
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// Effort says how much of a listing or of data to keep.
type Effort int

// Efforts, as the read modes choose them.
const (
	Normal Effort = iota
	Aggressive
	Gentle // omit noise, but keep listings and data whole
)

// An Input is one output and what is known about it.
type Input struct {
	Doc      *lines.Doc
	Failures *scan.Report
	Command  []string // argv, or one string for the shell; empty when unknown
	File     string   // the file that was read, if any
	Exit     *int     // nil when unknown
	Effort   Effort
	Limit    tokens.Count // what is left above this size is folded
	Rules    *Rules       // the user's and the project's; may be nil
}

// A Result is a compactor's verdict on what is noise. The zero Result omits nothing.
type Result struct {
	Name    string
	Omitted []render.Omission
	// Summarise, if set, previews data that is still too large, in about budget
	// tokens. Without it, the fold ranks lines as it does in a log.
	Summarise func(budget tokens.Count) Summary
}

// A Summary is a preview of data: a few of its lines and a description of the rest.
type Summary struct {
	Shown   []lines.Span
	Outline []string
}

// Run applies the compactor for the command or, failing that, for the format.
// Whatever it says, no failure is hidden.
func Run(in Input) Result {
	if IsSource(in) {
		return Result{}
	}
	for _, compactor := range [...]func(Input) (Result, bool){byRunner, byCommand, byFormat} {
		if result, ok := compactor(in); ok {
			result.Omitted = sparingFailures(in, result.Omitted)
			return result
		}
	}
	return Result{}
}

// byRunner omits a CI runner's own lines. A job's log mixes many tools, so no
// one tool's compactor applies.
func byRunner(in Input) (Result, bool) {
	if !in.Failures.IsJob() {
		return Result{}, false
	}
	result := Result{Name: "ci-log"}
	for _, span := range in.Failures.Scaffolding() {
		result.Omitted = append(result.Omitted, render.Omission{Span: span})
	}
	return result, true
}
