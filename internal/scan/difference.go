package scan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
)

// valueAt returns where the value starts in a line such as "Expected: 12".
func valueAt(text string) (offset int, ok bool) {
	label, _, found := strings.Cut(text[:min(len(text), 24)], ":")
	if strings.HasPrefix(text, "... ") {
		label, _, found = strings.Cut(text, "=")
	}
	const labels = "expected want wanted right actual got received left was obtained have result returned"
	words := strings.Fields(strings.ToLower(strings.Trim(label, "-$. ")))
	if !found || len(words) == 0 || len(words) > 3 || !lines.Among(words[0], labels) && !lines.Among(words[len(words)-1], labels) {
		return 0, false
	}
	return len(text) - len(lines.TrimIndent(text[len(label)+1:])), true
}

// labelsNextLine matches a line such as "Expected" or "to equal", whose value stands under it.
func labelsNextLine(text string) bool {
	const longest = 40
	offset, isLabel := valueAt(text)
	return isLabel && offset == len(text) || len(text) < longest &&
		(lines.EndsWithAny(text, "Expected", "Expecting", "Expecting actual:") || lines.StartsWithAny(text, "to equal", "to be ", "to contain", "to match", "not to "))
}

// isDiffHeader matches the line that says which side of a difference is which.
func isDiffHeader(text string) bool {
	return lines.StartsWithAny(text, "- Expected", "+ Received", "+ expected", "+ actual", "- actual", "--- Expected", "+++ Actual", "Difference (")
}

// diffSign returns the - or + that starts a line of a difference, or 0.
func diffSign(text string) byte {
	isOther := lines.StartsWithAny(text, "---", "+++", "-->") || lines.StartsWithAny(strings.TrimLeft(text, "+ "), "where ", "and  ")
	if len(text) < 2 || text[0] != '-' && text[0] != '+' || isOther || isDiffHeader(text) {
		return 0
	}
	return text[0]
}

// comparesValues reports whether a line speaks of what was expected or got.
func comparesValues(text string) bool {
	lower := " " + strings.ToLower(text[:min(len(text), 2000)])
	return lines.ContainsAny(lower, " expected", " expect(", " want ", " want:", " got ", " got:", " actual", " received", " but was", " == ", " != ", " !== ", " assert", " should ")
}

// isComparison reports whether a line holds a value that an assertion compared, or introduces one.
func isComparison(text string) bool {
	_, isValue := valueAt(text)
	return isValue || labelsNextLine(text) || isDiffHeader(text) || diffSign(text) != 0 || strings.HasPrefix(text, "+  where") || comparesValues(text) && !strings.HasPrefix(text, "assert")
}

// A side is one of two compared values, and where it stands.
type side struct {
	text         string
	line, offset int
}

// separators stand between two values on one line, the most telling first.
var separators = [...]string{" !== ", " === ", " != ", " == ", " but was:", " but was ", " but got:", " but got ", " but found ", ", want:", ", want ", ", got:", ", got ", "; want ",
	" to deeply equal ", " to strictly equal ", " to equal ", " to be ", " want ", " got ", ", expected "}

// pairs returns what f compares: on one line, on two labelled lines, or as the lines of a diff.
func (r *Report) pairs(f *Failure) (found [][2]side) {
	const most = 12
	var labelled, signed [2]side
	for _, n := range r.reportLines(f) {
		raw := r.Doc.Text(n)
		text := unmarked(lines.TrimIndent(kinds.Unframed(raw)))
		if r.Kind(n).IsFrame() || isExcerpt(text) || strings.HasPrefix(text, ">") || len(found) == most {
			continue
		}
		start := len(raw) - len(text)
		if value, ok := r.labelledValue(n, text, start); ok {
			if labelled[0], labelled[1] = labelled[1], value; labelled[0].line > 0 {
				found, labelled = append(found, labelled), [2]side{}
			}
		} else if sign := diffSign(text); sign != 0 {
			s := &signed[strings.IndexByte("-+", sign)]
			s.text, s.line, s.offset = s.text+text[1:], cmp.Or(s.line, n), cmp.Or(s.offset, start+1)
		}
		if pair, ok := splitPair(text, n, start); ok {
			found = append(found, pair)
		}
	}
	if signed[0].line > 0 && signed[1].line > 0 {
		found = append(found, signed)
	}
	return found
}

// labelledValue returns the value after the label in text, which starts at an offset of line n, or indented under it.
func (r *Report) labelledValue(n int, text string, start int) (side, bool) {
	if offset, ok := valueAt(text); ok && offset < len(text) {
		return side{text[offset:], n, start + offset}, true
	}
	next := r.Doc.Text(n + 1)
	value := lines.TrimIndent(next)
	return side{value, n + 1, len(next) - len(value)}, labelsNextLine(text) && value != "" && lines.Indent(next) > lines.Indent(r.Doc.Text(n))
}

func splitPair(text string, n, start int) (pair [2]side, ok bool) {
	for _, separator := range separators {
		at := strings.Index(text, separator)
		if at < 0 {
			continue
		}
		from := 0
		for _, lead := range [...]string{"Error: ", "assert ", "expected:", "expected ", "Expected ", ") = ", "got:", "got ", "want:", "want "} {
			if i := strings.Index(text[:at], lead); i >= 0 {
				from = max(from, i+len(lead))
			}
		}
		second := at + len(separator)
		return [2]side{{text[from:at], n, start + from}, {text[second:], n, start + second}}, true
	}
	return pair, false
}

// differences returns what sets expected apart from got, word by word and letter by letter, where that says
// enough to group failures by: the values must share something, and differ in more than a number or a truth value.
func (r *Report) differences(f *Failure) (found []string) {
	const longest = 80
	pairs := r.pairs(f)
	for _, compare := range [...]func(a, b string) (sides [2][]string, shared bool){differentPieces, differentMiddles} {
		shortest := ""
		for _, pair := range pairs {
			sides, shared := compare(strings.TrimSpace(pair[0].text), strings.TrimSpace(pair[1].text))
			telling := slices.ContainsFunc(slices.Concat(sides[0], sides[1]), func(piece string) bool {
				return !lines.IsNumber(piece) && !lines.Among(strings.ToLower(piece), "true false tru fals")
			})
			both := []string{strings.Join(sides[0], " "), strings.Join(sides[1], " ")}
			slices.Sort(both) // people write the expected value on either side
			if difference := strings.Join(both, "\n"); shared && telling && len(difference) <= longest && (shortest == "" || len(difference) < len(shortest)) {
				shortest = difference
			}
		}
		if shortest != "" {
			found = append(found, shortest)
		}
	}
	return found
}

// differentPieces returns the words and marks that one text has more of than the other.
func differentPieces(a, b string) (sides [2][]string, shared bool) {
	balance := map[string]int{}
	for _, piece := range pieces(a) {
		balance[piece]++
	}
	for _, piece := range pieces(b) {
		shared = shared || balance[piece] > 0 && lines.IsWordByte(piece[0])
		balance[piece]--
	}
	for _, piece := range slices.Sorted(maps.Keys(balance)) {
		if count := balance[piece]; count > 0 {
			sides[0] = append(sides[0], piece)
		} else if count < 0 {
			sides[1] = append(sides[1], piece)
		}
	}
	return sides, shared
}

// differentMiddles returns what is left between the start and the end that two texts share, if that is a slip of a few letters.
func differentMiddles(a, b string) (sides [2][]string, shared bool) {
	const slip, least = 3, 2
	start, end := lines.CommonStart(a, b), 0
	for end < min(len(a), len(b))-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	same := len(slices.DeleteFunc([]byte(a[:start]+a[len(a)-end:]), func(c byte) bool { return !lines.IsWordByte(c) }))
	a, b = a[start:len(a)-end], b[start:len(b)-end]
	return [2][]string{pieces(a), pieces(b)}, same >= least && max(len(a), len(b)) <= slip
}

// pieces splits text into words, numbers and single marks.
func pieces(text string) (all []string) {
	for text = text[:min(len(text), 4000)]; text != ""; {
		end := 1
		for lines.IsWordByte(text[0]) && end < len(text) && lines.IsWordByte(text[end]) {
			end++
		}
		if text[0] != ' ' {
			all = append(all, text[:end])
		}
		text = text[end:]
	}
	return all
}

// Divergences returns, for each line of f that holds a compared value, the offsets at which the values start to differ.
func (r *Report) Divergences(f *Failure) map[int][]int {
	offsets := map[int][]int{}
	for _, pair := range r.pairs(f) {
		same := lines.CommonStart(lines.TrimIndent(pair[0].text), lines.TrimIndent(pair[1].text))
		for _, s := range pair {
			offsets[s.line] = append(offsets[s.line], min(len(r.Doc.Text(s.line)), s.offset+lines.Indent(s.text)+same))
		}
	}
	return offsets
}

// Values returns what f says and compares, less its timings and positions. An edit may change that without fixing f.
func (r *Report) Values(f *Failure) string {
	said := []string{lines.Steady(f.Text)}
	if f.Kind == Finding {
		for _, unit := range r.findingCore(f) {
			said = append(said, strings.Trim(r.Doc.Text(unit.Last), "|^~- "))
		}
	}
	for _, pair := range r.pairs(f) {
		if pair[0].line != f.Message && f.Kind == Test {
			said = append(said, lines.Steady(pair[0].text+" "+pair[1].text))
		}
	}
	return strings.Join(said, "\n")
}
