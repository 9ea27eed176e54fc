package redact_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/pleat/pleat/internal/testkit/fakesecret"
	"github.com/pleat/pleat/redact"
)

func stream(r *redact.Redactor, text string, size int) (out string, masked int) {
	var buf bytes.Buffer
	w := r.NewWriter(&buf)
	for chunk := range slices.Chunk([]byte(text), size) {
		_, _ = w.Write(chunk)
	}
	_ = w.Close()
	return buf.String(), w.Masked()
}

func allSamples(seed uint64) (texts []string) {
	for _, sample := range fakesecret.New(seed).Samples() {
		texts = append(texts, sample.Text)
	}
	for _, pattern := range slices.Concat(maskedPatterns, structuredPatterns) {
		input, _ := expand(pattern)
		texts = append(texts, input+"\n")
	}
	return texts
}

func TestSplitWritesGiveTheSameResult(t *testing.T) {
	text := strings.Join(allSamples(4), "ordinary line\n")
	want, wantMasked := builtIn.Bytes([]byte(text))
	for _, size := range []int{1, 2, 3, 7, 64, 1000} {
		if got, masked := stream(&builtIn, text, size); got != string(want) || masked != wantMasked {
			t.Errorf("writes of %d bytes mask %d values, not %d, or give other text", size, masked, wantMasked)
		}
	}
}

// A large write is scanned in batches, whose borders may fall inside a secret of several lines.
func TestLargeWriteGivesTheSameResult(t *testing.T) {
	padding := strings.Repeat("ordinary line\n", 8100/14)
	for _, text := range allSamples(6) {
		if strings.Count(text, "\n") < 2 {
			continue
		}
		want := padding + builtIn.String(text+padding)
		if got, _ := stream(&builtIn, padding+text+padding, 1<<20); got != want {
			t.Errorf("%q gives %q", text, strings.ReplaceAll(got, "ordinary line\n", ""))
		}
	}
}

// One write may hold many windows of short lines, and lines of about a window among them.
func TestHugeWriteGivesTheSameResult(t *testing.T) {
	const window = 128 << 10
	g := fakesecret.New(8)
	var input, want strings.Builder
	for _, length := range []int{window - 1, window, window + 1, 3 * window} {
		for i := range 7000 {
			filler := strings.Repeat("word ", i%29)
			fmt.Fprintf(&input, "%sAPI_TOKEN=%s\n", filler, g.Token(20))
			fmt.Fprintf(&want, "%sAPI_TOKEN=<redacted>\n", filler)
		}
		key := g.GitHubToken()
		filler := strings.Repeat(" ", length-len(key)-1)
		input.WriteString(filler + key + "\n")
		want.WriteString(filler + "<redacted>\n")
	}
	for _, size := range []int{4093, 600_001, input.Len()} {
		if got, masked := stream(&builtIn, input.String(), size); got != want.String() || masked != 4*7001 {
			t.Errorf("writes of %d bytes give %d bytes, not %d, with %d masked", size, len(got), want.Len(), masked)
		}
	}
}

func TestColourInsideASecret(t *testing.T) {
	for _, code := range []string{"\x1b[1;31m", "\x1b(B\x1b[m\x1b[K", "^[[0m", `\u001b[32m`} {
		for _, sample := range fakesecret.New(5).Samples() {
			want := builtIn.String(sample.Text)
			for i := 0; i < len(sample.Text); i += 3 {
				got := builtIn.String(sample.Text[:i] + code + sample.Text[i:])
				if strings.Replace(got, code, "", 1) != want || !strings.Contains(got, code) {
					t.Fatalf("with a code at %d: got %q, want %q and the code", i, got, want)
				}
			}
		}
	}
}

func TestUTF16(t *testing.T) {
	text := strings.Join(allSamples(6)[:60], "café\r\n") + "API_TOKEN=\x1b[1mabc123\x1b[0m\n"
	want := builtIn.String(text)
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		encoding := unicode.UTF16(order, unicode.UseBOM)
		wide, err := encoding.NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		for _, size := range []int{1, len(wide)} {
			out, _ := stream(&builtIn, wide, size)
			if got, err := encoding.NewDecoder().String(out); err != nil || got != want {
				t.Fatalf("error %v, got %q", err, got)
			}
		}
	}
}

func TestLongLine(t *testing.T) {
	g := fakesecret.New(7)
	var input, want strings.Builder
	for i := 0; input.Len() < 1<<20; i++ {
		filler := strings.Repeat("word ", i%211)
		fmt.Fprintf(&input, `%s"password":"%s", %s `, filler, g.Token(9+i%40), g.GitHubToken())
		fmt.Fprintf(&want, `%s"password":"<redacted>", <redacted> `, filler)
	}
	image := "data:image/png;base64," + g.Base64(300_000)
	input.WriteString(image + " API_TOKEN=" + g.Token(400_000) + " end\nnext")
	want.WriteString(image + " API_TOKEN=<redacted> end\nnext")
	for _, size := range []int{4093, 64 << 10, input.Len()} {
		if got, masked := stream(&builtIn, input.String(), size); got != want.String() || masked != strings.Count(got, redact.Marker) {
			t.Errorf("writes of %d bytes give %d bytes, not %d, with %d masked", size, len(got), want.Len(), masked)
		}
	}
}

func TestWriterHoldsLittleBack(t *testing.T) {
	var buf bytes.Buffer
	w := builtIn.NewWriter(&buf)
	_, _ = w.Write([]byte("one\n10%\rtw"))
	if got := buf.String(); got != "one\n10%\r" {
		t.Errorf("passed on %q", got)
	}
	const endless = 2 << 20
	_, _ = w.Write(bytes.Repeat([]byte("y"), endless))
	if held := endless - buf.Len(); held > 150<<10 {
		t.Errorf("holds %d bytes of an endless line", held)
	}
}

func TestPendingShowsPrompts(t *testing.T) {
	for input, want := range map[string]string{
		"ready> ":                    "ready> ",
		"Continue? [y/N]":            "Continue? [y/N]",
		"Password: ":                 "Password: ",
		"\x1b[1mLoading...\x1b[0m":   "\x1b[1mLoading...\x1b[0m",
		"API_TOKEN=abc123 waiting> ": "API_TOKEN=<redacted> waiting> ",
		"the key is ghp_abc":         "the key is ",
		"card 4111 1111 ":            "card ",
	} {
		w := builtIn.NewWriter(&bytes.Buffer{})
		_, _ = w.Write([]byte(input))
		if got := string(w.Pending()); got != want {
			t.Errorf("after %q: got %q, want %q", input, got, want)
		}
	}
}

func TestPendingIsAPrefixOfTheOutput(t *testing.T) {
	r := newRedactor(t, redact.Options{Literals: []string{"open sesame now"}, Patterns: []string{`pin \w+ \w+`}})
	for _, text := range append(allSamples(8), "say open sesame now\n", "my pin is tulip\n", "a \x1b[1mAPI_TOKEN=\x1b[0m abc\n") {
		want := r.String(text)
		var buf bytes.Buffer
		w := r.NewWriter(&buf)
		for i := range len(text) {
			_, _ = w.Write([]byte{text[i]})
			if shown := buf.String() + string(w.Pending()); !strings.HasPrefix(want, shown) {
				t.Errorf("showed %q of %q", shown, want)
				break
			}
		}
		if _ = w.Close(); buf.String() != want {
			t.Errorf("Pending changed the output to %q", buf.String())
		}
	}
}
