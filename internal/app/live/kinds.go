package live

import (
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// A kind is a line's wording and, for a failure, the place where it arose.
type kind struct{ wording, place lines.Template }

// shownKinds remembers which kinds of line have been shown, and in which round. A round ends with a pause.
type shownKinds struct {
	round map[kind]int
	// variants counts the shown kinds by each wording that they have with one word left out.
	variants map[kind]int
}

const (
	// maxVariants is how many lines that differ in one word, such as a name, count as new.
	maxVariants = 2
	// A shorter line has too little left without one word, and a longer one costs too much.
	minWords, maxWords = 3, 40
)

func newKinds() shownKinds { return shownKinds{map[kind]int{}, map[kind]int{}} }

// isNew reports whether neither text nor much like it has been shown.
func (k shownKinds) isNew(text string, place lines.Template) bool {
	if _, shown := k.round[kind{lines.TemplateOf(text), place}]; shown {
		return false
	}
	for _, variant := range variantsOf(text) {
		if k.variants[kind{variant, place}] >= maxVariants {
			return false
		}
	}
	return true
}

// shownBefore reports whether text was last shown in a round before this one.
func (k shownKinds) shownBefore(text string, place lines.Template, round int) bool {
	last, shown := k.round[kind{lines.TemplateOf(text), place}]
	return shown && last < round
}

func (k shownKinds) add(text string, place lines.Template, round int) {
	key := kind{lines.TemplateOf(text), place}
	if _, shown := k.round[key]; !shown {
		for _, variant := range variantsOf(text) {
			k.variants[kind{variant, place}]++
		}
	}
	k.round[key] = round
}

func variantsOf(text string) (variants []lines.Template) {
	var words []string
	for word := range strings.FieldsSeq(text[:min(len(text), lineBytes)]) {
		if lines.TemplateOf(word) != 0 {
			words = append(words, word)
		}
	}
	if len(words) < minWords || len(words) > maxWords {
		return nil
	}
	for i := range words {
		variants = append(variants, lines.TemplateOf(strings.Join(words[:i], " ")+" _ "+strings.Join(words[i+1:], " ")))
	}
	return variants
}
