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

// isField matches the bookkeeping in the YAML of a TAP report.
func isField(text string) bool {
	return lines.StartsWithAny(text, "duration_ms:", "failureType:", "type: ", "location:", "stack:", "code: ", "operator:", "name: ")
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
	text = lines.TrimIndent(strings.TrimPrefix(text, "E "))
	name := firstWord(text)
	return name != "Error" && lines.EndsWithAny(name, "Error", "Exception", "Failure") || strings.HasPrefix(text, "Error: ") || strings.HasPrefix(text, "panic: ")
}

// messageText returns the message, with the line that finishes it or the values that it compares.
func (r *Report) messageText(f *Failure) string {
	const longest, short = 600, 60
	text, _ := r.Line(f.Message)
	text = lines.TrimIndent(strings.TrimPrefix(text, "E "))
	for n := r.below(f.Message); n <= f.Message+3 && len(text) < longest && f.holds(n); n = r.below(n) {
		next, _ := r.Line(n)
		next = lines.TrimIndent(strings.TrimPrefix(next, "E "))
		_, isValue := valueAt(next)
		if r.Kind(n).IsFrame() || isExcerpt(next) || !strings.HasSuffix(text, ":") && !labelsNextLine(text) && (!isValue || len(next) > short) {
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

// Least returns the fewest lines that stand for f: its name and its message, and a finding's position.
func (r *Report) Least(f *Failure) []lines.Span {
	least := []lines.Span{f.Title}
	if f.Message > 0 {
		message := lines.One(f.Message)
		if text, _ := r.Line(f.Message); (strings.HasSuffix(text, ":") || labelsNextLine(text)) && f.holds(r.below(f.Message)) {
			message.Last = r.below(f.Message)
		}
		least = append(least, message)
	}
	if f.Kind != Test && f.Place > 0 {
		least = append(least, r.frameAt(f.Place))
	}
	if f.Kind == Finding {
		least = append(least, f.Logs...)
	}
	return lines.Merge(least)
}

// frameAt returns the lines of the frame whose position is on line n.
func (r *Report) frameAt(n int) lines.Span {
	frame, kind := lines.One(n), r.Kind(n)
	_, indent := r.Line(n)
	if !kind.IsFrame() {
		return frame
	}
	if _, outer := r.Line(n - 1); r.Kind(n-1) == kind && outer < indent && !r.isPlaced(n-1) {
		frame.First-- // the function
	} else if _, inner := r.Line(n + 1); r.Kind(n+1) == kind && inner > indent && !r.isPlaced(n+1) {
		frame.Last++ // the source
	}
	return frame
}

func (r *Report) isPlaced(n int) bool {
	_, ok := kinds.PositionIn(r.Doc.Text(n))
	return ok
}

// Core returns, in units that stand alone and the most telling first, what makes f whole beside
// [Report.Least]: its position, what was expected and got, its other errors, and the frames that explain it.
// The lesser ones are the source line, the rest of the message and the test's own frame.
func (r *Report) Core(f *Failure) (units, lesser []lines.Span) {
	const mostErrors, mainValues, mostValues, mostStacks, longestCheck = 4, 4, 14, 4, 40
	if f.Kind == Finding {
		return r.findingCore(f), nil
	}
	if len(f.Checks) > 0 && f.firstCheck.Len() <= longestCheck {
		return []lines.Span{f.firstCheck}, nil
	}
	if f.Place > 0 {
		units = append(units, r.frameAt(f.Place))
	}
	var values, errors, stacks, rest []lines.Span
	numbers, outermost, runsOn := r.reportLines(f), 0, f.Message
	// Where an E marks the message, the lines above it are source.
	message, _ := r.Line(f.Message)
	for i, n := range numbers {
		text, _ := r.Line(n)
		kind, isSource := r.Kind(n), strings.HasPrefix(message, "E ") && !strings.HasPrefix(text, "E ") && n < f.Message
		bare := lines.TrimIndent(strings.TrimPrefix(text, "E "))
		_, isUsers := r.userPosition(n)
		switch {
		case n == f.Message:
		case kind.IsFrame():
			if tracesMessage := isUsers && n > f.Message && f.Place < f.Message; tracesMessage && len(units) == 1 {
				units = append(units, r.frameAt(n)) // the position above only says where the test is
			}
			if isUsers && (outermost == 0 || n > f.Place && len(stacks) == 0) {
				outermost = n
			}
		case i+1 < len(numbers) && r.Kind(n+1).IsFrame() && n > f.Message && (r.headsStack(n) || kind < kinds.Error && r.Kind(n-1).IsFrame()):
			if first := slices.IndexFunc(numbers[i+1:], func(n int) bool { _, ok := r.userPosition(n); return ok || !r.Kind(n).IsFrame() }); first >= 0 && r.Kind(numbers[i+1+first]).IsFrame() {
				stacks = append(stacks, lines.One(n), r.frameAt(numbers[i+1+first]))
			}
		case strings.HasPrefix(text, "thread '") && strings.HasSuffix(text, ":") && f.holds(n+1):
			errors = slices.Insert(errors, 0, lines.Span{First: n, Last: n + 1}) // a panic, and what it says
		case strings.HasPrefix(text, ">") && !isRule(text):
			rest = append(rest, lines.One(n)) // the source line that failed
		case isExcerpt(text) || isRule(text) || isField(text) || isSource:
		case isComparison(bare):
			value := lines.One(n)
			if (strings.HasSuffix(text, ":") || labelsNextLine(text)) && f.holds(r.below(n)) {
				value.Last = r.below(n)
			}
			values = append(values, value)
		case kind >= kinds.Error && (namesException(text) || bare == text && !introduces(text)):
			errors = append(errors, lines.One(n))
		case n == runsOn+1 && n <= f.Message+3:
			rest, runsOn = append(rest, lines.One(n)), n
		}
	}
	if outermost > 0 {
		rest = append(rest, r.frameAt(outermost))
	}
	// The message may compare the values itself.
	main := min(len(values), mainValues)
	if _, compared := splitPair(f.Text, 0, 0); compared && !lines.ContainsAny(f.Text, "...", " values to be ") {
		main = 0
	}
	return slices.Concat(units, values[:main], errors[:min(len(errors), mostErrors)], stacks[:min(len(stacks), 2*mostStacks)]),
		slices.Concat(values[main:min(len(values), mostValues)], rest)
}

// findingCore is the rest of a finding's message, and carets that carry a label.
func (r *Report) findingCore(f *Failure) (units []lines.Span) {
	const most = 4
	runsOn := f.Message + 1 // the last line after which the message may go on
	for n := f.Body.First; n <= f.Body.Last && len(units) < most; n++ {
		text, _ := r.Line(n)
		switch {
		case n <= f.Message || n == f.Place || text == "" || len(f.Logs) > 0:
		case isCarets(text) && strings.Trim(text, "|^~- ") != "":
			units = append(units, lines.Span{First: n - 1, Last: n})
		case !isExcerpt(text) && !isNote(text) && n <= runsOn+1 && !isCarets(lines.TrimIndent(r.Doc.Text(n+1))) && !r.isPlaced(n):
			units, runsOn = append(units, lines.One(n)), n
		}
	}
	return units
}

// UnitAt returns the lines that must be shown with line n for it to make sense:
// the rest of a frame, or the source that carets point into.
func (r *Report) UnitAt(n int) lines.Span {
	text, _ := r.Line(n)
	switch {
	case isCarets(text) && n > 1:
		return lines.Span{First: n - 1, Last: n}
	case r.Kind(n).IsFrame() && !r.isPlaced(n):
		for _, at := range [...]int{n - 1, n + 1} {
			if frame := r.frameAt(at); r.isPlaced(at) && frame.Contains(n) {
				return frame
			}
		}
	}
	return r.frameAt(n)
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

// Saying returns all that explains f but for its name and frames. It is equal for failures that differ only in those.
func (r *Report) Saying(f *Failure) string {
	said := []string{f.Text}
	core, lesser := r.Core(f)
	values := slices.DeleteFunc(lesser, func(unit lines.Span) bool {
		text, _ := r.Line(unit.First)
		return strings.HasPrefix(text, ">") || !isComparison(lines.TrimIndent(strings.TrimPrefix(text, "E ")))
	})
	for _, unit := range append(core, values...) {
		if !unit.Contains(f.Place) && !r.Kind(unit.First).IsFrame() {
			said = append(said, strings.TrimSpace(r.Doc.Slice(unit)))
		}
	}
	return strings.Join(said, "\n")
}
