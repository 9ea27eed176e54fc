// Package compact finds the noise in an output.
//
// Deprecated: use package fold, which compacts too. This package only keeps
// programs that import it working.
package compact

import (
	"github.com/pleat/pleat/internal/scan/rules"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/text/lines"
)

// Rules are the compactors that users describe in TOML.
type Rules = tools.Rules

// LoadRules reads the rules in dirs, of which later ones take precedence, and
// reports each file that it cannot use.
func LoadRules(dirs ...string) (*Rules, []error) { return tools.LoadRules(dirs...) }

// TryExample applies one rule to an example of its own, and reports the first expectation that is not met.
func TryExample(rule *rules.Rule, example rules.Example) error {
	return tools.TryExample(rule, example)
}

// NamesSource reports whether the file, or all that the command prints, is source code by its name.
func NamesSource(command []string, file string) bool { return tools.NamesSource(command, file) }

// PassingUnittests returns the lines of doc that say only that a test of Python's unittest passed.
func PassingUnittests(doc *lines.Doc, argv []string, exit int) ([]lines.Span, bool) {
	return tools.PassingUnittests(doc, argv, exit)
}

// The types of [Run].
type (
	Effort  = tools.Effort
	Input   = tools.Input
	Result  = tools.Result
	Summary = tools.Summary
)

// Efforts, as the read modes choose them.
const (
	Normal     = tools.Normal
	Aggressive = tools.Aggressive
	Gentle     = tools.Gentle
)

// Run applies the compactor for the command or, failing that, for the format.
func Run(in Input) Result { return tools.Run(in) }

// IsSource reports whether the output is source code, which is never compacted.
func IsSource(in Input) bool { return tools.IsSource(in) }
