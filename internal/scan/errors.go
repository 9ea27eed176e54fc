package scan

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
)

// findErrors adds the errors and crashes that no test or finding holds. Beside failed tests, an error
// counts only if it crashed: tests log errors all the time. Nor does it if the footer leaves no room for it.
func (f *finder) findErrors() {
	tests := slices.DeleteFunc(slices.Clone(f.found), func(failure *Failure) bool { return failure.Kind != Test })
	seen := map[string]*Failure{}
	for n := f.segment.First; n <= f.segment.Last; n++ {
		kind := f.Kind(n)
		headsTrace := kind >= kinds.Plain && kind < kinds.Error && !kind.IsFrame() && f.headsNativeTrace(n)
		if !kind.IsFailure() && !headsTrace || !f.isFree(n) || !f.inFailedStep(n) || f.isRoutine(n) {
			continue
		}
		if f.sumsUp(n) && !f.Kind(n+1).IsFrame() || kind == kinds.Summary && len(f.found) > 0 || f.insidePassingTest(n) {
			continue
		}
		if !f.admits(n) {
			continue
		}
		delete(f.verdicts, n)
		body, crashed := f.errorBody(n)
		switch owner := f.testIn(body, tests); {
		case crashed && owner != nil:
			owner.Logs = append(owner.Logs, body)
			f.claim(body)
			f.explain(owner)
		case len(tests) == 0 || crashed && !f.counted:
			f.addError(n, body, seen).crash = crashed
		}
		n = body.Last
	}
}

func (f *finder) inFailedStep(n int) bool {
	_, failed := f.FailedStep(n)
	return failed
}

// addError adds the error on line n or, if it repeats one word for word, a mention of that.
func (f *finder) addError(n int, body lines.Span, seen map[string]*Failure) *Failure {
	failure := &Failure{Kind: Error, Mentions: []int{n}, Title: lines.One(n), Body: body}
	f.explain(failure)
	key := failure.Text + "\n" + f.Doc.Text(failure.Place)
	if earlier := seen[key]; earlier != nil {
		earlier.Mentions, earlier.Copies = append(earlier.Mentions, n), append(earlier.Copies, body)
		f.claim(body)
		return earlier
	}
	seen[key] = failure
	f.add(failure)
	return failure
}

// headsNativeTrace reports whether line n is what a memory checker says above its frames, with no word such as "error".
func (f *finder) headsNativeTrace(n int) bool {
	if !f.Kind(n+1).IsFrame() || f.Kind(n-1).IsFrame() {
		return false
	}
	next, _ := f.Line(n + 1)
	return strings.HasPrefix(next, "at 0x")
}

// errorBody returns the lines of the error on line n: its frames, the errors that caused
// it, and further stacks under their own headings, such as the other side of a race.
func (f *finder) errorBody(n int) (body lines.Span, crashed bool) {
	body = lines.One(n)
	title, indent := f.Line(n)
	awaitsException := strings.HasPrefix(title, "Traceback")
	for at := n + 1; f.isFree(at) && at <= min(body.Last+3, n+maxBodyLines); at++ {
		kind := f.Kind(at)
		text, depth := f.Line(at)
		adjacent := at == body.Last+1
		switch {
		case text == "":
			continue
		case kind == kinds.Pass || kind == kinds.Scaffold:
			return body, crashed
		case kind.IsFrame():
			crashed = true
		case awaitsException && depth <= indent:
			awaitsException = false
		case lines.StartsWithAny(text, "Caused by", "During handling of", "The above exception", "... "), strings.HasPrefix(text, "Traceback") && f.isChained(at):
			awaitsException = strings.HasPrefix(text, "Traceback")
		case kind.IsFailure() && depth <= indent && (crashed || !f.Kind(at+1).IsFrame() || kind > kinds.Error):
			return body, crashed
		case depth > indent && (adjacent || strings.HasSuffix(title, ":") || crashed), adjacent && isExcerpt(text):
		case adjacent && !crashed && f.Kind(at+1).IsFrame(), f.headsStack(at), crashed && f.headsStack(at+1):
		case adjacent && body.Len() == 1 && strings.HasSuffix(title, ":"):
		default:
			return body, crashed
		}
		body.Last = at
	}
	return body, crashed
}

func (f *finder) isChained(n int) bool {
	above, _ := f.Line(f.above(n))
	return lines.StartsWithAny(above, "During handling of", "The above exception")
}

// headsStack reports whether line n is a heading over frames, such as "goroutine 7 [running]:".
func (r *Report) headsStack(n int) bool {
	text, _ := r.Line(n)
	return strings.HasSuffix(text, ":") && r.Kind(n+1).IsFrame() && !r.Kind(n).IsFrame() && !strings.HasPrefix(text, "Traceback")
}

// testIn returns the failed test that a stack trace passes through, or nil.
func (f *finder) testIn(body lines.Span, tests []*Failure) *Failure {
	const most = 200
	if body.Len() < 3 {
		return nil
	}
	trace := f.Doc.Slice(body)
	for _, test := range tests[:min(len(tests), most)] {
		function, _, _ := strings.Cut(test.Name, "/")
		if !strings.Contains(function, " ") && lines.ContainsAny(trace, "."+function+"(", "."+function+".func", ", in "+function+"\n", ", in "+function+"\r") {
			return test
		}
	}
	return nil
}

// insidePassingTest reports whether line n is an error that a test logged on its way to passing.
func (r *Report) insidePassingTest(n int) bool {
	const reach = 6
	for next := n + 1; next <= n+reach && r.Kind(n) <= kinds.Error; next++ {
		switch kind := r.Kind(next); {
		case kind == kinds.Pass:
			return lines.StartsWithAny(lines.TrimIndent(r.Doc.Text(next)), "--- PASS", "--- SKIP", "[       OK ]", "PASSED")
		case kind >= kinds.Failed:
			return false
		}
	}
	return false
}

// Survived reports whether the run went on past line n: a passing test logged it, or a step that passed.
func (r *Report) Survived(n int) bool {
	_, failed := r.FailedStep(n)
	return !failed || r.insidePassingTest(n)
}
