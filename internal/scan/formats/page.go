package formats

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/tokens"
)

const (
	markerCost tokens.Count = 10
	// shownWidth is about how much of a long line a preview prints.
	shownWidth = 420
)

// A page is a Summary being filled, most important part first.
type page struct {
	Summary
	in   Input
	left tokens.Count
	has  map[int]bool
}

func newPage(in Input, budget tokens.Count) *page {
	const frame = markerCost + 4 // the first marker and the outline's label
	return &page{in: in, left: budget - frame, has: map[int]bool{}}
}

// show takes all of span, or none of it if it does not fit.
func (p *page) show(span lines.Span) bool {
	span = span.Within(p.in.Doc.All())
	var cost tokens.Count
	if !p.has[span.First-1] && !p.has[span.First] && span.First > 1 {
		cost = markerCost
	}
	for n, text := range p.in.Doc.Lines(span) {
		if !p.has[n] {
			cost += tokens.Estimate(text[:min(len(text), shownWidth)]) + 1
		}
		if cost > p.left {
			return false
		}
	}
	for n := span.First; n <= span.Last; n++ {
		p.has[n] = true
	}
	p.left -= cost
	p.Shown = append(p.Shown, span)
	return true
}

// showStart takes lines from the start of span while they fit.
func (p *page) showStart(span lines.Span) {
	for n := span.First; n <= span.Last && p.show(lines.One(n)); {
		n++
	}
}

// showFailures takes the first failure line of each wording in span.
func (p *page) showFailures(span lines.Span) {
	seen := map[lines.Template]bool{}
	for n := range p.in.Failures.FailureLines(span) {
		// A line that would be cut may hold a whole document; the outline serves it better.
		text := p.in.Doc.Text(n)
		if template := lines.TemplateOf(text); !seen[template] && len(text) < 16*shownWidth {
			if seen[template] = true; !p.show(lines.One(n)) {
				return
			}
		}
	}
}

// showAround takes what a command printed before and after its data, failures first.
func (p *page) showAround(data lines.Span) {
	around := lines.Complement([]lines.Span{data}, p.in.Doc.All())
	p.share(2, func() {
		for _, span := range around {
			p.showFailures(span)
		}
	})
	for _, span := range around {
		p.share(6, func() { p.showStart(span) })
	}
}

// share lets fill spend one part in parts of what is left.
func (p *page) share(parts tokens.Count, fill func()) {
	reserved := p.left - p.left/parts
	p.left -= reserved
	fill()
	p.left += reserved
}

// atMost bounds how many of count entries are worth writing: one more than could fit.
func (p *page) atMost(count int) int { return min(count, max(0, int(p.left))+1) }

func entryCost(entry string) tokens.Count { return tokens.Estimate(entry) + 1 }

// note adds an entry to the outline, if it fits.
func (p *page) note(entry string) bool {
	cost := entryCost(entry)
	if cost > p.left {
		return false
	}
	p.left -= cost
	p.Outline = append(p.Outline, entry)
	return true
}

// noteAll adds every entry, or none if they do not all fit.
func (p *page) noteAll(entries []string) bool {
	var cost tokens.Count
	for _, entry := range entries {
		if cost += entryCost(entry); cost > p.left {
			return false
		}
	}
	p.left -= cost
	p.Outline = append(p.Outline, entries...)
	return true
}

// noteSome adds entries while they fit, and then says how many of total are left.
func (p *page) noteSome(entries []string, total int, plural string) {
	const tail = 10
	p.left -= tail
	noted := 0
	for noted < len(entries) && p.note(entries[noted]) {
		noted++
	}
	p.left += tail
	if noted < total {
		p.note(fmt.Sprintf("… %s more %s", number(total-noted), plural))
	}
}

// noteList adds one entry that names as many of total items as fit.
func (p *page) noteList(title string, items []string, total int) {
	// Items can cost more together than apart.
	for room := p.left - entryCost(title) - 2; total > 0 && room > 0; room = room * 9 / 10 {
		if p.note(title + ": " + listed(items, total, room)) {
			return
		}
	}
}

// listed joins as many items as budget allows, and counts the rest of total.
func listed(items []string, total int, budget tokens.Count) string {
	budget -= 6 // for the count
	kept := 0
	for ; kept < len(items); kept++ {
		if budget -= entryCost(items[kept]); budget < 0 {
			break
		}
	}
	items = items[:kept:kept]
	if kept < total {
		items = append(items, "… "+number(total-kept)+" more")
	}
	return strings.Join(items, ", ")
}

func number(n int) string { return humanize.Comma(int64(n)) }

// where names a span as --lines takes it.
func where(span lines.Span) string {
	if span.Len() == 1 {
		return "line " + span.String()
	}
	return "lines " + span.String()
}

// clip returns about width bytes of text, on one line.
func clip(text string, width int) string {
	cut := len(text) > width
	if cut {
		text = text[:width]
	}
	text = strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, ""), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), " ")
	if cut {
		text += "…"
	}
	return text
}

// clipMessage is clip for an error, whose telling part may come late.
func clipMessage(text string) string {
	const width = 200
	if len(text) <= width+width/2 {
		return clip(text, len(text))
	}
	from := len(text) - width/2 // a traceback ends with its exception
	if focus := scan.Focus(text[width:]); focus >= 0 {
		from = min(from, width+max(0, focus-width/10))
	}
	return clip(text, width) + clip(text[from:], width/2)
}
