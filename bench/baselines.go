package main

import (
	"regexp"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// A baseline is what an agent would do without pleat.
type baseline struct {
	name string
	show func(output string) string
}

func baselines() []baseline {
	return []baseline{
		{"First 20 and last 60 lines", func(output string) string { return headAndTail(output, 20, 60) }},
		{"Last 200 lines", func(output string) string { return headAndTail(output, 0, 200) }},
		{"grep for error words, 3 lines of context", grepErrors},
	}
}

func headAndTail(output string, head, tail int) string {
	doc := lines.New([]byte(output))
	if doc.Len() <= head+tail {
		return output
	}
	return doc.Slice(lines.Span{First: 1, Last: head}) + doc.Slice(lines.Span{First: doc.Len() - tail + 1, Last: doc.Len()})
}

func grepErrors(output string) string {
	words := regexp.MustCompile(`(?i)error|fail|fatal|panic|exception|traceback`)
	doc := lines.New([]byte(output))
	var hits []lines.Span
	for n := 1; n <= doc.Len(); n++ {
		if words.MatchString(doc.Raw(n)) {
			hits = append(hits, lines.Span{First: n - 3, Last: n + 3}.Within(doc.All()))
		}
	}
	var shown strings.Builder
	for _, span := range lines.Merge(hits) {
		shown.WriteString(doc.Slice(span))
	}
	return shown.String()
}
