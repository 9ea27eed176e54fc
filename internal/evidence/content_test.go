package evidence

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/pleat/pleat/internal/text/lines"
)

// FuzzExcerpt checks the streaming line numbers and JSON against lines.Doc and
// encoding/json. The padding moves text across the edge of a chunk.
func FuzzExcerpt(f *testing.F) {
	for _, text := range []string{"", "\n", "a\r\nb", "語😀\n\"\\\u2028<\n", "\xff\xfe\n\x00", "\x80\x80\x80\x80\x80\x80", "a\n\xf0\x9f"} {
		for before := range uint8(9) {
			f.Add(text, before, uint8(0), uint8(9))
			f.Add(text, before, uint8(1), uint8(0))
		}
	}
	f.Fuzz(func(t *testing.T, text string, before, skip, more uint8) {
		if before > 0 {
			text = strings.Repeat("x", chunkBytes-int(before)+1) + text
		} else if !utf8.ValidString(text) {
			text = "x" + text // a Doc would decode UTF-16
		}
		doc, want := lines.New([]byte(text)), lines.Span{First: 1 + int(skip), Last: 1 + int(skip) + int(more)}
		shown, err := cut(textContent(text).bytes, want)
		if (err != nil) != (want.First > max(doc.Len(), 1)) {
			t.Fatalf("lines %v of %d: %v", want, doc.Len(), err)
		} else if err != nil {
			return
		}
		described, c, err := shown.describe(kindOutside)
		must(t, err)
		var printed bytes.Buffer
		must(t, writeReply(&printed, RetrieveReply{Excerpt: described}, c))
		var reply RetrieveReply
		must(t, json.Unmarshal(printed.Bytes(), &reply))

		exact, encoding := doc.Slice(want), "utf-8"
		if !utf8.ValidString(exact) || strings.Contains(exact, "\x00") {
			exact, encoding = base64.StdEncoding.EncodeToString([]byte(exact)), "base64"
		}
		if reply.Content != exact || reply.Encoding != encoding || reply.TotalLines != doc.Len() {
			t.Errorf("lines %v of %d: got %d bytes of %s, want %d of %s", want, reply.TotalLines, len(reply.Content), reply.Encoding, len(exact), encoding)
		}
		covered := want.Within(doc.All()).Len()
		for _, gap := range reply.Omitted {
			covered += gap.Len()
		}
		if covered != doc.Len() {
			t.Errorf("%d of %d lines are shown or declared", covered, doc.Len())
		}
	})
}

func TestSpoolKeepsEverything(t *testing.T) {
	want := bytes.Repeat([]byte("0123456789\n"), spillBytes/10)
	temp := t.TempDir()
	for name, dir := range map[string]string{"in a temp file": temp, "with no temp folder": filepath.Join(temp, "missing")} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("TMPDIR", dir)
			t.Setenv("TMP", dir)
			s := newSpool(nil)
			_, _ = s.Write(want[:100])
			_, _ = s.Write(want[100:])
			got, err := io.ReadAll(s.all())
			if err != nil || !bytes.Equal(got, want) || (len(s.rest) == 0) != (dir == temp) {
				t.Errorf("%d of %d bytes, %d in memory: %v", len(got), len(want), len(s.rest), err)
			}
			s.close()
			if left, _ := os.ReadDir(temp); len(left) > 0 {
				t.Errorf("%v is left behind", left)
			}
		})
	}
	t.Run("when its file fails partway", func(t *testing.T) {
		log, err := os.Create(filepath.Join(t.TempDir(), "log"))
		must(t, err)
		s := newSpool(log)
		defer s.close()
		_, _ = s.Write(want[:25])
		must(t, log.Close())
		s.file, err = os.Open(log.Name()) // for reading only
		must(t, err)
		_, _ = s.Write(want[25:60])
		if s.fileErr == nil {
			t.Error("the failure is not reported")
		}
		must(t, iotest.TestReader(s.all(), want[:60]))
	})
}

func FuzzRecord(f *testing.F) {
	f.Add([]byte(`{"version":1,"operation":"retrieve","raw_bytes":0,"displayed_bytes":7}`))
	f.Add([]byte(`{"version":1,"operation":"read","raw_bytes":-4,"displayed_bytes":7}`))
	f.Add([]byte(`null`))
	f.Fuzz(func(t *testing.T, data []byte) {
		got := totalsOf(data)
		if got != (Totals{UnreadableRecords: 1}) && (got.Operations != 1 || got.RawBytes < 0 || got.DisplayedBytes < 0 || got.UnreadableRecords != 0) {
			t.Errorf("%q counts as %+v", data, got)
		}
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
