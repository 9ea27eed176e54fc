package rules

import (
	"iter"

	"github.com/pleat/pleat/internal/text/lines"
)

// A selector picks lines, or blocks that start at such a line.
type selector struct {
	Lines patterns `toml:"lines"`
	// Unless takes lines out of those that Lines picks.
	Unless patterns `toml:"unless"`

	// At most one of these makes each match a block.
	While patterns `toml:"while"`
	Until patterns `toml:"until"`
	To    patterns `toml:"to"`

	Containing patterns `toml:"containing"`
	After      patterns `toml:"after"`
	Before     patterns `toml:"before"`
	If         patterns `toml:"if"`
}

// UnmarshalText reads a bare pattern as a table that sets only lines.
func (s *selector) UnmarshalText(text []byte) error { return s.Lines.UnmarshalText(text) }

type (
	selectors []selector
	drops     []drop
)

func (s *selectors) UnmarshalText(text []byte) error {
	*s = make(selectors, 1)
	return (*s)[0].UnmarshalText(text)
}

func (d *drops) UnmarshalText(text []byte) error {
	*d = make(drops, 1)
	return (*d)[0].UnmarshalText(text)
}

func (s selector) picks(text string) bool { return s.Lines.match(text) && !s.Unless.match(text) }

// A match is a selected line or block, and the text of its first line.
type match struct {
	lines.Span
	text string
}

// matches yields, in order, the blocks that start at a line not yet omitted.
func (s selector) matches(sheet *Sheet) iter.Seq[match] { return s.blocks(sheet, false) }

// blocks is matches, but may also yield a block that the end of the output cut short.
func (s selector) blocks(sheet *Sheet, unendedToo bool) iter.Seq[match] {
	return func(yield func(match) bool) {
		all := sheet.Doc.All()
		if len(s.If) > 0 && !anyLine(sheet, all, s.If) {
			return
		}
		inside, sectioned := len(s.After) == 0, len(s.After)+len(s.Before) > 0
		for n := 1; n <= all.Last; n++ {
			if sheet.IsOmitted(n) && !sectioned {
				continue
			}
			text := sheet.Text(n)
			if !inside {
				inside = s.After.match(text)
				continue
			}
			if inside = !s.Before.match(text); !inside || sheet.IsOmitted(n) || !s.picks(text) {
				continue
			}
			block, ended := s.blockAt(sheet, n)
			if !ended && !unendedToo {
				return // what was cut short is not known to be noise, and no later block ends either
			}
			if (len(s.Containing) == 0 || anyLine(sheet, block, s.Containing)) && !yield(match{block, text}) {
				return
			}
			n = block.Last
		}
	}
}

func (s selector) blockAt(sheet *Sheet, first int) (block lines.Span, ended bool) {
	block = lines.One(first)
	if s.ends() == 0 {
		return block, true
	}
	for ; block.Last < sheet.Doc.Len(); block.Last++ {
		switch next := sheet.Text(block.Last + 1); {
		case s.To.match(next):
			block.Last++
			return block, true
		case s.Until.match(next), len(s.While) > 0 && !s.While.match(next):
			return block, true
		}
	}
	return block, len(s.While) > 0
}

func anyLine(sheet *Sheet, span lines.Span, ps patterns) bool {
	for n := span.First; n <= span.Last; n++ {
		if ps.match(sheet.Text(n)) {
			return true
		}
	}
	return false
}

// A drop omits what its selector picks.
type drop struct {
	selector
	Label string `toml:"label"`
	Count bool   `toml:"count"`
	// First and Last are how many matches of each key stay, at each end.
	First int `toml:"first"`
	Last  int `toml:"last"`
	// Leave is how many lines at the start of each block stay.
	Leave int `toml:"leave"`
	// Heading omits the lines that open a block only when the rest is omitted.
	Heading bool `toml:"heading"`
}

func (d drop) apply(sheet *Sheet) {
	seen, total := map[string]int{}, map[string]int{}
	if d.Last > 0 {
		for m := range d.matches(sheet) {
			total[d.Lines.key(m.text)]++
		}
	}
	for m := range d.matches(sheet) {
		if d.First+d.Last > 0 {
			key := d.Lines.key(m.text)
			if seen[key]++; seen[key] <= d.First || d.Last > 0 && seen[key] > total[key]-d.Last {
				continue
			}
		}
		if d.Heading && !d.headsOnlyNoise(sheet, m.Span) {
			continue
		}
		count := 0
		if d.Count {
			count = 1
		}
		sheet.Omit(lines.Span{First: m.First + min(d.Leave, m.Len()), Last: m.Last}, d.Label, count)
	}
}

func (d drop) headsOnlyNoise(sheet *Sheet, block lines.Span) bool {
	for block.Len() > 0 && !sheet.IsOmitted(block.First) && d.Lines.match(sheet.Text(block.First)) {
		block.First++
	}
	for n := block.First; n <= block.Last; n++ {
		if !sheet.IsOmitted(n) {
			return false
		}
	}
	return block.Len() > 0
}
