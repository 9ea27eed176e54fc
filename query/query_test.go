package query

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/index"
)

var sampleOutputs = []string{
	"", "\n\nerror: after blanks\n\n  at main (a.js:1:2)\n", "no newline", "crlf\r\n\r\nend\r\n",
	strings.Repeat("語", 700) + "\nshort\n", "{\n  \"a\": [\n    1\n  ]\n}\n[1] 42\n", "\xff\xfeq\x00",
	"=== RUN   TestA\n    a_test.go:1: got 1\n--- FAIL: TestA (0.00s)\n--- FAIL: \n● a › b\n___ x ___\n",
}

func FuzzPagesJoinToTheWhole(f *testing.F) {
	for _, text := range sampleOutputs {
		f.Add(text, uint8(20))
	}
	f.Fuzz(func(t *testing.T, text string, budget uint8) {
		o := New([]byte(text))
		got := make([]string, o.Len()+1)
		for page := (Page{Rest: o.within(nil)}); len(page.Rest) > 0; {
			var err error
			if page, err = o.Lines(page.Rest, LinesOptions{Budget: Tokens(budget), FromByte: page.RestByte}); err != nil {
				t.Fatal(err)
			}
			for _, line := range page.Lines {
				got[line.Number] += line.Text
			}
		}
		for n, want := range o.doc.Lines(o.doc.All()) {
			if got[n] != want {
				t.Errorf("line %d is %q, want %q", n, got[n], want)
			}
		}
	})
}

func FuzzAnswersAreLinesShownOnce(f *testing.F) {
	for _, text := range sampleOutputs {
		f.Add(text, `why did it fail, "a" 語, main`)
	}
	f.Fuzz(func(t *testing.T, text, prompt string) {
		questions, err := Questions(prompt)
		if err != nil {
			return
		}
		x, err := index.New([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = x.Close() }()
		o, shown := New([]byte(text)), map[int]bool{}
		for page := 1; page <= 2; page++ {
			answers, err := o.Ask(x, questions, AskOptions{Page: page, Budget: 60})
			if err != nil {
				t.Fatal(err)
			}
			for _, line := range answers.Lines {
				if shown[line.Number] && len(o.doc.Text(line.Number)) <= hugeLine || line.Text != o.doc.Text(line.Number) && !strings.Contains(line.Text, "[… ") {
					t.Errorf("page %d shows %+v", page, line)
				}
				shown[line.Number] = true
			}
		}
	})
}

func TestHitGrowsToItsObject(t *testing.T) {
	text := "[\n" + strings.Repeat("  {\n    \"name\": \"plain\",\n    \"port\": 1\n  },\n", 50) + "  {\n    \"name\": \"billing\",\n    \"a\": 1,\n    \"b\": 2,\n    \"port\": 8443\n  }\n]\n"
	x, err := index.New([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	answers, err := New([]byte(text)).Ask(x, []string{"billing"}, AskOptions{})
	for n := 202; n <= 207; n++ {
		if err != nil || !slices.ContainsFunc(answers.Lines, func(line Line) bool { return line.Number == n }) {
			t.Fatalf("line %d is missing from %q; %v", n, answers.Text, err)
		}
	}
}

func TestHugeLineIsShownByItsPlaces(t *testing.T) {
	padding := strings.Repeat(`{"id":1,"ok":true},`, 500)
	text := []byte("[" + padding + `{"error":"disk full"},` + padding + `{"city":"Zanzibar"},` + padding + `{"error":"lease lost"}]`)
	o := New(text)
	matches, err := o.Grep([]string{"error"}, GrepOptions{})
	if err != nil || !strings.Contains(matches.Text, "disk full") || !strings.Contains(matches.Text, "lease lost") || len(matches.Text) > 600 {
		t.Errorf("got %q, %v", matches.Text, err)
	}
	if matches, _ = o.Grep([]string{"error"}, GrepOptions{Budget: 100}); !strings.Contains(strings.Join(matches.Notes, ""), "at least 1 more") {
		t.Errorf("got %q", matches.Notes)
	}
	x, err := index.New(text)
	if err != nil {
		t.Fatal(err)
	}
	answers, err := o.Ask(x, []string{"Zanzibar", "what errors are there", "which city"}, AskOptions{})
	if want := `(?s)Zanzibar".*## what.*disk full.*lease lost.*## which city\n\[pleat: see above: 1\]`; err != nil || !regexp.MustCompile(want).MatchString(answers.Text) {
		t.Errorf("got %q, %v", answers.Text, err)
	}
}

func TestJQReadsWhatIsAlmostJSON(t *testing.T) {
	for text, want := range map[string]string{
		`{"a":<redacted>,"b":"\" NaN <redacted>"}`: `{"a":"<redacted>","b":"\" NaN <redacted>"}`,
		"[NaN, -Infinity]":                         "[null,-1.7976931348623157e308]",
		"  {\n    \"a\": 1\n  },\n  {},\n":         "{\"a\":1}\n{}",
	} {
		if page, err := New([]byte(text)).JQ(t.Context(), ".", JQOptions{}); err != nil || page.Text != want+"\n" || len(page.Notes) > 0 {
			t.Errorf("%q gives %+v, %v", text, page, err)
		}
	}
}

func FuzzJSONStreamEnds(f *testing.F) {
	for _, text := range sampleOutputs {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		o := New([]byte(text))
		stream := newJSONStream(o, nil)
		for values := 0; ; values++ {
			if _, ok := stream.Next(); !ok {
				break
			} else if values > len(text) {
				t.Fatal("there are more values than bytes")
			}
		}
		if stream.firstSkipped > o.Len() {
			t.Errorf("it passed over line %d of %d", stream.firstSkipped, o.Len())
		}
	})
}

func TestJQRefusesDeepNesting(t *testing.T) {
	deep := strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000)
	if _, err := New([]byte(deep)).JQ(t.Context(), ".", JQOptions{}); err == nil || !strings.Contains(err.Error(), "depth") {
		t.Errorf("got %v", err)
	}
}
