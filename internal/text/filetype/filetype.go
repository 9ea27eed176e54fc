// Package filetype says what a file holds, by its name alone.
package filetype

import (
	"path/filepath"
	"strings"
)

const sourceExtensions = " .go .py .pyi .rs .c .h .cc .cpp .cxx .hpp .java .kt .kts .scala .cs .swift .m .js .mjs .cjs .jsx" +
	" .ts .tsx .mts .cts .vue .svelte .rb .php .pl .pm .lua .sh .bash .zsh .ps1 .ex .exs .erl .hs .ml .clj .dart .zig .r .jl .css .scss" +
	" .hh .mm .cu .fs .groovy .gradle .proto .s .sol .tcl .el .vim .nim "

const documentExtensions = " .md .markdown .mdx .rst .adoc .html .tex .toml .yaml .yml .txtar .snap .golden "

// IsSource reports whether file is a program's source code.
func IsSource(file string) bool { return hasExtension(file, sourceExtensions) }

// IsDocument reports whether file is prose or settings. It may quote a tool's output, but is not a log.
func IsDocument(file string) bool { return hasExtension(file, documentExtensions) }

func hasExtension(file, extensions string) bool {
	extension := strings.ToLower(filepath.Ext(file))
	return extension != "" && strings.Contains(extensions, " "+extension+" ")
}
