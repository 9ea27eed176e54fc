package tools

import (
	"slices"
	"sync"

	"github.com/pleat/pleat/internal/scan/rules"
	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/filetype"
	"github.com/pleat/pleat/internal/text/tokens"
)

// A toolRun is one output on its way through the rules that match it.
type toolRun struct {
	Input
	line      shell.Line
	sheet     *rules.Sheet
	summarise func(tokens.Count) Summary
}

// structureOf returns the part of a built-in rule that patterns cannot express.
// That part reports false, and omits nothing, when the output has another shape.
func structureOf(rule *rules.Rule) func(*toolRun) bool {
	if rule.Path == "" {
		switch rule.Name {
		case "go-test":
			return (*toolRun).goTest
		case "vitest":
			return (*toolRun).vitest
		case "git-status":
			return (*toolRun).gitStatus
		case "git-log":
			return (*toolRun).gitLog
		case "git-diff", "git-show":
			return (*toolRun).gitDiff
		case "git-ls-files", "find":
			return (*toolRun).paths
		case "ls":
			return (*toolRun).ls
		case "grep", "rg":
			return (*toolRun).grep
		}
	}
	return func(*toolRun) bool { return true }
}

func byCommand(in Input) (Result, bool) { return applyRules(in, in.Rules.All()) }

// applyRules applies every rule that matches, since one script may run several
// tools. The result takes the name of the rule that omits most.
func applyRules(in Input, candidates []*rules.Rule) (Result, bool) {
	run := toolRun{Input: in, line: shell.Parse(in.Command)}
	if run.line.HidesExit {
		run.Exit = nil
	}
	matched := run.matching(candidates)
	if len(matched) == 0 {
		return Result{}, false
	}
	run.sheet = rules.NewSheet(in.Doc)
	for _, rule := range matched {
		rule.Pin(run.sheet)
	}
	name, most, formats := "", -1, true
	for _, rule := range matched {
		before := run.sheet.Omitted()
		if !structureOf(rule)(&run) {
			continue
		}
		rule.Apply(run.sheet)
		if in.Effort != Gentle {
			rule.Trim(run.sheet)
		}
		if omitted := run.sheet.Omitted() - before; omitted > most {
			name, most = rule.Name, omitted
		}
		formats = formats && rule.Formats
	}
	if name == "" {
		return Result{}, false
	}
	if formats {
		run.addFormat()
	}
	isFailure := func(n int) bool { return in.Failures.Kind(n).IsFailure() }
	return Result{Name: name, Omitted: run.sheet.Omissions(isFailure), Summarise: run.summarise}, true
}

func (run *toolRun) addFormat() {
	result, _ := byFormat(run.Input)
	for _, o := range result.Omitted {
		run.sheet.Adopt(o)
	}
	run.summarise = result.Summarise
}

func (run *toolRun) matching(candidates []*rules.Rule) []*rules.Rule {
	sample := sync.OnceValue(func() []string { return rules.Sample(run.Doc) })
	guessing := run.mayHideTool(candidates)
	var matched []*rules.Rule
	for _, rule := range candidates {
		if slices.ContainsFunc(run.line.Calls(), rule.Excepts) {
			continue
		}
		named := slices.ContainsFunc(run.line.Calls(), rule.MatchesCall)
		if (named || (guessing || rule.Path != "") && rule.MatchesOutput(sample())) && rule.Trusts(run.Doc, run.Exit) {
			matched = append(matched, rule)
		}
	}
	return matched
}

// mayHideTool reports whether the output could come from a tool that the command
// does not name, as that of make test does. Lines that the reader picked with a
// filter, and a document that quotes a tool, are not that tool's output.
func (run *toolRun) mayHideTool(candidates []*rules.Rule) bool {
	if slices.ContainsFunc(run.line.Parts, shell.Part.Filtered) || namesDocument(run.File) {
		return false
	}
	return len(run.line.Calls()) == 0 || slices.ContainsFunc(run.line.Calls(), func(call shell.Call) bool {
		if slices.Contains([]string{"cat", "head", "tail", "sed", "bat"}, call.Program) {
			return !slices.ContainsFunc(call.Args, namesDocument)
		}
		return !slices.ContainsFunc(candidates, func(rule *rules.Rule) bool {
			return rule.Path == "" && !rule.Formats && rule.MatchesCall(call)
		})
	})
}

func namesDocument(file string) bool { return filetype.IsDocument(file) || filetype.IsSource(file) }
