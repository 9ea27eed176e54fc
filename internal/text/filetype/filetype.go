// Package filetype says what a file holds, by its name alone.
package filetype

import (
	"path/filepath"
	"strings"
)

const sourceExtensions = " .go .py .pyi .rs .c .h .cc .cpp .cxx .hpp .java .kt .kts .scala .cs .swift .m .js .mjs .cjs .jsx" +
	" .ts .tsx .mts .cts .vue .svelte .rb .php .pl .pm .lua .sh .bash .zsh .ps1 .ex .exs .erl .hs .ml .clj .dart .zig .r .jl .css .scss" +
	" .hh .mm .cu .fs .groovy .gradle .proto .s .sol .tcl .el .vim .nim .hxx .inl .ipp .pyx .pxd .rake .gemspec .astro .less .sass" +
	" .vb .fsx .elm .cr .asm .cljs .hrl .mli .graphql .gql .thrift .bzl .cmake .f90 .pas .coffee "

const documentExtensions = " .md .markdown .mdx .rst .adoc .html .tex .toml .yaml .yml .txtar .snap .golden "

const settingsExtensions = " .json .jsonc .xml .plist .config .properties .ini .cfg .conf .cnf .env .tf .tfvars .tfstate .hcl" +
	" .sql .csv .txt .log .netrc .npmrc .pypirc .tpl "

// IsSource reports whether file is a program's source code.
func IsSource(file string) bool { return hasExtension(file, sourceExtensions) }

// IsDocument reports whether file is prose or settings. It may quote a tool's output, but is not a log.
func IsDocument(file string) bool { return hasExtension(file, documentExtensions) }

// IsKnown reports whether file has the extension of some kind of text.
func IsKnown(file string) bool {
	return IsSource(file) || IsDocument(file) || hasExtension(file, settingsExtensions)
}

func hasExtension(file, extensions string) bool {
	extension := strings.ToLower(filepath.Ext(file))
	return extension != "" && strings.Contains(extensions, " "+extension+" ")
}
