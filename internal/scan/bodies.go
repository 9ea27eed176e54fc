package scan

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/scan/rules"
	"github.com/pleat/pleat/internal/text/lines"
)

// maxBodyLines bounds the report of one failure.
const maxBodyLines = 20_000

// readBodies finds the lines that belong to each mention. They follow it, or lie
// between the line that started its test and its verdict, or stand just above it.
func (f *finder) readBodies(mentions []*mention) {
	logs := f.testLogs(mentions)
	leading := f.leadingStyles(mentions)
	for i, m := range mentions {
		if m.style == ruledSection || f.known && m.body.Len() > 1 && !m.read {
			continue
		}
		m.body, m.logs, m.read = m.Span, nil, true
		floor, ceiling := f.segment.First, f.segment.Last
		if i > 0 {
			floor = max(mentions[i-1].Last, mentions[i-1].body.Last) + 1
		}
		if i+1 < len(mentions) {
			ceiling = mentions[i+1].First - 1
		}
		switch {
		case m.dropped:
			continue
		case i+1 < len(mentions) && f.repeatsToClose(m, mentions[i+1]):
			m.body.Last, mentions[i+1].dropped = mentions[i+1].Last, true
			continue
		case leading[m.style]:
			m.body.First = f.bodyStart(m, floor)
		}
		for _, log := range logs[m] {
			if log.Last == m.First-1 {
				m.body.First = log.First
			} else {
				m.logs = append(m.logs, log)
			}
		}
		m.body.Last = f.bodyEnd(m, ceiling, m.hasBody() || leading[m.style])
		if text, _ := f.Line(m.body.First - 1); m.body.First > floor && m.hasBody() && isRule(text) {
			m.body.First--
		}
	}
}

// repeatsToClose reports whether next only closes the report that m opens, by repeating the start of its name.
func (f *finder) repeatsToClose(m, next *mention) bool {
	if m.style != next.style || next.First <= m.Last+1 || !strings.HasPrefix(m.name+" ", next.name+" ") || m.name == next.name && !f.startsRuled(m) {
		return false
	}
	for n := m.Last + 1; n < next.First; n++ {
		if f.Kind(n) == kinds.Pass {
			return false
		}
	}
	return f.Kind(next.First-1) != kinds.Blank
}

func (f *finder) startsRuled(m *mention) bool { return strings.HasPrefix(f.Doc.Text(m.First), "===") }

// bodyEnd returns the last line after m that explains it. With nestedOnly, those are the lines that are indented further.
func (f *finder) bodyEnd(m *mention, ceiling int, nestedOnly bool) int {
	const longestAside = 12 // lines that say nothing, after which a report is over
	title, indent := f.Line(m.First)
	first, depth := f.Line(f.below(m.Last))
	panics := strings.HasPrefix(first, "panic: ")
	nested := depth > indent && !m.titled || nestedOnly && !panics || indent > 1 && !m.titled && !panics
	last, aside, told := m.Last, 0, false
	for n := m.Last + 1; n <= min(ceiling, m.Last+maxBodyLines) && aside <= longestAside; n++ {
		kind := f.Kind(n)
		text, depth := f.Line(n)
		inside := depth > indent
		ownStart := kind == kinds.Pass && strings.HasSuffix(text, m.name)
		nextEntry := strings.HasPrefix(title, "[ERROR]") && lines.StartsWithAny(text, "[INFO]", "[WARNING]", "[ERROR]")
		switch {
		case text == "" || f.isEvent(n):
			continue
		case kind == kinds.Scaffold, nextEntry, !inside && nested, depth <= indent+1 && f.endsReport(n, told), kind == kinds.Pass && !ownStart && (!inside || last == m.Last):
			return ifTold(m, last, told || nested && m.style != numbered)
		case isRule(text):
			continue
		}
		tells := kind >= kinds.Detail || kind.IsFrame() || told && lines.ContainsAny(text, " !== ", " != ")
		told = told || tells
		if tells || inside || n == last+1 || m.titled && last == m.Last {
			last, aside = n, 0
		} else {
			aside++
		}
	}
	return ifTold(m, last, told || nested && m.style != numbered)
}

// ifTold returns last, unless what follows a mention in a list is just the next thing that was printed.
func ifTold(m *mention, last int, told bool) int {
	if told || m.titled {
		return last
	}
	return m.Last
}

// endsReport reports whether line n sums up the run. A report may itself start with a bare "Error:".
func (f *finder) endsReport(n int, told bool) bool {
	text, _ := f.Line(n)
	opensMessage := f.Kind(n) == kinds.Error && !lines.ContainsAny(strings.ToLower(text), "failures", "tests:") && (!told || strings.HasSuffix(text, ":"))
	isKnown := slices.ContainsFunc(f.profiles, func(p *rules.Rule) bool { return p.IsVerdict(f.Doc.Text(n)) })
	return (!opensMessage || isKnown) && f.sumsUp(n) || isPassFooter(text)
}

// isEvent reports whether line n is an event of go test -json that holds no text.
func (f *finder) isEvent(n int) bool { return strings.HasPrefix(f.Doc.Text(n), `{"Time":`) }

// tells reports whether span holds an error, a comparison or a position.
func (r *Report) tells(span lines.Span) bool {
	for n := span.First; n <= span.Last; n++ {
		if kind := r.Kind(n); kind >= kinds.Detail || kind.IsFrame() {
			return true
		}
	}
	return false
}

// testLogs finds what each failed test printed under the lines that announce it, such as
// "=== RUN TestX". A parallel test may print there long before its verdict.
func (f *finder) testLogs(mentions []*mention) map[*mention][]lines.Span {
	byName, isMention := map[string][]*mention{}, map[int]bool{}
	for _, m := range mentions {
		byName[m.name], isMention[m.First] = append(byName[m.name], m), true
	}
	logs := map[*mention][]lines.Span{}
	for n := f.segment.First; n < f.segment.Last && len(mentions) > 0; n++ {
		if f.Kind(n) != kinds.Pass || f.Kind(n+1) == kinds.Pass || isMention[n+1] {
			continue
		}
		name, starts := startedTest(f.Doc.Text(n))
		later := slices.IndexFunc(byName[name], func(m *mention) bool { return m.First > n })
		if !starts || later < 0 {
			continue
		}
		log, printed := lines.One(n), false
		for next := n + 1; next <= f.segment.Last && f.Kind(next) != kinds.Pass && !isMention[next] && log.Len() < maxBodyLines; next++ {
			log.Last, printed = next, printed || f.Kind(next) != kinds.Blank && !f.isEvent(next)
		}
		if m := byName[name][later]; printed && !f.passesBetween(name, log.Last, m.First) {
			logs[m] = append(logs[m], log)
		}
		n = log.Last
	}
	return logs
}

// passesBetween reports whether a test of this name passed between two lines, as one of another package may.
func (f *finder) passesBetween(name string, from, to int) bool {
	const reach = 1 << 20 // bytes
	between := f.Doc.Slice(lines.Span{First: from, Last: to})
	return strings.Contains(between[:min(len(between), reach)], "--- PASS: "+name+" ")
}

// startedTest returns the name in a line that says whose output follows.
func startedTest(text string) (name string, ok bool) {
	text = lines.TrimIndent(text)
	for _, lead := range [...]string{"=== RUN ", "=== CONT ", "=== NAME ", "[ RUN      ] "} {
		if name, ok = strings.CutPrefix(text, lead); ok {
			break
		}
	}
	return strings.TrimSpace(name), ok
}

// leadingStyles returns the styles whose report comes before the verdict. The first
// verdict of such a style has a report right above it, and the last has none below.
func (f *finder) leadingStyles(mentions []*mention) map[string]bool {
	leading, last := map[string]bool{}, map[string]*mention{}
	for i, m := range mentions {
		if last[m.style] == nil && i == 0 && !m.titled {
			above := m.First - 1
			leading[m.style] = f.segment.Contains(above) && (f.Kind(above).IsFrame() || f.Kind(above) >= kinds.Detail && f.Kind(above) <= kinds.Error) && !f.sumsUp(above)
		}
		last[m.style] = m
	}
	for style, m := range last {
		if _, starts := startedTest(f.Doc.Text(f.bodyStart(mentions[0], f.segment.First) - 1)); starts || f.tells(lines.One(f.below(m.Last))) && !f.sumsUp(f.below(m.Last)) {
			delete(leading, style)
		}
	}
	return leading
}

// bodyStart returns the first line of a report that stands above its verdict.
func (f *finder) bodyStart(m *mention, floor int) int {
	first := m.First
	for n := m.First - 1; n >= max(floor, m.First-maxBodyLines) && f.Kind(n) != kinds.Pass && f.Kind(n) != kinds.Scaffold && !f.sumsUp(n); n-- {
		if text, _ := f.Line(n); f.tells(lines.One(n)) || isExcerpt(text) {
			first = n
		}
	}
	return first
}
