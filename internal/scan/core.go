package scan

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
)

// Least returns the fewest lines that stand for f: its name and its message, and a finding's position.
func (r *Report) Least(f *Failure) []lines.Span {
	least := []lines.Span{f.Title}
	if f.Message > 0 {
		least = append(least, r.withValueBelow(f, f.Message))
	}
	if f.Kind != Test && f.Place > 0 {
		least = append(least, r.frameAt(f.Place))
	}
	if f.Kind == Finding {
		least = append(least, f.Logs...)
	}
	return lines.Merge(least)
}

// withValueBelow returns line n of f and, if that only announces a value, the line that holds it.
func (r *Report) withValueBelow(f *Failure, n int) lines.Span {
	if text, _ := r.Line(n); announcesValue(text) && f.holds(r.below(n)) {
		return lines.Span{First: n, Last: r.below(n)}
	}
	return lines.One(n)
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
	if whole := r.wholeIfObscure(f); whole != nil {
		return whole, nil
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
		bare := unmarked(text)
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
			values = append(values, r.withValueBelow(f, n))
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

// Saying returns all that explains f but for its name and frames. It is equal for failures that differ only in those.
func (r *Report) Saying(f *Failure) string {
	said := []string{f.Text}
	core, lesser := r.Core(f)
	values := slices.DeleteFunc(lesser, func(unit lines.Span) bool {
		text, _ := r.Line(unit.First)
		return strings.HasPrefix(text, ">") || !isComparison(unmarked(text))
	})
	for _, unit := range append(core, values...) {
		for n, text := range r.Doc.Lines(unit) {
			if n != f.Place && !r.Kind(n).IsFrame() {
				said = append(said, strings.TrimSpace(text))
			}
		}
	}
	return strings.Join(said, "\n")
}

// wholeIfObscure returns the short report of a test, less its library frames, when no line of it
// is known to say why it failed. Any of them may, so none is spared.
func (r *Report) wholeIfObscure(f *Failure) []lines.Span {
	const longest = 25
	message, _ := r.Line(f.Message)
	_, isLogged := r.scoreMessage(f.Message, message)
	if f.Kind != Test || f.InData || namesException(message) || strings.HasPrefix(message, "E ") || isLogged || len(r.pairs(f)) > 0 {
		return nil
	}
	numbers := slices.DeleteFunc(r.reportLines(f), func(n int) bool { return r.Kind(n) == kinds.LibraryFrame })
	if len(numbers) > longest {
		return nil
	}
	return lines.Merge(lines.Each(numbers))
}

// LooseComparisons returns the first line of each wording that compares values.
func (r *Report) LooseComparisons() (numbers []int) {
	const most, mostRead = 20, 20_000
	seen := map[lines.Template]bool{}
	for n, text := range r.Doc.Lines(lines.Span{First: 1, Last: mostRead}) {
		if len(numbers) == most {
			break
		}
		if kind := r.Kind(n); kind.IsRoutine() || kind.IsFrame() || !lines.ContainsAny(text, "xpected", " !== ", " != ") {
			continue
		}
		if wording := lines.TemplateOf(text); !seen[wording] && !isExcerpt(text) {
			seen[wording], numbers = true, append(numbers, n)
		}
	}
	return numbers
}
