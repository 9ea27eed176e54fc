package ledger

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/agent/host"
)

// firstVersion must stay readable. It has a torn line, and a kind from the future.
const firstVersion = `{"time":"2026-03-01T23:30:00Z","kind":"display","ref":"7c1e09b4d2aa","label":"folded","compactor":"go-test","in":{"bytes":90000,"tokens":30000},"baseline":{"bytes":30000,"tokens":10000},"shown":{"bytes":900,"tokens":300}}
{"time":"2026-03-01T23:31:00Z","kind":"display","ref":"0a1b2c3d4e5f","label":"compacted","compactor":"go-test","in":{"bytes":3000,"tokens":1000},"baseline":{"bytes":3000,"tokens":1000},"shown":{"bytes":300,"tokens":100}}
{"time":"2026-03-01T23:32:00Z","kind":"disp
{"time":"2026-03-02T00:10:00Z","kind":"forecast","shown":{"bytes":9,"tokens":9}}
{"time":"2026-03-02T00:10:00Z","kind":"expansion","ref":"7c1e09b4d2aa","shown":{"bytes":600,"tokens":200}}
{"time":"2026-03-02T00:11:00Z","kind":"expansion","ref":"7c1e09b4d2aa","shown":{"bytes":600,"tokens":200}}
{"time":"2026-03-02T00:12:00Z","kind":"expansion","shown":{"bytes":150,"tokens":50}}
`

func entriesOf(t *testing.T, l Ledger) []Entry {
	entries, err := l.Entries()
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

func TestSummaryOfTheFirstVersion(t *testing.T) {
	l := Ledger{dir: t.TempDir()}
	if err := os.WriteFile(filepath.Join(l.dir, "v1.jsonl"), []byte(firstVersion), 0o600); err != nil {
		t.Fatal(err)
	}
	s := Summarise(entriesOf(t, l), time.UTC)
	want := Totals{
		Name: "go-test", Folds: 2, FoldsExpanded: 1, Expansions: 2,
		In: Size{93000, 31000}, Baseline: Size{33000, 11000}, Shown: Size{1200, 400}, Expanded: Size{1200, 400}, Net: Size{30600, 10200},
	}
	if len(s.ByCompactor) != 2 || s.ByCompactor[0] != want || s.ByCompactor[1].Net.Tokens != -50 || s.Total.Net.Tokens != 10150 {
		t.Errorf("got %+v", s)
	}
	if len(s.ByDay) != 2 || s.ByDay[0].FoldsExpanded != 1 || s.ByDay[1].Net.Tokens != -450 {
		t.Errorf("by day: %+v", s.ByDay)
	}
	if days := Summarise(entriesOf(t, l), time.FixedZone("east", 3600)).ByDay; len(days) != 1 || days[0].Name != "2026-03-02" {
		t.Errorf("an hour east: %+v", days)
	}
}

func TestOnlySmallSavingsGoUnbooked(t *testing.T) {
	for shown, booked := range map[fold.Tokens]int{100: 1, 990: 0, 1000: 0, 1001: 1} {
		l := In(t.TempDir())
		l.Book(Entry{Kind: Display, Label: fold.Folded, Baseline: Size{Tokens: 1000}, Shown: Size{Tokens: shown}})
		if got := len(entriesOf(t, l)); got != booked {
			t.Errorf("showing %d of 1000 booked %d entries", shown, got)
		}
	}
}

func TestParallelWritersStayWithinTheBound(t *testing.T) {
	l := In(t.TempDir())
	const writers, each, entryBytes = 8, 200, 8 << 10
	var all sync.WaitGroup
	for range writers {
		all.Go(func() {
			for range each {
				l.Book(Entry{Kind: Expansion, Compactor: strings.Repeat("x", entryBytes)})
			}
		})
	}
	all.Wait()
	if kept := len(entriesOf(t, l)) * entryBytes; kept < maxFileBytes*9/10 || kept > writers*each*entryBytes*2/3 {
		t.Errorf("%d bytes of entries are kept", kept)
	}
}

func TestBaseline(t *testing.T) {
	for _, c := range []struct {
		host        host.Host
		bytes       int64
		lines       int
		failed      bool
		used, shown int64
	}{
		{host.Unknown, 39_000_000, 5_000_000, false, 0, 30_000},
		{host.Unknown, 20_000, 100, false, 25_000, 5_000},
		{host.Claude, 20_000, 100, false, 0, 20_000},
		{host.Claude, 20_000, 100, true, 0, 10_000},
		{host.Claude, 40_000, 100, false, 0, 2_000},
		{host.OpenCode, 40_000, 4_000, true, 0, 20_000},
	} {
		if got := Baseline(c.host, Size{c.bytes, fold.Tokens(c.bytes / 4)}, c.lines, c.failed, c.used); got != (Size{c.shown, fold.Tokens(c.shown / 4)}) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestAnswerBelongsToTheConversationThatHadItsRef(t *testing.T) {
	blob, _ := cas.ParseRef("7c1e09b4d2aa")
	running, _ := cas.ParseRef("0a1b2c3d4e5f")
	a, b := Named("a"), Named("b")
	all := []Entry{
		{Kind: Expansion, Ref: running}, // b's, whose command has yet to end
		{Kind: Display, Ref: blob, Conversation: a},
		{Kind: Expansion, Ref: blob},
		{Kind: Display, Ref: blob, Conversation: b},
		{Kind: Expansion, Ref: blob},
		{Kind: Expansion, Ref: blob, Conversation: a},
		{Kind: Notice, Ref: running, Conversation: b},
		{Kind: Expansion}, // a search
	}
	if ofA, ofB := len(a.Entries(all)), len(b.Entries(all)); ofA != 3 || ofB != 4 || Latest(all) != b {
		t.Errorf("a has %d entries and b %d; the latest is %s", ofA, ofB, Latest(all))
	}
}
