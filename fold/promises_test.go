package fold

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// madeUpSecret is assembled here so that no scanner takes the source for a leak.
var madeUpSecret = "gh" + "p_" + strings.Repeat("Zx81Qp", 3) + "m4Tk9WbL2vHs7RcE5u"

// checkPromises folds output and checks everything that must hold of any display.
func checkPromises(t *testing.T, output []byte, source Source, options Options) {
	t.Helper()
	original := Redacted(output, nil)
	store := cas.Open(t.TempDir(), cas.Limits{})
	d := Fold(original, source, In(store), options)
	defer func() {
		if t.Failed() {
			t.Logf("options %+v, command %q, display:\n%.3000s", options, source.Command, d.Text)
		}
	}()
	if len(d.Problems) > 0 {
		t.Fatalf("problems: %v", d.Problems)
	}
	if strings.Contains(d.Text, madeUpSecret) || bytes.Contains(original.Bytes(), []byte(madeUpSecret)) {
		t.Error("a secret got through")
	}
	doc := lines.New(original.Bytes())
	if d.Label == Passthrough || d.Label == Inflated {
		if rest, whole := strings.CutPrefix(d.Text, doc.Content()); !whole && d.Text != string(original.Bytes()) || original.Masked() == 0 && whole && rest != "" {
			t.Error("an output that is said to be whole has changed")
		}
		return
	}
	digest, err := store.Resolve(d.Ref)
	if err != nil {
		t.Fatalf("the ref does not resolve: %v", err)
	}
	if stored, err := store.Get(digest); err != nil || !bytes.Equal(stored, original.Bytes()) {
		t.Errorf("the stash does not return the original: %v", err)
	}
	if len(d.Text) > len(original.Bytes()) || options.MaxBytes > 0 && len(d.Text) > options.MaxBytes {
		t.Errorf("the display has %d bytes, the original %d", len(d.Text), len(original.Bytes()))
	}
	if utf8.Valid(output) && !utf8.ValidString(d.Text) {
		t.Error("a cut fell inside a character")
	}
	if !strings.Contains(d.Text, "expand-ref "+d.Ref.String()) {
		t.Error("the banner lacks the ref")
	}
	if d.Label != Binary {
		checkCover(t, doc, d)
		checkFailures(t, doc, d, source)
	}
}

// checkCover walks the display beside the original: each line is shown in its
// place or lies under exactly one marker.
func checkCover(t *testing.T, doc *lines.Doc, d Display) {
	t.Helper()
	shown, omitted := strings.Split(d.Text, "\n"), d.Omitted
	for n := 1; n <= doc.Len(); n, shown = n+1, shown[1:] {
		want := doc.Text(n)
		if len(omitted) > 0 && omitted[0].First == n {
			want, n, omitted = omitted[0].Marker(), omitted[0].Last, omitted[1:]
		}
		start, _, cut := strings.Cut(shown[0], fmt.Sprintf("[… line %d, bytes ", n))
		if shown[0] != want && (!cut || !strings.HasPrefix(want, start)) {
			t.Fatalf("at line %d the display has %.200q, want %.200q", n, shown[0], want)
		}
	}
	if len(omitted) > 0 || !strings.HasPrefix(shown[0], "[pleat:") && shown[0] != "[outline]" {
		t.Errorf("left over: omissions %v, text %q", omitted, shown[0])
	}
}

func checkFailures(t *testing.T, doc *lines.Doc, d Display, source Source) {
	t.Helper()
	report := scan.Scan(doc)
	if tools.IsSource(tools.Input{Doc: doc, Failures: report, Command: source.Command}) {
		return
	}
	visible := map[scan.Identity]bool{}
	for _, span := range lines.Complement(spansOf(d.Omitted), doc.All()) {
		for n := range doc.Lines(span) {
			visible[report.Identity(n)] = true
		}
	}
	for _, o := range d.Omitted {
		hidden := 0
		for n := range report.FailureLines(o.Span) {
			if !visible[report.Identity(n)] {
				hidden++
			}
		}
		if hidden > 0 && (d.Label == Compacted || o.Label != render.Counted(hidden, "failure lines")) {
			t.Errorf("%s hides %d failure lines", o.Marker(), hidden)
		}
	}
}

func everyWayToFold() []Options {
	return []Options{
		{}, {Mode: Aggressive}, {Mode: Reference}, {Mode: Entropy},
		{Threshold: 300}, {Threshold: 300, Mode: Entropy}, {Threshold: 300, NoCompact: true}, {Budget: 80}, {MaxBytes: 900}, {MaxBytes: 300},
	}
}

func TestPromisesOnFixtures(t *testing.T) {
	files, err := filepath.Glob("../internal/scan/testdata/*/*/case.json")
	if err != nil || len(files) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	for _, file := range files {
		dir := filepath.Dir(file)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			var c struct {
				Argv []string
				Exit int
			}
			data, err := os.ReadFile(file)
			if err = errors.Join(err, json.Unmarshal(data, &c)); err != nil {
				t.Fatal(err)
			}
			// A fixture may lack the stream that was empty.
			stdout, _ := os.ReadFile(filepath.Join(dir, "stdout"))
			stderr, _ := os.ReadFile(filepath.Join(dir, "stderr"))
			output := slices.Concat(stdout, stderr)
			for _, options := range everyWayToFold() {
				checkPromises(t, output, Source{Command: c.Argv, Exit: &c.Exit}, options)
			}
			checkPromises(t, output, Source{}, Options{})
			checkPromises(t, append(output[:len(output)/2:len(output)/2], "\ntoken "+madeUpSecret+"\n"...), Source{Command: c.Argv, Exit: &c.Exit}, Options{})
		})
	}
}

func randomOutput(r *rand.Rand) []byte {
	pieces := []string{
		"=== RUN   Test%d\n", "--- PASS: Test%d (0.00s)\n", "--- FAIL: Test%d (0.00s)\n", "    a_test.go:%d: got 1\n", "ok  \tshop\t0.%ds\n",
		"test_%d (t.C) ... ok\n", "error: no rule for x%d\n", "\x1b[31m%d failed\x1b[0m\n", "step %d\r\n", "%d%%\r", "語%d", "\n\n%d\n",
		"\xff\xfe%d\x00", `{"id":%d,"error":"x"}` + "\n", "##[group]Run %d\n", "##[endgroup]\n%d", "##[error]%d\n", "%d " + madeUpSecret + " \n",
		"\tat a.B.c(B.java:%d)\n", strings.Repeat("long ", 300) + "%d", "a,b,%d\n", "@@ -%d +1 @@\n",
	}
	var out bytes.Buffer
	for range r.IntN(30) {
		piece := pieces[r.IntN(len(pieces))]
		for range 1 << r.IntN(9) {
			fmt.Fprintf(&out, piece, r.IntN(500))
		}
	}
	return out.Bytes()
}

func TestPromisesOnRandomOutput(t *testing.T) {
	commands := [][]string{nil, {"go", "test", "-v"}, {"python", "-m", "unittest", "-v"}, {"git", "diff"}, {"ls"}}
	ways := everyWayToFold()
	for seed := range uint64(150) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(seed, 0))
			exit := r.IntN(2)
			checkPromises(t, randomOutput(r), Source{Command: commands[r.IntN(len(commands))], Exit: &exit}, ways[r.IntN(len(ways))])
		})
	}
}

func FuzzFold(f *testing.F) {
	f.Add([]byte("--- FAIL: TestA (0.00s)\n    a_test.go:1: no\nok\n"), uint8(40), uint8(4))
	f.Fuzz(func(t *testing.T, piece []byte, copies, way uint8) {
		ways := everyWayToFold()
		checkPromises(t, bytes.Repeat(piece, int(copies)), Source{}, ways[int(way)%len(ways)])
	})
}
