package kinds

import (
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// Of returns the kind of one tidied line, seen without its neighbours.
func Of(text string) Kind {
	kind, _ := classify(text)
	return kind
}

// Focus returns the offset of the most telling word in text, or -1.
func Focus(text string) int {
	if kind, offset := classify(text); kind >= Trouble {
		return offset
	}
	return -1
}

func classify(text string) (kind Kind, offset int) {
	body := lines.TrimIndent(Unframed(text))
	if body == "" || body[0] == 'E' && lines.TrimIndent(body[1:]) == "" { // pytest marks the empty lines of a message too
		return Blank, 0
	}
	if isAdvice(body) {
		return Plain, 0
	}
	kind = byOpening(body)
	if kind == Pass || kind == Failed || kind.IsFrame() {
		return kind, 0
	}
	for k := range keywordsIn(body) {
		switch found := k.kind(); {
		case found == Pass && kind < Failed:
			kind = Pass // whatever the test's name says; a later verdict still counts
		case found > kind && (kind != Pass || found >= Failed):
			kind, offset = found, len(text)-len(body)+k.start
		}
	}
	if kind > Pass && kind < Error && !isASCII(body) {
		if found, at := byForeignWord(body); found > kind {
			return found, len(text) - len(body) + at
		}
	}
	if kind > Pass && kind < Error && kind != Warning {
		kind = max(kind, bySourcePosition(body))
	}
	return kind, offset
}

// Unframed returns text without what a tool puts round each line of a report: the
// comment sign of TAP, or Valgrind's process id.
func Unframed(text string) string {
	switch body := lines.TrimIndent(text); {
	case len(body) < 4:
	case strings.HasPrefix(body, "#  "):
		return body[1:]
	case strings.HasPrefix(body, "==") && lines.IsDigit(body[2]):
		if rest, found := strings.CutPrefix(lines.TrimDigits(body[2:]), "=="); found {
			return strings.TrimPrefix(rest, " ")
		}
	}
	return text
}

// isAdvice matches what Maven and npm add to every failure, under the tag of an error.
func isAdvice(body string) bool {
	for _, tag := range [...]string{"[ERROR]", "npm error", "npm ERR!"} {
		if rest, tagged := strings.CutPrefix(body, tag); tagged {
			rest = lines.TrimIndent(rest)
			return rest == "" || lines.StartsWithAny(rest, "To see the full stack trace", "Re-run Maven using", "For more information about the errors",
				"[Help ", "-> [Help ", "Please refer to ", "A complete log of this run")
		}
	}
	return false
}

// openings are the ways in which one kind of line starts. Most lines fail on their first byte.
type openings struct {
	firsts   [256]bool
	prefixes []string
}

func newOpenings(prefixes ...string) *openings {
	o := &openings{prefixes: prefixes}
	for _, prefix := range prefixes {
		o.firsts[prefix[0]] = true
	}
	return o
}

func (o *openings) open(body string) bool {
	return o.firsts[body[0]] && lines.StartsWithAny(body, o.prefixes...)
}

var (
	failedOpenings = newOpenings("--- FAIL", "not ok ", "✕ ", "✗ ", "✘ ", "× ", "✖ ", "❌", "(fail) ", "[  FAILED  ]", "[  ERROR   ]", "rspec ./")
	passOpenings   = newOpenings("ok ", "ok\t", "--- PASS", "--- SKIP", "=== RUN", "=== PAUSE", "=== CONT", "=== NAME",
		"PASS ", "✓", "✔", "√ ", "○ ", "↓ ", "(pass) ", "[ RUN ", "[       OK ]", "# Subtest: ")
	frameOpenings = newOpenings(append([]string{"at ", "by 0x", `File "`, "from /", "❯ "}, arrows...)...)
	errorOpenings = newOpenings("E   ", "Caused by", "WARNING: DATA RACE", "Segmentation fault", "Undefined symbols",
		"npm error ", "E: ", "e: ", "* What went wrong")
	detailOpenings  = newOpenings("left:", "right:", "Diff in ", "assert ", ">  ", "____")
	troubleOpenings = newOpenings("diff --git ", "Would reformat", "would reformat")
)

// byOpening recognises the lines that tools mark by how they start or end.
func byOpening(body string) Kind {
	switch {
	case body[0] == '[' && strings.HasPrefix(body, "[  ERROR   ] --- "): // a message, where a test's name would be
		return Error
	case failedOpenings.open(body):
		if lines.ContainsAny(body, "# TODO", "# SKIP") {
			return Pass
		}
		return Failed
	case strings.HasSuffix(body, "<<< ERROR!"), strings.HasSuffix(body, " [ERROR]") && strings.Contains(body, " ... "),
		lines.IsDigit(body[0]) && lines.ContainsAny(body, ".***Exception", ".***Timeout"),
		strings.HasPrefix(body, "● ") && !lines.StartsWithAny(body, "● Console"):
		return Failed
	case passOpenings.open(body) && !lines.StartsWithAny(body, "ok := ", "ok = "),
		lines.EndsWithAny(body, "... ok", "...OK", "... ignored", "... expected failure"), isTestStart(body):
		return Pass
	case frameOpenings.open(body) && strings.ContainsAny(body, ":(,"),
		endsWithPosition(body), isPerlPosition(body), isNativeFrame(body), isBarePosition(body),
		body[0] == '/' && strings.Contains(body, ".go:") && !strings.Contains(body, ": "):
		if IsLibrary(body) {
			return LibraryFrame
		}
		return Frame
	case errorOpenings.open(body),
		body == "Killed", isTeXError(body), strings.HasPrefix(body, "make") && strings.Contains(body, ": *** ") && !strings.Contains(body, "Waiting for"):
		return Error
	case detailOpenings.open(body) || isMarkedSource(body) || isUnderline(body):
		return Detail
	case strings.HasPrefix(body, "SUMMARY: ") && strings.Contains(body, "Sanitizer: "):
		return Summary
	case isNumberedFailure(body), troubleOpenings.open(body):
		return Trouble
	}
	return Plain
}

// endsWithPosition matches a frame with no "at": "name (file.js:24:12)".
func endsWithPosition(body string) bool {
	rest, closed := strings.CutSuffix(body, ")")
	if !closed || strings.Count(body, " ") > 2 {
		return false
	}
	file := strings.TrimRight(rest, "0123456789:")
	return strings.Count(rest[len(file):], ":") == 2 && strings.Contains(file, " (")
}

// isTestStart matches how CTest announces a test: "Start  21: name".
func isTestStart(body string) bool {
	rest, found := strings.CutPrefix(body, "Start ")
	return found && strings.HasPrefix(lines.TrimDigits(lines.TrimIndent(rest)), ": ")
}

// isNativeFrame matches a frame from gdb or a sanitizer: "#1 0x55d1 in main m.c:2".
func isNativeFrame(body string) bool {
	return body[0] == '#' && strings.HasPrefix(lines.TrimIndent(lines.TrimDigits(body[1:])), "0x") && lines.IsDigit(body[1])
}

// isTeXError matches "! Undefined control sequence."
func isTeXError(body string) bool {
	return len(body) > 8 && body[0] == '!' && body[1] == ' ' && body[2]-'A' < 26 && body[len(body)-1] == '.'
}

// isPerlPosition matches "at t/cart.t line 50."
func isPerlPosition(body string) bool {
	return strings.HasPrefix(body, "at ") && strings.HasSuffix(strings.TrimRight(body, "0123456789."), " line ")
}

// IsLibrary reports whether a frame or a path belongs to a runtime or a dependency.
func IsLibrary(frame string) bool {
	return lines.ContainsAny(frame, "node_modules", "node:", "site-packages", "dist-packages", "/lib/python", "<frozen ",
		"/rustc/", "/.cargo/", "/go/src/", "/pkg/mod/", "/gems/",
		"/vendor/", `\Lib\`, "/libexec/src/", "/golang.org/toolchain", "(<anonymous>)", "java.base/",
		"/libsanitizer/", "/usr/include/", "/usr/lib/", "/usr/libexec/", "/usr/share/", "/sysdeps/", "_testmain.go", "/compiler-rt/", " in __libc_start", " in _start ") ||
		lines.StartsWithAny(frame, "at java.", "at jdk.", "at sun.", "at org.junit.", "at org.gradle.", "at org.apache.maven.", "at System.", "at async Promise.",
			"at javax.", "at jakarta.", "at com.sun.", "at kotlin.", "at kotlinx.", "at scala.", "at Microsoft.", "at org.springframework.",
			"at org.apache.catalina.", "at org.apache.tomcat.", "at org.apache.coyote.", "at org.hibernate.", "at org.eclipse.jetty.",
			"at io.netty.", "at reactor.", "at org.assertj.", "at org.opentest4j.")
}

// isMarkedSource matches the line that a code frame points at: "> 32 | x()".
func isMarkedSource(body string) bool {
	rest, marked := strings.CutPrefix(body, "> ")
	return marked && strings.HasPrefix(strings.TrimLeft(rest, " 0123456789"), "|")
}

// isUnderline matches the line with which a compiler points into the source above: "|    ^^^".
func isUnderline(body string) bool {
	return lines.StartsWithAny(body, "^-", "^^", "^~") || strings.HasPrefix(body, "| ") && strings.HasPrefix(strings.TrimLeft(body, "| ~-"), "^")
}

// isNumberedFailure matches how Mocha, RSpec and PHPUnit list failures: "1) name".
func isNumberedFailure(body string) bool {
	if !lines.IsDigit(body[0]) {
		return false
	}
	rest := lines.TrimDigits(body)
	return rest == ")" || strings.HasPrefix(rest, ") ")
}

// bySourcePosition judges a line that starts with "file.ext:12:". With a column
// and a message after it, that is how compilers and linters report a fault,
// often with no word such as "error".
func bySourcePosition(body string) Kind {
	colon := strings.IndexByte(body, ':')
	if colon < 3 || colon+1 == len(body) || !lines.IsDigit(body[colon+1]) || !lines.IsLetter(body[colon-1]) {
		return Plain
	}
	if file := body[:colon]; strings.Contains(file, " ") || !strings.Contains(file[max(0, colon-7):], ".") {
		return Plain
	}
	const digits = "0123456789"
	rest := strings.TrimLeft(body[colon+1:], digits)
	if len(rest) < 2 || rest[0] != ':' {
		return Detail
	}
	message, reported := strings.CutPrefix(strings.TrimLeft(rest[1:], digits), ": ")
	switch {
	case !lines.IsDigit(rest[1]) && rest[1] != ' ':
		return Plain // a match from grep -n
	case !reported || lines.StartsWithAny(message, " ", "note:", "info:", "remark:", "help:", "hint:"):
		return Detail
	}
	return Error
}

func byForeignWord(body string) (Kind, int) {
	for _, word := range foreignWords {
		at := strings.Index(body, word)
		if at < 0 {
			continue
		}
		after := body[at+len(word):]
		if next := after[:min(len(after), 6)]; lines.ContainsAny(next, ":", "：", "]") {
			return Error, at
		}
		return Trouble, at
	}
	return Plain, 0
}
