package tools

import (
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// vitest omits what passing files logged, when others failed. A log names its
// file, whose verdict comes later.
func (run *toolRun) vitest() bool {
	passed, failed := map[string]bool{}, map[string]bool{}
	for _, text := range run.Doc.Lines(run.Doc.All()) {
		if rest, found := strings.CutPrefix(text, " ✓ "); found {
			passed[vitestFile(rest)] = true
		} else if rest, found := strings.CutPrefix(text, " FAIL  "); found {
			failed[vitestFile(rest)] = true
		}
	}
	for n := 1; n <= run.Doc.Len() && len(failed) > 0; n++ {
		stream, rest, _ := strings.Cut(run.Doc.Text(n), " | ")
		if stream != "stdout" && stream != "stderr" || !passed[vitestFile(rest)] || failed[vitestFile(rest)] {
			continue
		}
		log := lines.One(n)
		for run.Doc.Text(log.Last+1) != "" {
			log.Last++
		}
		run.sheet.Omit(log, "logs of passing files", 0)
		n = log.Last
	}
	return true
}

// vitestFile returns the file that text starts with, past the name of a project.
func vitestFile(text string) string {
	for word := range strings.FieldsSeq(text) {
		if strings.Contains(word, ".") {
			return word
		}
	}
	return text
}
