package query

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/internal/failure"
	"github.com/pleat/pleat/internal/lines"
)

// A fault is one failing test or error of a run.
type fault struct {
	Span
	line   int // names it
	detail int // explains it, or 0
	// identity is the same for it in any run. wording also has what an edit may
	// change without fixing it: the values in its message.
	identity, wording string
}

const (
	// maxFaults bounds the work on an output that is nothing but errors.
	maxFaults = 50_000
	// maxReport is how long one test's report may be.
	maxReport        = 200
	maxIdentityBytes = 600
)

// faults lists the failures of an output, each once however often it is reported.
func faults(doc *lines.Doc) (found []fault, complete bool) {
	f := faultFinder{doc: doc, report: failure.Scan(doc), seen: map[string]int{}}
	for n := 1; n <= doc.Len(); n++ {
		if len(f.found) == maxFaults {
			return f.found, false
		}
		switch kind := f.report.Kind(n); {
		case kind == failure.Failed || kind > failure.Pass && f.isReportTitle(n):
			n = f.addTest(n)
		case kind == failure.Cause:
			f.addError(n)
		}
	}
	return f.found, true
}

type faultFinder struct {
	doc    *lines.Doc
	report *failure.Report
	found  []fault
	// seen finds a test in found by its name or the end of it, and an error by its text.
	seen map[string]int
}

func (f *faultFinder) text(n int) string {
	text := strings.TrimSpace(f.doc.Text(n))
	return strings.TrimPrefix(text[:min(len(text), maxIdentityBytes)], "##[error]")
}

// isReportTitle recognises "___ test_name ___" and "---- name stdout ----".
func (f *faultFinder) isReportTitle(n int) bool {
	if raw := f.doc.Raw(n); !strings.Contains(raw, "___") && !strings.Contains(raw, "----") {
		return false
	}
	text := f.text(n)
	return strings.HasPrefix(text, "___") && strings.HasSuffix(text, "___") && strings.Trim(text, "_ ") != "" && !strings.Contains(text, "coverage: ") ||
		strings.HasPrefix(text, "---- ") && strings.HasSuffix(text, " stdout ----")
}

// addTest records the test named on line n, and returns the last line of its report.
func (f *faultFinder) addTest(n int) int {
	test := f.readReport(n)
	name, message, _ := strings.Cut(f.text(n), " - ")
	if strings.HasPrefix(name, "not ok") {
		name, message = f.text(n), ""
	}
	words := nameWords(name)
	if len(words) == 0 {
		return n
	}
	if test.detail > 0 {
		message = f.text(test.detail)
	}
	test.identity, test.wording = strings.Join(words, " "), withoutPositions(steady(message))
	// A runner may name a test in full in one place and by its last words in another.
	i, seen := f.seen[test.identity]
	for from := 1; !seen && from < len(words); from++ {
		short := strings.Join(words[from:], " ")
		i, seen = f.seen[short]
		seen = seen && f.found[i].identity == short && f.abbreviates(f.found[i].line)
	}
	if seen && len(f.found[i].identity) > len(test.identity) && !f.abbreviates(n) {
		seen = false
	}
	switch {
	case !seen:
		i, f.found = len(f.found), append(f.found, test)
	case f.found[i].detail == 0 && test.detail > 0:
		f.found[i].Span, f.found[i].detail, f.found[i].wording = test.Span, test.detail, test.wording
	}
	if len(test.identity) > len(f.found[i].identity) {
		f.found[i].identity, f.found[i].line = test.identity, n
	}
	f.seen[test.identity] = i
	for from := 1; from < len(words); from++ {
		if short := strings.Join(words[from:], " "); f.seen[short] == 0 {
			f.seen[short] = i
		}
	}
	return test.Last
}

// abbreviates reports whether line n is of a kind that leaves out a test's file or suite.
func (f *faultFinder) abbreviates(n int) bool {
	return f.isReportTitle(n) || strings.IndexAny(f.text(n), "✕✗✘×✖") == 0
}

// readReport finds the lines that explain the test on line n.
func (f *faultFinder) readReport(n int) fault {
	test := fault{Span: lines.One(n), line: n}
	titled, best := f.isReportTitle(n), failure.Plain
	include := func(at int) {
		test.Span = Span{First: min(test.First, at), Last: max(test.Last, at)}
		if kind := f.report.Kind(at); kind > best && kind >= failure.Detail {
			test.detail, best = at, kind
		}
	}
	indent := blockFinder{f.doc}.indent
	for at := n + 1; at <= min(f.doc.Len(), n+maxReport); at++ {
		kind := f.report.Kind(at)
		// An error at the margin is another failure, unless it ends a traceback.
		apart := kind == failure.Cause && !titled && indent(at) == 0 && indent(at-1) <= 0 && !strings.HasPrefix(f.text(at), "Traceback")
		if apart || kind >= failure.Failed || kind == failure.Pass || kind == failure.Scaffold || f.isReportTitle(at) || isHeading(f.text(at)) {
			break
		}
		if kind > failure.Plain || indent(at) > indent(n) && at == test.Last+1 {
			include(at)
		}
	}
	// go test -v prints a test's messages before its verdict.
	if test.Last == n && strings.HasPrefix(f.text(n), "--- FAIL") {
		for at := n - 1; at >= max(1, n-maxReport) && indent(at) > 0 && f.report.Kind(at) > failure.Pass && f.report.Kind(at) < failure.Failed; at-- {
			include(at)
		}
	}
	return test
}

func (f *faultFinder) addError(n int) {
	text := f.text(n)
	if strings.HasPrefix(text, "Traceback") || text == "" {
		return
	}
	// Some tools name the file on the line below, and some as a heading.
	if below := f.text(n + 1); strings.HasPrefix(below, "--> ") {
		text += " " + below
	} else if text[0]-'0' < 10 {
		text = f.fileAbove(n) + ":" + text
	}
	text = steady(text)
	if _, repeated := f.seen[text]; repeated {
		return
	}
	f.seen[text] = len(f.found)
	span := lines.One(n)
	for _, at := range block(f.doc, n) {
		if kind := f.report.Kind(at); kind < failure.Cause && kind != failure.Warning && (at > n || isFrame(kind)) {
			span = Span{First: min(span.First, at), Last: max(span.Last, at)}
		}
	}
	wording := withoutPositions(text)
	f.found = append(f.found, fault{Span: span, line: n, identity: patterns().number.ReplaceAllString(wording, "#"), wording: wording})
}

func (f *faultFinder) fileAbove(n int) string {
	if head := (blockFinder{f.doc}).parent(n); head > 0 {
		return f.text(head)
	}
	return ""
}

var patterns = sync.OnceValue(func() (p struct{ unsteady, position, number, ordinal *regexp.Regexp }) {
	p.unsteady = regexp.MustCompile(strings.Join([]string{
		`\d{4}[-/]\d\d[-/]\d\d(?:[T ]?\d\d:\d\d[\d:.,]*Z?)?|\b\d\d?:\d\d:\d\d(?:[.,]\d+)?`, // dates and times
		`\b(?:\d+[hm])*\d+(?:\.\d+)? ?(?:[nuµm]?s|secs?|seconds?|min)\b`,                   // durations
		`\b0x[0-9a-fA-F]+|@[0-9a-f]{6,}\b|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b[0-9a-f]{12,}\b`,
		`(?:localhost|\d+\.\d+\.\d+\.\d+|\]):\d{4,5}\b`,                                        // ports
		`(?:/tmp|/var/folders/\S+/T|\\Temp)[/\\][\w.-]+(?:/pytest-\d+)?`,                       // temp folders
		`\[ *\d+%\]|[(\[] *\d+ */ *\d+[)\]]|\[gw\d+\]|\(\d{3,}\)|\b(?:pid|goroutine)[ =:]*\d+`, // progress, workers, threads
	}, "|"))
	p.position = regexp.MustCompile(`(\.\w+)(?::\d+)+|(\.\w+)\(\d+(?:,\d+)?\)|\bline \d+`)
	p.number = regexp.MustCompile(`\b\d+(?:\.\d+)*\b`)
	p.ordinal = regexp.MustCompile(`^(?:not ok \d+|\d+\)|#\d+ [\d.]+|TRY \d+)`)
	return p
})

// steady removes what differs between two runs of the same code.
func steady(text string) string {
	if strings.ContainsAny(text, "0123456789/") {
		text = patterns().unsteady.ReplaceAllString(text, " ")
	}
	return strings.Join(strings.Fields(text), " ")
}

// withoutPositions removes the line numbers that any edit above them shifts.
func withoutPositions(text string) string { return patterns().position.ReplaceAllString(text, "$1$2") }

// nameWords returns the name on a line that says that a test failed, without that verdict.
func nameWords(text string) []string {
	text = patterns().ordinal.ReplaceAllString(text, "")
	text = strings.NewReplacer("ERROR at setup of ", "", "ERROR at teardown of ", "", "ERROR collecting ", "", " stdout ----", "").Replace(text)
	words := strings.FieldsFunc(withoutPositions(steady(text)), func(r rune) bool { return strings.ContainsRune(" :.()[]›>✕✗✘×✖●❌", r) })
	words = slices.DeleteFunc(words, func(word string) bool {
		return strings.Trim(word, "-_=") == "" || slices.Contains([]string{"FAIL", "FAILED", "ERROR", "fail", "test"}, word)
	})
	return words
}
