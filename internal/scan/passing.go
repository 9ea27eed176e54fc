package scan

import (
	"strings"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/scan/rules"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// fewPassing is how many passing lines make a test run, rather than a checklist.
const fewPassing = 8

// passingLines omits the lines that only say that a test started or passed, for any runner.
// The last ones stay if the run has no footer: they say how far it got.
func (f *finder) passingLines() (omitted []render.Omission) {
	const tail, footerReach = 3, 30
	end := f.above(f.segment.Last + 1)
	hasFooter := false
	for _, text := range f.Doc.Lines(lines.Span{First: max(f.segment.First, end-footerReach), Last: end}) {
		hasFooter = hasFooter || isPassFooter(text)
	}
	if !hasFooter && f.segment.role != Log && !f.testsFailed() {
		return nil
	}
	if !hasFooter && len(f.found) == 0 || f.run.Exit != nil && rules.WasStopped(*f.run.Exit) {
		end -= tail
	}
	var passing []lines.Span
	count := 0
	for n, text := range f.Doc.Lines(lines.Span{First: f.segment.First, Last: min(end, f.segment.Last-1)}) {
		if kind := f.Kind(n); f.isFree(n) && kind >= kinds.Pass && kind <= kinds.Trouble && !kind.IsFrame() && (kind == kinds.Pass || passesByShape(text)) && !isPassFooter(text) {
			if count++; len(passing) == 0 || passing[len(passing)-1].Last < n-1 {
				passing = append(passing, lines.One(n))
			}
			passing[len(passing)-1].Last = n
		}
	}
	if count < fewPassing {
		return nil
	}
	isPassing := lines.Covering(passing)
	sheet := rules.NewLeanSheet(f.Doc.Part(f.segment.Span))
	omit := func(span lines.Span, kind string, count int) {
		sheet.Omit(lines.Span{First: span.First - f.segment.First + 1, Last: span.Last - f.segment.First + 1}, kind, count)
	}
	for _, span := range passing {
		for n, text := range f.Doc.Lines(span) {
			switch {
			case !announcesTest(text):
				omit(lines.Span{First: n, Last: f.passingDetails(n)}, "passing tests", 1)
			case isPassing(f.below(n)) || f.Kind(n+1) == kinds.Failed:
				omit(lines.One(n), "", 0) // otherwise it says whose output follows
			}
		}
	}
	for _, n := range f.idleHeadings(passing) {
		omit(lines.One(n), "", 0)
	}
	return shift(sheet.Doc, sheet.Omissions(func(int) bool { return false }))
}

func announcesTest(text string) bool {
	return lines.StartsWithAny(lines.TrimIndent(text), "=== ", "[ RUN ", "# Subtest: ", "Start ")
}

// passingDetails returns the end of the YAML that TAP may put under a passing test.
func (f *finder) passingDetails(n int) int {
	if opening, _ := f.Line(n + 1); opening != "---" {
		return n
	}
	for at := n + 2; f.isFree(at); at++ {
		if text, _ := f.Line(at); text == "..." {
			return at
		} else if !isField(text) {
			break
		}
	}
	return n
}

// passesByShape matches a result with a verdict at one end, or a row of dots.
func passesByShape(text string) bool {
	const verdicts = "ok OK Ok pass PASS passed PASSED Passed SUCCESS success"
	if len(text) > longestName {
		return false
	}
	isNoise := func(word string) bool {
		return lines.IsDigit(word[0]) || word[0] == '<' || lines.Among(word, "ms s sec secs seconds /")
	}
	// Only the words at the ends count, so the line is not split.
	rest, last := cutLastWord(text)
	for last != "" && isNoise(last) {
		rest, last = cutLastWord(rest)
	}
	first, after := cutFirstWord(text[:len(rest)+len(last)])
	second, _ := cutFirstWord(after)
	_, beforeLast := cutLastWord(rest)
	switch {
	case second == "":
		return len(first) >= 20 && strings.Trim(first, ".·sS") == ""
	case last == "." && beforeLast == "=", first == "+" && strings.HasPrefix(lines.TrimIndent(text), "[+] "):
		return true
	}
	return lines.Among(first, verdicts) && second != "=" || lines.Among(strings.TrimLeft(strings.TrimSuffix(last, "."), "."), verdicts)
}

var partsWords = [256]bool{' ': true, '\t': true, '[': true, ']': true, '(': true, ')': true, ':': true}

func cutFirstWord(text string) (word, after string) {
	for text != "" && partsWords[text[0]] {
		text = text[1:]
	}
	end := 0
	for end < len(text) && !partsWords[text[end]] {
		end++
	}
	return text[:end], text[end:]
}

func cutLastWord(text string) (before, word string) {
	for text != "" && partsWords[text[len(text)-1]] {
		text = text[:len(text)-1]
	}
	start := len(text)
	for start > 0 && !partsWords[text[start-1]] {
		start--
	}
	return text[:start], text[start:]
}

// idleHeadings returns the titles under which everything passed. A title stands right
// above its results, and is known by being one of several that are set alike.
func (f *finder) idleHeadings(passing []lines.Span) (headings []int) {
	const several = 3
	type layout struct {
		indent int
		start  string
	}
	byLayout := map[layout][]int{}
	for _, results := range passing {
		first, n, after := results.First, results.First-1, results.Last+1
		if !f.isFree(n) || f.Kind(n) == kinds.Blank || f.Kind(n) >= kinds.Error {
			continue
		}
		text, indent := f.Line(n)
		_, inner := f.Line(first)
		_, next := f.Line(after)
		allPassed := f.Kind(after) == kinds.Blank || next <= indent && inner > indent
		switch {
		case strings.HasPrefix(text, "# ") && (allPassed || strings.HasPrefix(f.Doc.Text(after), "# ")) && !strings.HasPrefix(f.Doc.Text(n-1), "#"):
			byLayout[layout{indent, "#"}] = append(byLayout[layout{indent, "#"}], n)
		case !allPassed:
		case indent > 0 && inner > indent:
			byLayout[layout{indent, ""}] = append(byLayout[layout{indent, ""}], n)
		case f.Kind(n-1) == kinds.Blank && lines.EndsWithAny(text, "***", "===", "---"):
			byLayout[layout{0, firstWord(text)}] = append(byLayout[layout{0, firstWord(text)}], n)
		}
	}
	for _, alike := range byLayout {
		if len(alike) >= several {
			headings = append(headings, alike...)
		}
	}
	return headings
}
