package scan

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// reportLines returns the lines that explain f, without its title.
func (r *Report) reportLines(f *Failure) (numbers []int) {
	const most = 400 // from each end of each span
	for _, span := range f.WithoutChecks() {
		for n := span.First; n <= span.Last; n++ {
			if n == span.First+most {
				n = max(n, span.Last-most)
			}
			if r.Kind(n) > kinds.Pass && (f.Kind != Test || !f.Title.Contains(n) && !slices.Contains(f.Mentions, n)) {
				numbers = append(numbers, n)
			}
		}
	}
	return numbers
}

// How surely a line is the one that says why.
const (
	saysLittle = iota + 1
	hints
	compares
	reportsError
	isIntroduced
	isException
)

// explain finds the line that says why f failed, and its position in the user's code.
func (r *Report) explain(f *Failure) {
	numbers := r.reportLines(f)
	if f.Message == 0 {
		best, introduced := 0, false
		for _, n := range numbers {
			if r.Kind(n).IsFrame() {
				continue
			}
			text, _ := r.Line(n)
			score, isLogged := r.scoreMessage(n, text)
			if introduced && score > 0 && !introduces(text) {
				score = max(score, isIntroduced)
			}
			if introduced = r.Kind(n) >= kinds.Error && introduces(text); introduced {
				score = min(score, hints)
			}
			// A test's log has no mark on its errors, which tend to come last.
			if score > best || score == best && isLogged && score < compares {
				best, f.Message = score, n
			}
		}
	}
	if f.Message > 0 {
		f.Text = r.messageText(f)
	}
	f.Place = r.placeOf(f, numbers)
}

func (r *Report) scoreMessage(n int, text string) (score int, isLogged bool) {
	kind := r.Kind(n)
	p, isPlaced := kinds.PositionIn(text)
	isLogged = isPlaced && p.Start == 0 && len(text) > p.End+2
	switch {
	case kind.IsFrame() || isRule(text) || isExcerpt(text) || strings.HasPrefix(text, `{"Time":`) || isField(text) || isDiffHeader(text):
		return 0, false
	case kind >= kinds.Error && namesException(text):
		return isException, false
	case kind == kinds.Error:
		return reportsError, false
	case comparesValues(text) || isLogged && kind == kinds.Trouble:
		return compares, isLogged
	case isLogged, kind >= kinds.Trouble:
		return hints, isLogged
	}
	return saysLittle, false
}

// isField matches the bookkeeping in a report, such as the YAML of TAP.
func isField(text string) bool {
	return lines.StartsWithAny(text, "duration_ms:", "failureType:", "type: ", "location:", "stack:", "stack traceback:", "stacktrace:", "code: ", "operator:", "name: ")
}

// introduces reports whether an error line leaves it to the next line to say what is wrong.
func introduces(text string) bool {
	if p, ok := kinds.PositionIn(text); ok && p.Start == 0 {
		text = text[p.End:]
	}
	return saysNothingElse(text) || lines.StartsWithAny(text, "Traceback", "thread '", "Error thrown in", "Failure/Error:")
}

// namesException matches a line that starts with an exception's type, or with a panic.
func namesException(text string) bool {
	text = unmarked(text)
	name := strings.Trim(firstWord(strings.TrimPrefix(text, "** ")), "()")
	return name != "Error" && lines.EndsWithAny(name, "Error", "Exception", "Failure") || strings.HasPrefix(text, "Error: ") || strings.HasPrefix(text, "panic: ")
}

// unmarked returns text without the E that pytest puts before each line of a message.
func unmarked(text string) string { return lines.TrimIndent(strings.TrimPrefix(text, "E ")) }

// announcesValue reports whether a line leaves its value to the next one.
func announcesValue(text string) bool { return strings.HasSuffix(text, ":") || labelsNextLine(text) }

// messageText returns the message, with the line that finishes it or the values that it compares.
func (r *Report) messageText(f *Failure) string {
	const longest, short = 600, 60
	text, _ := r.Line(f.Message)
	text = unmarked(text)
	for n := r.below(f.Message); n <= f.Message+3 && len(text) < longest && f.holds(n); n = r.below(n) {
		next, _ := r.Line(n)
		next = unmarked(next)
		_, isValue := valueAt(next)
		if r.Kind(n).IsFrame() || isExcerpt(next) || !announcesValue(text) && (!isValue || len(next) > short) {
			break
		}
		text += " " + next
	}
	return render.Clip(text, longest)
}

func (f *Failure) holds(n int) bool {
	return f.Body.Contains(n) && (f.Kind != Test || !f.Title.Contains(n)) || slices.ContainsFunc(f.Logs, func(s lines.Span) bool { return s.Contains(n) })
}

// userPosition returns the position in the user's code that line n gives, if it does.
func (r *Report) userPosition(n int) (kinds.Position, bool) {
	if r.Kind(n) == kinds.LibraryFrame {
		return kinds.Position{}, false
	}
	text, _ := r.Line(n)
	p, ok := kinds.PositionIn(text)
	return p, ok && !p.IsLibrary() && !isExcerpt(text)
}

// placeOf returns the innermost position in the user's code. Python prints that one
// last, above the message; most others print it first, in or below the message.
func (r *Report) placeOf(f *Failure, numbers []int) int {
	at := max(0, slices.Index(numbers, f.Message))
	find := func(from, step int, ok func(n int) bool) int {
		for i := from; i >= 0 && i < len(numbers); i += step {
			if _, isPlaced := r.userPosition(numbers[i]); isPlaced && ok(numbers[i]) {
				return numbers[i]
			}
		}
		return 0
	}
	isFrame, anyLine := func(n int) bool { return r.Kind(n).IsFrame() }, func(int) bool { return true }
	text, _ := r.Line(f.Message)
	if p, ok := r.userPosition(f.Message); ok && (p.Start == 0 || p.End >= len(text)-1 && r.Kind(f.Message+1) != kinds.Frame) {
		return f.Message
	}
	if at > 0 && (isFrame(numbers[at-1]) || r.Kind(numbers[at-1]) >= kinds.Error) {
		if n := find(at-1, -1, anyLine); n > 0 {
			return n
		}
	}
	inTitle := 0
	if _, ok := r.userPosition(f.Title.Last); ok {
		inTitle = f.Title.Last
	}
	return cmp.Or(find(at+1, 1, isFrame), find(at, 1, anyLine), find(at-1, -1, anyLine), inTitle, r.fileAbove(f))
}

// fileAbove returns the last line above an error that opens one of the user's files, as TeX prints them, or 0.
func (r *Report) fileAbove(f *Failure) int {
	const reach = 200
	if f.Kind != Error || !strings.HasPrefix(f.Text, "! ") {
		return 0
	}
	for n := f.Body.First - 1; n > max(0, f.Body.First-reach); n-- {
		if strings.Contains(r.Doc.Text(n), "(./") {
			return n
		}
	}
	return 0
}

// FailureAt returns the failure whose body holds line n, or nil.
func (r *Report) FailureAt(n int) *Failure {
	at := sort.Search(len(r.Failures), func(i int) bool { return r.Failures[i].Body.First > n }) - 1
	if at < 0 || !r.Failures[at].Body.Contains(n) {
		return nil
	}
	return r.Failures[at]
}

// Summary returns the message without the position and level that it may start with.
func (f *Failure) Summary() string {
	text := f.Text
	if p, ok := kinds.PositionIn(text); ok && p.Start == 0 && len(text) > p.End+2 {
		text = strings.TrimLeft(text[p.End:], ": ")
	}
	for _, level := range [...]string{"error: ", "ERROR: ", "FATAL ERROR: ", "Error: ", "AssertionError: ", "AssertionError [ERR_ASSERTION]: "} {
		text = strings.TrimPrefix(text, level)
	}
	return text
}
