package lines

import (
	"regexp"
	"strings"
	"sync"
)

var varying = sync.OnceValue(func() (p struct{ unsteady, position *regexp.Regexp }) {
	p.unsteady = regexp.MustCompile(strings.Join([]string{
		`\d{4}[-/]\d\d[-/]\d\d(?:[T ]?\d\d:\d\d[\d:.,]*Z?)?|\b\d\d?:\d\d:\d\d(?:[.,]\d+)?`, // dates and times
		`\b(?:\d+[hm])*\d+(?:\.\d+)? ?(?:[nuµm]?s|secs?|seconds?|min)\b`,                   // durations
		`\b0x[0-9a-fA-F]+|@[0-9a-f]{6,}\b|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b[0-9a-f]{12,}\b`,
		`(?:localhost|\d+\.\d+\.\d+\.\d+|\]):\d{4,5}\b`,                                        // ports
		`(?:/tmp|/var/folders/\S+/T|\\Temp)[/\\][\w.-]+(?:/pytest-\d+)?`,                       // temp folders
		`\[ *\d+%\]|[(\[] *\d+ */ *\d+[)\]]|\[gw\d+\]|\(\d{3,}\)|\b(?:pid|goroutine)[ =:]*\d+`, // progress, workers, threads
		`^#\d+ [\d.]+ `, // a step of a container build
	}, "|"))
	p.position = regexp.MustCompile(`(\.\w+)(?::\d+)+|(\.\w+)(?:\(\d+(?:,\d+)?\)|:\[\d+,\d+\])|\bline \d+| @ \d+:|^>? *\d+ \|`)
	return p
})

// Steady removes what differs between two runs of the same code, and the line
// numbers that any edit above them shifts.
func Steady(text string) string {
	if strings.ContainsAny(text, "0123456789/") {
		text = varying().position.ReplaceAllString(varying().unsteady.ReplaceAllString(text, " "), "$1$2")
	}
	return strings.Join(strings.Fields(text), " ")
}
