package tools

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/lines"
)

const (
	// fewGoLines is how many lines of logs or passing packages are cheaper to read than to ask for.
	fewGoLines = 12
	fewGoSkips = 3
)

// A goTestRun follows which test wrote each line. With -v, a test's log comes
// before its verdict, and parallel tests take turns.
type goTestRun struct {
	*toolRun
	current  string           // the test that is writing
	logging  bool             // an indented line continues a log entry
	logs     map[string][]int // of tests that have no verdict yet
	passed   []int            // the log lines of tests that passed
	headers  []int            // "=== RUN" and its like
	packages []int            // that passed
	skips    int
	failed   bool
}

func (run *toolRun) goTest() bool {
	g := goTestRun{toolRun: run, logs: map[string][]int{}}
	for n, text := range run.Doc.Lines(run.Doc.All()) {
		if !run.Doc.TestEvents() || g.readEvent(n, text) {
			g.read(n, text)
		}
	}
	// Whoever picks tests with -run and sees them pass is probably after their logs.
	picked := slices.ContainsFunc(run.Line.Calls(), func(call shell.Call) bool { return call.Has("-run", "--run", "-test.run") })
	if g.failed || !picked && run.Effort != Gentle && len(g.passed) > fewGoLines {
		for _, n := range g.passed {
			run.sheet.Omit(lines.One(n), "", 0)
		}
	}
	if len(g.packages) > fewGoLines {
		for _, n := range g.packages[:len(g.packages)-1] {
			run.sheet.Omit(lines.One(n), "passing packages", 1)
		}
	}
	g.omitHeaders()
	return true
}

// readEvent reports whether a line of go test -json is text to read. Events
// with no text repeat what the others print.
func (g *goTestRun) readEvent(n int, text string) bool {
	raw := g.Doc.Raw(n)
	head, _, hasOutput := strings.Cut(raw, `,"Output":`)
	_, owner, isEvent := strings.Cut(head, `,"Package":`)
	switch {
	case !hasOutput && strings.HasPrefix(text, `{"`) && strings.Contains(head, `"Action":"`):
		g.sheet.Omit(lines.One(n), "", 0)
		return false
	case isEvent:
		g.current = owner
	}
	return true
}

func (g *goTestRun) read(n int, text string) {
	body := strings.TrimLeft(text, " ")
	wasLogging := g.logging
	g.logging = false
	switch {
	case len(text) > 10 && slices.Contains([]string{"=== RUN   ", "=== PAUSE ", "=== CONT  ", "=== NAME  "}, text[:10]):
		g.headers = append(g.headers, n)
		g.name(text[10:])
	case strings.HasPrefix(body, "--- PASS: "), strings.HasPrefix(body, "--- SKIP: "), strings.HasPrefix(body, "--- FAIL: "):
		g.readVerdict(n, body[4:8], body[10:])
	case text == "PASS":
		g.sheet.Omit(lines.One(n), "", 0)
	case strings.HasPrefix(text, "ok  \t"):
		if !strings.Contains(text, "coverage: ") {
			g.packages = append(g.packages, n)
		}
	case strings.HasPrefix(text, "FAIL\t"):
		g.failed = true
		if !g.Doc.TestEvents() {
			clear(g.logs) // the next package may use the same names
		}
	case len(text)-len(body) >= 8 && wasLogging, len(text)-len(body) >= 4 && isGoLogEntry(body):
		g.logging = true
		g.logs[g.current] = append(g.logs[g.current], n)
	}
}

// name notes which test is writing, unless an event has said so.
func (g *goTestRun) name(test string) {
	if !g.Doc.TestEvents() {
		g.current = test
	}
}

func (g *goTestRun) readVerdict(n int, verdict, rest string) {
	test, _, _ := strings.Cut(rest, " ")
	g.name(test)
	logs := g.logs[g.current]
	delete(g.logs, g.current)
	switch verdict {
	case "PASS":
		g.passed = append(g.passed, logs...)
		g.sheet.Omit(lines.One(n), "passing tests", 1)
	case "SKIP":
		if g.skips++; g.skips > fewGoSkips {
			g.passed = append(g.passed, logs...)
			g.sheet.Omit(lines.One(n), "skipped tests", 1)
		}
	}
	g.name("") // without -v, what follows a verdict is a failing test's log
}

// isGoLogEntry matches how t.Log starts a line: "cart_test.go:41: ".
func isGoLogEntry(body string) bool {
	file, rest, found := strings.Cut(body, ".go:")
	return found && !strings.Contains(file, " ") && strings.HasPrefix(strings.TrimLeft(rest, "0123456789"), ":")
}

// omitHeaders keeps only those that say whose lines follow, as before a crash.
func (g *goTestRun) omitHeaders() {
	for i, n := range slices.Backward(g.headers) {
		next := n + 1
		isLast := i+1 == len(g.headers) || g.headers[i+1] != next
		if !isLast || g.sheet.IsOmitted(next) || strings.HasPrefix(strings.TrimLeft(g.Doc.Text(next), " "), "--- ") {
			g.sheet.Omit(lines.One(n), "", 0)
		}
	}
}
