package rules

import (
	"fmt"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

const (
	// minShared is the shortest run worth a marker that names another failure.
	minShared = 3
	// maxShared bounds the memory spent on runs that might come again.
	maxShared = 1 << 16
)

// share omits each run of lines that an earlier block shows word for word. The
// first line of a block names the failure, so it always stays.
func share(sheet *Sheet, blocks selector) {
	type origin struct {
		texts []string // from the run to the end of its block
		label string
	}
	shown := map[[minShared]string]origin{}
	for m := range blocks.matches(sheet) {
		// A runner may print a failure again at another depth.
		indent := m.text[:len(m.text)-len(strings.TrimLeft(m.text, " "))]
		var numbers []int
		var texts []string
		for n, text := range sheet.Doc.Lines(lines.Span{First: m.First + 1, Last: m.Last}) {
			if !sheet.IsOmitted(n) && strings.Trim(text, " \t-=_⎯") != "" {
				numbers, texts = append(numbers, n), append(texts, strings.TrimPrefix(text, indent))
			}
		}
		var fresh []int
		for i := 0; i+minShared <= len(texts); {
			earlier, found := shown[[minShared]string(texts[i:])]
			if !found {
				fresh, i = append(fresh, i), i+1
				continue
			}
			length := commonPrefix(texts[i:], earlier.texts)
			sheet.Omit(lines.Span{First: numbers[i], Last: numbers[i+length-1]}, earlier.label, 0)
			i += length
		}
		label := "as above"
		if name := blocks.Lines.key(m.text); name != "" {
			label = fmt.Sprintf("as in %.80s", name)
		}
		for _, i := range fresh {
			if run := [minShared]string(texts[i:]); len(shown) < maxShared && shown[run].texts == nil {
				shown[run] = origin{texts[i:], label}
			}
		}
	}
}

func commonPrefix(a, b []string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
