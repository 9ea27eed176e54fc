package fold

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/testkit/fixture"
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
	if options.MaxLines > 0 && strings.Count(d.Text, "\n") > options.MaxLines {
		t.Errorf("the display has %d lines", strings.Count(d.Text, "\n"))
	}
	if utf8.Valid(output) && !utf8.ValidString(d.Text) {
		t.Error("a cut fell inside a character")
	}
	if !strings.Contains(d.Text, "expand-ref "+d.Ref.String()) {
		t.Error("the banner lacks the ref")
	}
	if d.Label != Binary {
		checkCover(t, doc, d)
		checkFailures(t, doc, d, source, options)
	}
}

// checkCover walks the display beside the original: each line is shown in its
// place or lies under exactly one marker.
func checkCover(t *testing.T, doc *lines.Doc, d Display) {
	t.Helper()
	isNote := func(text string) bool {
		return strings.HasPrefix(text, echoesOpening) || strings.HasPrefix(text, "[… ") && strings.Contains(text, " more like this")
	}
	shown, omitted := slices.DeleteFunc(strings.Split(d.Text, "\n"), isNote), d.Omitted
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

// checkFailures wants every cause shown, or else counted as hidden in the banner.
func checkFailures(t *testing.T, doc *lines.Doc, d Display, source Source, options Options) {
	t.Helper()
	var spans []lines.Span
	for _, o := range d.Omitted {
		spans = append(spans, o.Span)
	}
	isOmitted, absent := lines.Covering(spans), 0
	run := scan.Run{Command: source.Command, Exit: source.Exit}
	if options.NoCompact {
		run.Rules = tools.Only()
	}
	for _, cause := range scan.Read(doc, run).Causes {
		lead := cause.Failures[0]
		isShown := func(f *scan.Failure) bool { return !isOmitted(cmp.Or(f.Message, f.Title.First)) }
		isEchoed := strings.Contains(d.Text, echoesOpening) && lead.Kind == scan.Test
		if !lead.InData && !isEchoed && !slices.ContainsFunc(cause.Failures, isShown) {
			absent++
		}
	}
	if absent > d.HiddenCauses || d.HiddenCauses > 0 && !strings.Contains(d.Text, render.Counted(d.HiddenCauses, "causes")+" hidden") {
		t.Errorf("%d causes are not shown, and the display counts %d", absent, d.HiddenCauses)
	}
}

func everyWayToFold() []Options {
	return []Options{
		{}, {Mode: Aggressive}, {Mode: Reference}, {Mode: Entropy},
		{Threshold: 300}, {Threshold: 300, Mode: Entropy}, {Threshold: 300, NoCompact: true}, {Budget: 80}, {MaxBytes: 900}, {MaxBytes: 300}, {MaxBytes: 9500, MaxLines: 40},
	}
}

func TestPromisesOnFixtures(t *testing.T) {
	for _, c := range fixture.All(t) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			output := []byte(c.Stdout + c.Stderr)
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
	commands := [][]string{nil, {"go", "test", "-v"}, {"python", "-m", "unittest", "-v"}, {"git", "diff"}, {"ls"}, {"cat a.go; echo == run; go test"}}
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
