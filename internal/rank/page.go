package rank

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// Marker is about what a line such as "[… 120-4567]" takes.
var Marker = Size{Tokens: 8, Bytes: 16, Lines: 1}

// A Page is a display being filled, the most important part first: lines of an
// output, the markers between them, and entries of an outline.
type Page struct {
	Budget
	Doc *lines.Doc
	// Style cuts the long lines that are shown from now on.
	Style render.Style
	// Cuts are the lines that are shown in part. One that is set beforehand is used as it is.
	Cuts map[int]string
	// Untold counts the errors of data that neither a line nor an entry tells.
	Untold int

	has     map[int]bool
	entries []string
	about   map[int]int // the entry that stands for a line
}

// NewPage returns a page that holds one marker, for all of doc.
func NewPage(doc *lines.Doc, style render.Style, limit Size) *Page {
	return &Page{Budget: Budget{limit, Marker}, Doc: doc, Style: style, Cuts: map[int]string{}, has: map[int]bool{}, about: map[int]int{}}
}

// Has reports whether line n is shown.
func (p *Page) Has(n int) bool { return p.has[n] }

// Shown returns the lines that are shown.
func (p *Page) Shown() []lines.Span { return lines.Merge(lines.Each(slices.Collect(maps.Keys(p.has)))) }

// Outline returns the entries, less those whose line has been shown since.
func (p *Page) Outline() []string {
	return slices.DeleteFunc(slices.Clone(p.entries), func(entry string) bool { return entry == "" })
}

// ShowLines is [Page.Show] for single lines.
func (p *Page) ShowLines(numbers ...int) bool { return p.Show(lines.Each(numbers)...) }

// Show takes every line of spans or, if they do not all fit, none.
func (p *Page) Show(spans ...lines.Span) bool {
	var cost Size
	var added []int
	cuts := map[int]string{}
	// A later line may close a gap and so refund a marker.
	hopeless := p.Left().Plus(Marker.Times(float64(2 * min(len(spans), 32))))
	for _, span := range spans {
		for n, text := range p.Doc.Lines(p.withBlanks(span)) {
			if p.has[n] {
				continue
			}
			if shown := p.textOf(n); shown != text {
				text, cuts[n] = shown, shown
			}
			cost = cost.Plus(SizeOfLine(text)).Plus(p.markers(n))
			if entry, stands := p.about[n]; stands {
				cost = cost.Minus(SizeOfLine(p.entries[entry]))
			}
			if p.has[n], added = true, append(added, n); !cost.Fits(hopeless) {
				return p.takeBack(added)
			}
		}
	}
	if !p.Spend(cost) {
		return p.takeBack(added)
	}
	maps.Copy(p.Cuts, cuts)
	for _, n := range added {
		if entry, stands := p.about[n]; stands {
			p.entries[entry] = ""
		}
	}
	return true
}

func (p *Page) textOf(n int) string {
	if cut, ok := p.Cuts[n]; ok {
		return cut
	}
	return p.Style.Line(p.Doc, n)
}

func (p *Page) takeBack(added []int) bool {
	for _, n := range added {
		delete(p.has, n)
	}
	return false
}

// withBlanks widens span over a few blank lines, where that joins it to shown ones.
func (p *Page) withBlanks(span lines.Span) lines.Span {
	const few = 3
	reach := func(from, step int) int {
		for n := from + step; span.Len() > 0 && (n-from)*step <= few+1; n += step {
			if p.closes(n) {
				return n - step
			} else if strings.TrimSpace(p.Doc.Text(n)) != "" {
				break
			}
		}
		return from
	}
	return lines.Span{First: reach(span.First, -1), Last: reach(span.Last, 1)}
}

// closes reports whether no marker is needed between line n and a shown neighbour.
func (p *Page) closes(n int) bool { return p.has[n] || n < 1 || n > p.Doc.Len() }

// markers returns the change in markers that showing line n makes.
func (p *Page) markers(n int) Size {
	switch above, below := p.closes(n-1), p.closes(n+1); {
	case above && below:
		return Marker.Times(-1)
	case above || below:
		return Size{}
	}
	return Marker
}

// ShowStart takes lines from the start of span while they fit, and reports whether all did.
func (p *Page) ShowStart(span lines.Span) bool {
	for n := span.First; n <= span.Last; n++ {
		if !p.has[n] && !p.ShowLines(n) {
			return false
		}
	}
	return true
}

// ShowEnd is [Page.ShowStart] from the end of span.
func (p *Page) ShowEnd(span lines.Span) bool {
	for n := span.Last; n >= span.First; n-- {
		if !p.has[n] && !p.ShowLines(n) {
			return false
		}
	}
	return true
}

// ShowOpening takes lines from the start of span, uncut, while they fit. Of a
// line that is a document in itself, it takes as much as there is room for.
func (p *Page) ShowOpening(span lines.Span) bool {
	style := p.Style
	defer func() { p.Style = style }()
	for n := span.First; n <= span.Last; n++ {
		if p.has[n] && p.Cuts[n] == "" {
			continue
		}
		if !p.showWidest(n, style.Width) {
			return false
		}
	}
	return true
}

// showWidest shows all of line n or else, and then reports false, as much of it as fits.
func (p *Page) showWidest(n, least int) bool {
	whole := p.Doc.Text(n)
	if p.Style.Width = 0; !p.has[n] && len(whole) <= p.Left().Bytes && p.ShowLines(n) {
		return true
	}
	if p.Style.Width = least; !p.ShowLines(n) || p.Cuts[n] == "" {
		return false
	}
	was := SizeOfLine(p.Cuts[n])
	if len(whole) <= p.Left().Bytes+was.Bytes && p.Spend(SizeOfLine(whole).Minus(was)) {
		delete(p.Cuts, n)
		return true
	}
	room := p.Left()
	room.Lines = noLimit
	for width := int(float64(len(whole)) * SizeOf(whole).Share(room)); width > least; width = width * 9 / 10 {
		if wider := (render.Style{Width: width}).Line(p.Doc, n); p.Spend(SizeOfLine(wider).Minus(was)) {
			p.Cuts[n] = wider
			break
		}
	}
	return false
}

// Note adds every entry to the outline or, if they do not all fit, none.
func (p *Page) Note(entries ...string) bool {
	var cost Size
	if len(p.entries) == 0 && len(entries) > 0 {
		cost = SizeOf(render.Outline([]string{""}))
	}
	for _, entry := range entries {
		if cost = cost.Plus(SizeOfLine(entry)); !cost.Fits(p.Left()) {
			return false
		}
	}
	p.Charge(cost)
	p.entries = append(p.entries, entries...)
	return true
}

// NoteFor is [Page.Note] for entries that each stand for a line. Showing the line removes its entry.
func (p *Page) NoteFor(numbers []int, entries []string) bool {
	var wanted []string
	about := map[int]int{}
	for i, n := range numbers {
		if !p.has[n] {
			about[n], wanted = len(p.entries)+len(wanted), append(wanted, entries[i])
		}
	}
	if !p.Note(wanted...) {
		return false
	}
	maps.Copy(p.about, about)
	return true
}

// NoteSome adds entries while they fit, says how many of total are left, and returns that number.
func (p *Page) NoteSome(entries []string, total int, plural string) int {
	noted := 0
	p.UpTo(p.limit.Minus(SizeOfLine("… 100,000 more "+plural)), func() {
		for noted < len(entries) && p.Note(entries[noted]) {
			noted++
		}
	})
	if noted < total {
		p.Note(fmt.Sprintf("… %s more %s", humanize.Comma(int64(total-noted)), plural))
	}
	return total - noted
}

// AtMost bounds how many of count entries are worth writing: one more than could fit.
func (p *Page) AtMost(count int) int {
	left := p.Left()
	return min(count, max(0, min(int(left.Tokens), left.Bytes))+1)
}

// Where names a span as --lines takes it.
func (p *Page) Where(span lines.Span) string {
	if span = p.Doc.InWhole(span); span.Len() == 1 {
		return "line " + span.String()
	}
	return "lines " + span.String()
}
