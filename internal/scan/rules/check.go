package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
)

const (
	maxLabel    = 48
	maxPatterns = 200
)

// isPlain reports whether text is short and holds only letters, digits and
// the given punctuation, so that it cannot end a marker or start a line.
func isPlain(text, punctuation string) bool {
	return utf8.RuneCountInString(text) <= maxLabel && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune(punctuation, r)
	})
}

// A checker finds the first mistake in a rule, and its line.
type checker struct {
	values   map[string]int   // the first line of each string
	keys     map[string][]int // the lines of each key and table
	patterns int
	err      error
}

// Check reports the first mistake in a rule that was parsed from data, and
// notes where its examples are.
func Check(r *Rule, data []byte) error {
	c := checker{values: map[string]int{}, keys: map[string][]int{}}
	c.locate(data)
	c.require(len(r.Command)+len(r.Output) > 0, 1, "set command or output, to say when the rule applies")
	for _, command := range slices.Concat(r.Command, r.Except) {
		c.require(strings.TrimSpace(command) != "", c.values[command], "a command is empty")
	}
	for _, text := range append([]string{r.Description}, r.Command...) {
		c.require(!strings.ContainsFunc(text, unicode.IsControl), c.values[text], "description and command take one line of plain text")
	}
	c.require(r.Head >= 0, c.lineOf("head", 0), "head cannot be negative")
	c.require(r.Tail >= 0, c.lineOf("tail", 0), "tail cannot be negative")
	c.require((len(r.Footer.Pass) == 0) == (len(r.Footer.Fail) == 0), c.lineOf("footer", 0), "a footer needs both pass and fail")
	c.checkLabel(r.Label)
	c.checkPatterns(r.Output, r.Footer.Pass, r.Footer.Fail, r.Verdict)
	for i, f := range r.Failures {
		c.checkSelector(f.selector, c.lineOf("failure", i))
		c.checkPatterns(f.Message)
		c.require(f.ends() == 1 || len(f.Message) == 0, c.lineOf("failure", i), "message needs while, until or to")
	}
	for i, keep := range r.Keep {
		c.checkSelector(keep, c.lineOf("keep", i))
	}
	for i, s := range r.Share {
		c.checkSelector(s, c.lineOf("share", i))
		c.require(s.ends() == 1, c.lineOf("share", i), "share needs while, until or to")
	}
	for i, d := range r.Drop {
		line := c.lineOf("drop", i)
		c.checkSelector(d.selector, line)
		c.checkLabel(d.Label)
		c.require(d.First >= 0 && d.Last >= 0 && d.Leave >= 0, line, "first, last and leave cannot be negative")
		c.require(d.ends() == 1 || d.Leave == 0 && !d.Heading, line, "leave and heading need while, until or to")
	}
	for i := range r.Examples {
		e := &r.Examples[i]
		e.Line = c.lineOf("example", i)
		c.require(e.Input != "" && len(e.Shows)+len(e.Hides)+len(e.Failures) > 0, e.Line, "an example needs input, and shows, hides or failures")
	}
	return c.err
}

func (c *checker) require(ok bool, line int, what string) {
	if !ok && c.err == nil {
		c.err = fault{max(1, line), what}
	}
}

func (s selector) ends() int {
	return min(1, len(s.While)) + min(1, len(s.Until)) + min(1, len(s.To))
}

func (c *checker) checkSelector(s selector, line int) {
	c.require(len(s.Lines) > 0, line, "set lines, to say what this table selects")
	c.require(s.ends() <= 1, line, "set only one of while, until and to")
	c.checkPatterns(s.Lines, s.Unless, s.While, s.Until, s.To, s.Containing, s.After, s.Before, s.If)
}

func (c *checker) checkPatterns(lists ...patterns) {
	for _, p := range slices.Concat(lists...) {
		c.patterns++
		c.require(c.patterns <= maxPatterns, c.values[p.source], fmt.Sprintf("a rule takes at most %d patterns", maxPatterns))
		if c.err != nil {
			return
		}
		if err := p.check(); err != nil {
			c.require(false, c.values[p.source], err.Error())
		}
	}
}

func (c *checker) checkLabel(label string) {
	c.require(isPlain(label, " -_.,/'+"), c.values[label], fmt.Sprintf("a label takes up to %d letters, digits, spaces and -_.,/'+ only", maxLabel))
}

// lineOf returns the line of the ith use of a key, or of the last if there are fewer.
func (c *checker) lineOf(key string, i int) int {
	found := c.keys[key]
	if len(found) == 0 {
		return 1
	}
	return found[min(i, len(found)-1)]
}

// locate notes positions, which the decoder does not pass on.
func (c *checker) locate(data []byte) {
	var parser unstable.Parser
	var visit func(*unstable.Node)
	visit = func(node *unstable.Node) {
		switch text := string(node.Data); node.Kind {
		case unstable.Key:
			c.keys[text] = append(c.keys[text], parser.Shape(node.Raw).Start.Line)
		case unstable.String:
			c.values[text] = cmp.Or(c.values[text], parser.Shape(node.Raw).Start.Line)
		}
		for children := node.Children(); children.Next(); {
			visit(children.Node())
		}
	}
	for parser.Reset(data); parser.NextExpression(); {
		visit(parser.Expression())
	}
}
