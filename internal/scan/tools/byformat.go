package tools

import (
	"github.com/pleat/pleat/internal/scan/formats"
	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/tokens"
)

// byFormat compacts an output by what it looks like, whatever printed it.
func byFormat(in Input) (Result, bool) {
	if in.Failures.IsJob() {
		return Result{}, false
	}
	file := in.File
	if len(in.Command) > 0 {
		// With a command, File is only where its output was saved.
		file = ""
		if files := shell.Parse(in.Command).Files(); len(files) > 0 {
			file = files[0]
		}
	}
	found, ok := formats.Compact(formats.Input{
		Doc: in.Doc, Failures: in.Failures, File: file, Failed: in.Exit != nil && *in.Exit != 0,
		Limit: in.Limit, Whole: in.Effort == Gentle, Terse: in.Effort == Aggressive,
	})
	result := Result{Name: found.Name, Omitted: found.Omitted}
	if found.Summarise != nil {
		result.Summarise = func(budget tokens.Count) Summary { return Summary(found.Summarise(budget)) }
	}
	return result, ok
}
