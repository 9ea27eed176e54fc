package lines

import (
	"encoding/json"
	"strings"
)

const (
	escape = 0x1b
	bom    = "\ufeff"
)

// layout is what wraps every line of one output.
type layout struct {
	ciStamps   bool
	testEvents bool
	nuls       bool
}

func detectLayout(d *Doc) layout {
	const samples = 16
	var seen, stamps, events int
	for n := 1; n <= d.count; n += 1 + d.count/samples {
		raw := strings.TrimPrefix(d.Raw(n), bom)
		if strings.TrimSpace(raw) == "" {
			continue
		}
		seen++
		if ciStampLen(raw) > 0 {
			stamps++
		}
		if isTestEvent(raw) {
			events++
		}
	}
	// Not all: a value with line breaks in it leaves lines that have no stamp.
	return layout{ciStamps: stamps*2 > seen, testEvents: events*2 > seen, nuls: strings.IndexByte(d.text, 0) >= 0}
}

// TestEvents reports whether the output is that of go test -json.
func (d *Doc) TestEvents() bool { return d.layout.testEvents }

// Tidy returns a raw line without what a reader does not need: a byte order
// mark, a CI runner's time stamp, the JSON around the text of a go test event,
// NULs, colour codes and overwritten progress. It allocates only for the last four.
func (d *Doc) Tidy(raw string) string {
	line := strings.TrimPrefix(raw, bom)
	if d.layout.ciStamps {
		line = line[ciStampLen(line):]
	}
	if d.layout.testEvents {
		line = testEventText(line)
	}
	if d.layout.nuls && strings.IndexByte(line, 0) >= 0 {
		line = showNULs(line)
	}
	line = strings.TrimRight(StripColour(line), "\r")
	if strings.IndexByte(line, '\r') >= 0 {
		line = dropProgress(line)
	}
	return line
}

// ciStamps are the prefixes of GitHub Actions and Azure, Jenkins, and GitLab,
// with 0 for a digit and ? for any byte. A program's own time stamps have other
// shapes, and stay.
var ciStamps = [...]string{
	"0000-00-00T00:00:00.0000000Z",
	"[0000-00-00T00:00:00.000Z]",
	"0000-00-00T00:00:00.000000Z 00??",
}

func ciStampLen(line string) int {
	if n := bareStampLen(line); n > 0 {
		return n
	}
	// gh run view --log puts the job and the step first.
	_, rest, _ := strings.Cut(line[:min(len(line), 400)], "\t")
	_, rest, found := strings.Cut(rest, "\t")
	rest = strings.TrimPrefix(rest, bom)
	if n := bareStampLen(rest); found && n > 0 {
		return min(len(line), 400) - len(rest) + n
	}
	return 0
}

func bareStampLen(line string) int {
	// The commonest stamp is known by its punctuation, which costs a quarter of the full check.
	if n := len(ciStamps[0]); len(line) > n && line[4] == '-' && line[10] == 'T' && line[13] == ':' && line[19] == '.' && line[n-2]-'0' < 10 && line[n-1:n+1] == "Z " {
		return n + 1
	}
	for _, shape := range ciStamps {
		if n := len(shape); hasShape(line, shape) {
			if shape[n-1] != '?' && strings.HasPrefix(line[n:], " ") {
				n++
			}
			return n
		}
	}
	return 0
}

func hasShape(line, shape string) bool {
	if len(line) < len(shape) {
		return false
	}
	for i := range len(shape) {
		if c, want := line[i], shape[i]; c != want && want != '?' && (want != '0' || c-'0' > 9) {
			return false
		}
	}
	return true
}

func isTestEvent(line string) bool {
	head := line[:min(len(line), 300)]
	return strings.HasPrefix(head, `{"Action":"`) ||
		(strings.HasPrefix(head, `{"Time":"`) || strings.HasPrefix(head, `{"ImportPath":"`)) && strings.Contains(head, `,"Action":"`)
}

// testEventText returns what an output event printed; other lines stay as they are.
func testEventText(line string) string {
	const key = `,"Output":`
	i := strings.Index(line, key)
	if i < 0 || !isTestEvent(line) {
		return line
	}
	var text string
	if json.NewDecoder(strings.NewReader(line[i+len(key):])).Decode(&text) != nil {
		return line
	}
	return strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", " ")
}

// dropProgress keeps the last text that a carriage return left on the line, and
// any earlier one that was not progress.
func dropProgress(line string) string {
	var kept []string
	previous := ""
	for part := range strings.SplitSeq(line, "\r") {
		if strings.TrimSpace(part) == "" {
			continue
		}
		if previous != "" && !isProgress(previous, part) {
			kept = append(kept, previous)
		}
		previous = part
	}
	return strings.Join(append(kept, previous), " ␍ ")
}

func isProgress(part, next string) bool {
	lower := strings.ToLower(part)
	for _, word := range [...]string{"error", "fail", "fatal", "warn"} {
		if strings.Contains(lower, word) {
			return part == next
		}
	}
	return strings.Contains(part, "%") || strings.HasPrefix(next, strings.TrimRight(part, ". ")) || TemplateOf(part) == TemplateOf(next)
}
