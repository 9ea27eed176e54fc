package ledger

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
)

// Totals add up some entries.
type Totals struct {
	// Name is the day or the compactor.
	Name string `json:"name,omitempty"`
	// Folds counts the displays that omitted something, FoldsExpanded those that
	// were expanded at least once, and Inflated the displays given up as too large.
	Folds         int `json:"folds"`
	FoldsExpanded int `json:"folds_expanded"`
	Inflated      int `json:"passthrough_inflated"`
	Expansions    int `json:"expansions"`

	In       Size `json:"in"`
	Baseline Size `json:"baseline"`
	Shown    Size `json:"shown"`
	Expanded Size `json:"expanded"`
	// Net is the baseline less what was shown and expanded.
	Net Size `json:"net"`
}

// A Summary is the ledger added up: days in their order, compactors by their net.
type Summary struct {
	Total       Totals   `json:"total"`
	ByDay       []Totals `json:"by_day"`
	ByCompactor []Totals `json:"by_compactor"`
}

// unattributed stands for the compactor of a search, of a notice, or of a display that is not in the ledger.
const unattributed = "(other)"

// Summarise adds up entries, with days as in zone. An expansion is charged to
// its own day, and to the compactor that last showed its ref.
func Summarise(entries []Entry, zone *time.Location) Summary {
	type shown struct {
		compactor string
		rows      []*Totals
		expanded  bool
	}
	var total Totals
	days, compactors, latest := table{}, table{}, map[cas.Ref]*shown{}
	rowsOf := func(e Entry, compactor string) []*Totals {
		return []*Totals{&total, days.row(e.Time.In(zone).Format(time.DateOnly)), compactors.row(cmp.Or(compactor, unattributed))}
	}
	for _, e := range entries {
		compactor := e.Compactor
		switch display := latest[e.Ref]; {
		case e.Kind == Display && e.Label != fold.Inflated && !e.Ref.IsZero():
			latest[e.Ref] = &shown{compactor: compactor, rows: rowsOf(e, compactor)}
		case e.Kind == Expansion && display != nil:
			compactor = display.compactor
			for _, row := range display.rows {
				if !display.expanded {
					row.FoldsExpanded++
				}
			}
			display.expanded = true
		case e.Kind != Display && e.Kind != Expansion && e.Kind != Notice:
			continue
		}
		for _, row := range rowsOf(e, compactor) {
			row.add(e)
		}
	}
	summary := Summary{total, days.rows(), compactors.rows()}
	slices.SortStableFunc(summary.ByCompactor, func(a, b Totals) int { return cmp.Compare(b.Net.Tokens, a.Net.Tokens) })
	return summary
}

func (t *Totals) add(e Entry) {
	t.Net = t.Net.Plus(e.Baseline).Minus(e.Shown)
	if e.Kind == Expansion {
		t.Expansions++
		t.Expanded = t.Expanded.Plus(e.Shown)
		return
	}
	t.In, t.Baseline, t.Shown = t.In.Plus(e.In), t.Baseline.Plus(e.Baseline), t.Shown.Plus(e.Shown)
	if e.Label == fold.Inflated {
		t.Inflated++
	} else if e.Kind == Display {
		t.Folds++
	}
}

type table map[string]*Totals

func (t table) row(name string) *Totals {
	if t[name] == nil {
		t[name] = &Totals{Name: name}
	}
	return t[name]
}

func (t table) rows() []Totals {
	rows := []Totals{}
	for _, name := range slices.Sorted(maps.Keys(t)) {
		rows = append(rows, *t[name])
	}
	return rows
}
