package fold

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/text/render"
)

// setEchoesAside finds, among many failures, the causes that differ from an earlier one only in their
// place, as when a deprecation hits many lines. A name and a position then say all that their reports would.
func (v *causeView) setEchoesAside() {
	if v.isFew {
		return
	}
	v.echoes = map[*scan.Failure][]scan.Cause{}
	first := map[string]*scan.Failure{}
	v.causes = slices.DeleteFunc(v.causes, func(cause scan.Cause) bool {
		lead := cause.Failures[0]
		if _, isPlaced := v.report.Position(lead); !isPlaced || lead.Kind != scan.Test {
			return false
		}
		saying := v.report.Saying(lead)
		if first[saying] == nil {
			first[saying] = lead
			return false
		}
		v.echoes[first[saying]] = append(v.echoes[first[saying]], cause)
		return true
	})
}

// echoed returns the lines of the echoes.
func (v causeView) echoed() (omitted []render.Omission) {
	for _, cause := range v.causes {
		for _, echo := range v.echoes[cause.Failures[0]] {
			for _, f := range echo.Failures {
				for _, span := range f.Spans() {
					omitted = append(omitted, render.Omission{Span: span})
				}
			}
		}
	}
	return omitted
}

const echoesOpening = "[… the same at other places: "

// tellEchoes pays for naming the echoes of each cause that is shown, and reports whether all fit.
func (v *causeView) tellEchoes() bool {
	all := true
	for _, cause := range v.causes {
		lead := cause.Failures[0]
		for i, entry := range v.echoEntries(lead) {
			if i == 0 {
				entry = echoesOpening + entry + "\n"
			}
			if all = all && v.isShown(lead) && v.page.Spend(rank.SizeOf(entry+", ")); all {
				v.told[lead]++
			}
		}
	}
	return all
}

// noteEchoes puts the note that [causeView.tellEchoes] paid for under each cause.
func (v *causeView) noteEchoes() {
	for lead, told := range v.told {
		at := v.lastShown(lead)
		v.notes[at] = append(v.notes[at], echoesOpening+strings.Join(v.echoEntries(lead)[:told], ", ")+"]")
		v.unnamed = v.unnamed || slices.ContainsFunc(v.echoes[lead], func(echo scan.Cause) bool { return len(echo.Failures) > 1 })
	}
}

func (v *causeView) echoEntries(lead *scan.Failure) (entries []string) {
	before := lead
	for _, echo := range v.echoes[lead] {
		f := echo.Failures[0]
		p, _ := v.report.Position(f)
		entry := shortName(f, before, true) + " at " + p.String()
		if strings.HasPrefix(f.Name, p.File) {
			entry = fmt.Sprintf("%s at line %d", shortName(f, before, true), p.Line)
		}
		if more := len(echo.Failures) - 1; more > 0 {
			entry += fmt.Sprintf(" (+%d)", more)
		}
		entries, before = append(entries, entry), f
	}
	return entries
}
