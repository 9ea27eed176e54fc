package formats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// A junitReport is the visitor that keeps the failed cases of a JUnit report.
type junitReport struct {
	in      Input
	stack   []junitElement
	current testCase
	failed  []testCase
	cases   int
	skipped int
	omitted []render.Omission
	kept    []lines.Span // lines shared with an element that stays
}

type junitElement struct {
	name                      string
	line                      int
	cases, failed, omittedLen int // the counts when it was opened
}

type testCase struct {
	lines.Span
	class, name   string
	message, text string
	failed        bool
}

func isFailureElement(name string) bool {
	return name == "failure" || name == "error"
}

func (r *junitReport) open(key string, _ bool, line int) {
	r.stack = append(r.stack, junitElement{key, line, r.cases, len(r.failed), len(r.omitted)})
	if key == "testcase" {
		r.current = testCase{Span: lines.One(line)}
	}
	r.meet(key)
}

func (r *junitReport) meet(element string) {
	if element == "skipped" {
		r.skipped++
	}
	r.current.failed = r.current.failed || isFailureElement(element)
}

func (r *junitReport) value(key, text string, span lines.Span) {
	c := &r.current
	switch parent := r.stack[len(r.stack)-1].name; {
	case parent == "testcase" && key == "@name":
		c.name = text
	case parent == "testcase" && key == "@classname":
		c.class = text
	case isFailureElement(parent) && key == "@message":
		c.message = cmp.Or(c.message, text)
	case isFailureElement(parent) && key == textKey, isFailureElement(key):
		c.text = cmp.Or(c.text, text)
	}
	if r.meet(key); isFailureElement(key) {
		r.failOutsideCase(span)
	}
}

// failOutsideCase counts an error of a whole suite, such as one that did not load.
func (r *junitReport) failOutsideCase(span lines.Span) {
	if !slices.ContainsFunc(r.stack, func(e junitElement) bool { return e.name == "testcase" }) {
		r.current.Span, r.current.name = span, "(suite)"
		r.failed, r.current = append(r.failed, r.current), testCase{}
	}
}

func (r *junitReport) close(line int) {
	e := r.stack[len(r.stack)-1]
	r.stack = r.stack[:len(r.stack)-1]
	span := lines.Span{First: e.line, Last: line}
	switch {
	case isFailureElement(e.name):
		r.failOutsideCase(span)
	case e.name == "testcase":
		r.cases++
		if r.current.Span = span; r.current.failed {
			r.failed = append(r.failed, r.current)
		} else {
			r.omit(render.Omission{Span: span, Kind: "passed or skipped cases", Count: 1})
		}
		r.current = testCase{}
	case e.name == "properties" && !r.current.failed:
		r.omit(render.Omission{Span: span, Kind: "properties"})
	case e.name == "testsuite" && len(r.stack) > 0 && len(r.failed) == e.failed && r.cases > e.cases && r.manySuites():
		r.omitted = r.omitted[:min(e.omittedLen, len(r.omitted))]
		r.omitted = append(r.omitted, render.Omission{Span: span, Kind: "passed or skipped cases", Count: r.cases - e.cases})
	case strings.HasPrefix(e.name, "testsuite"):
		r.kept = append(r.kept, lines.One(e.line))
	}
}

// manySuites spares the first few clean suites their title, which may hold the only totals.
func (r *junitReport) manySuites() bool {
	const few = 3
	return len(r.kept) >= few
}

func (r *junitReport) omit(o render.Omission) {
	opened := r.stack[len(r.stack)-min(1, len(r.stack)):]
	if last := len(r.omitted) - 1; last >= 0 && len(opened) > 0 && last >= opened[0].omittedLen && r.omitted[last].Kind == o.Kind && o.First <= r.omitted[last].Last+1 {
		r.omitted[last].Last, r.omitted[last].Count = o.Last, r.omitted[last].Count+o.Count
		return
	}
	r.omitted = append(r.omitted, o)
}

func (r *junitReport) result(data lines.Span) Result {
	kept := r.kept
	var frames []render.Omission
	for _, c := range r.failed {
		kept = append(kept, c.Span)
		if c.Len() > 1 {
			frames = append(frames, libraryFrames(r.in, c.Span)...)
		}
	}
	result := r.in.data("junit", append(render.Without(r.omitted, kept), frames...), func(p *page) {
		p.showAround(data)
		r.describe(p)
	})
	for _, c := range r.failed {
		result.Errors = append(result.Errors, Error{c.Span, c.name, c.class, clipMessage(cmp.Or(c.message, c.text)) + c.position()})
	}
	return result
}

func (r *junitReport) describe(p *page) {
	p.Note(fmt.Sprintf("%s: %d with a failure or error, %d skipped", render.Counted(r.cases, "testcase elements"), len(r.failed), r.skipped))
	// Cases that fail alike share one message.
	var groups [][]testCase
	index := map[string]int{}
	for _, c := range r.failed {
		message := cmp.Or(c.message, c.text)
		if _, seen := index[message]; !seen {
			index[message], groups = len(groups), append(groups, nil)
		}
		groups[index[message]] = append(groups[index[message]], c)
	}
	var detailed, brief []string
	for _, group := range groups[:p.AtMost(len(groups))] {
		var names []string
		for _, c := range group[:p.AtMost(len(group))] {
			name := render.Clip(strings.TrimPrefix(c.class+"."+c.name, "."), 200)
			if r.in.Doc.Len() > 2 {
				name += " (" + p.Where(c.Span) + ")"
			}
			names = append(names, name)
		}
		c := group[0]
		title, message := listed(names, len(group), p.room()/2), cmp.Or(c.message, c.text)
		detailed = append(detailed, title+": "+clipMessage(message)+c.position())
		brief = append(brief, title+": "+render.Clip(message, 80))
	}
	if !p.Note(detailed...) {
		p.Untold += p.NoteSome(brief, len(groups), "failures")
	}
}

// position returns the first line of the failure's text that points into the project's code.
func (c testCase) position() string {
	for line := range strings.Lines(c.text) {
		line = strings.TrimSpace(line)
		file, rest, _ := strings.Cut(line, ":")
		if kinds.Of(line) == kinds.Frame || rest != "" && lines.IsDigit(rest[0]) && strings.Contains(file, ".") && !strings.Contains(file, " ") {
			return "; " + render.Clip(line, 160)
		}
	}
	return ""
}
