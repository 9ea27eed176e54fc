// Package formats compacts an output by what it looks like: JSON, a diff, a
// table, a log. It omits what is repetitive or mechanical, keeps what is rare,
// and outlines data that is still too large.
package formats

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// An Input is one output and what the reader wants from it.
type Input struct {
	Doc      *lines.Doc
	Failures *scan.Report
	File     string       // the file that the output is a copy of, if any
	Failed   bool         // the command is known to have failed
	Limit    tokens.Count // the size above which the output is folded
	Whole    bool         // keep every row and item that fits
	Terse    bool         // keep few

	size tokens.Count
}

// A Result names the format and says what to omit.
type Result struct {
	Name      string
	Omitted   []render.Omission
	Summarise func(budget tokens.Count) Summary // nil for logs, whose lines the fold ranks
}

// A Summary is a few lines of the data and a description of the rest.
type Summary struct {
	Shown   []lines.Span
	Outline []string
}

// Compact reports false when the output has no format that it knows.
func Compact(in Input) (Result, bool) {
	if in.Doc.Len() == 0 || in.Doc.TestEvents() {
		return Result{}, false
	}
	in.size = tokens.Estimate(in.Doc.Content())
	// Strict grammars come first, so that a loose one never claims their input.
	for _, format := range [...]func(Input) (Result, bool){
		jsonDocument, jsonLines, xmlDocument, diff, sqlScript, yamlDocuments, markdown, separatedValues, alignedTable, logText,
	} {
		if result, ok := format(in); ok {
			return result, true
		}
	}
	return Result{}, false
}

func (in Input) oversized() bool { return in.size > in.Limit }

func (in Input) hasExtension(extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(in.File)))
}

// Data under these sizes costs less than the call that would fetch a hidden
// row. Both are guesses; a file's is larger because its reader may edit it.
const (
	smallData     tokens.Count = 2000
	smallDataFile tokens.Count = 8000
)

// thins reports whether count like items, of which usual make a long list, are
// better omitted than shown.
func (in Input) thins(count, usual int) bool {
	switch {
	case in.Whole:
		return false
	case in.oversized() || in.Terse:
		return count >= max(4, usual/4)
	case in.File != "":
		return in.size > smallDataFile && count >= 2*usual
	}
	return in.size > smallData && count >= usual
}

// data completes the result for a format that has an outline. When little is
// left of an oversized input, the outline comes with that remainder, because
// it describes the items that a marker only counts.
func (in Input) data(name string, omitted []render.Omission, describe func(*page)) Result {
	const little tokens.Count = 450
	result := Result{Name: name, Omitted: omitted}
	var rest []lines.Span
	if in.oversized() && len(omitted) > 0 && in.fits(omitted, little) {
		rest, result.Omitted = in.remainder(omitted), nil
	}
	result.Summarise = func(budget tokens.Count) Summary {
		p := newPage(in, budget)
		if budget >= 2*little {
			for _, span := range rest {
				p.show(span)
			}
		}
		describe(p)
		return p.Summary
	}
	return result
}

func (in Input) remainder(omitted []render.Omission) []lines.Span {
	return lines.Complement(spansOf(omitted), in.Doc.All())
}

func spansOf(omitted []render.Omission) []lines.Span {
	spans := make([]lines.Span, len(omitted))
	for i, o := range omitted {
		spans[i] = o.Span
	}
	return spans
}

// fits reports whether the display without omitted takes at most limit.
func (in Input) fits(omitted []render.Omission, limit tokens.Count) bool {
	for _, span := range in.remainder(omitted) {
		if limit -= markerCost + tokens.Estimate(in.Doc.Slice(span)); limit < 0 {
			return false
		}
	}
	return true
}

// sample returns up to count lines that are not blank, spread over the output.
// Long ones are cut, as their start is enough to tell a format.
func (in Input) sample(count int) (numbers []int, texts []string) {
	// An odd step does not fall in with records of two or four lines.
	for n := 1; n <= in.Doc.Len(); n += in.Doc.Len()/count | 1 {
		if in.Failures.Kind(n) != scan.Blank {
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
		if kind := in.Failures.Kind(n); kind == scan.Pass || kind == scan.Scaffold || kind.IsFailure() {
			verdicts++
		}
	}
	return in.Failed || verdicts*2 > len(numbers)
}

const byteOrderMark = "\ufeff"

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func indentOf(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }

func isDigit(c byte) bool { return c-'0' < 10 }

// extend omits line n as one more of kind, in the last omission if that ends just above it.
func extend(omitted []render.Omission, n int, kind string) []render.Omission {
	if last := len(omitted) - 1; last >= 0 && omitted[last].Last == n-1 && omitted[last].Kind == kind {
		omitted[last].Last++
		omitted[last].Count++
		return omitted
	}
	return append(omitted, render.Omission{Span: lines.One(n), Kind: kind, Count: 1})
}
