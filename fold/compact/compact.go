// Package compact finds the noise in an output.
//
// Deprecated: use package fold, which compacts too. This package only keeps
// programs that import it working.
package compact

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/scan/formats"
	"github.com/pleat/pleat/internal/scan/rules"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/filetype"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// Effort says how much of a listing or of data to keep.
type Effort int

// Efforts, as the read modes choose them.
const (
	Normal     = Effort(tools.Normal)
	Aggressive = Effort(tools.Aggressive)
	Gentle     = Effort(tools.Gentle)
)

// An Input is one output and what is known about it.
type Input struct {
	Doc      *lines.Doc
	Failures *scan.Report // not used
	Command  []string
	File     string
	Exit     *int
	Effort   Effort
	Limit    tokens.Count
	Rules    *Rules
}

// A Result says what is noise.
type Result struct {
	Name    string
	Omitted []render.Omission
	// Summarise, if set, previews data that is still too large, in about budget tokens.
	Summarise func(budget tokens.Count) Summary
}

// A Summary is a few lines of data and a description of the rest.
type Summary struct {
	Shown   []lines.Span
	Outline []string
}

// Run applies the compactor for the command or, failing that, for the format.
func Run(in Input) (result Result) {
	if IsSource(in) {
		return result
	}
	limit := rank.Tokens(in.Limit)
	report := scan.Read(in.Doc, scan.Run{
		Command: in.Command, File: in.File, Exit: in.Exit, Effort: tools.Effort(in.Effort), Rules: (*tools.Rules)(in.Rules), Limits: scan.Limits{limit, limit, limit},
	})
	for _, part := range report.Parts {
		result.Name, result.Omitted = cmp.Or(result.Name, part.Name), append(result.Omitted, part.Surplus...)
		if len(report.Parts) == 1 && part.Describe != nil {
			result.Summarise = func(budget tokens.Count) Summary {
				page := rank.NewPage(in.Doc, render.Style{}, rank.Tokens(budget))
				part.Describe(page, rank.Tokens(budget))
				return Summary{page.Shown(), page.Outline()}
			}
		}
	}
	return result
}

// Rules are the compactors that users describe in TOML.
type Rules tools.Rules

// LoadRules reads the rules in dirs, of which later ones take precedence, and
// reports each file that it cannot use.
func LoadRules(dirs ...string) (*Rules, []error) {
	loaded, problems := tools.LoadRules(dirs...)
	return (*Rules)(loaded), problems
}

// All returns the rules in force, built-in ones too, in order of precedence.
func (r *Rules) All() []*rules.Rule { return (*tools.Rules)(r).All() }

// TryExample applies one rule to an example of its own, and reports the first expectation that is not met.
func TryExample(rule *rules.Rule, example rules.Example) error { return scan.TryExample(rule, example) }

// PassingUnittests returns the lines of doc that say only that a test of Python's unittest passed.
func PassingUnittests(doc *lines.Doc, argv []string, exit int) ([]lines.Span, bool) {
	return tools.PassingUnittests(doc, argv, exit)
}

// NamesSource reports whether the file, or all that the command prints, is source code by its name.
// A shell file that is named for its variables does not count.
func NamesSource(command []string, file string) bool {
	return namesOnly(command, file, func(file string) bool { return filetype.IsSource(file) && !filetype.SetsVariables(file) })
}

// IsSource reports whether the output is source code, by its name or its shape.
func IsSource(in Input) bool {
	return namesOnly(in.Command, in.File, filetype.IsSource) || in.Doc != nil && (in.Exit == nil || *in.Exit == 0) && formats.IsCode(in.Doc)
}

func namesOnly(command []string, file string, matches func(file string) bool) bool {
	files := []string{file}
	if file == "" {
		files = shell.Parse(command).Files()
	}
	return len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return !matches(file) })
}
