package fold

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// A plan is a display before it has a ref.
type plan struct {
	label Label
	name  string
	gaps  []render.Gap
	body  string
	notes []string // for the banner
	// listsMore is set when --failures names failures that the display only counts.
	listsMore    bool
	hiddenCauses int
	// needed is set when the output is over a limit, so that any saving is worth making.
	needed bool
}

// A smaller saving is not worth the doubt that a marker raises in the reader.
const (
	minSaving        Tokens = 100
	minSavingPercent Tokens = 15
)

// plan decides what to show. It reports false when the output is best left alone.
func (j *job) plan() (plan, bool) {
	run := scan.Run{Command: j.source.Command, File: j.source.File, Exit: j.source.Exit, Effort: j.Mode.effort(), Limits: j.limits()}
	smallest := run.Limits[scan.Asked].Min(run.Limits[scan.Data]).Min(run.Limits[scan.Log])
	switch {
	case j.Whole:
		return plan{}, false
	case j.doc.Binary():
		return j.describeBinary(), true
	case len(j.source.Shown) > 0:
	case j.fits(smallest) && (j.NoCompact || j.size.Tokens < minSaving):
		return plan{}, false
	}
	run.Rules, j.problems = tools.LoadRules(j.RuleDirs...)
	if !run.Rules.HasOwn() && len(j.source.Shown) == 0 && j.Mode != Aggressive && j.fits(run.Limits[scan.Asked]) && run.OnlyReads() {
		return plan{}, false
	}
	if j.NoCompact {
		run.Rules = tools.Only()
	}
	j.report = readReport(j.doc, run)
	j.rerun = j.compareWithPrevious(run)

	room := j.room()
	for squeezed := room; ; {
		p := j.within(squeezed)
		size := rank.SizeOf(j.print(p, placeholderRef))
		if !p.needed {
			saving := j.size.Tokens - size.Tokens
			isWorthIt := saving >= minSaving && saving*100 >= j.size.Tokens*minSavingPercent || p.label == Folded && saving > 0
			return p, isWorthIt && (len(p.gaps) > 0 || !j.isAllAsked()) || len(j.source.Shown) > 0
		}
		if size.Fits(room) || !bannerSize.Times(0.1).Fits(squeezed) {
			return p, true
		}
		squeezed = squeezed.Times(min(0.97, size.Share(room)))
	}
}

// readReport is a variable so that a test can make it panic.
var readReport = scan.Read

// isAllAsked reports whether the reader chose every line, so that even tidying them would be a change.
func (j *job) isAllAsked() bool {
	return !slices.ContainsFunc(j.report.Parts, func(part scan.Part) bool { return part.Role != scan.Asked })
}

// A unit is parts that share a limit and are chosen from together.
type unit struct {
	parts []scan.Part
	role  scan.Role
	// kept are its lines without noise, and size what those take.
	kept  []lines.Span
	size  rank.Size
	limit rank.Size
}

// units returns the logs as one unit, first, and then every other part, the smallest first.
func (j *job) units() []unit {
	var logs unit
	var others []unit
	for _, part := range j.report.Parts {
		if j.NoCompact {
			part.Noise, part.Surplus, part.Name, part.Describe = nil, nil, "", nil
		}
		if part.Role == scan.Log && part.Describe == nil || j.report.IsJob() && !part.Quotes {
			logs.parts, logs.role = append(logs.parts, part), part.Role
		} else {
			others = append(others, j.measured(unit{parts: []scan.Part{part}, role: part.Role}))
		}
	}
	slices.SortStableFunc(others, func(a, b unit) int { return cmp.Compare(a.size.Bytes, b.size.Bytes) })
	if len(logs.parts) == 0 {
		return others
	}
	return append([]unit{j.measured(logs)}, others...)
}

func (j *job) measured(u unit) unit {
	for _, part := range u.parts {
		u.kept = append(u.kept, lines.Complement(render.Spans(part.Noise), part.Span)...)
	}
	u.size = j.sizeOf(u.kept, u.role != scan.Asked)
	u.size = u.size.Plus(rank.Marker.Times(float64(max(0, len(u.kept)-len(u.parts)))))
	if u.limit = j.limits()[u.role]; j.isTerse() && u.parts[0].Name == "source" {
		usual := j.Options
		usual.Mode = Task
		u.limit = usual.limits()[u.role] // whoever reads source may edit it
	}
	return u
}

// sizeOf returns what spans take, as they were printed or tidied. When they are
// huge, only progress is worth tidying, and tokens are taken to be spread evenly.
func (j *job) sizeOf(spans []lines.Span, tidied bool) (total rank.Size) {
	const huge = 1 << 20
	printed := 0
	for _, span := range spans {
		printed += len(j.doc.Slice(span))
	}
	for _, span := range spans {
		text := j.doc.Slice(span)
		untidy := printed < huge && (strings.ContainsAny(text, "\r\x1b") || j.doc.TestEvents()) || strings.Count(text, "\r") > 2*span.Len()
		var size rank.Size
		switch {
		case tidied && untidy:
			size = rank.SizeOf(render.Style{}.Spans(j.doc, span))
		case printed < huge:
			size = rank.SizeOf(text)
		default:
			size = j.size.Times(float64(len(text)) / float64(j.size.Bytes))
			size.Bytes = len(text)
		}
		size.Lines = span.Len()
		total = total.Plus(size)
	}
	return total
}

// within plans the largest display that room allows. Causes come first, but leave
// over half the room to what was asked for, if that needs it.
func (j *job) within(room rank.Size) plan {
	const askedShare = 0.55
	units := j.units()
	needed := !j.fits(j.room())
	if needed {
		room = room.Minus(bannerSize)
	}
	var wanted rank.Size
	for _, u := range units {
		if u.role != scan.Log {
			wanted = wanted.Plus(u.size.Min(u.limit))
		}
	}
	all := selection{Layout: render.Layout{Cuts: map[int]string{}, Notes: map[int][]string{}}}
	total, byRole := rank.NewBudget(room), map[scan.Role]rank.Size{}
	for i, u := range units {
		sharers := 0
		for _, later := range units[i:] {
			if later.role == u.role {
				sharers++
			}
		}
		share := total.Left().Times(1 / float64(len(units)-i))
		if u.role == scan.Log {
			share = total.Left().Minus(wanted.Min(total.Left().Times(askedShare)))
		}
		limit := u.limit.Minus(byRole[u.role]).Times(1 / float64(sharers)).Min(share)
		if !needed && u.role != scan.Log && wanted.Fits(u.limit) {
			limit = u.limit
		}
		s := j.choose(u, limit, share)
		total.Charge(s.size)
		byRole[u.role] = byRole[u.role].Plus(s.size)
		all.add(s)
	}
	return j.finish(all, needed || all.overflowed)
}

// choose selects the lines of one unit, which is whole up to limit. Causes may take up to room.
func (j *job) choose(u unit, limit, room rank.Size) selection {
	part := u.parts[0]
	switch isLog := u.role == scan.Log && part.Describe == nil; {
	case isLog:
		return j.chooseFromLog(u, limit, room)
	case u.size.Fits(limit):
		s := selection{shown: u.kept, size: u.size}
		for _, part := range u.parts {
			s.omit(part.Name, part.Noise)
		}
		return s
	case part.Describe != nil && len(u.parts) == 1:
		return j.describe(u, limit.Min(u.limit.Minus(bannerSize)))
	}
	return j.chooseFromLog(u, limit, room)
}

// describe fills the limit for a part that is too large: with its outline or summary, and then its opening.
func (j *job) describe(u unit, limit rank.Size) selection {
	part := u.parts[0]
	page := rank.NewPage(part.Doc, j.style(limit), limit)
	part.Describe(page, j.budget(dataBudget))
	page.UpTo(page.Spent().Plus(j.opening(u.size, limit)), func() {
		for _, span := range u.kept {
			if !page.ShowOpening(lines.Span{First: span.First - part.First + 1, Last: span.Last - part.First + 1}) {
				break
			}
		}
	})
	s := selectionOf(page)
	s.omit(part.Name, part.Surplus)
	s.name, s.overflowed = cmp.Or(s.name, part.Name), true
	unknown := render.Without(render.Without([]render.Omission{{Span: part.Span}}, s.shown), render.Spans(part.Surplus))
	s.folded = len(unknown) > 0 || len(s.outline) > 0
	s.untold = page.Untold
	return s
}

func (j *job) style(limit rank.Size) render.Style {
	const narrowest = 40
	return render.Style{Width: min(lineWidth, max(narrowest, min(int(limit.Tokens), limit.Bytes/3))), Focus: kinds.Focus}
}

func (j *job) describeBinary() plan {
	return plan{
		label: Binary, name: "binary", gaps: []render.Gap{{Span: j.doc.All(), Label: "binary"}}, needed: !j.fits(j.limits()[scan.Log]),
		notes: []string{fmt.Sprintf("%s of %s", humanize.Bytes(uint64(len(j.original.data))), http.DetectContentType(j.original.data))},
	}
}
