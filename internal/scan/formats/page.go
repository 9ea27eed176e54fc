package formats

import (
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// A page is a description of data being filled.
type page struct {
	*rank.Page
	in Input
}

// shownWidth is about how much of a long line a preview prints.
const shownWidth = 420

// room returns about how many tokens are left.
func (p *page) room() tokens.Count {
	const bytesPerToken = 4
	return min(p.Left().Tokens, tokens.Count(p.Left().Bytes/bytesPerToken))
}

// showFailures takes the first failure line of each wording in span.
func (p *page) showFailures(span lines.Span) {
	seen := map[lines.Template]bool{}
	for n := range p.in.Kinds.FailureLines(span) {
		// A line that would be cut may hold a whole document; the outline serves it better.
		text := p.in.Doc.Text(n)
		if template := lines.TemplateOf(text); !seen[template] && len(text) < 16*shownWidth {
			if seen[template] = true; !p.Show(lines.One(n)) {
				return
			}
		}
	}
}

// showAround takes what a command printed before and after its data, failures first.
func (p *page) showAround(data lines.Span) {
	around := lines.Complement([]lines.Span{data}, p.in.Doc.All())
	p.Share(2, func() {
		for _, span := range around {
			p.showFailures(span)
		}
	})
	for _, span := range around {
		p.Share(6, func() { p.ShowStart(span) })
	}
}

func entryCost(entry string) tokens.Count { return tokens.Estimate(entry) + 1 }

// noteList adds one entry that names as many of total items as fit.
func (p *page) noteList(title string, items []string, total int) {
	// Items can cost more together than apart.
	for room := p.room() - entryCost(title) - 2; total > 0 && room > 0; room = room * 9 / 10 {
		if p.Note(title + ": " + listed(items, total, room)) {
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

// clipMessage shortens an error, whose telling part may come late.
func clipMessage(text string) string {
	const width = 200
	if len(text) <= width+width/2 {
		return render.Clip(text, len(text))
	}
	from := len(text) - width/2 // a traceback ends with its exception
	if focus := kinds.Focus(text[width:]); focus >= 0 {
		from = min(from, width+max(0, focus-width/10))
	}
	return render.Clip(text, width) + render.Clip(text[from:], width/2)
}
