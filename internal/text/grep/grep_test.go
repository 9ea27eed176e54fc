package grep

import (
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/text/lines"
)

func agreesWithRegexp(t *testing.T, expression, text string) {
	matcher, err := Compile(expression)
	if err != nil {
		return
	}
	doc := lines.New([]byte(text))
	var want []lines.Span
	for n := 1; n <= doc.Len(); n++ {
		if matcher.MatchString(strings.TrimSuffix(doc.Slice(lines.One(n)), "\n")) || matcher.MatchString(doc.Text(n)) {
			want = append(want, lines.One(n))
		}
	}
	if got := matcher.Find(doc, doc.All()); !slices.Equal(got, lines.Merge(want)) {
		t.Errorf("%q finds %v, want %v", expression, got, want)
	}
}

// The scan for literals may let a line through, but never lose one.
func FuzzFindAgreesWithRegexp(f *testing.F) {
	const text = "Error: TIMEOUT\nerr\x1b[31mor\x1b[0m here\n\n\u212aelvin \u017fum\r\nÉchec \xff\n10%\r100%\nno newline"
	for _, expression := range []string{
		`error`, `(?i)error.*timeout`, `(?i)kelvin`, `(?i)SUM$`, `(?i)échec`, `^$`, `a?`, `here|line`, `(Err|new)+`, `\x{fffd}`, `^100%`, `x{0}e`,
	} {
		f.Add(expression, text)
	}
	f.Fuzz(agreesWithRegexp)
}

func TestFindAcrossChunks(t *testing.T) {
	agreesWithRegexp(t, `(?i)needle\b`, strings.Repeat("some hay\nmore hay, needles\na NEEDLE\nneedle\n", 3*chunkBytes/40))
}
