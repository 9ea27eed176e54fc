package formats

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/text/filetype"
	"github.com/pleat/pleat/internal/text/lines"
)

// An entry is one definition, heading or option in a table of contents.
type entry struct {
	line  int
	depth int
	// text is the whole signature or title, and name the least that identifies it.
	text, name string
}

// namedText handles an output whose command says that it is source code, a document or help.
func namedText(in Input) (Result, bool) {
	switch {
	case slices.ContainsFunc(in.Files, filetype.IsSource):
		return in.contents("source", func(t text) []entry {
			if !in.hasExtension(proseExtensions...) {
				return definitions(t)
			}
			// Among source code, a single # starts a comment.
			sections := slices.DeleteFunc(headings(t), func(e entry) bool { return e.depth == 0 })
			return slices.SortedStableFunc(slices.Values(append(definitions(t), sections...)), func(a, b entry) int { return a.line - b.line })
		}), true
	case in.hasExtension(proseExtensions...):
		return in.prose(), true
	case in.Help:
		return in.contents("help", options), true
	}
	return Result{}, false
}

// sourceCode handles source that is known by its shape. A command that failed may
// quote code, but what it prints is a report.
func sourceCode(in Input) (Result, bool) {
	if in.Failed || !IsCode(in.Doc) && !in.isScript() {
		return Result{}, false
	}
	return in.contents("source", definitions), true
}

// contents returns the result for a text whose opening and table of contents stand for it.
func (in Input) contents(name string, find func(text) []entry) Result {
	return Result{Name: name, Quotes: true, Describe: func(whole *rank.Page, _ rank.Size) {
		const openingShare = 8
		t := newText(in)
		whole.Share(openingShare, func() { whole.ShowOpening(in.Doc.All()) })
		(&page{whole, in}).noteContents(t, find(t))
	}}
}

// noteContents lists every entry in full, or else by name, or else the upper levels alone.
func (p *page) noteContents(t text, entries []entry) {
	entries = slices.DeleteFunc(entries, func(e entry) bool { return p.Has(e.line) })
	if len(entries) == 0 {
		return
	}
	label := p.noteNumbering(t, entries)
	var numbers []int
	var full []string
	for _, e := range entries[:p.AtMost(len(entries))] {
		numbers, full = append(numbers, e.line), append(full, strings.Repeat(" ", min(e.depth, 8))+label(e)+": "+e.text)
	}
	if p.NoteFor(numbers, full) {
		return
	}
	total := len(entries)
	for {
		const perRow, enough = 20, 4 // fewer entries than enough say too little
		var rows []string
		for row := range slices.Chunk(entries[:p.AtMost(len(entries))], perRow) {
			names := make([]string, len(row))
			for i, e := range row {
				names[i] = label(e) + " " + e.name
			}
			rows = append(rows, strings.Join(names, ", "))
		}
		deepest := slices.MaxFunc(entries, func(a, b entry) int { return a.depth - b.depth }).depth
		upper := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.depth == deepest })
		fitted := false
		p.UpTo(p.Spent().Plus(p.Left()).Minus(rank.Marker.Times(2)), func() {
			if fitted = p.Note(rows...); !fitted && len(upper) < enough {
				noted := 0
				for noted < len(rows) && p.Note(rows[noted]) {
					noted++
				}
				entries, fitted = entries[:min(len(entries), noted*perRow)], true
			}
		})
		if fitted {
			p.NoteSome(nil, total-len(entries), "entries")
			return
		}
		entries = upper
	}
}

// noteNumbering returns how an entry's line is written: as the file's own line, where
// that is known. If --lines counts otherwise, the outline says how.
func (p *page) noteNumbering(t text, entries []entry) func(entry) string {
	inOutput := func(e entry) int { return p.Doc.InWhole(lines.One(e.line)).First }
	inFile := func(e entry) int { return cmp.Or(t.fileLine(e.line), inOutput(e)) }
	offset := inFile(entries[0]) - inOutput(entries[0])
	switch {
	case slices.ContainsFunc(entries, func(e entry) bool { return inFile(e)-inOutput(e) != offset }):
		p.Note("numbers are the file's lines, with those for --lines in brackets")
		return func(e entry) string { return fmt.Sprintf("%d (%d)", inFile(e), inOutput(e)) }
	case offset > 0:
		p.Note(fmt.Sprintf("numbers are the file's lines; for --lines, subtract %d", offset))
	case offset < 0:
		p.Note(fmt.Sprintf("numbers are the file's lines; for --lines, add %d", -offset))
	}
	return func(e entry) string { return strconv.Itoa(inFile(e)) }
}

// nest gives each entry the depth of its indentation among the entries above it.
func nest(entries []entry) []entry {
	var open []int
	for i, e := range entries {
		for len(open) > 0 && open[len(open)-1] >= e.depth {
			open = open[:len(open)-1]
		}
		entries[i].depth, open = len(open), append(open, e.depth)
	}
	return entries
}

// isScript reports whether a large file with no extension defines many functions, as one that a shell sources does.
func (in Input) isScript() bool {
	const many, sampleLines = 10, 2000
	if !in.hasExtension("") || !in.oversized() {
		return false
	}
	sample := in.Doc.Part(lines.Span{First: 1, Last: min(sampleLines, in.Doc.Len())})
	return len(findDefinitions(text{doc: sample, gutter: gutterOf(sample)})) >= many
}
