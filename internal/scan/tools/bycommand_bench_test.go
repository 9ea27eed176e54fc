package tools

import (
	"strings"
	"testing"
)

func BenchmarkLargeToolOutput(b *testing.B) {
	for _, name := range []string{"go-test-verbose", "go-test-json", "pytest-verbose", "unittest-failures", "jest-verbose", "make-gcc", "maven-test", "git-ls-files", "git-log", "grep-recursive"} {
		f := readToolFixture(b, name)
		output := f.stderr + f.stdout
		in := toolInput(strings.Repeat(output, 16<<20/len(output)), &f.Exit, f.Argv...)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(in.Doc.Content())))
			for b.Loop() {
				byCommand(in)
			}
		})
	}
}
