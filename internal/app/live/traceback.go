package live

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
)

// A failure comes with this many lines on each side, found within reach.
const contextLines, reach = 6, 80

// belongs reports whether l may be part of the traceback or message beside it.
func belongs(l line) bool {
	isDetail := l.kind == kinds.Frame || l.kind == kinds.LibraryFrame || l.kind == kinds.Detail
	attached := isDetail || l.kind == kinds.Blank || indentOf(l) > 0
	return attached && !l.kind.IsFailure() && l.kind != kinds.Pass
}

func indentOf(l line) int { return len(l.text) - len(strings.TrimLeft(l.text, " \t")) }

// before returns the lines that lead up to the failure at recent[i].
func (p *picker) before(i int) []line {
	first := i
	for first > max(0, i-reach) && belongs(p.recent[first-1]) {
		first--
	}
	own := withoutLibraries(p.recent[first:i])
	if len(own) > 0 && strings.Trim(own[0].text, " ^~") == "" { // it points into a line that is not shown
		own = own[1:]
	}
	return own[max(0, len(own)-contextLines):]
}

// after returns the lines that follow from the failure at recent[i], and whether more may come.
func (p *picker) after(i int) (own []line, unfinished bool) {
	end := i + 1
	for end < min(len(p.recent), i+reach) && belongs(p.recent[end]) {
		end++
	}
	own = withoutLibraries(p.recent[i+1 : end])
	return own[:min(len(own), contextLines)], end == len(p.recent)
}

// withoutLibraries drops blank lines, and the frames of libraries with the source that they quote.
func withoutLibraries(block []line) (own []line) {
	libraryIndent := -1
	for _, l := range block {
		switch {
		case l.kind == kinds.LibraryFrame:
			libraryIndent = indentOf(l)
		case l.kind == kinds.Blank, libraryIndent >= 0 && indentOf(l) > libraryIndent:
		default:
			libraryIndent, own = -1, append(own, l)
		}
	}
	return own
}

// placeOf names the user's frame that is nearest to a failure: most languages print it below, Python above.
func placeOf(before, after []line) lines.Template {
	isFrame := func(l line) bool { return l.kind == kinds.Frame }
	if i := slices.IndexFunc(after, isFrame); i >= 0 {
		return lines.TemplateOf(after[i].text)
	}
	for _, l := range slices.Backward(before) {
		if isFrame(l) {
			return lines.TemplateOf(l.text)
		}
	}
	return 0
}
