package compact

import (
	"path/filepath"
	"slices"
	"strings"
)

const sourceExtensions = " .go .py .pyi .rs .c .h .cc .cpp .cxx .hpp .java .kt .kts .scala .cs .swift .m .js .mjs .cjs .jsx" +
	" .ts .tsx .vue .svelte .rb .php .pl .lua .sh .bash .zsh .ps1 .ex .exs .erl .hs .ml .clj .dart .zig .r .jl .css .scss "

// NamesSource reports whether the file, or all that the command prints, is
// source code by its name. It needs no output, so redaction can ask first.
func NamesSource(command []string, file string) bool {
	if file == "" && len(command) > 1 && command[0] == "cat" {
		return !slices.ContainsFunc(command[1:], func(arg string) bool { return !NamesSource(nil, arg) })
	}
	ext := strings.ToLower(filepath.Ext(file))
	return ext != "" && strings.Contains(sourceExtensions, " "+ext+" ")
}

// IsSource reports whether the output is source code, which is never compacted.
func IsSource(in Input) bool { return NamesSource(in.Command, in.File) }
