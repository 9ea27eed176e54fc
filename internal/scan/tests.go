package scan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/scan/rules"
	"github.com/pleat/pleat/internal/text/filetype"
	"github.com/pleat/pleat/internal/text/lines"
)

// findTests finds the failed tests: those that the profiles name, and then any other line of that shape.
func (f *finder) findTests(named []rules.Mention) {
	mentions := f.collect(named)
	mentions = f.takeScopes(f.withHeadedSections(mentions, named))
	f.readBodies(mentions)
	mentions = f.withTitles(mentions)
	if !slices.ContainsFunc(mentions, (*mention).hasBody) {
		mentions = f.withSections(mentions)
	}
	f.dropSuites(mentions)
	f.dropPlainLists(mentions)

	tests := f.agreeWithFooter(f.merge(slices.DeleteFunc(mentions, func(m *mention) bool { return m.dropped })))
	for _, test := range tests {
		f.findChecks(test)
		f.explain(test)
		f.add(test)
	}
}

// collect returns the mentions in order. What a profile's block holds is not read again.
func (f *finder) collect(named []rules.Mention) (mentions []*mention) {
	slices.SortStableFunc(named, func(a, b rules.Mention) int { return cmp.Compare(a.First, b.First) })
	var list numberedList
	for n := f.segment.First; n <= f.segment.Last; n++ {
		for len(named) > 0 && named[0].First < n {
			named = named[1:]
		}
		var m *mention
		found, kind := false, f.Kind(n)
		switch {
		case !f.isFree(n) || kind <= kinds.Scaffold:
		case len(named) > 0 && named[0].First == n:
			p := named[0]
			m = &mention{Span: lines.One(n), name: p.Name, scope: p.Scope, message: p.Message, style: p.Style, body: p.Span, messageLine: p.MessageLine}
			found, f.known = true, true
		case kind < kinds.Trouble && kind != kinds.Pass, f.room < 0 && kind != kinds.Failed:
		case f.room < 0 && f.wordings[lines.TemplateOf(f.Doc.Text(n))]:
			f.Unread++ // as admits would find, without the cost of reading its name
		case kind == kinds.Pass:
			if text := f.Doc.Text(n); strings.HasPrefix(text, "ok  \t") {
				mentions = append(mentions, &mention{Span: lines.One(n), style: closesScope}) // ends a package without naming a failure
			}
		default:
			if m, found = f.item(&list, n); !found && kind <= kinds.Failed {
				m, found = f.scopeAt(n)
			}
			if !found && kind <= kinds.Failed && (kind == kinds.Trouble || !f.sumsUp(n)) {
				m, found = f.mentionAt(n)
			}
		}
		if found && f.admits(n) {
			mentions, n = append(mentions, m), max(m.Last, m.body.Last)
		}
	}
	return mentions
}

// The styles of the lines that name a file above its failures, or a package below them.
const opensScope, closesScope = "opens", "closes"

// scopeAt reads a line such as "FAIL test/cart.test.js" or "FAIL shop/cart 0.3s".
func (f *finder) scopeAt(n int) (*mention, bool) {
	text, _ := f.Line(n)
	if f.Kind(n) != kinds.Failed || !lines.StartsWithAny(text, "FAIL ", "FAIL\t") || len(text) > longestName {
		return nil, false
	}
	m := &mention{Span: lines.One(n), style: opensScope}
	name, _, _ := undecorated(text)
	words := strings.Fields(name)
	switch {
	case text[len("FAIL")] == '\t' && len(words) > 0:
		m.scope, m.style = words[0], closesScope
	case len(words) > 0 && len(words) <= 2 && filetype.IsSource(words[len(words)-1]):
		m.scope = words[len(words)-1]
	default:
		return nil, false
	}
	f.verdicts[n] = true
	return m, true
}

// takeScopes gives each mention its file or package, and removes the lines that named those.
func (f *finder) takeScopes(all []*mention) (mentions []*mention) {
	opened, unscoped := "", 0
	for _, m := range all {
		switch m.style {
		case opensScope:
			opened = m.scope
		case closesScope:
			for ; unscoped < len(mentions) && m.scope != ""; unscoped++ {
				mentions[unscoped].scope = cmp.Or(mentions[unscoped].scope, m.scope)
			}
		default:
			m.scope, mentions = cmp.Or(m.scope, opened), append(mentions, m)
		}
	}
	return mentions
}

// withTitles adds the lines that repeat a failed test's name, with no verdict, above its report.
func (f *finder) withTitles(mentions []*mention) []*mention {
	const mostWords = 40
	awaited := map[string]bool{} // by the start or the end of their names
	for i, m := range mentions {
		endsList := i > 0 && mentions[i-1].Last == m.First-1 && mentions[i-1].style == m.style // what follows may not be its own
		if words := nameWords(m.name); (!m.hasBody() || endsList) && len(words) <= mostWords {
			for i := range words {
				awaited[strings.Join(words[i:], " ")] = true
				awaited[strings.Join(words[:max(i, min(3, len(words)))], " ")] = true
			}
		}
	}
	if len(awaited) == 0 || f.known {
		return mentions
	}
	var taken []lines.Span
	for _, m := range mentions {
		if taken = append(taken, m.Span); m.body.Len() < 4 { // a list's last item may have taken what follows for its own
			continue
		}
		if _, indent := f.Line(m.First); m.titled || lines.Indent(f.Doc.Text(f.below(m.Last))) > indent {
			taken = append(taken, m.body)
		}
	}
	isTaken, count := lines.Covering(taken), len(mentions)
	for n, text := range f.Doc.Lines(f.segment.Span) {
		text = strings.TrimSpace(text)
		ruled := lines.StartsWithAny(text, "_ ", "__", "---", "===", "──") && !isRule(text)
		alone := f.Kind(n-1) == kinds.Blank && f.Kind(n+1) == kinds.Blank && text != ""
		if name, _, pointsOn := strings.Cut(text, " => "); pointsOn && f.Kind(n+1) == kinds.Error && f.isPlaced(n) {
			text, ruled = name, true // the name, and where the test is
		}
		if !ruled && !alone || len(text) > longestName || f.Kind(n) == kinds.Pass || isTaken(n) {
			continue
		}
		name := strings.TrimSuffix(strings.TrimSuffix(strings.Trim(text, "_-=─ "), " stdout"), " stderr")
		if words := nameWords(name); awaited[strings.Join(words, " ")] && (ruled || len(words) > 1) {
			mentions = append(mentions, &mention{Span: lines.One(n), body: lines.One(n), name: name, style: "title", titled: true})
		}
	}
	if len(mentions) > count {
		slices.SortStableFunc(mentions, func(a, b *mention) int { return cmp.Compare(a.First, b.First) })
		f.readBodies(mentions)
	}
	return mentions
}

// dropSuites drops the mentions that failed only because a test inside them did, and names those tests' scope.
func (f *finder) dropSuites(mentions []*mention) {
	children := map[string]*mention{} // the last one of each parent
	for _, m := range mentions {
		for name := m.name; strings.Contains(name, "/") && !strings.Contains(name, " ") && !strings.Contains(name, "::"); {
			name = name[:strings.LastIndexByte(name, '/')]
			children[m.scope+" "+name] = m
		}
	}
	for i, m := range mentions {
		child := children[m.scope+" "+m.name]
		panics := strings.HasPrefix(f.Doc.Text(m.Last+1), "panic: ")
		switch {
		case child != nil && panics && !child.hasBody():
			// The panic of a subtest may come after its parent's verdict.
			child.logs, m.dropped = append(child.logs, m.body), true
		case child != nil && !m.hasBody():
			m.dropped = true
			child.parents = append(child.parents, m.First)
		case i > 0 && f.closesSuite(m, mentions[:i]):
			m.dropped = true
			f.claim(m.body)
		}
	}
}

// closesSuite reports whether m ends a suite that a line of the same depth opened, with failures nested in it.
func (f *finder) closesSuite(m *mention, earlier []*mention) bool {
	const reach = 5000
	indent := lines.Indent(f.Doc.Text(m.First))
	inner := earlier[len(earlier)-1]
	if m.titled || lines.Indent(f.Doc.Text(inner.First)) <= indent {
		return false
	}
	for n := m.First - 1; n >= max(f.segment.First, m.First-reach); n-- {
		text := f.Doc.Text(n)
		if f.Kind(n) == kinds.Blank || lines.Indent(text) > indent {
			continue
		}
		if n > inner.First || !strings.HasSuffix(text, " "+m.name) {
			return false
		}
		for _, nested := range slices.Backward(earlier) {
			if nested.First < n {
				break
			}
			nested.scope = strings.TrimSuffix(m.name+" › "+nested.scope, " › ")
		}
		return true
	}
	return false
}

// dropPlainLists drops numbered items, unless some item explains a failure. Instructions are numbered too.
func (f *finder) dropPlainLists(mentions []*mention) {
	explains := slices.ContainsFunc(mentions, func(m *mention) bool {
		return m.style == numbered && f.tells(lines.Span{First: m.Last + 1, Last: m.body.Last})
	})
	for _, m := range mentions {
		m.dropped = m.dropped || m.style == numbered && !explains
	}
}
