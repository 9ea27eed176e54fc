package scan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/scan/rules"
	"github.com/pleat/pleat/internal/text/lines"
)

// A finding is what a compiler or linter says about one position.
type finding struct {
	file, position, rule, message string
	// place is the line that gives the position, when that is another one.
	place   int
	warning bool
	// excerpt are the lines above it that it shares with other findings.
	excerpt lines.Span
}

// findingAt reads "file:line:col: message" and its kin, a message above an arrow, and a row under a file's name.
func (r *Report) findingAt(n int) (found finding, ok bool) {
	if kind := r.Kind(n); kind < kinds.Warning || kind == kinds.Exit {
		return found, false
	}
	text, _ := r.Line(n)
	text = text[:min(len(text), 2000)]
	tag, rest := cutTag(text)
	switch p, isPlaced := kinds.PositionIn(rest); {
	case r.Place(n) == n+1:
		if p, ok = kinds.PositionIn(r.Doc.Text(n + 1)); !ok {
			return found, false
		}
		found = finding{file: p.File, position: p.String(), message: rest, place: n + 1}
	case r.Place(n) > 0:
		position, message, _ := strings.Cut(rest, " ")
		line, _, _ := strings.Cut(position, ":")
		file, _ := r.Line(r.Place(n))
		found = finding{file: file, position: file + ":" + line, message: strings.TrimSpace(message), place: r.Place(n)}
	case isCarets(rest):
		return r.caretFinding(n, strings.TrimLeft(rest, "^~- "))
	case isPlaced && p.Start == 0:
		message := strings.TrimLeft(rest[p.End:], ":- ")
		isMatch := lines.StartsWithAny(rest[p.End:], ":") && !strings.HasPrefix(rest[p.End:], ": ") || strings.HasPrefix(rest[p.End:], ":  ") // from grep -n
		hasSeverity := tag != "" || severityOf(message) != "" || isRuleCode(firstWord(message))
		if isMatch || message == "" || p.Column == 0 && !hasSeverity || isNote(message) {
			return found, false
		}
		found = finding{file: p.File, position: p.String(), message: message}
	default:
		return found, false
	}
	found.rule, found.warning = ruleOf(found.message), cmp.Or(severityOf(tag), severityOf(found.message)) == "warning"
	return found, true
}

// endsWithBar matches a finding's heading that is ruled off, and leaves its message to the next paragraph.
func endsWithBar(text string) bool { return strings.HasSuffix(text, "━━━") && !isRule(text) }

// caretFinding reads a rule and its message after the carets under a source line, whose position stands above that.
func (r *Report) caretFinding(n int, message string) (found finding, ok bool) {
	source := n - 1
	for source > 1 && isCarets(lines.TrimIndent(r.Doc.Text(source))) {
		source--
	}
	p, isPlaced := kinds.PositionIn(r.Doc.Text(source - 1))
	found = finding{file: p.File, position: p.String(), rule: firstWord(message), message: message, place: source - 1, excerpt: lines.Span{First: source - 1, Last: source}}
	return found, isPlaced && isRuleCode(found.rule)
}

// cutTag parts a line from the level that a build tool puts before it.
func cutTag(text string) (tag, rest string) {
	for _, tag := range [...]string{"[ERROR] ", "[WARNING] ", "[WARN] ", "[error] ", "[warn] ", "e: ", "w: ", "##[warning]"} {
		if rest, found := strings.CutPrefix(text, tag); found {
			return strings.Trim(tag, "#[]: "), rest
		}
	}
	return "", strings.TrimPrefix(text, "vet: ")
}

func firstWord(text string) string {
	return text[:max(0, strings.IndexAny(text+" ", " :["))]
}

// severityOf returns "error" or "warning" if message starts with such a level, and otherwise "".
func severityOf(message string) string {
	switch word := strings.ToLower(firstWord(strings.TrimPrefix(strings.TrimPrefix(message, "fatal "), "runtime "))); {
	case lines.Among(word, "error fatal e x ×"):
		return "error"
	case lines.Among(word, "warning warn w ! ⚠"):
		return "warning"
	}
	return ""
}

func isNote(message string) bool {
	return lines.Among(firstWord(message), "note info help hint remark") || lines.StartsWithAny(message, "required from", "in instantiation")
}

// isRuleCode matches E501, TS2322 and their like.
func isRuleCode(word string) bool {
	digits := strings.TrimLeft(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	return len(digits) >= 3 && len(digits) < len(word) && len(word) <= 10 && lines.IsNumber(digits)
}

// ruleOf returns the code at the start of a message, or the name of a rule at its end.
func ruleOf(message string) string {
	words := strings.FieldsFunc(message[:min(len(message), 40)], func(r rune) bool { return strings.ContainsRune(" :[]", r) })
	if at := slices.IndexFunc(words[:min(len(words), 2)], isRuleCode); at >= 0 {
		return words[at]
	}
	if at := strings.Index(message, "): "); at > 0 && strings.Count(message[:at], " ") == 1 && severityOf(message) != "" && len(firstWord(message)) <= len("⚠") {
		return message[strings.IndexByte(message, ' ')+1 : at+1] // a mark, and plugin(rule)
	}
	at := strings.LastIndexByte(message, ' ')
	last, inColumn := message[at+1:], at > 0 && message[at-1] == ' '
	name := strings.Trim(last, "[]()")
	isBracketed := len(name) == len(last)-2
	if at > 0 && (isBracketed || inColumn) && len(name) > 2 && !strings.ContainsAny(name, `"'.:`) && !lines.IsDigit(name[0]) {
		return name
	}
	return ""
}

// findFindings adds the findings that no test's report holds. Warnings fail a run only when nothing else did.
func (f *finder) findFindings(named []rules.Mention) {
	byLine := map[int]rules.Mention{}
	for _, m := range named {
		byLine[m.First] = m
	}
	first := len(f.found)
	seen := map[[2]string]*Failure{}
	for n := f.segment.First; n <= f.segment.Last; n++ {
		m, isNamed := byLine[n]
		if !f.isFree(n) || f.Kind(n) < kinds.Warning && !isNamed {
			continue
		}
		found, ok := f.findingAt(n)
		if isNamed {
			text, _ := f.Line(n)
			found.file, found.position = cmp.Or(found.file, m.Name), cmp.Or(found.position, m.Name)
			found.rule, found.message = m.Rule, cmp.Or(m.Message, found.message, text)
		} else if !ok || f.insidePassingTest(n) {
			continue
		}
		if !f.admits(n) {
			f.claim(lines.One(n))
			continue
		}
		body := lines.Span{First: f.findingStart(n), Last: max(m.Last, f.findingEnd(n, found))}
		text, _ := f.Line(n)
		key := [2]string{f.Doc.Text(found.place), text}
		if earlier := seen[key]; earlier != nil {
			earlier.Mentions, earlier.Copies = append(earlier.Mentions, n), append(earlier.Copies, body)
			f.claim(body)
		} else {
			seen[key] = &Failure{
				Kind: Finding, Name: found.position, Rule: cmp.Or(found.rule, f.wrappedRule(n, body)), Mentions: []int{n}, Title: lines.One(n), Body: body,
				Message: n, Text: found.message, Place: cmp.Or(found.place, n), file: found.file, warning: found.warning,
			}
			if found.excerpt.First > 0 {
				seen[key].Logs = []lines.Span{found.excerpt}
			}
			if message := f.below(n); endsWithBar(text) && body.Contains(message) {
				seen[key].Message, seen[key].Rule = message, firstWord(found.message)
				seen[key].Text, _ = f.Line(message)
			}
			f.placeInUsersCode(seen[key])
			f.add(seen[key])
		}
		n = body.Last
	}
	failedOnWarnings := f.run.failed() && !slices.ContainsFunc(f.found, func(failure *Failure) bool { return !failure.warning }) && !f.hasOtherErrors()
	for _, failure := range f.found[first:] {
		failure.warning = failure.warning && !failedOnWarnings
	}
}

// placeInUsersCode moves a finding in a library's header to the line of the user's that led there.
func (f *finder) placeInUsersCode(finding *Failure) {
	if _, isUsers := f.userPosition(finding.Place); isUsers {
		return
	}
	for n := finding.Message - 1; n >= finding.Body.First; n-- {
		if p, isUsers := f.userPosition(n); isUsers {
			finding.Name, finding.Place, finding.file = p.String(), n, p.File
			return
		}
	}
}

// hasOtherErrors reports whether a line that nothing has claimed reports an error.
func (f *finder) hasOtherErrors() bool {
	for n := range f.FailureLines(f.segment.Span) {
		// What runs the linter, such as make, only passes its status on.
		text := strings.ToLower(f.Doc.Text(n))
		if ownsUp := !f.sumsUp(n) || lines.ContainsAny(text, "test", "compil", "build", "link"); f.isFree(n) && ownsUp && !strings.Contains(text, "warning") {
			return true
		}
	}
	return false
}

// wrappedRule returns the rule that ends a message which runs on to further lines.
func (f *finder) wrappedRule(n int, body lines.Span) string {
	for _, text := range f.Doc.Lines(lines.Span{First: n + 1, Last: min(n+3, body.Last)}) {
		if lines.Indent(text) == 0 && strings.HasSuffix(text, "]") {
			return ruleOf("… " + text)
		}
	}
	return ""
}

// findingStart takes in the lines with which a compiler says how it got to a position.
func (f *finder) findingStart(n int) int {
	for f.isFree(n - 1) {
		text, _ := f.Line(n - 1)
		if !lines.ContainsAny(text, ": In ", ": At ", " required from ", " required by ") && !lines.StartsWithAny(text, "In file included from ", "from /") {
			break
		}
		n--
	}
	return n
}

// findingEnd returns the last line of the excerpt, notes and help under a finding.
func (f *finder) findingEnd(n int, found finding) int {
	_, indent := f.Line(n)
	last := n
	for at := n + 1; f.isFree(at) && at <= min(last+3, n+maxBodyLines); at++ {
		text, depth := f.Line(at)
		if text == "" || found.excerpt.First > 0 && at > n+4 {
			continue
		}
		if _, isNext := f.findingAt(at); isNext || f.Kind(at) == kinds.Pass || f.Kind(at) == kinds.Scaffold || f.sumsUp(at) && (depth <= indent || f.Kind(at) == kinds.Summary || f.Kind(at) == kinds.Warning) {
			break
		}
		p, isPlaced := kinds.PositionIn(text)
		_, tagged := cutTag(text)
		switch {
		case found.excerpt.First > 0 && !isPlaced: // a suggested fix
		case found.place > 0 && found.place < n: // a row
			return n
		case depth > indent, isExcerpt(text), isNote(text), text == "...", isPlaced && p.Start == 0 && isNote(strings.TrimLeft(text[p.End:], ": ")),
			tagged != text && lines.Indent(tagged) > 0:
		case at == last+1 && f.underlined(at) && (!isExcerpt(f.Doc.Text(last)) || strings.HasPrefix(text, "In file included")): // a source line at the margin, or the rest of the message
		default:
			return last
		}
		last = at
	}
	return last
}

// underlined reports whether carets follow line n closely, with no other finding in between.
func (f *finder) underlined(n int) bool {
	const reach = 4
	for at := n + 1; at <= n+reach && f.isFree(at); at++ {
		text, _ := f.Line(at)
		if _, isNext := f.findingAt(at); isNext || text == "" {
			break
		}
		if isCarets(text) {
			return true
		}
	}
	return false
}

// isCarets matches the line that points into the source above it.
func isCarets(text string) bool {
	marks := strings.TrimLeft(text, "| \t")
	return marks != "" && (marks[0] == '^' || marks[0] == '~' && strings.Trim(marks, "~^ ") == "")
}

// isExcerpt matches a line of source code behind its number, or the marks under one.
func isExcerpt(text string) bool {
	text = strings.TrimLeft(text, ">❯ ")
	rest := lines.TrimDigits(text)
	if len(rest) == len(text) {
		return isCarets(text) || lines.StartsWithAny(text, "|", "│", "= ") && !strings.HasPrefix(text, "==")
	}
	return lines.StartsWithAny(rest, "|", " |", "  |", " │", ": ", " + ", " - ", " ~ ") || rest == ":" ||
		strings.HasPrefix(rest, " ") && strings.ContainsAny(rest, "=(;{}") && len(text)-len(rest) <= 5 && !lines.StartsWithAny(rest, " !=", " ==")
}
