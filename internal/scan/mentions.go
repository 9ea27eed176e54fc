package scan

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
)

// A mention is a line that says that a test failed. Most runners print several for one test.
type mention struct {
	// Span is the line, or the lines of a name that runs on.
	lines.Span
	name, scope, message string
	// style is the same for the mentions that one part of a runner's report prints.
	style string
	// titled marks a line that heads a report, which may then start at the margin.
	titled bool
	// body is what belongs to this mention, itself included. A profile may have set it.
	body        lines.Span
	logs        []lines.Span
	messageLine int
	// parents are the lines of the tests that only failed because this subtest did.
	parents []int
	// read is set once the generic reader has set body.
	read, dropped bool
}

func (m *mention) hasBody() bool { return m.body.Len() > m.Len() || len(m.logs) > 0 }

// decorations are what runners put before and after the name of a test.
var decorations = sync.OnceValue(func() (p struct{ before, after, failed *regexp.Regexp }) {
	const (
		verdict  = `(?:FAIL(?:ED|URE)?|ERROR|TIMEOUT|BROKEN)[:!]?`
		duration = `(?:Time elapsed: |in )?[<(\[]* ?\d[\d.,]* ?(?:[nuµm]?s|secs?|seconds?|min)[)\]]?\.?`
	)
	p.before = regexp.MustCompile(`^(?:(?:[✕✗✘×✖❌●]\x{fe0f}?(?: +\d+ +\[\w+\] ›)?|not ok(?: \d+)?|\[[ \w%./-]{0,14}\]:?|\(fail\)|[-=*_>#]+|` + verdict +
		`|TRY \d+|\(? *\d+/\d+\)?|Test +#\d+:|\d+ -|rspec \S+ #)(?:\s+|$))+`)
	p.after = regexp.MustCompile(`(?:\s*(?:\.{2,}|\*{3}(?:Failed|Timeout|Exception:? \w*|Not Run)?|<<<|[=─_*]{3,})|\s+(?:-+|[(\[|]? *` + verdict + `(?: - \d+)? *[)\]|]?|` +
		duration + `| \d+%|\[ *\d+(?:%|/\d+)\]|\(retry #\d+\)|exit status \d+)|(?:\.{2,}|:)\s*` + verdict + `)+$`)
	p.failed = regexp.MustCompile(`^Failed test '(.+)'$|^(?:Failed|\[-\]) (.+) ` + duration + `(?: \(.*\))?$|^(?:Test Case )?'?(.+?)'? failed ` + duration + `$`)
	return p
})

// longestName is the size past which a line is a message, not a name.
const longestName = 400

// mentionAt reads a line that has the shape of a failed test, by the verdict at one of its ends.
func (f *finder) mentionAt(n int) (*mention, bool) {
	text, _ := f.Line(n)
	if len(text) > longestName {
		return nil, false
	}
	m := &mention{Span: lines.One(n), body: lines.One(n)}
	if f.Kind(n) != kinds.Failed {
		if !lines.StartsWithAny(text, "Failed ", "[-] ") && !strings.Contains(text, " failed ") {
			return nil, false
		}
		groups := decorations().failed.FindStringSubmatch(text)
		m.name, m.style = strings.Join(groups[min(1, len(groups)):], ""), "Failed"
		m.titled = strings.HasPrefix(text, "Failed test ")
		return m, m.name != "" && !saysNothingElse(m.name)
	}
	if endsWithBar(f.Doc.Text(f.above(n))) {
		return nil, false // the message of a finding
	}
	name, before, after := undecorated(text)
	if !lines.ContainsAny(before+after, "FAIL", "ERROR", "fail", "not ok", "rspec", "***", "✕", "✗", "✘", "×", "✖", "❌", "●") {
		return nil, false
	}
	if head, message, found := strings.Cut(name, " - "); found && (strings.Contains(head, "::") || !strings.Contains(head, " ")) {
		if name, m.message = head, message; strings.HasPrefix(after, "...") {
			m.message += "..." // the runner cut it short
		}
	}
	if p, ok := kinds.PositionIn(name); ok && p.Start == 0 && strings.Trim(name[p.End:], ": ") == "" {
		return nil, false // the position of an assertion, under the test's name
	}
	m.name, m.titled = name, strings.HasPrefix(text, "●") || f.opensRuledEntry(n)
	if heading, ok := f.tapHeading(n); ok {
		if m.name = strings.TrimPrefix(f.Doc.Text(heading), "# ") + " › " + name; heading == n-1 {
			m.First, m.body.First = heading, heading
		}
	}
	m.style = strings.Map(dropDigits, before) + "|" + fmt.Sprint(strings.Contains(after, "FAIL") || strings.Contains(after, "ERROR"))
	return m, len(nameWords(name)) > 0 && !lines.EndsWithAny(text, " output", " output:")
}

// opensRuledEntry reports whether line n heads a few lines that stand between two like rules.
func (f *finder) opensRuledEntry(n int) bool {
	const longest = 3
	rule := f.Doc.Text(n - 1)
	for at := n + 2; at <= n+1+longest && isRule(rule) && !isRule(f.Doc.Text(n+1)); at++ {
		if f.Doc.Text(at) == rule {
			return true
		}
	}
	return false
}

// tapHeading returns the comment that names the test of a failed assertion, for runners whose TAP has a line for each assertion.
func (f *finder) tapHeading(n int) (heading int, ok bool) {
	if next, _ := f.Line(n + 1); next != "---" || !strings.HasPrefix(f.Doc.Text(n), "not ok ") {
		return 0, false
	}
	for heading = n - 1; strings.HasPrefix(f.Doc.Text(heading), "ok "); {
		heading--
	}
	text := f.Doc.Text(heading)
	return heading, strings.HasPrefix(text, "# ") && !lines.StartsWithAny(text, "#  ", "# Subtest") && f.isFree(heading)
}

func dropDigits(r rune) rune {
	if unicode.IsDigit(r) || r == ' ' {
		return -1
	}
	return r
}

// undecorated parts a name from the marks, counters, verdicts and times round it.
func undecorated(text string) (name, before, after string) {
	before = decorations().before.FindString(text)
	name = text[len(before):]
	after = decorations().after.FindString(name)
	name = strings.TrimSpace(name[:len(name)-len(after)])
	if strings.Contains(after, "...") {
		name = strings.TrimPrefix(name, "test ")
	}
	return name, before, after
}

// nameWords splits a name at whatever a runner may join its parts with.
func nameWords(name string) []string {
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(" \t:.()[]›>#@'\"", r) })
	return slices.DeleteFunc(words, func(word string) bool { return strings.Trim(word, "-_=─") == "" })
}

// numberAt reads the "3)" that starts an item of a numbered list.
func numberAt(text string) (number int, rest string) {
	rest = lines.TrimDigits(text)
	if rest != ")" && !strings.HasPrefix(rest, ") ") || len(rest) == len(text) {
		return 0, ""
	}
	number, _ = strconv.Atoi(text[:len(text)-len(rest)])
	return number, strings.TrimSpace(rest[1:])
}

// numbered is the style of the items of such a list.
const numbered = "1)"

// A numberedList follows the items "1)", "2)" under one heading.
type numberedList struct {
	last, indent int
	reported     bool // its last item heads a report
	harmless     bool // it lists skipped tests or warnings
}

// item returns the failure that the numbered line n names, if the line goes on with the list or starts one.
func (f *finder) item(list *numberedList, n int) (*mention, bool) {
	const harmless = "pending skipped skip risky incomplete warning warnings deprecation deprecations notice notices todo"
	text, indent := f.Line(n)
	number, rest := numberAt(text)
	// Once a list has reports, a deeper list is part of one of those.
	if nested := list.reported && indent > list.indent; number == 0 || number != 1 && number != list.last+1 || nested {
		return nil, false
	}
	isHarmless := func(text string) bool {
		return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }), func(word string) bool { return lines.Among(word, harmless) })
	}
	if number == 1 {
		heading, _ := f.Line(f.above(n))
		list.harmless = strings.Contains(heading, ":") && isHarmless(heading) && !strings.Contains(strings.ToLower(heading), "failures:")
	}
	list.last, list.indent = number, indent
	list.reported = f.Kind(n-1) == kinds.Blank && f.Kind(f.below(n)) != kinds.Pass && lines.Indent(f.Doc.Text(f.below(n))) > indent
	m := &mention{Span: lines.One(n), body: lines.One(n), style: numbered, titled: f.Kind(n-1) == kinds.Blank || number == 1 && strings.HasSuffix(f.Doc.Text(n-1), ":")}
	next, deeper := f.Line(n + 1)
	if label := strings.TrimRight(rest, ": "); !strings.Contains(label, " ") && (isHarmless(label) || saysNothingElse(label)) { // the name follows "1) Failure:"
		m.Last, m.name, m.titled = n+1, strings.TrimSuffix(next, ":"), true
		if at := strings.LastIndex(m.name, " ["); at > 0 {
			m.name = m.name[:at]
		}
		m.body = m.Span
		return m, !isHarmless(label) && next != ""
	}
	m.name, _, _ = undecorated(strings.TrimPrefix(strings.TrimPrefix(rest, "Failed : "), "Error : "))
	// A name may run on, ever deeper, to a colon.
	const runsOn = 4 // columns; a message is indented less
	for at, name, outer := n+1, m.name, indent+runsOn; deeper > outer && f.Kind(at) != kinds.Pass; at++ {
		if name += " " + next; strings.HasSuffix(next, ":") {
			m.Last, m.name = at, strings.TrimSuffix(name, ":")
			break
		}
		outer = deeper
		next, deeper = f.Line(at + 1)
	}
	m.body = m.Span
	return m, !list.harmless && m.name != ""
}

// above returns the nearest line above n that is not blank.
func (r *Report) above(n int) int {
	for n--; n > 0 && r.Kind(n) == kinds.Blank; {
		n--
	}
	return n
}

// below returns the nearest line below n that is not blank.
func (r *Report) below(n int) int {
	for n++; n <= r.Doc.Len() && r.Kind(n) == kinds.Blank; {
		n++
	}
	return n
}

// isRule reports whether text is a ruled line.
func isRule(text string) bool {
	return len(text) >= 3 && strings.Trim(text, "-=_~.*#─━⎯═ ") == "" && !strings.Contains(text, "   ")
}
