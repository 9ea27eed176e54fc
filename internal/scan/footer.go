package scan

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
)

var footers = sync.OnceValue(func() (p struct{ countFirst, countLast, passed, total *regexp.Regexp }) {
	const failed, things = `(?:failed|failing|failures?|fail|errors?|errored|broken|panicked)`, `(?:(?:tests?|test cases?|specs?|examples?|subtests?) )?`
	p.countFirst = regexp.MustCompile(`(?i)\b(\d+)(?: of \d+)? +` + things + failed + `\b`)
	p.countLast = regexp.MustCompile(`(?i)\b` + failed + `(?: tests)?[:=\s]+(\d+)\b`)
	p.passed = regexp.MustCompile(`(?i)\b\d+ +` + things + `(?:passed|passing|pass|success(?:es|ful)?|ok)\b|\b(?:passed|passing|pass|ok)[:=\s]+\d+(?:[,;)\s]*$|[,;]|\s+\w+[:=\s]+\d)|` +
		`\bpassed +\] \d+ test|\bran \d+ (?:of \d+ )?(?:tests?|specs?)\b|\b\d+ (?:tests|runs|examples|specs), \d+|\b(?:tests(?: run)?|total)[:=] *\d+|\ball (?:\d+ )?tests (?:passed|successful)|^OK(?: \(\d+ tests?.*)?$`)
	p.total = regexp.MustCompile(`(?i)\b(\d+) +(?:passed|passing|pass|failed|failing|fail|errors?|examples?|runs|tests?\b[^,]*(?: in |$))|\b(?:tests(?: run)?|pass|fail)[:= ]+(\d+)|\bout of (\d+)`)
	return p
})

// isFooter reports whether a line that counts failures counts those of a run, not of one operation.
func isFooter(text string) bool {
	return len(text) < longestName && (saysNothingElse(text) ||
		lines.ContainsAny(strings.ToLower(text), "pass", "tests", "test case", "total", "example", "spec", "runs", "assertions", "failing", "problem", "found ", "generated", "previous error", "ok="))
}

// isPassFooter reports whether a line counts the tests that ran or passed.
func isPassFooter(text string) bool {
	return len(text) < longestName && lines.ContainsAny(text, "ass", "ASS", "ests", "OK", "ok=", "otal", "uccess", "xamples", "runs", "pecs") &&
		!lines.StartsWithAny(lines.TrimIndent(text), "ok ", "not ok ") &&
		(hasCount(text) || strings.HasPrefix(text, "OK") || lines.ContainsAny(text, "ll test", "LL TEST")) && footers().passed.MatchString(text)
}

// hasCount reports whether text has a whole number that stands alone. Few results of single tests do, which spares them a pattern.
func hasCount(text string) bool {
	for i := 0; i < len(text); i++ {
		start := i
		for i < len(text) && (lines.IsWordByte(text[i]) || text[i] == '%' || text[i] == '.' && i+1 < len(text) && lines.IsDigit(text[i+1])) {
			i++
		}
		if i > start && lines.IsNumber(text[start:i]) {
			return true
		}
	}
	return false
}

// footerCounts returns each number that the part's footers may give for its failed tests.
// A runner may count on one line, on neighbouring ones, or once for each file.
func (f *finder) footerCounts() (counts []int) {
	const most = 2000
	sum := func(pattern *regexp.Regexp, text string) (total int) {
		for _, groups := range pattern.FindAllStringSubmatch(text, -1) {
			count, _ := strconv.Atoi(groups[1])
			total += count
		}
		return total
	}
	for _, pattern := range []*regexp.Regexp{footers().countFirst, footers().countLast} {
		byWording, previous, running := map[lines.Template]int{}, 0, 0
		for n := range f.FailureLines(f.segment.Span) {
			if f.Kind(n) < kinds.Failed || f.Kind(n) == kinds.Failed && f.room < 0 || len(counts) > most {
				continue
			}
			text, _ := f.Line(n)
			if !isFooter(text) || !f.sumsUp(n) {
				continue
			}
			if count := sum(pattern, text); count > 0 {
				if n != previous+1 {
					running = 0
				}
				previous, running = n, running+count
				byWording[lines.TemplateOf(text)] += count
				counts = append(counts, count, running)
			}
		}
		counts = slices.AppendSeq(counts, maps.Values(byWording))
	}
	return counts
}

// testsRun returns a number that grows with the tests that the run's last lines count, or 0.
func (r *Report) testsRun() (total int) {
	const tail = 40
	last := r.End()
	for _, text := range r.Doc.Lines(lines.Span{First: last - tail, Last: last}) {
		if kind := kinds.Of(text); isPassFooter(text) || kind == kinds.Summary && isFooter(text) {
			for _, groups := range footers().total.FindAllStringSubmatch(text, -1) {
				count, _ := strconv.Atoi(strings.Join(groups[1:], ""))
				total += count
			}
		}
	}
	return total
}

// LastCount returns the last line that counts failures, or 0.
func (r *Report) LastCount() int {
	for _, n := range slices.Backward(r.Verdicts) {
		if r.Kind(n) == kinds.Summary {
			return n
		}
	}
	return 0
}
