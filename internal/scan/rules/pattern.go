package rules

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// A pattern is a regular expression that is compiled only when a line holds a
// literal that it needs. Most patterns of most rules never are.
type pattern struct {
	source   string
	needs    func() []string
	compiled func() *regexp.Regexp
}

func (p *pattern) UnmarshalText(text []byte) error {
	source := string(text)
	p.source = source
	p.compiled = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
	p.needs = sync.OnceValue(func() []string {
		tree, err := syntax.Parse(source, syntax.Perl)
		if err != nil {
			return nil
		}
		return neededLiterals(tree)
	})
	return nil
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

// neededLiterals returns strings of which every match holds one, or nil if it knows none.
func neededLiterals(tree *syntax.Regexp) (literals []string) {
	switch tree.Op {
	case syntax.OpLiteral:
		// U+FFFD also matches any byte that is not UTF-8.
		if text := string(tree.Rune); tree.Flags&syntax.FoldCase == 0 && !strings.ContainsRune(text, utf8.RuneError) {
			return []string{text}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return neededLiterals(tree.Sub[0])
	case syntax.OpConcat:
		for _, sub := range tree.Sub {
			if found := neededLiterals(sub); shortest(found) > shortest(literals) {
				literals = found
			}
		}
	case syntax.OpAlternate:
		for _, sub := range tree.Sub {
			found := neededLiterals(sub)
			if found == nil {
				return nil
			}
			literals = append(literals, found...)
		}
	}
	return literals
}

func shortest(literals []string) int {
	if len(literals) == 0 {
		return 0
	}
	return len(slices.MinFunc(literals, func(a, b string) int { return len(a) - len(b) }))
}

func (p *pattern) mayMatch(text string) bool {
	literals := p.needs()
	for _, literal := range literals {
		if strings.Contains(text, literal) {
			return true
		}
	}
	return literals == nil
}

// patterns is a TOML pattern or a list of them, of which any may match.
type patterns []pattern

func (ps *patterns) UnmarshalText(text []byte) error {
	*ps = make(patterns, 1)
	return (*ps)[0].UnmarshalText(text)
}

func (ps patterns) match(text string) bool { return ps.find(text) != nil }

func (ps patterns) find(text string) *regexp.Regexp {
	for i := range ps {
		if p := &ps[i]; p.mayMatch(text) && p.compiled().MatchString(text) {
			return p.compiled()
		}
	}
	return nil
}

// key returns what the groups named "key" capture in text.
func (ps patterns) key(text string) (key string) {
	re := ps.find(text)
	if re == nil || re.SubexpIndex("key") < 0 {
		return ""
	}
	for i, group := range re.FindStringSubmatch(text) {
		if re.SubexpNames()[i] == "key" {
			key += group
		}
	}
	return key
}
