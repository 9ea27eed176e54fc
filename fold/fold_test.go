package fold

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/text/lines"
)

func TestStashFaultShowsTheRedactedOriginal(t *testing.T) {
	output := repeat(9000, "line %d") + "key " + madeUpSecret + "\n"
	full := func([]byte) (cas.Ref, error) { return cas.Ref{}, errors.New("disk full") }
	d := Fold(Redacted([]byte(output), nil), Source{}, full, Options{})
	want := strings.Replace(output, madeUpSecret, "<redacted>", 1) + "[pleat: 1 value masked; do not write the marker back]\n"
	if d.Text != want || d.Label != Fallback || !d.Ref.IsZero() || len(d.Problems) != 1 {
		t.Errorf("got %s with ref %q and problems %v, ending %q", d.Label, d.Ref, d.Problems, d.Text[len(d.Text)-80:])
	}
}

func TestReaderPanicLosesNothing(t *testing.T) {
	readReport = func(*lines.Doc, scan.Run) *scan.Report { panic("boom") }
	defer func() { readReport = scan.Read }()
	output := repeat(300, "line %d")
	if d := foldText(t, output, 1, Options{}); d.Text != output || len(d.Problems) != 1 {
		t.Errorf("got %s with problems %v", d.Label, d.Problems)
	}
}

func TestDisplayLargerThanOriginalIsNotUsed(t *testing.T) {
	const output = "one\ntwo\nthree\nfour\n"
	if d := foldText(t, output, 0, Options{Threshold: 2}); d.Text != output || d.Label != Inflated {
		t.Errorf("got %s: %q", d.Label, d.Text)
	}
}

func TestBinaryIsDescribed(t *testing.T) {
	d := foldText(t, "\x89PNG\r\n\x1a\n"+strings.Repeat("\x00\x01\xfe\x02", 500), 0, Options{})
	if d.Label != Binary || !strings.Contains(d.Text, "2.0 kB of image/png") || !strings.HasSuffix(d.Text, " --raw]\n") {
		t.Errorf("got %s: %q", d.Label, d.Text)
	}
}

func TestSeenLinesAreNotShownAgain(t *testing.T) {
	stash := In(cas.Open(t.TempDir(), cas.Limits{}))
	if d := Fold(Redacted([]byte("ready\nbye\n"), nil), Source{Seen: 6}, stash, Options{}); d.Text != "bye\n" {
		t.Errorf("got %q", d.Text)
	}
	d := Fold(Redacted([]byte("ready\n"+varied(9000, "built %s")), nil), Source{Seen: 6}, stash, Options{})
	if d.Label != Folded || strings.Contains(d.Text, "ready") {
		t.Errorf("got %s:\n%s", d.Label, d.Text)
	}
}

func TestCaptureKeepsBothEnds(t *testing.T) {
	const limit = 2000
	for name, output := range map[string]string{"lines": repeat(5000, "line %d"), "one line": strings.Repeat("語", 9000)} {
		for _, size := range []int{1, 7, 999, len(output)} {
			c := NewCapture(nil, limit, nil)
			for rest := output; rest != ""; rest = rest[min(size, len(rest)):] {
				_, _ = c.Write([]byte(rest[:min(size, len(rest))]))
			}
			o := c.Finish()
			head, tail, found := strings.Cut(string(o.Bytes()), fmt.Sprintf("[pleat: %d bytes dropped here, past the capture limit]\n", o.Dropped()))
			if name == "one line" {
				head = strings.TrimSuffix(head, "\n")
			}
			if !found || len(o.Bytes()) > limit || !utf8.Valid(o.Bytes()) || len(tail) < limit/3 ||
				!strings.HasPrefix(output, head) || !strings.HasSuffix(output, tail) || len(head)+len(tail)+int(o.Dropped()) != len(output) {
				t.Errorf("%s in writes of %d: got %q", name, size, o.Bytes())
			}
		}
	}
}

func TestCaptureAtItsLimitDropsNothing(t *testing.T) {
	output := bytes.Repeat([]byte("123456789\n"), 100)
	c := NewCapture(nil, len(output), nil)
	_, _ = c.Write(output)
	if o := c.Finish(); !bytes.Equal(o.Bytes(), output) || o.Dropped() != 0 {
		t.Errorf("dropped %d bytes", o.Dropped())
	}
}
