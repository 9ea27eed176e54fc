package fold

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pleat/pleat/internal/text/render"
)

// hiddenLines are the failure lines that a preview hides. Past maxListed, they are only counted.
type hiddenLines struct {
	listed []int
	count  int
}

const maxListed = 20_000

func (h *hiddenLines) add(n int) {
	if h.count++; h.count <= maxListed {
		h.listed = append(h.listed, n)
	}
}

// hiddenNotes tells the banner what is new in the failure lines that a preview hides.
// The markers count every one of them, so it can leave out those that the reader knows of.
func (v previewer) hiddenNotes(all hiddenLines, gaps []render.Gap, outline []string) (notes []string) {
	if all.count > maxListed {
		return []string{render.Counted(all.count, "failure lines") + " hidden"}
	}
	outlined := outlinedLines(outline)
	hidden := slices.DeleteFunc(all.listed, func(n int) bool { return outlined[n] })
	if len(hidden) < all.count {
		notes = append(notes, "failure in the outline")
	}
	if len(hidden) == 0 {
		return notes
	}
	isOmitted, seen := inGaps(gaps), v.seen()
	note, hidden := v.pytest().account(hidden, func(n int) bool { return !isOmitted(n) || seen.Contains(n) })
	if note != "" {
		notes = append(notes, note)
	}
	if len(hidden) > 0 {
		notes = append(notes, render.Counted(len(hidden), "failure lines")+" hidden")
	}
	return notes
}

// outlinedLines returns the lines whose errors the outline quotes, each as "path = value (line 7; in name)".
// A line is left out if an error on it is cut short, stands for several, or may be among those only counted.
func outlinedLines(outline []string) map[int]bool {
	whole := map[int]bool{}
	for _, entry := range outline {
		if strings.HasPrefix(entry, "… ") {
			return nil
		}
		at := strings.LastIndex(entry, " (line ")
		if at < 0 || !strings.Contains(entry[:at], " = ") || !strings.HasSuffix(entry, ")") {
			continue
		}
		line, facts, _ := strings.Cut(entry[at+len(" (line "):len(entry)-1], "; ")
		if n, err := strconv.Atoi(line); err == nil {
			soFar, known := whole[n]
			whole[n] = (soFar || !known) && !strings.Contains(entry[:at], "…") && (facts == "" || strings.HasPrefix(facts, "in "))
		}
	}
	return whole
}
