// Package formats reads an output by what it looks like: source code, JSON, a
// diff, a table, a log. It finds what is repetitive or mechanical, and the errors
// in data, and it describes what is too large to show.
package formats

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// An Input is one output and what the reader wants from it.
type Input struct {
	Doc   *lines.Doc
	Kinds *kinds.Table
	// Files are those that the output is a copy of, and FirstLine the line of the file that comes first, if known.
	Files     []string
	FirstLine int
	Help      bool      // the command asked for a help page
	Failed    bool      // the command is known to have failed
	Limit     rank.Size // the size above which the output is folded
	Whole     bool      // keep every row and item that fits
	Terse     bool      // keep few

	size rank.Size
}

// A Result names the format and says what it can do without.
type Result struct {
	Name    string
	Omitted []render.Omission
	// Describe fills a page for an output that is too large. A summary of data takes
	// about brief; a table of contents takes what it needs. It is nil for logs.
	Describe func(page *rank.Page, brief rank.Size)
	// Errors are the failures that data reports. Only Describe knows how to tell them.
	Errors []Error
	// Quotes is set for source, diffs and documents, which may mention errors but report none.
	Quotes bool
	// Routine is set for the log of an install or of progress.
	Routine bool
}

// An Error is a failure inside data: a failed case of a test report, or a record with an error.
type Error struct {
	lines.Span
	// Name and Scope are those of a test, if it is one.
	Name, Scope string
	Message     string
}

// Read reports false when the output has no format that it knows.
func Read(in Input) (Result, bool) {
	if in.Doc.Len() == 0 || in.Doc.TestEvents() {
		return Result{}, false
	}
	in.size = rank.SizeOf(in.Doc.Content())
	// Strict grammars come first, so that a loose one never claims their input.
	for _, format := range [...]func(Input) (Result, bool){
		namedText, jsonDocument, jsonLines, xmlDocument, diff, sqlScript, sourceCode, yamlDocuments, document, separatedValues, alignedTable, logText,
	} {
		if result, ok := format(in); ok {
			return result, true
		}
	}
	return Result{}, false
}

// ReadLog is [Read] for an output that is known to be a log.
func ReadLog(in Input) Result {
	in.size = rank.SizeOf(in.Doc.Content())
	result, _ := logText(in)
	return result
}

func (in Input) oversized() bool { return !in.size.Fits(in.Limit) }

func (in Input) isFile() bool { return len(in.Files) > 0 }

func (in Input) hasExtension(extensions ...string) bool {
	return slices.ContainsFunc(in.Files, func(file string) bool { return slices.Contains(extensions, strings.ToLower(filepath.Ext(file))) })
}

// thins reports whether count like items, of which usual make a long list, are
// better omitted than shown.
func (in Input) thins(count, usual int) bool {
	return !in.Whole && (in.oversized() || in.Terse) && count >= max(4, usual/4)
}

// data completes the result for a format that has an outline. What is left after
// omitted is shown if it fits. When that is little, the outline comes with it,
// because it describes the items that a marker only counts.
func (in Input) data(name string, omitted []render.Omission, describe func(*page)) Result {
	const little tokens.Count = 450
	return Result{Name: name, Omitted: omitted, Describe: func(whole *rank.Page, brief rank.Size) {
		if len(omitted) > 0 && whole.Show(in.remainder(omitted)...) && (whole.Spent().Tokens > little || !in.oversized()) {
			return
		}
		whole.UpTo(brief, func() { describe(&page{whole, in}) })
	}}
}

func (in Input) remainder(omitted []render.Omission) []lines.Span {
	return lines.Complement(render.Spans(omitted), in.Doc.All())
}

// sample returns up to count lines that are not blank, spread over the output.
// Long ones are cut, as their start is enough to tell a format.
func (in Input) sample(count int) (numbers []int, texts []string) {
	// An odd step does not fall in with records of two or four lines.
	for n := 1; n <= in.Doc.Len(); n += in.Doc.Len()/count | 1 {
		if in.Kinds.Kind(n) != kinds.Blank {
			text := in.Doc.Text(n)
			numbers, texts = append(numbers, n), append(texts, text[:min(len(text), 400)])
		}
	}
	return numbers, texts
}

// reportsRun tells the output of tests or of a broken build from data whose
// lines happen to have the same shape.
func (in Input) reportsRun() bool {
	numbers, _ := in.sample(32)
	verdicts := 0
	for _, n := range numbers {
		if kind := in.Kinds.Kind(n); kind == kinds.Pass || kind == kinds.Scaffold || kind.IsFailure() {
			verdicts++
		}
	}
	return in.Failed || verdicts*2 > len(numbers)
}

const byteOrderMark = "\ufeff"
