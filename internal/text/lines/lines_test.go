package lines

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func checkNumbering(t *testing.T, text string) {
	t.Helper()
	doc, offset := New([]byte(text)), 0
	want := slices.Collect(strings.Lines(doc.Content()))
	if doc.Len() != len(want) {
		t.Fatalf("%d lines, want %d", doc.Len(), len(want))
	}
	for i, line := range want {
		if got := doc.Slice(One(i + 1)); got != line || doc.LineAt(offset) != i+1 || doc.LineAt(offset+len(line)-1) != i+1 {
			t.Fatalf("line %d is %q at %d, want %q", i+1, got, doc.LineAt(offset), line)
		}
		if offset += len(line); strings.Contains(doc.Text(i+1), "\n") {
			t.Fatalf("line %d became two", i+1)
		}
	}
}

func TestNumberingOfManyShortLines(t *testing.T) {
	checkNumbering(t, strings.Repeat("y\n\nno\r\n", 5000)+"no final newline")
}

func FuzzNumbering(f *testing.F) {
	f.Add("a\r\n\x1b[31mb\x1b]0;t\a\n\nc")
	f.Fuzz(checkNumbering)
}

func TestTidy(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("é\r\n")
	for raw, want := range map[string]string{
		"\ufeffa\r\n":                                "a",
		utf16:                                        "é",
		"\x1b[1;31m1 failed\x1b[0m\x1b(B":            "1 failed",
		"^[[31mred^[[0m and ^[[a-z] and x^2":         "red and ^[[a-z] and x^2",
		"\x1b]8;;http://x\x1b\\link\x1b]8;;\a":       "link",
		"10%\r50%\r100%":                             "100%",
		"item 1\ritem 2\rdone":                       "item 2 ␍ done",
		"error: 5% lost\rdone":                       "error: 5% lost ␍ done",
		"2026-01-02T03:04:05.1234567Z   hi":          "  hi",
		"job\tstep\t2026-01-02T03:04:05.1234567Z hi": "hi",
		"2026-01-02T03:04:05Z a program's own":       "2026-01-02T03:04:05Z a program's own",
		`{"Time":"t","Action":"output","Package":"p","Output":"ok \"p\"\n"}`: `ok "p"`,
	} {
		if got := New([]byte(raw)).Text(1); got != want {
			t.Errorf("%q is tidied to %q, want %q", raw, got, want)
		}
	}
}

func TestBinary(t *testing.T) {
	for text, want := range map[string]bool{
		"": false, "3 f\xe9vr. 09:10 a.txt\n": false, "./some/file.go\x00./other/file.go\x00": false, "\x1b[1m\x1b[0m": false,
		strings.Repeat("\x00", 9000):                                      true,
		strings.Repeat("\x00", 90000) + "up\n":                            false,
		strings.Repeat("\x00", 9000) + strings.Repeat("GET /\n", 200):     false,
		strings.Repeat("\x01\xfe", 4500) + strings.Repeat("GET /\n", 900): false,
		"HTTP/1.1 200 OK\n" + strings.Repeat("\x01\xfe", 45000):           true,
		"\x7fELF\x02\x01\x01\x00\x00\x00\x00":                             true,
	} {
		if got := New([]byte(text)).Binary(); got != want {
			t.Errorf("Binary(%q) = %v", text, got)
		}
	}
}

func TestTemplates(t *testing.T) {
	a := TemplateOf("req 550e8400-abcd-41d4 took 12ms")
	if a != TemplateOf("req  9f1c2b7e-77a0-4c1e took 3.5s") || a == TemplateOf("req 550e8400-abcd-41d4 lost 12ms") {
		t.Error("templates follow the values, not the wording")
	}
}

func TestParseRanges(t *testing.T) {
	for list, want := range map[string]string{
		"5": "[5]", "8-, 1-3,2:4": "[1-4 8-10]", "9-900": "[9-10]",
		"11": "line 11 is past the end; there are 10 lines", "5-2": "runs backwards", "0-3": "not a line range", "a": "not a line range", ",": "no line range",
	} {
		spans, err := ParseRanges(list, 10)
		if got := fmt.Sprint(spans, err); !strings.Contains(got, want) {
			t.Errorf("ParseRanges(%q) = %s, want %s", list, got, want)
		}
	}
}

func FuzzParseRanges(f *testing.F) {
	f.Add("1-3,7-", uint8(9))
	f.Fuzz(func(t *testing.T, list string, total uint8) {
		spans, _ := ParseRanges(list, int(total))
		all, covered := Span{1, int(total)}, 0
		for _, span := range append(Complement(spans, all), spans...) {
			if covered += span.Len(); span.Len() == 0 || span.Within(all) != span {
				t.Fatalf("%q gives %v", list, spans)
			}
		}
		if covered != int(total) {
			t.Fatalf("%q gives %v, which with its complement covers %d lines", list, spans, covered)
		}
	})
}
