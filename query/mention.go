package query

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A mention is a line that says that a test failed. Most runners print several for one test.
type mention struct {
	style   mentionStyle
	words   []string // the name, from the file or suite inwards
	message string
}

// A mentionStyle is how one runner words one kind of mention.
type mentionStyle struct {
	pattern string // its groups are the name and, optionally, a message
	// short leaves out the file or suite. A title heads the test's report, which may start at the margin.
	short, title bool
}

var mentionStyles = [...]mentionStyle{
	{pattern: `^--- FAIL: (\S+)`}, // go
	{pattern: `^(?:\[gw\d+\] \[ *\d+%\] )?(?:FAILED|ERROR|SUBFAIL\w*\(.*?\)) (\S+\.py|\S+\.\w+::.+?)(?: - (.*))?$`}, // pytest
	{pattern: `^(\S+\.\w+::.+?) (?:FAILED|ERROR)\b`},
	{pattern: `^_{3,} (?:ERROR (?:at \w+ of|collecting) |\[doctest\] )?([^:]+?|.+\])(?: \(.*\))? _{3,}$`, short: true, title: true},
	{pattern: `^(?:FAIL|ERROR): (\w+ \(.*)`, title: true}, // unittest
	{pattern: `^(\w+ \(.*) \.\.\. (?:FAIL|ERROR)$`},
	{pattern: `^test (.+) \.\.\. FAILED`}, // cargo
	{pattern: `^(?:TRY \d+ )?FAIL \[.*?\] .* (\S+)$`},
	{pattern: `^---- (.+) stdout ----$`, title: true},
	{pattern: `^● (.+)`, title: true},                                     // jest
	{pattern: `^FAIL +(.+ > .+)`, title: true},                            // vitest
	{pattern: `^[✕✗✘×✖] (.+)`, short: true},                               // those two, and node
	{pattern: `^not ok \d+ (?:- )?([^#]+)$`},                              // TAP
	{pattern: `^([\w.$]+ > .+) FAILED$`},                                  // Gradle
	{pattern: `^\[ERROR\] (\S+) +(?:-- )?Time elapsed.*<<<`, title: true}, // Maven
	{pattern: `^\[ERROR\] {2,}([\w$]+\.[\w$]+)(?::\d+\S*)? (.*)`, short: true},
}

var mentionPatterns = sync.OnceValue(func() (patterns []*regexp.Regexp) {
	for _, style := range mentionStyles {
		patterns = append(patterns, regexp.MustCompile(style.pattern))
	}
	return patterns
})

// mayMention spares most lines the patterns.
func mayMention(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return strings.ContainsRune("_-n●▶✕✗✘×✖", first) || strings.Contains(text, "FAIL") || strings.Contains(text, "ERROR")
}

// readMention recognises the mentions of the runners that it knows.
func readMention(text string) (mention, bool) {
	if !mayMention(text) || text == "● Console" {
		return mention{}, false
	}
	for i, pattern := range mentionPatterns() {
		if groups := pattern.FindStringSubmatch(text); groups != nil {
			m := mention{mentionStyles[i], nameWords(groups[1]), append(groups, "")[2]}
			return m, len(m.words) > 0
		}
	}
	return mention{}, false
}

// nameWords splits a name at whatever a runner may join its parts with.
func nameWords(name string) []string {
	words := strings.FieldsFunc(withoutPositions(steady(name)), func(r rune) bool { return strings.ContainsRune(" :.()[]›>", r) })
	return slices.DeleteFunc(words, func(word string) bool { return strings.Trim(word, "-_=") == "" })
}

// isVerdict reports whether a line says only that something failed, as headings,
// totals and the tools round the failing one do.
func isVerdict(text string) bool {
	const empty = " a an and build compilation error errors exception fail failed failing failure failures files found in info ms problem problems s test tests warning warnings went what with wrong "
	telling := false
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		telling = telling || !strings.Contains(empty, " "+word+" ")
	}
	return !telling || verdictPattern().MatchString(text)
}

var verdictPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`^FAIL\s+\S+(?:\s+\(?[\d.]+ ?s\)?|\s+\[\w+ failed\])?$`, // a Go package or a jest file
		`^(?:g?make|ninja)(?:\[\d+\])?: (?:\*\*\* \[|build stopped)|^collect2: |: error: linker command failed`,
		`^error: (?:test failed|could not compile|aborting due|\d+ targets? failed)`,
		`^> Task \S+ FAILED|^Execution failed for task`,
		`^\[ERROR\] +(?:Please refer|See |->|To see|Re-run|For more|\[Help|After correcting|mvn |Tests run)|(?:There are test failures\.|Compilation failure:?)$`,
		`^npm (?:ERR!|error) (?:A complete log|code|path|command|workspace|location|Lifecycle)|ELIFECYCLE`,
	}, "|"))
})
