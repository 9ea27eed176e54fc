package formats

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// fuzzFormat repeats the middle of an input, since only repetition is omitted,
// and checks what must hold of any result.
func fuzzFormat(f *testing.F, format func(Input) (Result, bool), file, head, middle, tail string) {
	f.Add(head, middle, tail)
	f.Fuzz(func(t *testing.T, head, middle, tail string) {
		doc := lines.New([]byte(head + strings.Repeat(middle, 20) + tail))
		if doc.Len() == 0 {
			return
		}
		result, _ := format(Input{Doc: doc, Kinds: kinds.Read(doc), Files: []string{file}, Limit: rank.Tokens(100), size: rank.Size{Tokens: 1000}})
		for _, o := range result.Omitted {
			if o.Len() > 0 && o.Within(doc.All()) != o.Span || strings.Contains(o.Kind, "\n") {
				t.Errorf("omits %+v of %d lines", o, doc.Len())
			}
		}
		if result.Describe == nil {
			return
		}
		const budget = 300
		page := rank.NewPage(doc, render.Style{Width: 300}, rank.Tokens(budget))
		result.Describe(page, rank.Tokens(budget))
		var cost tokens.Count
		for _, entry := range page.Outline() {
			if cost += tokens.Estimate(entry); strings.Contains(entry, "\n") || cost > budget {
				t.Errorf("the outline breaks a line or its budget at %q", entry)
			}
		}
		for _, span := range page.Shown() {
			if span.Len() > 0 && span.Within(doc.All()) != span {
				t.Errorf("shows %v of %d lines", span, doc.Len())
			}
		}
	})
}

func FuzzJSON(f *testing.F) {
	fuzzFormat(f, jsonDocument, "", "{\"a\": [\n", "{\"name\": \"x\",\n\"error\": {\"b\": [1]}},\n", "null]}\n")
}

func FuzzJSONLines(f *testing.F) {
	fuzzFormat(f, jsonLines, "", "start\n", `{"level":"info","msg":"a"}`+"\n", `{"level":"error"}`)
}

func FuzzNotebook(f *testing.F) {
	fuzzFormat(f, jsonDocument, "", `{"nbformat":4,"cells":[`, `{"source":["a"],"outputs":[{"ename":"E","data":{"text/html":["x"]}}]},`+"\n", "{}]}")
}

func FuzzSchema(f *testing.F) {
	fuzzFormat(f, jsonDocument, "", `{"openapi":"3","components":{"schemas":{"A":{"properties":{"b":1}}}},"paths":{`, `"/a":{"get":{}},`, `"b":1}}`)
}

func FuzzYAML(f *testing.F) {
	fuzzFormat(f, yamlDocuments, "a.yaml", "# c\n", "---\nname: &x a\nlist:\n- - 1\n- \"k\": |\n    text\n  error: [1,\n   2]\n", "...\n")
}

func FuzzXML(f *testing.F) {
	fuzzFormat(f, xmlDocument, "", "<?xml version=\"1.0\"?>\n<r>\n", "<a id=\"1\"><error>x</error><![CDATA[y]]></a>\n<b/>\n", "</r>")
}

func FuzzJUnit(f *testing.F) {
	fuzzFormat(f, xmlDocument, "", "<testsuites>\n", "<testsuite>\n<testcase name=\"a\"/>\n</testsuite>\n", "<testcase><failure>a.py:1</failure></testcase><error/></testsuites>")
}

func FuzzCSV(f *testing.F) {
	fuzzFormat(f, separatedValues, "", "Title\nid;status\n", "1;\"o\nk\"\n", "2;failed")
}

func FuzzTable(f *testing.F) {
	fuzzFormat(f, alignedTable, "", "NAME  STATE  AGE\n", "é     up     1\n", "total\n")
}

func FuzzDiff(f *testing.F) {
	fuzzFormat(f, diff, "", "commit 1234567\n    a\n", "diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n\\ No newline\n", "diff --git a/y b/y\nGIT binary patch\nx\n")
}

func FuzzSQL(f *testing.F) {
	fuzzFormat(f, sqlScript, "", "CREATE TABLE a (b int, -- c\n d text DEFAULT 'e');\n", "INSERT INTO a VALUES(1);\n", "COPY a FROM stdin;\n1\n\\.\n")
}

func FuzzMarkdown(f *testing.F) {
	fuzzFormat(f, namedText, "a.md", "---\na: b\n---\n", "## a\n\nb\n===\n```\n# c\n```\n", "# end")
}

func FuzzLog(f *testing.F) {
	fuzzFormat(f, logText, "", "  File \"/lib/python3/a.py\", line 1\n    x\n", "INFO a 1\nUnpacking a (1.0) ...\n", "goroutine 1:\nf()\n\t/go/src/a.go:1 +0x1\n")
}

// leaves counts the values that a walk reports.
type leaves int

func (*leaves) open(string, bool, int)            {}
func (*leaves) close(int)                         {}
func (l *leaves) value(_, _ string, _ lines.Span) { *l++ }

// The scanner must accept what encoding/json accepts, and see the same values.
func FuzzJSONScanner(f *testing.F) {
	f.Add(`{"a\"":[1,-2e3,true,null,"\\"],"b":{}}`)
	f.Fuzz(func(t *testing.T, inner string) {
		text := "[" + inner + "]"
		if !json.Valid([]byte(text)) || strings.Count(text, "[")+strings.Count(text, "{") > maxDepth {
			return
		}
		var got leaves
		s := jsonScanner{text: text}
		want := -strings.Count(withoutStrings(text), ":") // a key is a token too
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
			if _, bracket := token.(json.Delim); !bracket {
				want++
			}
		}
		if !s.walk(&got) || int(got) != want {
			t.Errorf("saw %d values in %s, want %d", got, text, want)
		}
	})
}

func withoutStrings(validJSON string) string {
	var rest strings.Builder
	for i, part := range strings.Split(strings.NewReplacer(`\\`, "", `\"`, "").Replace(validJSON), `"`) {
		if i%2 == 0 {
			rest.WriteString(part)
		}
	}
	return rest.String()
}
