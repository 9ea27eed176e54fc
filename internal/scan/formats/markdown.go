package formats

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

type heading struct {
	lines.Span // of its section
	level      int
	title      string
}

// markdown omits embedded images and no prose. A text that is too large gets its headings.
func markdown(in Input) (Result, bool) {
	if !in.hasExtension(".md", ".markdown", ".mdx") && !in.looksLikeMarkdown() {
		return Result{}, false
	}
	var omitted []render.Omission
	var headings []heading
	var open []int // the headings whose sections have not ended
	fence, above, paragraph := "", "", 0
	for n, text := range in.Doc.Lines(in.Doc.All()) {
		trimmed := strings.TrimSpace(text)
		h := heading{Span: lines.Span{First: n, Last: in.Doc.Len()}}
		switch {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "" {
				fence = ""
			}
			trimmed = ""
		case hasAnyPrefix(trimmed, "```", "~~~") && !strings.Contains(strings.TrimLeft(trimmed, "`"), "`"), n == 1 && trimmed == "---":
			fence = trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, trimmed[:1]))]
		case headingLevel(text) > 0:
			h.level, h.title = headingLevel(text), strings.Trim(text, "# ")
		case paragraph == 1 && len(trimmed) >= 3 && strings.Trim(trimmed, "=") == "":
			h.First, h.level, h.title = n-1, 1, above
		case paragraph == 1 && len(trimmed) >= 3 && strings.Trim(trimmed, "-") == "":
			h.First, h.level, h.title = n-1, 2, above
		case isBase64(text) && strings.Contains(text[:200], ";base64,"):
			omitted = append(omitted, render.Omission{Span: lines.One(n), Kind: "embedded image"})
		}
		if above, paragraph = trimmed, paragraph+1; trimmed == "" || h.level > 0 {
			paragraph = 0
		}
		if h.level > 0 {
			for ; len(open) > 0 && headings[open[len(open)-1]].level >= h.level; open = open[:len(open)-1] {
				headings[open[len(open)-1]].Last = h.First - 1
			}
			open, headings = append(open, len(headings)), append(headings, h)
		}
	}
	result := in.data("markdown", nil, func(p *page) { describeHeadings(p, headings) })
	result.Omitted = omitted
	return result, true
}

func headingLevel(text string) int {
	rest := strings.TrimLeft(text, "#")
	if level := len(text) - len(rest); level <= 6 && len(rest) > 1 && rest[0] == ' ' {
		return level
	}
	return 0
}

// looksLikeMarkdown wants a heading near the top and headings of two levels
// that stand alone, since "# " also starts comments and the errors of go build.
func (in Input) looksLikeMarkdown() bool {
	const top, sampleLines = 20, 400
	var levels [7]int
	first, above := 0, ""
	for n, text := range in.Doc.Lines(lines.Span{First: 1, Last: sampleLines}) {
		if level := headingLevel(text); level > 0 && above == "" {
			if levels[level]++; first == 0 {
				first = n
			}
		}
		if above = text; n == top && first == 0 {
			return false
		}
	}
	return levels[2]+levels[3] >= 2 && !in.reportsRun() && !in.looksLikeLog()
}

func describeHeadings(p *page, headings []heading) {
	if p.in.File == "" { // a report may tell of a failure; a manual only mentions them
		p.share(3, func() { p.showFailures(p.in.Doc.All()) })
	}
	p.share(5, func() { p.showStart(p.in.Doc.All()) })
	total := len(headings)
	for deepest := 6; ; deepest-- {
		var entries []string
		for _, h := range headings[:p.atMost(len(headings))] {
			entries = append(entries, strings.Repeat("#", h.level)+" "+clip(h.title, 80)+" "+h.String())
		}
		upper := slices.DeleteFunc(slices.Clone(headings), func(h heading) bool { return h.level >= deepest })
		const enough = 4 // fewer headings than this say too little
		if p.noteAll(entries) {
			p.noteSome(nil, total-len(entries), "subheadings")
			break
		}
		if len(upper) < enough {
			p.noteSome(entries, total, "headings")
			break
		}
		headings = upper
	}
	p.share(2, func() { p.showStart(p.in.Doc.All()) })
}
