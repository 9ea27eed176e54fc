// Package grep finds the lines that match a regular expression. It scans for the
// literals that a match must hold, on every core, and runs the expression only
// on the lines that have them.
package grep

import (
	"regexp"
	"regexp/syntax"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/pleat/pleat/internal/lines"
)

// A Matcher is a compiled expression. It is safe for concurrent use.
type Matcher struct {
	*regexp.Regexp
	clauses []clause
	folds   bool // the clauses hold in lowered text
}

// Compile reads an expression in the syntax of package regexp.
func Compile(expression string) (*Matcher, error) {
	re, err := regexp.Compile(expression)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	tree = tree.Simplify()
	folds := foldsCase(tree)
	return &Matcher{re, required(tree, folds), folds}, nil
}

// chunkBytes fits a core's cache, so that several passes cost little more than one.
const chunkBytes = 128 << 10

// Find returns, in order, the lines of span whose raw or tidied text matches.
func (m *Matcher) Find(doc *lines.Doc, span lines.Span) []lines.Span {
	span = span.Within(doc.All())
	var chunks []lines.Span
	for first := span.First; first <= span.Last; {
		last := min(span.Last, max(first, doc.LineAt(doc.Offset(first)+chunkBytes)))
		chunks, first = append(chunks, lines.Span{First: first, Last: last}), last+1
	}
	found := make([][]lines.Span, len(chunks))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(chunks)) {
		workers.Go(func() {
			s := scanner{Matcher: m, doc: doc}
			for i := int(next.Add(1)) - 1; i < len(chunks); i = int(next.Add(1)) - 1 {
				found[i] = s.scan(chunks[i])
			}
		})
	}
	workers.Wait()
	return lines.Merge(slices.Concat(found...))
}

type scanner struct {
	*Matcher
	doc *lines.Doc
	lowerer
	starts []int
}

func (s *scanner) scan(chunk lines.Span) (found []lines.Span) {
	text := s.doc.Slice(chunk)
	n, counted := chunk.First, 0
	for _, start := range s.candidates(text) {
		raw, _, _ := strings.Cut(text[start:], "\n")
		if !s.matches(raw) {
			if tidy := s.doc.Tidy(raw); tidy == raw || !s.matches(tidy) {
				continue
			}
		}
		n, counted = n+strings.Count(text[counted:start], "\n"), start
		if last := len(found) - 1; last >= 0 && found[last].Last == n-1 {
			found[last].Last = n
		} else {
			found = append(found, lines.One(n))
		}
	}
	return found
}

// oddFolds are the letters beyond ASCII that are another case of one within it.
var oddFolds = []string{"\u017f", "\u212a"}

// candidates returns the offsets of the lines of text that may match.
func (s *scanner) candidates(text string) []int {
	s.starts = s.starts[:0]
	if len(s.clauses) == 0 || s.doc.TestEvents() {
		start := 0
		for line := range strings.Lines(text) {
			s.starts, start = append(s.starts, start), start+len(line)
		}
		return s.starts
	}
	// Tidying joins the text round these, which can make a literal that the raw line lacks.
	s.addLinesWith(text, "\x1b", "^[[", "\r")
	if s.folds {
		s.addLinesWith(text, oddFolds...)
		text = s.lower(text)
	}
	s.addLinesWith(text, s.clauses[0]...)
	slices.Sort(s.starts)
	return slices.Compact(s.starts)
}

func (s *scanner) addLinesWith(text string, literals ...string) {
	for _, literal := range literals {
		for from := 0; from < len(text); {
			i := index(text[from:], literal)
			if i < 0 {
				break
			}
			s.starts = append(s.starts, from+strings.LastIndexByte(text[from:from+i], '\n')+1)
			end := strings.IndexByte(text[from+i:], '\n')
			if end < 0 {
				break
			}
			from += i + end + 1
		}
	}
}

func (s *scanner) matches(line string) bool {
	text := line
	if s.folds {
		text = s.lower(line)
	}
	for _, c := range s.clauses {
		if !c.in(text) {
			return s.folds && clause(oddFolds).in(line) && s.MatchString(line)
		}
	}
	return s.MatchString(line)
}
