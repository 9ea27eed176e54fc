package redact

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/testkit/fakesecret"
)

// referenceScan finds what scan does with no triggers, filter or index: it tries every rule at every position.
func referenceScan(s *scanner) {
	text := s.text
	for run := range runByte.pieces(text) {
		if run.len() >= minRun {
			s.scanRun(run)
		}
	}
	for name := range nameByte.pieces(text) {
		s.findAssignment(name.start)
	}
	cardEnd := 0
	for i := range text {
		if hasPrefix(text[i:], "://") {
			s.findURLPassword(i + len("://"))
		}
		s.findDSNPassword(i)
		if at(text, i-1) == '-' || oneOf(at(text, i-1), clusterLetters) && hasPrefix(text[i:], "u ") {
			s.findFlagPassword(i)
		}
		if i >= cardEnd && cardStart.Match(text[i:min(len(text), i+9)]) {
			cardEnd = s.findCard(i)
		}
	}
	s.keyed = 0
	for i := range text {
		for rule := range providerRules {
			for _, a := range providerRules[rule].anchors {
				if len(a) > 2 && toLower(a[0]) == toLower(text[i]) {
					s.tryAnchors([]anchor{{a, rule}}, i)
				}
			}
		}
	}
}

var cardStart = regexp.MustCompile(`^\d{4}[\d -]\d{4}`)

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
		reference := Writer{r: r}
		for i := 0; i < len(text); {
			end := lineEnd(text, i)
			want = append(append(want, reference.redactLine(text[i:end], 0, 0)...), text[end:min(end+1, len(text))]...)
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
	anchors, patterns := providerAnchors, providerPattern
	t.Cleanup(func() { providerAnchors, providerPattern = anchors, patterns })
	providerPattern = func(rule int) *regexp.Regexp {
		t.Errorf("compiled %s", providerRules[rule].id)
		return patterns(rule)
	}
	var r Redactor
	r.String(`{"message": "task skipped", "private": true, "path": "/home/dev/shop/internal/checkout/keys.go"}`)
	providerAnchors = func() *anchorIndex {
		t.Error("built the index of anchors")
		return anchors()
	}
	r.String("ok  \tshop/cart\t0.204s\nhi\n")
}

func TestProviderPatternsCompile(t *testing.T) {
	for rule := range providerRules {
		if re := providerPattern(rule); providerRules[rule].named && re.NumSubexp() == 0 {
			t.Errorf("%s would mask its name too", providerRules[rule].id)
		}
	}
}
