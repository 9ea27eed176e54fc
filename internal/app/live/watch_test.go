package live

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/agent/host"
	"github.com/pleat/pleat/internal/app/child"
	"github.com/pleat/pleat/internal/app/ledger"
	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/internal/text/lines"
)

// A stage plays a command's output to a Watch, on a clock of its own.
type stage struct {
	*testing.T
	*Watch
	now    time.Time
	screen string // the path of what the reader gets
	read   int
}

func newStage(t *testing.T, command string) *stage {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CONFIG_HOME", dir)
	t.Setenv("PLEAT_STASH_DIR", filepath.Join(dir, "stash"))
	screen, err := os.Create(filepath.Join(dir, "screen"))
	if err != nil {
		t.Fatal(err)
	}
	p := pipeline.New(settings.Load())
	p.Host = host.Claude
	w := New(p, pipeline.Request{Source: fold.Source{Command: []string{command}}}, News, screen, screen, func(faults ...error) { t.Error(faults) })
	t.Cleanup(func() {
		if w.Close(); w.streams[0].spool != nil {
			w.streams[0].spool.Abandon()
		}
		_ = screen.Close()
	})
	return &stage{T: t, Watch: w, now: w.began, screen: screen.Name()}
}

// play prints text, lets time pass, and returns what the reader got meanwhile.
// Only with quiet set does that time count as the command's silence.
func (s *stage) play(text string, passed time.Duration, quiet bool) string {
	f := s.streams[0]
	_, _ = f.Write([]byte(text))
	const looks = 3
	for range looks {
		s.now, f.lastWrite = s.now.Add(passed/looks), time.Now().Add(time.Hour)
		s.look(s.now, func() bool { return false })
	}
	if quiet {
		f.lastWrite = time.Now().Add(-passed)
		s.look(s.now, func() bool { return false })
	}
	return s.news()
}

func (s *stage) busy(text string) string  { return s.play(text, 3*time.Second, false) }
func (s *stage) pause(text string) string { return s.play(text, 3*time.Second, true) }

func (s *stage) news() string {
	all, _ := os.ReadFile(s.screen)
	news := string(all[s.read:])
	s.read = len(all)
	return news
}

func (s *stage) end(status int) (pipeline.Request, string) {
	requests := s.Finish(child.Result{Status: status})
	results := s.Show(requests)
	s.Conclude(results)
	return requests[0], results[0].Text
}

// expect checks that got has each of the texts, or lacks it if it starts with "!".
func (s *stage) expect(got string, texts ...string) {
	s.Helper()
	for _, text := range texts {
		if unwanted, lacks := strings.CutPrefix(text, "!"); strings.Contains(got, unwanted) == lacks {
			s.Errorf("want %q in:\n%s", text, got)
		}
	}
}

func numbered(format string, count int) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format+"\n", i)
	}
	return out.String()
}

func traceback(function, message string) string {
	return `Traceback (most recent call last):
  File "/v/site-packages/flask/app.py", line 917, in full_dispatch_request
    rv = self.dispatch_request()
  File "/srv/app.py", line 6, in ` + function + `
    return load(i)
` + message + "\n"
}

var requests = numbered(`127.0.0.1 "GET /ready/%d HTTP/1.1" 200`, 300)

func TestServerThatNeverPauses(t *testing.T) {
	s := newStage(t, "./serve")
	s.expect(s.busy("shop 1.2\n"+numbered("loaded module %d", 500)+"Listening on :80\n"+requests), "shop 1.2\n", "Listening on :80\n", "expand-ref", "!module 20", "!/ready/7")
	s.expect(s.busy(traceback("order", "KeyError: 7")+requests), "in order\n    return load(i)\nKeyError: 7\n", "!flask", "!dispatch", "!GET")
	s.expect(s.busy(traceback("order", "KeyError: 8")+requests), "!KeyError")
	s.expect(s.busy(traceback("refund", "KeyError: 8")+requests), "in refund", "KeyError: 8")
	s.expect(s.busy("the shop has opened its doors\n"+requests), "opened its doors")
	for _, name := range strings.Fields("ann bob cyd dag eve fay gus hal ivy joy kim lou max ned") {
		s.busy("error: no basket for user " + name + "\n")
	}
	s.play(requests, time.Hour, false)
	s.expect(s.busy("error: no basket for user otto\npanic: the till is empty\n"+requests), "panic: the till is empty", "!otto")
	_, display := s.end(1)
	s.expect(display, "!shop 1.2")
}

func TestFloodOfFailuresLeavesRoomAndIsCounted(t *testing.T) {
	s, r := newStage(t, "./serve"), rand.New(rand.NewPCG(5, 6))
	word := func() string { return fmt.Sprintf("%c%c%cz", 'g'+r.IntN(20), 'g'+r.IntN(20), 'g'+r.IntN(20)) }
	var shown string
	for range 40 {
		var flood string
		for range 20 {
			flood += traceback(word(), "ValueError: "+word()+" "+word()) + "ready for " + word() + " " + word() + "\n"
		}
		shown += s.pause(flood)
	}
	s.expect(shown, "more failure lines not shown")
	if _, display := s.end(1); len(shown)+len(display) > host.Claude.FailureBytes || len(display) < 1000 {
		t.Errorf("two minutes took %d bytes, and the last display %d", len(shown), len(display))
	}
}

func TestWatcherShowsEachChangeOfState(t *testing.T) {
	s := newStage(t, "tsc --watch")
	const broken, fixed = "a.ts(1,14): error TS2322: Type 'string' is not a number.\nFound 1 error. Watching for file changes.\n", "Found 0 errors. Watching for file changes.\n"
	s.pause(numbered("resolving module %d", 50))
	for range 3 {
		s.expect(s.pause(broken), "TS2322", "Found 1 error")
		s.expect(s.pause(fixed), "Found 0 errors")
	}
}

func TestEveryPromptIsShown(t *testing.T) {
	s := newStage(t, "./setup")
	s.busy(numbered("copied file %d", 900))
	s.expect(s.pause("Choose a template\n  1) plain\n  2) web\nYour choice: "), "2) web\nYour choice: ")
	for i := range 40 { // no echo, so the line grows
		if question := fmt.Sprintf("Name of item %d? ", i); s.pause(question) != question {
			t.Fatalf("%q is not shown once", question)
		}
	}
	s.expect(s.busy("\n"+numbered("copied file %d", 50)+"To sign in, enter the code ABCD\n"+strings.Repeat("\r/ waiting", 50)), "ABCD", "!waiting")
	s.expect(s.busy(strings.Repeat("\r- waiting", 20_000)+"\rPress Enter to retry "), "Press Enter to retry")
}

func TestBuildShowsOnlyItsRefAndSignsOfLife(t *testing.T) {
	s := newStage(t, "cd api && cargo test 2>&1 | tail -n 500")
	shown := s.play("   Compiling shop v0.1.0\nerror: test failed\nListening on :80\n", 4200*time.Millisecond, true)
	if !regexp.MustCompile(`^\[pleat: running; pleat expand-ref [0-9a-f]{12} [^\n]*\]\n$`).MatchString(shown) {
		t.Errorf("got %q", shown)
	}
	var gaps []int
	for second, last := 1, 0; second < 600; second++ {
		if sign := s.play("test it ... ok\n", time.Second, false); sign != "" {
			s.expect(sign, "[pleat: running for ", "!test")
			gaps, last = append(gaps, second-last), second
		}
	}
	if len(gaps) < 5 || gaps[0] >= gaps[1] || gaps[1] >= gaps[2] || gaps[len(gaps)-1] > 120 {
		t.Errorf("signs of life came after %v seconds", gaps)
	}
	s.expect(s.pause("Ok to proceed? (y) "), "Ok to proceed? (y) ")
}

func TestReadIsNeverThinned(t *testing.T) {
	s := newStage(t, "curl -s localhost | jq .")
	output := numbered(`  "row %d",`, 400) + "error: in the data\n" + numbered(`  "row %d",`, 20)
	first := strings.Index(output, `  "row 100"`)
	early := s.pause(output[:first]) + s.pause(output[first:])
	request, _ := s.end(0)
	early = regexp.MustCompile(`\[pleat: .*\n`).ReplaceAllString(early, "")
	if opening := output[:request.Source.Seen]; len(opening) < 2000 || !strings.HasPrefix(early, opening) || len(request.Source.Shown) > 0 {
		t.Errorf("the last display is to leave out %d bytes and %v", len(opening), request.Source.Shown)
	}
}

func TestLinesThatRedactionHoldsBackArriveInTime(t *testing.T) {
	s := newStage(t, "./serve")
	f := s.streams[0]
	// Only a later "kind:" line could say whether this is a secret.
	_, _ = f.Write([]byte("apiVersion: v1\ndata:\n  motto: bG9uZyBsaXZlIHRoZSBzaG9w\n  note: Listening on :80\n"))
	if f.status().lines > 2 {
		t.Fatal("redaction holds nothing back, so this tests nothing")
	}
	f.heldSince = f.heldSince.Add(-spoolAge)
	s.expect(s.busy(""), "note: ", "!bG9u")
	blob, err := s.pipeline.Stash.Get(f.ref.String())
	if s.expect(string(blob.Data), "note: ", "!bG9u"); err != nil {
		t.Error(err)
	}
}

func TestLongReadWaitsForTheLastDisplay(t *testing.T) {
	s := newStage(t, "git log -p")
	s.expect(s.pause(numbered("+except KeyError: # error %d", 900)), "!KeyError")
}

func TestSignalShowsFailuresAndLastLinesOnce(t *testing.T) {
	for _, passing := range []int{2000, 100_000} { // the second is too much to fold in time
		s := newStage(t, "go test -v ./...")
		s.busy("--- FAIL: TestCart (0.00s)\n" + numbered("--- PASS: Test%d (0.00s)", passing) + "=== RUN   TestHangs\n")
		s.interrupt(syscall.SIGTERM)
		s.expect(s.news(), "--- FAIL: TestCart", "TestHangs", "expand-ref "+s.streams[0].ref.String(), "!complete")
		_, display := s.end(143)
		s.expect(display, "!Test500 ")
		if s.streams[0].preview.Bytes > 0 && display != "" {
			t.Errorf("nothing was new, and yet: %s", display)
		}
	}
}

// The last display leaves out what the reader is said to have, so that must be true.
func TestWhatCountsAsShownWasPrinted(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	parts := []string{"\n", "\r\n", "plain words\n", "\x1b[31merror: red\x1b[0m\n", "Listening on :80\n", "go on? ", "half a ", "\r50%", "語語\n",
		strings.Repeat("long ", 90), "error: " + strings.Repeat("wide ", 90) + "\n", traceback("f", "OSError: 2"), numbered("tick %d", 7)}
	for range 60 {
		s := newStage(t, "./tool")
		var screen string
		for range 12 {
			var text string
			for range r.IntN(5) {
				text += parts[r.IntN(len(parts))]
			}
			screen += s.play(text, 1500*time.Millisecond, r.IntN(2) == 0)
		}
		request, _ := s.end(0)
		if printed := request.Early.Plus(s.noticed).Bytes; printed != int64(len(screen)) {
			t.Fatalf("%d bytes are counted of %d", printed, len(screen))
		}
		screen = regexp.MustCompile(`\n?\[pleat: .*\]\n`).ReplaceAllString(screen, "\n")
		flat := strings.NewReplacer("\n", "", "\r", "")
		if seen := string(request.Original.Bytes()[:request.Source.Seen]); !strings.HasPrefix(flat.Replace(screen), flat.Replace(seen)) {
			t.Fatalf("%q counts as seen on %q", seen, screen)
		}
		doc := lines.New(request.Original.Bytes())
		for _, span := range request.Source.Shown {
			for n, text := range doc.Lines(span) {
				if !strings.Contains(flat.Replace(lines.StripColour(screen)), strings.TrimSpace(text)) {
					t.Fatalf("line %d, %q, counts as shown on %q", n, text, screen)
				}
			}
		}
	}
}

func TestLedgerCountsAllThatWasPrinted(t *testing.T) {
	s := newStage(t, "./serve")
	early := s.busy(requests+traceback("order", "KeyError: 7")) + s.play(requests, time.Minute, false)
	_, display := s.end(0)
	entries, err := s.pipeline.Ledger.Entries()
	if total := ledger.Summarise(entries, time.UTC).Total; err != nil || total.Folds != 1 || total.Shown.Bytes != int64(len(early+display)) {
		t.Errorf("%d bytes were printed; the ledger has %+v, %v", len(early+display), total, err)
	}
}
