package scan

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/scan/rules"
	"github.com/pleat/pleat/internal/text/lines"
)

// ruledSection is the style of a mention whose report a ruled line bounds.
const ruledSection = "section"

// withSections adds the tests that are named under a ruled line, above their errors, if a footer counts as many.
func (f *finder) withSections(mentions []*mention) []*mention {
	const reach = 12
	counts := f.footerCounts()
	if len(counts) == 0 {
		return mentions
	}
	var sections []*mention
	floor := f.segment.First
	for n := range f.FailureLines(f.segment.Span) {
		if n < floor || f.sumsUp(n) || len(sections) > f.room {
			continue
		}
		top := 0
		for at := n - 1; at >= max(floor, n-reach) && !f.Kind(at).IsFailure(); at-- {
			if text, _ := f.Line(at); isLongRule(text) {
				top = at
			} else if top > 0 && text == "" {
				break
			}
		}
		for at := top + 1; top > 0 && at < n; at++ {
			if text, _ := f.Line(at); text != "" && !isRule(text) && !f.Kind(at).IsFrame() {
				_, name, _ := strings.Cut(text, "TEST CASE:")
				body := lines.Span{First: top, Last: f.sectionEnd(n)}
				sections = append(sections, &mention{Span: lines.One(at), name: cmp.Or(strings.TrimSpace(name), text), style: ruledSection, body: body})
				floor = body.Last + 1
				break
			}
		}
	}
	names := map[string]bool{}
	for _, s := range sections {
		names[s.name] = true
	}
	if !slices.Contains(counts, len(sections)) && !slices.Contains(counts, len(names)) {
		return mentions
	}
	return replaceWithin(mentions, sections)
}

func bodiesOf(mentions []*mention) []lines.Span {
	bodies := make([]lines.Span, len(mentions))
	for i, m := range mentions {
		bodies[i] = m.body
	}
	return bodies
}

// sectionEnd returns the end of the last paragraph with a failure, from line n to the next ruled line.
func (f *finder) sectionEnd(n int) int {
	last := n
	for at := n + 1; at <= min(f.segment.Last, n+maxBodyLines); at++ {
		text, _ := f.Line(at)
		if isRule(text) || f.sumsUp(at) {
			break
		}
		if text != "" && (at == last+1 || f.Kind(at) >= kinds.Detail || f.Kind(at).IsFrame()) {
			last = at
		}
	}
	return last
}

// isLongRule matches the ruled line with which a runner parts its reports.
func isLongRule(text string) bool { return len(text) >= 20 && isRule(text) }

// replaceWithin puts sections in place of the mentions that lie inside them.
func replaceWithin(mentions, sections []*mention) []*mention {
	inside := lines.Covering(bodiesOf(sections))
	mentions = append(slices.DeleteFunc(mentions, func(m *mention) bool { return inside(m.First) }), sections...)
	slices.SortStableFunc(mentions, func(a, b *mention) int { return cmp.Compare(a.First, b.First) })
	return mentions
}

// withHeadedSections reads reports that each start with a ruled line and a verdict, if a footer counts as many.
// All up to the next such line is then one report, whatever it looks like.
func (f *finder) withHeadedSections(mentions []*mention, named []rules.Mention) []*mention {
	var sections []*mention
	for n := f.segment.First; n < f.segment.Last && len(sections) <= f.room; n++ {
		if f.Kind(n+1) < kinds.Trouble && !f.Kind(n+1).IsFrame() || !isLongRule(f.Doc.Text(n)) {
			continue
		}
		if m, ok := f.headingAt(n + 1); ok {
			m.body = lines.Span{First: n, Last: f.headedSectionEnd(m, f.Doc.Text(n))}
			sections, n = append(sections, m), m.body.Last
		}
	}
	inside := lines.Covering(bodiesOf(sections))
	profileReads := slices.ContainsFunc(named, func(m rules.Mention) bool { return inside(m.First) })
	if len(sections) == 0 || profileReads || !slices.Contains(f.footerCounts(), len(sections)) {
		return mentions
	}
	return replaceWithin(mentions, sections)
}

// headingAt reads a verdict and the name after or under it. A position may come first.
func (f *finder) headingAt(first int) (*mention, bool) {
	last := first
	if f.Kind(last).IsFrame() {
		last++
	}
	text := strings.TrimLeftFunc(f.Doc.Text(last), func(r rune) bool { return !unicode.IsLetter(r) })
	verdict := text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsLetter))]
	if !lines.Among(verdict, "FAIL FAILED Failed ERROR PANIC PANICKED TIMEDOUT") || len(text) > longestName {
		return nil, false
	}
	name := strings.TrimLeft(text[len(verdict):], "]:! ")
	if saysNothingElse(name) || strings.HasSuffix(name, ":") {
		last++
		name, _ = f.Line(last)
	}
	if p, ok := kinds.PositionIn(name); ok && p.Start == 0 {
		name = strings.TrimLeft(name[p.End:], ": ")
	}
	return &mention{Span: lines.Span{First: first, Last: last}, name: name, style: ruledSection}, !introduces(name)
}

func (f *finder) headedSectionEnd(m *mention, rule string) int {
	last := m.Last
	for n := m.Last + 1; n <= min(f.segment.Last, m.Last+maxBodyLines); n++ {
		text := f.Doc.Text(n)
		underlinesHeading := n == m.Last+1 && text != rule
		if isLongRule(text) && !underlinesHeading || f.Kind(n) == kinds.Pass || f.Kind(n) == kinds.Summary && f.sumsUp(n) || isPassFooter(text) {
			break
		}
		if f.Kind(n) != kinds.Blank {
			last = n
		}
	}
	return last
}
