package redact

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/testkit/fakesecret"
)

// referenceScan finds what scan does with no filter or index, and skips no byte.
func referenceScan(s *scanner) {
	index := anchors()
	for i := range max(0, len(s.text)-2) {
		for n := len(index.all) - 1; n >= 0 && len(s.text) >= minText; n-- {
			if hasPrefixFold(s.text[i:], index.all[n].text) {
				s.tryAnchor(&index.all[n], i)
			}
		}
	}
	s.keyed = 0
	for run := range runByte.pieces(s.text) {
		if s.at = run.start; run.len() >= minRun {
			s.scanRun(run)
		}
	}
	for digits := range digit.pieces(s.text) {
		if digits.start >= s.cardEnd {
			s.cardEnd = s.findCard(digits.start)
		}
	}
}

func addSeeds(f *testing.F) {
	g := fakesecret.New(1)
	for _, sample := range g.Samples() {
		f.Add([]byte(sample.Text), uint8(3))
	}
	for _, text := range []string{
		"a " + g.GitHubToken() + " datadog: " + g.Hex(40), "API_\x1b[1mTOKEN=abc\x1b[0m123\r\n", "p\x00w\x00d\x00=\x00a\x001\x00b\x002\x00",
		"password=<redacted>x token=\"<redacted>\"", "Authorization: Digest a=\"b\", c=d\nCookie: a=; b=\"c\"", "iVBORw0KGgo" + g.Base64(48) + "\n" + g.Base64(57),
	} {
		f.Add([]byte(text), uint8(1))
	}
}

func FuzzScanMatchesReference(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text []byte, _ uint8) {
		fast, slow := scanner{r: &Redactor{}, text: text}, scanner{r: &Redactor{}, text: text}
		fast.scan()
		referenceScan(&slow)
		if got, want := fast.merged(), slow.merged(); !slices.Equal(got, want) {
			t.Errorf("in %q scan finds %v, and the reference %v", text, got, want)
		}
	})
}

// The Writer looks closely at few lines. The reference does at every one, and has the whole text at once.
func FuzzWriterMatchesReference(f *testing.F) {
	addSeeds(f)
	r, err := New(Options{Patterns: []string{`^pin (\d+)`}, Literals: []string{"open sesame"}, Allow: []string{"^demo"}})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text []byte, size uint8) {
		if len(text) >= window {
			t.Skip()
		}
		var want []byte
		reference := Writer{r: r, known: new(memory)}
		for i := 0; i < len(text); {
			end := lineEnd(text, i)
			next := min(end+1, len(text))
			v := reference.judge(text[i:end], &surroundings{before: text[:i], after: text[next:], final: true}, 0, 0, reference.known)
			reference.accept(v, 0)
			want = append(append(want, v.line...), text[end:next]...)
			i = end + 1
		}
		for _, size := range []int{int(size) + 1, window} {
			var got bytes.Buffer
			w := r.NewWriter(&got)
			for chunk := range slices.Chunk(text, size) {
				_, _ = w.Write(chunk)
			}
			w.Pending()
			if _ = w.Close(); !bytes.Equal(got.Bytes(), want) || w.Masked() != reference.masked {
				t.Fatalf("%q in writes of %d gives %q, and the reference %q", text, size, got.Bytes(), want)
			}
		}
		if again, masked := r.Bytes(want); masked > 0 {
			t.Errorf("%q gives %q, and then %q", text, want, again)
		}
		if bytes.Count(want, []byte("\n")) != bytes.Count(text, []byte("\n")) {
			t.Errorf("%q gives %q, with another line count", text, want)
		}
		if argv := strings.Split(string(text), " "); len(r.Args(argv)) != len(argv) {
			t.Errorf("Args changes the length of %q", argv)
		}
	})
}

func TestOrdinaryOutputLoadsNoProviderRule(t *testing.T) {
	index, patterns := anchors, providerPattern
	t.Cleanup(func() { anchors, providerPattern = index, patterns })
	providerPattern = func(rule int) *regexp.Regexp {
		t.Errorf("compiled %s", providerRules[rule].id)
		return patterns(rule)
	}
	var r Redactor
	r.String(`{"message": "task skipped", "private": true, "path": "/home/dev/shop/internal/checkout/keys.go"}`)
	anchors = func() *anchorIndex {
		t.Error("built the index of anchors")
		return index()
	}
	r.ForRun(Run{Command: []string{"echo", "hi"}, Settings: func() [][]byte {
		t.Error("read the settings")
		return nil
	}}).String("hi\n")
}

func TestProviderPatternsCompile(t *testing.T) {
	for rule := range providerRules {
		if re := providerPattern(rule); providerRules[rule].named && re.NumSubexp() == 0 {
			t.Errorf("%s would mask its name too", providerRules[rule].id)
		}
	}
}
