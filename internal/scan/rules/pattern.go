package rules

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"sync"

	"github.com/pleat/pleat/internal/text/grep"
)

// A pattern is a regular expression that is compiled only when a line has what
// it needs. Most patterns of most rules never are.
type pattern struct {
	source   string
	needs    func() *needs
	compiled func() *regexp.Regexp
}

func (p *pattern) UnmarshalText(text []byte) error {
	source := string(text)
	p.source = source
	p.compiled = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
	p.needs = sync.OnceValue(func() *needs {
		tree, err := syntax.Parse(source, syntax.Perl)
		if err != nil {
			return &needs{}
		}
		return &needs{edgeOf(tree, syntax.OpBeginText), edgeOf(tree, syntax.OpEndText), grep.LiteralsOf(tree)}
	})
	return nil
}

// needs are what every line that a pattern matches has.
type needs struct {
	first, last *edge
	literals    grep.Literals
}

func (n *needs) metBy(text string, e edges) bool {
	return (n.first == nil || n.first[e.first]) && (n.last == nil || n.last[e.last]) && n.literals.In(text)
}

// maxPatternSize bounds the work for each byte of output, which x{1000}{1000} would multiply.
const maxPatternSize = 1000

// check reports what would keep the pattern from compiling, or make it slow.
func (p *pattern) check() error {
	if p.source == "" {
		return errors.New("a pattern must be a string that is not empty; '^$' matches an empty line")
	}
	tree, err := syntax.Parse(p.source, syntax.Perl)
	if bad := (*syntax.Error)(nil); errors.As(err, &bad) {
		return fmt.Errorf("bad pattern: %s: %.60q", bad.Code, bad.Expr)
	}
	if err == nil && sizeOf(tree) > maxPatternSize {
		return errors.New("the pattern is too large; split it or lower its repeat counts")
	}
	return err
}

func sizeOf(tree *syntax.Regexp) int {
	size := 1
	if tree.Op == syntax.OpLiteral {
		size = len(tree.Rune)
	}
	for _, sub := range tree.Sub {
		size += sizeOf(sub)
	}
	if tree.Op == syntax.OpRepeat {
		size *= max(1, tree.Min, tree.Max)
	}
	return size
}

// patterns is a TOML pattern or a list of them, of which any may match.
type patterns []pattern

func (ps *patterns) UnmarshalText(text []byte) error {
	*ps = make(patterns, 1)
	return (*ps)[0].UnmarshalText(text)
}

func (ps patterns) match(text string) bool { return ps.find(text) != nil }

func (ps patterns) find(text string) *regexp.Regexp {
	if len(ps) == 0 {
		return nil
	}
	e := edgesOf(text)
	for i := range ps {
		if p := &ps[i]; p.needs().metBy(text, e) && p.compiled().MatchString(text) {
			return p.compiled()
		}
	}
	return nil
}

// key returns what the groups named "key" capture in text.
func (ps patterns) key(text string) string {
	re := ps.find(text)
	if re == nil || re.SubexpIndex("key") < 0 {
		return ""
	}
	return groupsOf(re, text)["key"]
}

// groupsOf returns what re captures in text by name. Groups of one name are joined.
func groupsOf(re *regexp.Regexp, text string) map[string]string {
	groups := map[string]string{}
	for i, group := range re.FindStringSubmatch(text) {
		groups[re.SubexpNames()[i]] += group
	}
	return groups
}
