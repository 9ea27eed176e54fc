package tools

import (
	"slices"

	"github.com/pleat/pleat/internal/scan/formats"
	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/filetype"
)

// NamesSource reports whether the file, or all that the command prints, is
// source code by its name. It needs no output, so redaction can ask first.
// A shell file that is named for its variables does not count.
func NamesSource(command []string, file string) bool {
	return namesOnly(command, file, func(file string) bool { return filetype.IsSource(file) && !filetype.SetsVariables(file) })
}

func namesOnly(command []string, file string, matches func(file string) bool) bool {
	if file == "" {
		files := shell.Parse(command).Files()
		return len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return !matches(file) })
	}
	return matches(file)
}

// IsSource reports whether the output is source code, which is never compacted.
// A command that failed may quote code, but what it prints is a report.
func IsSource(in Input) bool {
	return namesOnly(in.Command, in.File, filetype.IsSource) || (in.Exit == nil || *in.Exit == 0) && formats.IsCode(in.Doc)
}
