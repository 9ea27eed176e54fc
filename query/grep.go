package query

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/text/grep"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// GrepOptions adjust [Output.Grep].
type GrepOptions struct {
	Fixed      bool // the patterns are plain text
	IgnoreCase bool
	// Before and After are how many lines to show round each match.
	Before, After int
	// Within limits the search to these lines.
	Within []Span
	// From is the first line to show, for a later page.
	From int
	// Budget bounds the page; 2,000 tokens by default.
	Budget Tokens
}

// Matches are the lines that patterns found.
type Matches struct {
	Page
	// Count is how many lines match, and Unseen how many of them come after this page.
	Count, Unseen int
}

const (
	maxPatternBytes = 16 << 10
	// matchWidth keeps a long message whole and a minified file out.
	matchWidth = 500
	// maxCounted bounds the matches that are sought in one huge line.
	maxCounted = 10_000
)

// Grep returns the lines whose tidied or raw text matches any of the patterns,
// which are regular expressions in the syntax of package regexp. When nothing
// matches, a note says what would.
//
// A pattern that is not a valid expression is tried as plain text. One that
// finds nothing and has the escapes of basic grep, such as a\|b, is tried as that.
func (o *Output) Grep(patterns []string, options GrepOptions) (Matches, error) {
	if size := len(strings.Join(patterns, "|")); size > maxPatternBytes || len(patterns) == 0 {
		return Matches{}, fmt.Errorf("the patterns are %d bytes long; give 1 to %d", size, maxPatternBytes)
	}
	s := search{Output: o, GrepOptions: options, scope: o.within(options.Within)}
	expressions, invalid := s.expressions(patterns)
	if err := s.run(expressions); err != nil {
		return Matches{}, err
	}
	var notes []string
	if basic := fromBasic(patterns); len(s.found) == 0 && !s.Fixed && !slices.Equal(basic, patterns) {
		if retry := s; retry.run(basic) == nil && len(retry.found) > 0 {
			s, invalid = retry, nil
			notes = append(notes, "read as basic grep; here it is written "+strings.Join(basic, "|"))
		}
	}
	switch {
	case invalid != nil && len(s.found) == 0:
		return Matches{}, fmt.Errorf("%w, and no line has it as plain text; escape it, or use -F", invalid)
	case invalid != nil:
		notes = append(notes, invalid.Error()+", so it was read as plain text (-F)")
	case len(s.found) == 0:
		return Matches{Page: Page{Notes: []string{s.hint(patterns)}}}, nil
	}
	matches := s.page()
	matches.Notes = append(notes, matches.Notes...)
	return matches, nil
}

// A search is one run of patterns over an output.
type search struct {
	*Output
	GrepOptions
	scope   []Span
	matcher *grep.Matcher
	found   []Span
}

// expressions quotes the patterns that are plain text, or can only be, and says why.
func (s *search) expressions(patterns []string) (expressions []string, invalid error) {
	for _, pattern := range patterns {
		_, err := syntax.Parse(pattern, syntax.Perl)
		if fault, ok := errors.AsType[*syntax.Error](err); ok && !s.Fixed {
			invalid = fmt.Errorf("%.80q is not a regular expression (%s)", pattern, fault.Code)
		}
		if s.Fixed || err != nil {
			// An expression names an invalid byte as U+FFFD, and a line feed parts patterns, as in grep.
			pattern = strings.ReplaceAll(regexp.QuoteMeta(string([]rune(strings.Trim(pattern, "\n")))), "\n", "|")
		}
		expressions = append(expressions, pattern)
	}
	return expressions, invalid
}

func (s *search) run(expressions []string) (err error) {
	expression := "(?:" + strings.Join(expressions, ")|(?:") + ")"
	if s.IgnoreCase {
		expression = "(?i)" + expression
	}
	if s.matcher, err = grep.Compile(expression); err != nil {
		return fmt.Errorf("%.200w; give a simpler pattern, or use -F", err)
	}
	s.found = nil
	for _, span := range s.scope {
		s.found = append(s.found, s.matcher.Find(s.doc, span)...)
	}
	return nil
}

// fromBasic rewrites the patterns that use the operators of grep's basic syntax.
func fromBasic(patterns []string) []string {
	pairs := []string{`\\`, `\\`, `\<`, `\b`, `\>`, `\b`}
	for _, operator := range strings.Split("|(){}+?", "") {
		pairs = append(pairs, `\`+operator, operator, operator, `\`+operator)
	}
	swap := strings.NewReplacer(pairs...)
	rewritten := slices.Clone(patterns)
	for i, pattern := range patterns {
		if slices.ContainsFunc([]string{`\|`, `\{`, `\+`, `\<`, `\>`}, func(op string) bool { return strings.Contains(pattern, op) }) {
			rewritten[i] = swap.Replace(pattern)
		}
	}
	return rewritten
}

func (s *search) page() Matches {
	style := render.Style{Focus: func(text string) int {
		if at := s.matcher.FindStringIndex(text); at != nil {
			return at[0]
		}
		return -1
	}}
	p, unshown := newPager(nil, rank.Tokens(cmp.Or(max(s.Budget, 0), grepBudget))), map[int]int{}
	style.Width = min(matchWidth, max(40, int(min(p.Left().Tokens, matchWidth))*2))
	count := countLines(s.found, s.doc.All())
	most := max(1, int(p.Left().Tokens/placeCost)/min(count, 8))
	p.show = func(n int) string {
		text := s.doc.Text(n)
		if len(text) <= hugeLine {
			return style.Line(s.doc, n)
		}
		var offsets []int
		for _, match := range s.matcher.FindAllStringIndex(text, maxCounted) {
			offsets = append(offsets, match[0])
		}
		if offsets, unshown[n] = choosePlaces(offsets, nil, most); len(offsets) == 0 {
			return style.Line(s.doc, n)
		}
		return render.Places(s.doc, n, offsets, min(placeWidth, style.Width))
	}
	before, after := min(max(s.Before, 0), s.Len()), min(max(s.After, 0), s.Len())
	shown := make([]Span, len(s.found))
	for i, span := range s.found {
		shown[i] = Span{First: span.First - before, Last: span.Last + after}.Within(Span{First: max(s.From, 1), Last: s.Len()})
	}
	p.fill(lines.Merge(shown))
	m := Matches{Page: p.finish(), Count: count}
	if i := slices.IndexFunc(m.Lines, func(line Line) bool { return unshown[line.Number] > 0 }); i >= 0 {
		n := m.Lines[i].Number
		m.Notes = append(m.Notes, fmt.Sprintf("line %d has at least %d more matches; narrow the pattern, raise --budget, or use --jq", n, unshown[n]))
	}
	if len(m.Rest) > 0 {
		m.Unseen = countLines(s.found, Span{First: m.Rest[0].First, Last: s.Len()})
	}
	if len(m.Lines) > 0 && before+after == 0 && !s.matcher.MatchString(s.doc.Text(m.Lines[0].Number)) {
		m.Notes = append(m.Notes, "a match is in a time stamp, colour code or wrapper that only --raw shows")
	}
	return m
}

func countLines(spans []Span, bounds Span) (count int) {
	for _, span := range spans {
		count += span.Within(bounds).Len()
	}
	return count
}
