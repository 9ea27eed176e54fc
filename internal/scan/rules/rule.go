// Package rules reads and applies compactors that are written in TOML.
// docs/compactors.md describes the format.
package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/lines"
)

// A Rule is one TOML file. It is safe for concurrent use.
type Rule struct {
	Name string `toml:"-"`
	Path string `toml:"-"` // empty for a built-in rule

	Description string   `toml:"description"`
	Command     Strings  `toml:"command"`
	Except      Strings  `toml:"except"`
	Output      patterns `toml:"output"`
	Footer      footer   `toml:"footer"`
	// Formats lets the compactor for the output's format have the lines that the rule leaves.
	Formats bool `toml:"formats"`

	// Reader names the code that reads a structure which patterns cannot express.
	Reader string `toml:"reader"`

	Failures []failure `toml:"failure"`
	// Verdict are lines that sum up a run. They stay, and are no failures in themselves.
	Verdict patterns `toml:"verdict"`

	Keep  selectors  `toml:"keep"`
	Drop  drops      `toml:"drop"`
	Share []selector `toml:"share"`
	Head  int        `toml:"head"`
	Tail  int        `toml:"tail"`
	Label string     `toml:"label"`

	Examples []Example `toml:"example"`

	// These are Command and Except, parsed.
	commands, excepted []shell.Call
}

// An Example is an output, and what a rule must do with it.
type Example struct {
	Line    int     `toml:"-"` // where it starts in its file
	Command string  `toml:"command"`
	Exit    *int    `toml:"exit"`
	Input   string  `toml:"input"`
	Shows   Strings `toml:"shows"`
	Hides   Strings `toml:"hides"`
	// Failures, if set, are the names of all the failures in Input.
	Failures Strings `toml:"failures"`
}

// Strings is a TOML string or a list of them.
type Strings []string

// UnmarshalText reads a lone string as a list of one.
func (s *Strings) UnmarshalText(text []byte) error {
	*s = Strings{string(text)}
	return nil
}

// MatchesCall reports whether the rule names this command.
func (r *Rule) MatchesCall(call shell.Call) bool {
	return slices.ContainsFunc(r.commands, call.Matches)
}

// Excepts reports whether the rule must leave this command alone.
func (r *Rule) Excepts(call shell.Call) bool { return slices.ContainsFunc(r.excepted, call.Matches) }

func (s Strings) calls() (calls []shell.Call) {
	for _, words := range s {
		calls = append(calls, shell.ParsePattern(words))
	}
	return calls
}

// sampledLines is how far from each end a tool is looked for. Tools introduce
// themselves and sum up, and the middle may be megabytes.
const sampledLines = 200

// Sample returns the lines of doc that [Rule.MatchesOutput] reads.
func Sample(doc *lines.Doc) []string {
	const longest = 2048
	var sample []string
	for _, span := range lines.Merge([]lines.Span{{First: 1, Last: sampledLines}, {First: doc.Len() - sampledLines + 1, Last: doc.Len()}}) {
		for _, text := range doc.Lines(span) {
			if len(text) <= longest && strings.TrimSpace(text) != "" {
				sample = append(sample, text)
			}
		}
	}
	return sample
}

// MatchesOutput reports whether a line of the sample gives the rule's tool away.
func (r *Rule) MatchesOutput(sample []string) bool {
	return len(r.Output) > 0 && slices.ContainsFunc(sample, r.Output.match)
}

// A footer is the line with which a test runner gives its verdict.
type footer struct {
	Pass patterns `toml:"pass"`
	Fail patterns `toml:"fail"`
}

// HasFooter reports whether the rule knows how its tool ends a run, as those for test runners do.
func (r *Rule) HasFooter() bool { return len(r.Footer.Pass)+len(r.Footer.Fail) > 0 }

// Trusts reports whether the run ended as the rule expects: with a footer that
// agrees with the exit status, if that is known. A test can print a footer too,
// so only the last may say that all passed.
func (r *Rule) Trusts(doc *lines.Doc, exit *int) bool {
	if !r.HasFooter() {
		return true
	}
	if exit != nil && WasStopped(*exit) {
		return false
	}
	for n := doc.Len(); n > 0; n-- {
		switch text := doc.Text(n); {
		case r.Footer.Fail.match(text):
			return exit == nil || *exit != 0
		case (exit == nil || *exit == 0) && r.Footer.Pass.match(text):
			return true
		}
	}
	return false
}

// WasStopped matches the status of timeout(1), and those of signals.
func WasStopped(exit int) bool { return exit == 124 || exit > 128 && exit < 160 }

// Pin marks the lines that the rule keeps, so that no rule can omit them.
func (r *Rule) Pin(sheet *Sheet) {
	for _, keep := range r.Keep {
		for m := range keep.matches(sheet) {
			sheet.Keep(m.Span)
		}
	}
}

// Apply omits the rule's noise.
func (r *Rule) Apply(sheet *Sheet) {
	for _, d := range r.Drop {
		d.Label = cmp.Or(d.Label, r.Label)
		d.apply(sheet)
	}
	for _, s := range r.Share {
		share(sheet, s)
	}
}

// Trim omits the middle of what is still shown, if the rule sets head or tail.
func (r *Rule) Trim(sheet *Sheet) {
	if r.Head == 0 && r.Tail == 0 {
		return
	}
	middle := sheet.Doc.All()
	for left := r.Head; left > 0 && middle.Len() > 0; middle.First++ {
		if !sheet.IsOmitted(middle.First) {
			left--
		}
	}
	for left := r.Tail; left > 0 && middle.Len() > 0; middle.Last-- {
		if !sheet.IsOmitted(middle.Last) {
			left--
		}
	}
	sheet.Omit(middle, r.Label, 0)
}
