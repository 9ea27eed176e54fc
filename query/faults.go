package query

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/text/lines"
)

// A fault is one failing test or error of a run.
type fault struct {
	Span
	line   int // names it
	detail int // explains it, or 0
	// identity is the same for it in any run. wording also has what an edit may
	// change without fixing it: the values in its message.
	identity, wording string
	short             bool // identity lacks the test's file or suite
	// scope is a test's Go package or suite, where its line does not say.
	scope string
	// source is the code that a compiler quotes, which tells like errors apart.
	source string
	// stops is set for an error or panic, after which a run may skip its tests.
	stops bool
}

const (
	// maxReports bounds the work on an output that is nothing but errors.
	maxReports       = 10_000
	maxReportLines   = 500
	maxWordingLines  = 12
	maxIdentityBytes = 600
)

// faults lists the failures of an output, each once however often it is
// reported. A bare verdict counts only when nothing else explains it.
func faults(doc *lines.Doc) (found []fault, complete bool) {
	f := faultFinder{doc: doc, report: scan.Scan(doc), known: map[string]int{}, logs: map[string]Span{}, suites: map[string]bool{}}
	read := 0
	for n, text := range doc.Lines(doc.All()) {
		if f.reports > maxReports {
			break
		}
		if text = strings.TrimSpace(text); n > read && (f.report.Kind(n).IsFailure() || mayMention(text) || strings.HasPrefix(text, "===") || strings.HasPrefix(text, "# Subtest: ")) {
			read = f.read(n)
		}
	}
	if len(f.found) == 0 {
		for _, n := range f.verdicts[:min(len(f.verdicts), maxReports)] {
			f.addError(n)
		}
	}
	return f.found, f.reports <= maxReports
}

type faultFinder struct {
	doc      *lines.Doc
	report   *scan.Report
	found    []fault
	verdicts []int
	reports  int // of failures, so far
	// known finds a test in found by its name or the end of it, and an error by its text.
	known map[string]int
	// logs are what each Go test printed last, which -v shows before its verdict.
	logs   map[string]Span
	suites map[string]bool
	file   string // of the jest tests that follow
	// open are the suites round the current line of a node or TAP report.
	open []suite
	// unscoped is where in found the tests of the current Go package start.
	unscoped int
	// inPytestReport is set under a heading whose errors all belong to the tests that the summary names.
	inPytestReport bool
}

type suite struct {
	name   string
	indent int
}

func (f *faultFinder) text(n int) string {
	text := strings.TrimSpace(f.doc.Text(n))
	return strings.TrimPrefix(text[:min(len(text), maxIdentityBytes)], "##[error]")
}

func (f *faultFinder) indent(n int) int { return blockFinder{f.doc}.indent(n) }

// read takes what starts on line n, and returns its last line.
func (f *faultFinder) read(n int) int {
	kind, text := f.report.Kind(n), f.text(n)
	if name, ok := goTestAt(text); ok {
		return f.readGoLog(n, name)
	}
	f.follow(n, text)
	m, mentioned := readMention(text)
	if kind <= scan.Scaffold || !mentioned && (!kind.IsFailure() || isAside(text) || f.inPytestReport) {
		return n
	}
	switch f.reports++; {
	case !mentioned && kind > scan.Failed, (!mentioned || strings.HasPrefix(text, "✖")) && isVerdict(text): // ✖ also marks totals
		f.verdicts = append(f.verdicts, n)
	case mentioned:
		return f.addTest(n, m)
	case kind == scan.Failed:
		return f.addTest(n, mention{words: nameWords(text)})
	default:
		f.addError(n)
	}
	return n
}

// follow keeps track of the file, suite, package or section that line n opens or closes.
func (f *faultFinder) follow(n int, text string) {
	f.open = slices.DeleteFunc(f.open, func(s suite) bool { return s.indent >= f.indent(n) })
	switch words := strings.Fields(text); {
	case len(words) < 2:
	case words[0] == "▶":
		f.open = append(f.open, suite{strings.Join(words[1:], " "), f.indent(n)})
		f.suites[strings.Join(nameWords(text)[1:], " ")] = true
	case strings.HasPrefix(text, "# Subtest: "):
		f.open = append(f.open, suite{strings.Join(words[2:], " "), f.indent(n)})
	case strings.HasPrefix(text, "FAIL "):
		f.file = words[1]
	case strings.HasPrefix(text, "FAIL\t"):
		for ; f.unscoped < len(f.found); f.unscoped++ {
			if test := &f.found[f.unscoped]; strings.HasPrefix(f.text(test.line), "--- FAIL") {
				test.scope = words[1]
				delete(f.known, test.identity)
			}
		}
		clear(f.logs)
		clear(f.suites)
	case strings.HasPrefix(text, "====="):
		f.inPytestReport = words[1] == "FAILURES" || words[1] == "ERRORS"
	}
}

// isAside recognises lines that have the shape of an error but report none.
func isAside(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	return first == "Traceback" || strings.Contains(first, ".py::") || strings.Contains(text, ": warning: ") ||
		strings.HasPrefix(text, "The above exception") || strings.HasPrefix(text, "During handling of")
}

func goTestAt(text string) (name string, ok bool) {
	for _, lead := range [...]string{"=== RUN ", "=== CONT ", "=== NAME "} {
		if name, ok = strings.CutPrefix(text, lead); ok {
			break
		}
	}
	return strings.TrimSpace(name), ok
}

func (f *faultFinder) readGoLog(n int, name string) int {
	last := n
	for last < f.doc.Len() && f.indent(last+1) > 0 && !strings.HasPrefix(f.text(last+1), "--- ") {
		last++
	}
	if last > n {
		f.logs[name] = Span{First: n + 1, Last: last}
	}
	return last
}

// addTest records the test mentioned on line n, and returns the last line of its report.
func (f *faultFinder) addTest(n int, m mention) int {
	text := f.text(n)
	test := fault{Span: Span{First: n, Last: f.reportEnd(n, m.style.title)}, line: n, short: m.style.short}
	end, body := test.Last, Span{First: n + 1, Last: test.Last}
	if strings.HasPrefix(text, "● ") {
		m.words = append(nameWords(f.file), m.words...)
	}
	isSuite := f.suites[strings.Join(m.words, " ")]
	for _, s := range slices.Backward(f.open) {
		m.words, test.scope = append(nameWords(s.name), m.words...), cmp.Or(test.scope, s.name)
	}
	test.identity, test.stops = strings.Join(m.words, " "), strings.HasPrefix(f.text(n+1), "panic: ")
	rest, isGo := strings.CutPrefix(text, "--- FAIL: ")
	if isGo {
		name, _, _ := strings.Cut(rest, " ")
		f.suites[path.Dir(name)] = true
		if log, logged := f.logs[name]; logged && end == n {
			body, test.First = log, log.First
		}
		if body.First > body.Last && (f.suites[name] || f.indent(n+1) > f.indent(n)) {
			return end // only its subtests failed
		}
		// With -json, the panic of a subtest comes after its parent's verdict.
		if last := len(f.found) - 1; test.stops && f.suites[name] && last >= 0 && f.found[last].detail == 0 {
			sub := &f.found[last]
			sub.Last, sub.stops = end, true
			sub.detail, sub.wording = f.explain(body, true)
			return end
		}
	}
	if !isGo && isSuite && end == n || strings.Contains(f.doc.Slice(test.Span), "'subtestsFailed'") {
		return end
	}
	test.detail, test.wording = f.explain(body, isGo)
	test.wording = cmp.Or(test.wording, withoutPositions(steady(m.message)))
	f.merge(test, m.words)
	return end
}

// reportEnd returns the last line that explains the test on line n.
func (f *faultFinder) reportEnd(n int, titled bool) int {
	last, depth := n, f.indent(n)
	for at := n + 1; at <= min(f.doc.Len(), n+maxReportLines); at++ {
		kind, text := f.report.Kind(at), f.text(at)
		_, mentioned := readMention(text)
		inside := f.indent(at) > depth
		switch {
		case text == "":
			continue
		case mentioned, kind == scan.Scaffold, strings.HasPrefix(text, "--- "), strings.HasPrefix(text, "==="):
			return last
		case !inside && (kind >= scan.Failed || kind == scan.Pass || strings.HasPrefix(text, "[INFO]") || kind == scan.Cause && isVerdict(text)):
			return last
		case at == n+1 && strings.HasPrefix(text, "panic: "):
			last, titled = at, true
		case !inside && !titled:
			return last
		case inside || kind > scan.Plain:
			last = at
		}
	}
	return last
}

// explain returns the line of a report that says most, and the wording of all that
// say anything. A Go test's log has no mark on its errors, which tend to come last.
func (f *faultFinder) explain(body Span, lastWins bool) (detail int, wording string) {
	var said []string
	best := scan.Blank
	for n := body.First; n <= body.Last; n++ {
		kind, text := min(f.report.Kind(n), scan.Cause), f.text(n)
		switch {
		case kind == scan.Blank || isAside(text):
			continue
		case strings.HasPrefix(text, "E  "): // pytest's own mark outranks the source that it quotes
			kind = scan.Failed
		}
		// These only introduce the message under them.
		if kind == scan.Cause && n < body.Last && (text == "error: |-" || strings.HasPrefix(text, "thread '")) {
			n++
		}
		if kind >= scan.Detail && len(said) < maxWordingLines {
			said = append(said, withoutPositions(steady(strings.TrimPrefix(f.text(n), "E  "))))
		}
		// With no message in the report, its last line is the best guess.
		if kind = max(kind, scan.Warning); kind > best || kind == best && (lastWins || best == scan.Warning) {
			detail, best = n, kind
		}
	}
	if detail > 0 && len(said) == 0 {
		said = append(said, withoutPositions(steady(f.text(detail))))
	}
	return detail, strings.Join(said, "\n")
}

// merge adds a test, or what this mention adds to an earlier one. A runner may
// name a test in full in one place and by its last words in another.
func (f *faultFinder) merge(test fault, words []string) {
	endings := make([]string, len(words))
	for from := range words {
		endings[from] = strings.Join(words[from:], " ")
	}
	same := slices.IndexFunc(endings, func(ending string) bool {
		i, ok := f.known[ending]
		if ok && f.found[i].identity == ending {
			return ending == test.identity || f.found[i].short
		}
		return ok && ending == test.identity && test.short
	})
	i := len(f.found)
	if same < 0 {
		f.found = append(f.found, test)
	} else {
		i = f.known[endings[same]]
	}
	first := &f.found[i]
	if first.detail == 0 && test.detail > 0 {
		first.Span, first.detail, first.wording = test.Span, test.detail, test.wording
	}
	first.wording = cmp.Or(first.wording, test.wording)
	if len(test.identity) > len(first.identity) {
		first.identity, first.line, first.short = test.identity, test.line, test.short
	}
	for _, ending := range endings {
		if _, taken := f.known[ending]; !taken || ending == test.identity {
			f.known[ending] = i
		}
	}
}

func (f *faultFinder) addError(n int) {
	text := f.text(n)
	if text == "" {
		return
	}
	// Some tools name the file on the line below, and some as a heading.
	if below := f.text(n + 1); strings.HasPrefix(below, "--> ") {
		text += " " + below
	} else if head := (blockFinder{f.doc}).parent(n); text[0]-'0' < 10 && head > 0 {
		text = f.text(head) + ":" + text
	}
	text = steady(text)
	if _, repeated := f.known[text]; repeated {
		return
	}
	f.known[text] = len(f.found)
	span := lines.One(n)
	for _, at := range block(f.doc, n) {
		if kind := f.report.Kind(at); kind < scan.Cause && kind != scan.Warning && (at > n || isFrame(kind)) {
			span = Span{First: min(span.First, at), Last: max(span.Last, at)}
		}
	}
	wording := withoutPositions(text)
	_, source, _ := strings.Cut(f.text(n+1), " | ")
	f.found = append(f.found, fault{Span: span, line: n, identity: withoutNumbers(wording), wording: wording, source: source, stops: true})
}
