// Package grep finds the lines that match a regular expression. It scans for the
// literals that a match must hold, on every core, and runs the expression only
// on the lines that have them.
package grep

import (
	"iter"
	"regexp"
	"regexp/syntax"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/pleat/pleat/internal/text/lines"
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
	chunks := slices.Collect(chunksOf(doc, span))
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

// First returns the first line of span that [Matcher.Find] would, or 0.
func (m *Matcher) First(doc *lines.Doc, span lines.Span) int {
	s := scanner{Matcher: m, doc: doc}
	for chunk := range chunksOf(doc, span) {
		if found := s.scan(chunk); len(found) > 0 {
			return found[0].First
		}
	}
	return 0
}

func chunksOf(doc *lines.Doc, span lines.Span) iter.Seq[lines.Span] {
	return func(yield func(lines.Span) bool) {
		span = span.Within(doc.All())
		for first := span.First; first <= span.Last; {
			last := min(span.Last, max(first, doc.LineAt(doc.Offset(first)+chunkBytes)))
			if !yield(lines.Span{First: first, Last: last}) {
				return
			}
			first = last + 1
		}
	}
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
	if s.folds {
		s.addLinesWith(text, nil, oddFolds...)
		text = s.lower(text)
	}
	s.addLinesWith(text, nil, s.clauses[0]...)
	// Tidying joins the text round these, which can make a literal that the raw line lacks.
	s.addLinesWith(text, s.clauses[0].scatteredIn, "\x1b", "^[[")
	s.addLinesWith(text, func(line string) bool { return strings.IndexByte(line, '\r') < len(line)-1 }, "\r")
	slices.Sort(s.starts)
	return slices.Compact(s.starts)
}

// addLinesWith adds the lines that have one of literals and, if it is set, pass test.
func (s *scanner) addLinesWith(text string, test func(line string) bool, literals ...string) {
	for _, literal := range literals {
		for from := 0; from < len(text); {
			i := index(text[from:], literal)
			if i < 0 {
				break
			}
			start := from + strings.LastIndexByte(text[from:from+i], '\n') + 1
			line, _, _ := strings.Cut(text[start:], "\n")
			if test == nil || test(line) {
				s.starts = append(s.starts, start)
			}
			from = start + len(line) + 1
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
