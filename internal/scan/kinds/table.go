package kinds

import (
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/internal/text/lines"
)

// A Table holds the kind of every line of one output. It is safe for concurrent use.
type Table struct {
	Doc   *lines.Doc
	kinds []Kind // indexed by line number
	parts []part
	job   job

	tables func() []lines.Span
}

// A part is what one goroutine learned from its share of the lines.
type part struct {
	templates map[lines.Template]sighting
	commands  []int // lines that may be addressed to a CI runner
}

type sighting struct{ first, count int32 }

const (
	// maxTemplates bounds memory; wordings past it count as rare.
	maxTemplates  = 1 << 17
	parallelBytes = 256 << 10
)

// Read classifies each line of doc, once.
func Read(doc *lines.Doc) *Table {
	workers := min(runtime.GOMAXPROCS(0), 4, 1+len(doc.Content())/parallelBytes)
	t := &Table{Doc: doc, kinds: make([]Kind, doc.Len()+2), parts: make([]part, workers)}
	// The work goes by bytes, and lines differ widely in length.
	lineAt := func(offset int) int {
		if offset == len(doc.Content()) {
			return doc.Len() + 1
		}
		return doc.LineAt(offset)
	}
	t.share(len(doc.Content()), func(worker, from, to int) {
		t.parts[worker] = t.scan(lines.Span{First: lineAt(from), Last: lineAt(to) - 1})
	})
	t.job, t.tables = t.readJob(), sync.OnceValue(t.findTables)
	return t
}

// Part returns the table of span alone, whose lines are numbered from 1.
func (t *Table) Part(span lines.Span) *Table {
	if span == t.Doc.All() {
		return t
	}
	part := &Table{Doc: t.Doc.Part(span), kinds: slices.Concat([]Kind{Blank}, t.kinds[span.First:span.Last+1], []Kind{Blank}), parts: t.parts}
	part.tables = sync.OnceValue(part.findTables)
	return part
}

// share gives each worker an even range of count things, and waits for them all.
func (t *Table) share(count int, work func(worker, from, to int)) {
	var group sync.WaitGroup
	var panicked sync.Once
	var fault any
	for w := range t.parts {
		group.Go(func() {
			// A panic must reach the caller, who can still show the output.
			defer func() {
				if p := recover(); p != nil {
					panicked.Do(func() { fault = p })
				}
			}()
			work(w, w*count/len(t.parts), (w+1)*count/len(t.parts))
		})
	}
	group.Wait()
	if fault != nil {
		panic(fault)
	}
}

func (t *Table) scan(span lines.Span) part {
	const usualRepeats = 4
	p := part{templates: make(map[lines.Template]sighting, min(span.Len(), maxTemplates)/usualRepeats)}
	previous := ""
	for n, text := range t.Doc.Lines(span) {
		t.kinds[n] = Of(text)
		if n > span.First {
			t.joinFrame(n, previous, text)
		}
		previous = text
		if isRunnerLine(text) {
			p.commands = append(p.commands, n)
		}
		template := lines.TemplateOf(text)
		if seen, ok := p.templates[template]; ok {
			p.templates[template] = sighting{seen.first, seen.count + 1}
		} else if len(p.templates) < maxTemplates {
			p.templates[template] = sighting{int32(n), 1}
		}
	}
	return p
}

// joinFrame gives both lines of a two-line stack frame one kind. Python prints
// the source under the position; Go and Rust print the function above it.
func (t *Table) joinFrame(n int, previous, text string) {
	switch above, kind := t.kinds[n-1], t.kinds[n]; {
	case above.IsFrame() && !kind.IsFrame() && kind != Blank:
		quotesSource := strings.HasPrefix(lines.TrimIndent(previous), `File "`) || strings.Contains(previous, ": in ")
		if quotesSource && lines.Indent(text) > lines.Indent(previous) || strings.Trim(text, " ^~") == "" {
			t.kinds[n] = above
		}
	case kind == Detail && above == Plain && isUnderline(lines.TrimIndent(text)):
		t.kinds[n-1] = Detail
	case kind.IsFrame() && above >= Plain && isArrow(text) && lines.StartsWithAny(lines.TrimIndent(previous), "x ", "× "):
		t.kinds[n-1] = Error
	case kind.IsFrame() && above >= Plain && isArrow(text) && lines.StartsWithAny(lines.TrimIndent(previous), "! ", "⚠ "):
		t.kinds[n-1] = Warning
	case kind.IsFrame() && above >= Plain && above < Error && !above.IsFrame():
		body := lines.TrimIndent(previous)
		numbered := lines.IsDigit(body[0]) && strings.HasPrefix(lines.TrimDigits(body), ": ")
		if isGoFrame := lines.Indent(text) > lines.Indent(previous) && strings.Contains(text, ".go:"); numbered || isGoFrame {
			t.kinds[n-1] = kind
		} else if isArrow(text) && body == previous && !lines.StartsWithAny(body, "warning", "note", "help", "info") {
			t.kinds[n-1] = Error // a diagnostic that is named by its code alone
		}
	}
}

// Kind returns the kind of line n. Lines outside the output are Blank.
func (t *Table) Kind(n int) Kind {
	if n < 0 || n >= len(t.kinds) {
		return Blank
	}
	return t.kinds[n]
}

// Repeats returns how many lines have this template; at least 1.
func (t *Table) Repeats(template lines.Template) int {
	count := 0
	for _, p := range t.parts {
		count += int(p.templates[template].count)
	}
	return max(count, 1)
}

// FirstSightings returns, in order, the first line of each wording.
func (t *Table) FirstSightings() []int {
	var firsts []int
	for i, p := range t.parts {
		for template, s := range p.templates {
			if !slices.ContainsFunc(t.parts[:i], func(p part) bool { return p.templates[template].count > 0 }) {
				firsts = append(firsts, int(s.first))
			}
		}
	}
	slices.Sort(firsts)
	return firsts
}

// Wordings returns about how many different wordings the output has.
func (t *Table) Wordings() int { return len(t.parts[0].templates) }

// Line returns the text of line n without its indentation or frame, and how far it is indented.
func (t *Table) Line(n int) (body string, indent int) {
	text := Unframed(strings.TrimPrefix(t.Doc.Text(n), "##[error]"))
	return strings.TrimSpace(text), lines.Indent(text)
}

// FailureLines yields, in order, the lines of s whose kind is a failure.
func (t *Table) FailureLines(s lines.Span) iter.Seq[int] {
	return func(yield func(int) bool) {
		s = s.Within(t.Doc.All())
		for n := s.First; n <= s.Last; n++ {
			if t.kinds[n].IsFailure() && !yield(n) {
				return
			}
		}
	}
}

// Worst returns the most telling kind in the output.
func (t *Table) Worst() Kind {
	worst := Blank
	for _, kind := range t.kinds {
		worst = max(worst, kind)
	}
	return worst
}
