package scan

import (
	"iter"
	"runtime"
	"strings"
	"sync"

	"github.com/pleat/pleat/internal/text/lines"
)

// A Report holds the kind of every line of one output. It is safe for concurrent use.
type Report struct {
	doc   *lines.Doc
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

// Scan classifies each line of doc, once.
func Scan(doc *lines.Doc) *Report {
	workers := min(runtime.GOMAXPROCS(0), 4, 1+len(doc.Content())/parallelBytes)
	r := &Report{doc: doc, kinds: make([]Kind, doc.Len()+2), parts: make([]part, workers)}
	// The work goes by bytes, and lines differ widely in length.
	lineAt := func(offset int) int {
		if offset == len(doc.Content()) {
			return doc.Len() + 1
		}
		return doc.LineAt(offset)
	}
	r.share(len(doc.Content()), func(worker, from, to int) {
		r.parts[worker] = r.scan(lines.Span{First: lineAt(from), Last: lineAt(to) - 1})
	})
	r.job, r.tables = r.readJob(), sync.OnceValue(r.findTables)
	return r
}

// share gives each worker an even range of count things, and waits for them all.
func (r *Report) share(count int, work func(worker, from, to int)) {
	var group sync.WaitGroup
	var panicked sync.Once
	var fault any
	for w := range r.parts {
		group.Go(func() {
			// A panic must reach the caller, who can still show the output.
			defer func() {
				if p := recover(); p != nil {
					panicked.Do(func() { fault = p })
				}
			}()
			work(w, w*count/len(r.parts), (w+1)*count/len(r.parts))
		})
	}
	group.Wait()
	if fault != nil {
		panic(fault)
	}
}

func (r *Report) scan(span lines.Span) part {
	const usualRepeats = 4
	p := part{templates: make(map[lines.Template]sighting, min(span.Len(), maxTemplates)/usualRepeats)}
	previous := ""
	for n, text := range r.doc.Lines(span) {
		r.kinds[n] = Classify(text)
		if n > span.First {
			r.joinFrame(n, previous, text)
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
func (r *Report) joinFrame(n int, previous, text string) {
	switch above, kind := r.kinds[n-1], r.kinds[n]; {
	case above.isFrame() && !kind.isFrame() && kind != Blank:
		if body := trimIndent(previous); strings.HasPrefix(body, `File "`) && indentOf(text) > indentOf(previous) || strings.Trim(text, " ^~") == "" {
			r.kinds[n] = above
		}
	case kind == Detail && above == Plain && isUnderline(trimIndent(text)):
		r.kinds[n-1] = Detail
	case kind.isFrame() && above >= Plain && above < Cause && !above.isFrame():
		body := trimIndent(previous)
		numbered := isDigit(body[0]) && strings.HasPrefix(strings.TrimLeft(body, "0123456789"), ": ")
		if numbered || strings.HasPrefix(trimIndent(text), "/") {
			r.kinds[n-1] = kind
		} else if isArrow(text) && body == previous && !startsWithAny(body, "warning", "note", "help", "info") {
			r.kinds[n-1] = Cause // a diagnostic that is named by its code alone
		}
	}
}

// Kind returns the kind of line n. Lines outside the output are Blank.
func (r *Report) Kind(n int) Kind {
	if n < 0 || n >= len(r.kinds) {
		return Blank
	}
	return r.kinds[n]
}

// Repeats returns how many lines have this template; at least 1.
func (r *Report) Repeats(template lines.Template) int {
	count := 0
	for _, p := range r.parts {
		count += int(p.templates[template].count)
	}
	return max(count, 1)
}

// FailureLines yields, in order, the lines of s whose kind is a failure.
func (r *Report) FailureLines(s lines.Span) iter.Seq[int] {
	return func(yield func(int) bool) {
		s = s.Within(r.doc.All())
		for n := s.First; n <= s.Last; n++ {
			if r.kinds[n].IsFailure() && !yield(n) {
				return
			}
		}
	}
}

// Worst returns the most telling kind in the output.
func (r *Report) Worst() Kind {
	worst := Blank
	for _, kind := range r.kinds {
		worst = max(worst, kind)
	}
	return worst
}
