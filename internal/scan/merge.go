package scan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
)

// A test is a failure while its mentions are being gathered.
type test struct {
	*Failure
	styles  []string
	hasBody bool
}

// merge makes one failure of the mentions of each test. A runner may name a test in
// full in one place and by its last words, or its first, in another.
func (f *finder) merge(mentions []*mention) (tests []*test) {
	const mostWords, mostCandidates = 40, 50
	byEnding, byWhole, byStart := map[string][]*test{}, map[string][]*test{}, map[string][]*test{}
	for _, m := range mentions {
		words := nameWords(m.name)
		words = words[max(0, len(words)-mostWords):]
		key := strings.Join(words, " ")
		// Its name may be all or the end of a known one, or a known one may be the end of it.
		candidates := slices.Clone(lastOf(byEnding[key], mostCandidates))
		for from := 1; from < len(words); from++ {
			candidates = append(candidates, lastOf(byWhole[strings.Join(words[from:], " ")], mostCandidates)...)
		}
		if m.style == "title" {
			candidates = append(candidates, byStart[key]...)
		}
		t := f.choose(candidates, m, words)
		if t == nil {
			t = &test{Failure: &Failure{Kind: Test, Title: m.Span, Body: m.Span}}
			tests = append(tests, t)
		}
		isPrefix := m.style == "title" && slices.Contains(byStart[key], t)
		if len(words) > len(t.words) || isPrefix {
			t.Name, t.words, t.Fullest = m.name, words, m.Span
			byWhole[key] = append(byWhole[key], t)
			for from := range words {
				if ending := strings.Join(words[from:], " "); !slices.Contains(lastOf(byEnding[ending], 1), t) {
					byEnding[ending] = append(byEnding[ending], t)
				}
				if start := strings.Join(words[:from], " "); from >= 3 && !m.hasBody() {
					byStart[start] = append(byStart[start], t)
				}
			}
		} else if len(words) == len(t.words) && !t.hasBody {
			t.Fullest = m.Span
		}
		f.absorb(t, m)
	}
	return tests
}

func lastOf(tests []*test, most int) []*test { return tests[max(0, len(tests)-most):] }

// choose returns the test that m is about, or nil for a new one. One part of a report
// names each test once, so a second mention in the same style is another test, unless it only repeats the first.
func (f *finder) choose(candidates []*test, m *mention, words []string) *test {
	candidates = slices.DeleteFunc(candidates, func(t *test) bool {
		otherScope := m.scope != "" && t.Scope != "" && m.scope != t.Scope && slices.Contains(t.styles, m.style)
		shorter := words[max(0, len(words)-len(t.words)):]
		outgrown := len(t.words) < len(words) && !slices.Equal(shorter, t.words) || len(t.words) > len(words) && m.style != "title" && !slices.Equal(t.words[len(t.words)-len(words):], words)
		return otherScope || outgrown
	})
	for _, t := range candidates {
		if !slices.Contains(t.styles, m.style) && (!t.hasBody || !m.hasBody()) {
			return t
		}
	}
	for _, t := range candidates {
		repeats := slices.Equal(t.words, words) && (!t.hasBody || !m.hasBody() || f.sameReport(t.Body, m.body))
		if repeats || !slices.Contains(t.styles, m.style) {
			return t
		}
	}
	return nil
}

// sameReport reports whether two bodies start to say the same.
func (f *finder) sameReport(a, b lines.Span) bool {
	said := func(span lines.Span) (text string) {
		for n := span.First + 1; n <= span.Last; n++ {
			if line, _ := f.Line(n); f.tells(lines.One(n)) && f.Kind(n) != kinds.Failed {
				return line
			}
		}
		return ""
	}
	first, second := said(a), said(b)
	return first == second || lines.Steady(first) == lines.Steady(second)
}

// absorb adds a mention to its test. Of two reports, the one that tells more is the body.
func (f *finder) absorb(t *test, m *mention) {
	t.Mentions, t.styles = slices.Concat(t.Mentions, m.parents, []int{m.First}), append(t.styles, m.style)
	t.Scope, t.Text, t.Logs = cmp.Or(t.Scope, m.scope), cmp.Or(t.Text, m.message), append(t.Logs, m.logs...)
	if !m.hasBody() {
		return
	}
	body, other := m.body, t.Body
	if t.hasBody && f.weight(t.Body) >= f.weight(m.body) {
		body, other = other, body
	} else {
		t.Body, t.Title, t.Message = m.body, m.Span, m.messageLine
	}
	switch {
	case !t.hasBody:
	case f.sameReport(body, other) || other.Len() <= 2 && !f.tells(lines.Span{First: other.First + 1, Last: other.Last}):
		t.Copies = append(t.Copies, other)
	default:
		t.Logs = append(t.Logs, other)
	}
	t.hasBody = true
}

func (f *finder) weight(body lines.Span) (told int) {
	for n := body.First; n <= body.Last; n++ {
		if f.tells(lines.One(n)) {
			told++
		}
	}
	return told
}

// agreeWithFooter drops the tests that only a list names, if the footer counts just the
// others: that list then spells their names in another way.
func (f *finder) agreeWithFooter(tests []*test) (failures []*Failure) {
	if len(tests) == 0 {
		return nil
	}
	counts := f.footerCounts()
	reported := slices.DeleteFunc(slices.Clone(tests), func(t *test) bool { return !t.hasBody })
	if !slices.Contains(counts, len(tests)) && slices.Contains(counts, len(reported)) {
		for _, t := range tests {
			if !t.hasBody {
				adopt(reported, t)
			}
		}
		tests = reported
	}
	f.counted = slices.Contains(counts, len(tests))
	f.Disputed = f.Disputed || len(counts) > 0 && !f.counted && !f.known
	for _, t := range tests {
		if t.Fullest != t.Title && len(nameWords(f.Doc.Text(t.Title.First))) >= len(t.words) && strings.Contains(f.Doc.Slice(t.Title), t.Name) {
			t.Fullest = t.Title
		}
		if !t.hasBody {
			t.Title, t.Body = t.Fullest, t.Fullest
		}
		slices.Sort(t.Mentions)
		failures = append(failures, t.Failure)
	}
	return failures
}

// adopt gives the mentions of a listed test to the reported one that shares most of its name.
func adopt(reported []*test, listed *test) {
	const most = 2000
	var best *test
	bestShared := 0
	for _, t := range reported[:min(len(reported), most)] {
		shared := 0
		for _, word := range listed.words {
			if slices.Contains(t.words, word) {
				shared += len(word)
			}
		}
		if shared > bestShared {
			best, bestShared = t, shared
		}
	}
	if best != nil {
		best.Mentions = append(best.Mentions, listed.Mentions...)
	}
}
