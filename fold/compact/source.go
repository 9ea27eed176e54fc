package compact

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/cmdline"
	"github.com/pleat/pleat/internal/scan/formats"
)

const sourceExtensions = " .go .py .pyi .rs .c .h .cc .cpp .cxx .hpp .java .kt .kts .scala .cs .swift .m .js .mjs .cjs .jsx" +
	" .ts .tsx .mts .cts .vue .svelte .rb .php .pl .lua .sh .bash .zsh .ps1 .ex .exs .erl .hs .ml .clj .dart .zig .r .jl .css .scss" +
	" .hh .mm .cu .fs .groovy .gradle .proto .s .sol "

// NamesSource reports whether the file, or all that the command prints, is
// source code by its name. It needs no output, so redaction can ask first.
// A shell file that is named for its variables does not count.
func NamesSource(command []string, file string) bool {
	return namesOnly(command, file, func(file string) bool { return hasSourceExtension(file) && !namesEnvFile(file) })
}

func namesOnly(command []string, file string, matches func(file string) bool) bool {
	if file == "" {
		files := printedFiles(command)
		return len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return !matches(file) })
	}
	return matches(file)
}

func hasSourceExtension(file string) bool {
	ext := strings.ToLower(filepath.Ext(file))
	return ext != "" && strings.Contains(sourceExtensions, " "+ext+" ")
}

// IsSource reports whether the output is source code, which is never compacted.
// A command that failed may quote code, but what it prints is a report.
func IsSource(in Input) bool {
	return namesOnly(in.Command, in.File, hasSourceExtension) || (in.Exit == nil || *in.Exit == 0) && formats.IsCode(in.Doc)
}

// printedFiles returns the files that a command copies to its output, or nil
// if it prints anything else.
func printedFiles(command []string) []string {
	var files []string
	line := cmdline.Parse(command)
	for _, call := range line.Calls {
		printed := filesPrintedBy(call)
		if len(printed) == 0 {
			return nil
		}
		files = append(files, printed...)
	}
	return files
}

func filesPrintedBy(call cmdline.Call) []string {
	switch call.Program {
	case "cat", "bat", "batcat":
		return operandsOf(call.Args, "-r", "--line-range", "-l", "--language")
	case "head", "tail":
		return operandsOf(call.Args, "-n", "-c", "--lines", "--bytes")
	case "nl":
		return operandsOf(call.Args, "-b", "-v", "-w", "-s")
	case "sed":
		operands := operandsOf(call.Args, "-e", "--expression")
		if !call.Has("-e", "--expression") && len(operands) > 0 {
			operands = operands[1:] // the script
		}
		if call.Has("-n", "--quiet") {
			return operands
		}
	case "git":
		operands := operandsOf(call.Args)
		if len(operands) < 2 || operands[0] != "show" && operands[0] != "cat-file" {
			return nil
		}
		var files []string
		for _, object := range operands[1:] {
			// :/text names a commit by its message.
			if _, file, _ := strings.Cut(object, ":"); file != "" && file[0] != '/' {
				files = append(files, file)
			} else if object != "blob" {
				return nil
			}
		}
		return files
	}
	return nil
}

// operandsOf returns args without flags, and without the values of the flags that take one.
func operandsOf(args []string, valued ...string) []string {
	var operands []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case slices.Contains(valued, arg):
			i++
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		}
	}
	return operands
}
