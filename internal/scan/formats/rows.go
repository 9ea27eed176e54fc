package formats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// A table collects, in one pass, what its rows have in common and which stand out.
type table struct {
	in      Input
	columns []column
	body    lines.Span
	rows    int
	first   []row
	last    row
	alarms  []row // with an error
	strays  []row // of another shape: a total, a footer, a message
}

type row struct {
	lines.Span
	index int
}

type column struct {
	field
	name    string
	role    role
	holders [maxChoices][]row // the first rows with each choice
	sum     float64
	highest row
}

const (
	firstRows = 5
	// A value is rare when at most this many rows, and one in twenty, have it.
	rareRows  = 10
	longTable = 100
)

func newTable(in Input, names []string) *table {
	t := &table{in: in, columns: make([]column, len(names))}
	for i, name := range names {
		name = strings.TrimSpace(name)
		t.columns[i] = column{name: cmp.Or(render.Clip(name, 48), fmt.Sprintf("column %d", i+1)), role: roleOf(name)}
	}
	return t
}

func (t *table) add(span lines.Span, cells []string) {
	if t.body.First == 0 {
		t.body.First = span.First
	}
	t.body.Last = span.Last
	r := row{span, t.rows + len(t.strays)}
	if len(cells) != len(t.columns) {
		t.strays = append(t.strays, r)
		return
	}
	if t.rows++; t.rows <= firstRows {
		t.first = append(t.first, r)
	}
	t.last = r
	alarm := t.in.Kinds.Kind(span.First).IsFailure()
	for i, cell := range cells {
		c := &t.columns[i]
		cell = strings.TrimSpace(cell)
		high, numbers := c.high.text, c.numbers
		if choice := c.add(cell); choice >= 0 && len(c.holders[choice]) < rareRows {
			c.holders[choice] = append(c.holders[choice], r)
		}
		if c.numbers > numbers {
			value, _ := parseNumber(cell)
			if c.sum += value; c.high.text != high {
				c.highest = r
			}
		}
		alarm = alarm || alarming(c.role, c.name, cell)
	}
	if alarm {
		t.alarms = append(t.alarms, r)
	}
}

// rare returns the rows with a value that few others have, or far above the rest.
func (t *table) rare() []row {
	var rows []row
	for i := range t.columns {
		c := &t.columns[i]
		if c.numbers > 1 && c.low.value >= 0 && c.high.value > 10*(c.sum-c.high.value)/float64(c.numbers-1) {
			rows = append(rows, c.highest)
		}
		for j, choice := range c.choices {
			if !c.varied && choice.count <= rareRows && choice.count*20 <= t.rows {
				rows = append(rows, c.holders[j]...)
			}
		}
	}
	return rows
}

// result reports false when too few rows fit the header for this to be a table.
func (t *table) result(name string) (Result, bool) {
	if t.rows < 5 || len(t.strays) > 3+t.rows/10 {
		return Result{}, false
	}
	rare := t.rare()
	kept := slices.Concat(t.first, []row{t.last}, t.alarms, t.strays, rare)
	slices.SortFunc(kept, func(a, b row) int { return cmp.Compare(a.index, b.index) })
	var omitted []render.Omission
	for i := 1; i < len(kept) && t.in.thins(t.rows, longTable); i++ {
		if count := kept[i].index - kept[i-1].index - 1; count > 0 {
			omitted = append(omitted, render.Omission{Span: lines.Span{First: kept[i-1].Last + 1, Last: kept[i].First - 1}, Kind: "rows", Count: count})
		}
	}
	result := t.in.data(name, omitted, func(p *page) { t.describe(p, rare) })
	for _, r := range t.variety(t.alarms) {
		result.Errors = append(result.Errors, Error{Span: r.Span, Message: clipMessage(t.in.Doc.Text(r.First))})
	}
	return result, true
}

func (t *table) describe(p *page, rare []row) {
	p.Share(4, func() { p.ShowStart(lines.Span{First: 1, Last: t.body.First - 1}) })
	title := render.Counted(t.rows, "rows") + ", " + p.Where(t.body)
	if len(t.alarms) > 0 {
		title += fmt.Sprintf("; %s with an error, the first at %s", number(len(t.alarms)), p.Where(lines.One(t.alarms[0].First)))
	}
	p.Note(title)
	p.Share(2, func() { showRows(p, slices.Concat(t.variety(t.alarms), t.strays, t.alarms)) })
	var names, entries []string
	for i := range t.columns {
		c := &t.columns[i]
		names, entries = append(names, c.name), append(entries, c.name+": "+c.String())
	}
	if !p.Note(entries...) {
		p.Share(2, func() { p.noteList("columns", names, len(names)) })
	}
	showRows(p, slices.Concat(t.first[:2], rare, []row{t.last}, t.first[2:]))
}

// variety returns the first of rows for each wording, so that one error does not crowd out the others.
func (t *table) variety(rows []row) []row {
	const enough = 100
	seen := map[lines.Template]bool{}
	var firsts []row
	for _, r := range rows {
		if template := lines.TemplateOf(t.in.Doc.Text(r.First)); !seen[template] && len(firsts) < enough {
			seen[template], firsts = true, append(firsts, r)
		}
	}
	return firsts
}

func showRows(p *page, rows []row) {
	for _, r := range rows {
		if !p.Show(r.Span) && !p.Show(lines.One(r.First)) {
			return
		}
	}
}

// isHeader reports whether cells read as the names of columns, not as a row or a sentence.
func (in Input) isHeader(n int, cells []string) bool {
	named := 0
	for _, cell := range cells {
		cell = strings.TrimSpace(cell)
		if _, numeric := parseNumber(cell); numeric || strings.Count(cell, " ") > 5 || hasTimeOrDate(cell) {
			return false
		}
		if cell != "" {
			named++
		}
	}
	return named >= 2 && named*2 > len(cells) && in.Kinds.Repeats(lines.TemplateOf(in.Doc.Text(n))) <= 1+in.Doc.Len()/20
}
