package fold

import (
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// noteAlike puts a note under each cause that names up to most of its other failures, and counts the rest.
// It replaces the notes that were there, and changes nothing if the new ones do not fit.
func (v *causeView) noteAlike(most int) bool { return v.note(most, v.page.Spend) }

func (v *causeView) note(most int, spend func(rank.Size) bool) bool {
	notes, unnamed := map[int][]string{}, false
	var cost rank.Size
	for _, note := range slices.Concat(slices.Collect(maps.Values(v.notes))...) {
		cost = cost.Minus(rank.SizeOfLine(note))
	}
	for i, cause := range slices.Concat(v.causes, v.warnings) {
		lead := cause.Failures[0]
		if !v.isShown(lead) || !groups(cause) {
			continue
		}
		limit := most
		if i >= len(v.causes) && len(v.causes) > 0 || lead.Kind == scan.Test && !v.isFew {
			limit = min(most, namedAlike)
		}
		others := slices.DeleteFunc(slices.Clone(cause.Failures[1:]), func(f *scan.Failure) bool { return v.examples[f] })
		if note := v.alikeNote(lead, others, limit); note != "" {
			at := v.lastShown(lead)
			notes[at], cost = append(notes[at], note), cost.Plus(rank.SizeOfLine(note))
			unnamed = unnamed || len(others) > limit && lead.Kind != scan.Error && i < len(v.causes)
		}
	}
	if !spend(cost) {
		return false
	}
	v.notes, v.named, v.unnamed = notes, most, unnamed
	return true
}

// noteAtLeast is [causeView.noteAlike] with as many names as fit. The counts are there in any case.
func (v *causeView) noteAtLeast(most int) {
	for ; most > 0; most = min(most/2, fewFailures) {
		if v.noteAlike(most) {
			return
		}
	}
	v.note(0, func(cost rank.Size) bool { v.page.Charge(cost); return true })
}

func (v *causeView) lastShown(f *scan.Failure) int {
	n := f.Body.Last
	for n > f.Body.First && !v.page.Has(n) {
		n--
	}
	return n
}

func (v *causeView) alikeNote(lead *scan.Failure, others []*scan.Failure, most int) string {
	count := len(others)
	if lead.Kind == scan.Error {
		count = len(lead.Mentions) - 1
		for _, f := range others {
			count += len(f.Mentions)
		}
		others = nil
	}
	if count == 0 {
		return ""
	}
	note := "[… " + humanize.Comma(int64(count)) + " more like this"
	if v.report.Unread > 0 && count >= fewFindings {
		note = "[… over " + strings.TrimPrefix(note, "[… ")
	}
	var names []string
	before := lead
	for _, f := range others[:min(len(others), most)] {
		names, before = append(names, shortName(f, before, !v.isFew)), f
	}
	if len(names) > 0 {
		note += ": " + strings.Join(names, ", ")
		if rest := count - len(names); rest > 0 {
			note += " and " + render.Counted(rest, "others")
		}
	}
	return note + "]"
}

// shortName leaves out the file or scope of f where the one before has the same.
func shortName(f, before *scan.Failure, isOneOfMany bool) string {
	const longest = 160
	name := f.Name
	switch colon := strings.LastIndexByte(name, ':'); {
	case f.Kind == scan.Finding && colon > 0 && strings.HasPrefix(before.Name, name[:colon+1]):
		name = name[colon:]
	case f.Kind == scan.Test && f.Scope != before.Scope:
		name = f.FullName()
	case f.Kind == scan.Test && isOneOfMany:
		const worthDropping = 12
		shared := name[:lines.CommonStart(name, before.Name)]
		if at := strings.LastIndexAny(shared, ".:"); at >= worthDropping {
			name = "…" + name[at+1:]
		}
	}
	return render.Clip(name, longest)
}
