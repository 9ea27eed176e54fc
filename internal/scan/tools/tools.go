// Package tools applies the profiles of tools to an output. A profile is one TOML
// file in profiles/, which says what is noise, what is a failure and what is the
// verdict. It selects lines and never writes text, so it cannot invent a verdict.
package tools

import (
	"slices"
	"sync"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/scan/rules"
	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/filetype"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// Effort says how much of a listing or of data to keep.
type Effort int

// Efforts, as the read modes choose them.
const (
	Normal Effort = iota
	Aggressive
	Gentle // omit noise, but keep listings and data whole
)

// An Input is the output of one command or CI step, and what is known about it.
type Input struct {
	Doc    *lines.Doc
	Kinds  *kinds.Table
	Line   shell.Line
	File   string // the file that was read, if any
	Exit   *int   // nil when unknown
	Effort Effort
	Limit  rank.Size // what is left above this size is folded
}

// A Result is what the profiles found. The zero Result says that none applies.
type Result struct {
	// Name is that of the profile that omits most.
	Name    string
	Omitted []render.Omission
	// Profiles are those of the tools that ran, even where their noise is in doubt.
	Profiles []*rules.Rule
	Mentions []rules.Mention

	// Own is set when a user's or a project's rule applies, Runner when a test
	// runner ended as its profile expects, and Formats when every rule allows them.
	Own, Runner, Formats bool

	// Describe is set for a listing, and fills a page when that is too large.
	// Surplus labels what it thins out then.
	Describe func(page *rank.Page, brief rank.Size)
	Surplus  []render.Omission
}

// A toolRun is one output on its way through the profiles that match it.
type toolRun struct {
	Input
	sheet *rules.Sheet
	// For a listing, thin omits what may go when it is too large, and outline describes it.
	thin    func()
	outline func(*rank.Page)
}

// readers are the structures that patterns cannot express, by the name that a profile
// gives in its key "reader". One reports false, and omits nothing, for an output of another shape.
var readers = map[string]func(*toolRun) bool{
	"go-test":    (*toolRun).goTest,
	"vitest":     (*toolRun).vitest,
	"git-status": (*toolRun).gitStatus,
	"git-log":    (*toolRun).gitLog,
	"git-diff":   (*toolRun).gitDiff,
	"paths":      (*toolRun).paths,
	"ls":         (*toolRun).ls,
	"grep":       (*toolRun).grep,
}

// MaxFailures bounds the work on an output that is nothing but failures.
const MaxFailures = 10_000

// Apply applies every profile that matches, since one script may run several tools.
func (r *Rules) Apply(in Input) (result Result) {
	if in.Line.HidesExit {
		in.Exit = nil
	}
	matched := r.Matching(in)
	if len(matched) == 0 {
		return Result{Formats: true}
	}
	run := toolRun{Input: in, sheet: rules.NewSheet(in.Doc)}
	for _, rule := range matched {
		result.Mentions = append(result.Mentions, rule.Mentions(run.sheet, MaxFailures)...)
	}
	result.Profiles = matched
	trusted := slices.DeleteFunc(slices.Clone(matched), func(rule *rules.Rule) bool { return r.replaces(rule) || !rule.Trusts(in.Doc, in.Exit) })
	for _, rule := range trusted {
		rule.Pin(run.sheet)
	}
	most := -1
	result.Formats = true
	for _, rule := range trusted {
		before := run.sheet.Omitted()
		if read := readers[rule.Reader]; read != nil && !read(&run) {
			continue
		}
		rule.Apply(run.sheet)
		if in.Effort != Gentle {
			rule.Trim(run.sheet)
		}
		if omitted := run.sheet.Omitted() - before; omitted > most {
			result.Name, most = rule.Name, omitted
		}
		result.Own, result.Runner = result.Own || rule.Path != "", result.Runner || rule.HasFooter()
		result.Formats = result.Formats && rule.Formats
	}
	result.Omitted = run.omissions()
	if run.outline != nil {
		result.Surplus, result.Describe = run.describeListing()
	}
	return result
}

func (run *toolRun) omissions() []render.Omission {
	return run.sheet.Omissions(func(n int) bool { return run.Kinds.Kind(n).IsFailure() })
}

// describeListing shows what thinning leaves if that fits, and otherwise an outline.
func (run *toolRun) describeListing() (surplus []render.Omission, describe func(*rank.Page, rank.Size)) {
	if run.thin != nil && run.Effort != Gentle && (run.Effort == Aggressive || run.exceeds(run.Limit)) {
		run.thin()
	}
	surplus = run.omissions()
	return surplus, func(page *rank.Page, brief rank.Size) {
		if !page.Show(lines.Complement(render.Spans(surplus), run.Doc.All())...) {
			page.UpTo(brief, func() { run.outline(page) })
		}
	}
}

// Matching returns the profiles of the tools that may have printed the output. A built-in
// profile that another rule replaces is among them, so that no rule can hide its failures.
func (r *Rules) Matching(in Input) (matched []*rules.Rule) {
	calls, candidates := in.Line.Calls(), r.withReplaced()
	sample := sync.OnceValue(func() []string { return rules.Sample(in.Doc) })
	guessing := mayHideTool(in, candidates)
	for _, rule := range candidates {
		if slices.ContainsFunc(calls, rule.Excepts) {
			continue
		}
		if slices.ContainsFunc(calls, rule.MatchesCall) || (guessing || rule.Path != "") && rule.MatchesOutput(sample()) {
			matched = append(matched, rule)
		}
	}
	return matched
}

// mayHideTool reports whether the output could come from a tool that the command
// does not name, as that of make test does. Lines that the reader picked with a
// filter, and a document that quotes a tool, are not that tool's output.
func mayHideTool(in Input, candidates []*rules.Rule) bool {
	isText := func(file string) bool { return filetype.IsDocument(file) || filetype.IsSource(file) }
	if isText(in.File) {
		return false
	}
	return len(in.Line.Parts) == 0 || slices.ContainsFunc(in.Line.Parts, func(part shell.Part) bool {
		if _, echoes := part.Echoed(); echoes || part.Filtered() {
			return false
		}
		if part.Reads() && len(part.Files()) > 0 {
			return !slices.ContainsFunc(part.Files(), isText)
		}
		return !slices.ContainsFunc(candidates, func(rule *rules.Rule) bool {
			return rule.Path == "" && !rule.Formats && rule.MatchesCall(part.Printer())
		})
	})
}

// Lists reports whether a call prints a listing, such as files, matches or commits.
func (r *Rules) Lists(call shell.Call) bool {
	return slices.ContainsFunc(r.All(), func(rule *rules.Rule) bool {
		return rule.Reader != "" && !rule.HasFooter() && rule.MatchesCall(call) && !rule.Excepts(call)
	})
}
