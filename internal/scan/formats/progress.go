package formats

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// progress omits all but the first and last state of each series in which only a counter or a bar moves.
func progress(in Input) []render.Omission {
	const series = 8
	if _, texts := in.sample(48); in.Whole || !slices.ContainsFunc(texts, isProgress) {
		return nil
	}
	var omitted []render.Omission
	started := map[lines.Template]bool{}
	for n, text := range in.Doc.Lines(in.Doc.All()) {
		if in.Kinds.Kind(n) != kinds.Plain || !isProgress(text) {
			continue
		}
		template := lines.TemplateOf(text)
		if started[template] && in.Kinds.Repeats(template) >= series && n < in.Doc.Len() {
			omitted = render.Extend(omitted, n, "progress lines")
		}
		started[template] = true
	}
	return longRuns(sparingLastState(in, omitted))
}

// isProgress matches a bar, or a count towards a total with no other number. Any
// further number may be a measurement, and is content.
func isProgress(text string) bool {
	const longest = 300
	if len(text) > longest {
		return false
	}
	if lines.ContainsAny(text, "██", "━━", "=>  ", "==>", "[##", "|##", "▓▓") && strings.ContainsAny(text, "%/") {
		return true
	}
	var found []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !strings.ContainsRune("0123456789.,", r) }) {
		if word = strings.Trim(word, ".,"); word != "" {
			found = append(found, word)
		}
	}
	if strings.Contains(text, "%") && len(found) > 0 {
		return len(found) == 1 || len(found) == 3 && countsUp(text, found)
	}
	return len(found) == 2 && countsUp(text, found)
}

func countsUp(text string, numbers []string) bool {
	for i := 1; i < len(numbers); i++ {
		if lines.ContainsAny(text, numbers[i-1]+"/"+numbers[i], numbers[i-1]+" of "+numbers[i], numbers[i-1]+" / "+numbers[i]) {
			return true
		}
	}
	return false
}

// overwritesItself reports whether most of the output is progress that carriage returns replaced.
func (in Input) overwritesItself() bool {
	const often = 10
	content := in.Doc.Content()
	return strings.Count(content, "\r") > often+2*in.Doc.Len()
}
