package clues

import (
	"math"
	"slices"

	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
)

// maxInformative bounds the wordings that are compared word by word.
const maxInformative = 20000

// Informative returns the first line of each wording, the most surprising
// first. A line scores near 1 when it is rare and so are its words, whatever
// its language.
func Informative(r *scan.Report) []Clue {
	firsts := slices.DeleteFunc(r.FirstSightings(), func(n int) bool { return r.Kind(n).IsRoutine() || r.Kind(n) == kinds.LibraryFrame })
	// The end of an output says more about its fate than the middle does.
	if extra := len(firsts) - maxInformative; extra > 0 {
		firsts = slices.Delete(firsts, maxInformative/4, maxInformative/4+extra)
	}
	linesWith := map[string]int{}
	words := make([][]string, len(firsts))
	repeats := make([]int, len(firsts))
	for i, n := range firsts {
		text := r.Doc.Text(n)
		repeats[i] = r.Repeats(lines.TemplateOf(text))
		for word := range plainWords(text) {
			words[i] = append(words[i], word)
			linesWith[word] += repeats[i]
		}
	}
	clues := make([]Clue, 0, len(firsts))
	most := math.Log(float64(r.Doc.Len() + 2))
	for i, n := range firsts {
		var surprise, length float64
		for _, word := range words[i] {
			surprise += max(0, 1-math.Log(float64(linesWith[word]))/most)
			length += float64(len(word))
		}
		if len(words[i]) > 0 {
			// A lone short word is too little to be a message.
			clues = append(clues, Clue{Line: n, Score: surprise / float64(len(words[i])) * min(1, 0.5+length/40)})
		}
	}
	sortClues(clues)
	return clues
}
