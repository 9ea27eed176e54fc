package index

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/cas"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// stored puts text in store and opens its index.
func stored(t *testing.T, store *cas.Store, text string) *Index {
	x := must(Open(store, must(store.Put([]byte(text))), []byte(text)))
	t.Cleanup(func() { _ = x.Close() })
	return x
}

func bestLine(x *Index, question string) int {
	if result := must(x.Search(question)); result.Relevant {
		return result.Hits[0].Line
	}
	return 0
}

func TestQuestionsFindTheirLine(t *testing.T) {
	cases := [][2]string{
		{"parse config file", "calling parseConfigFile"},
		{"maxRetryCount", "max_retry_count = 3"},
		{"billing/invoice.go", "loaded src/billing/invoice.go"},
		{"OrderService", "bean com.acme.OrderService is ready"},
		{"who has 2.31.0", "requests==2.31.0"},
		{"migrating schemas", "schema migrated"},
		{"certifcate", "certificate renewed"},
		{"数据库", "无法连接数据库服务器"},
		{"linking", "lin\x1b[32mk\x1b[0med the program"},
		{"how much RAM", "Total memory: 16 GB"},
		{"reformatting", "format applied"},
		{"chunk 777", "sent chunk 777"},
	}
	var log []string
	for n := range 1000 {
		if log = append(log, fmt.Sprintf("sent chunk %d", n)); n%50 == 0 && n/50 < len(cases)-1 {
			log = append(log, cases[n/50][1])
		}
	}
	for name, text := range map[string]string{
		"plain":        strings.Join(log, "\n"),
		"CRLF and BOM": "\ufeff" + strings.Join(log, "\r\n"),
		"time stamps":  "2026-03-01T09:30:00.0000777Z " + strings.Join(log, "\n2026-03-01T09:30:00.0000777Z "),
	} {
		for _, store := range []*cas.Store{cas.Open(t.TempDir(), cas.Limits{}), nil} {
			x := must(New([]byte(text)))
			if store != nil {
				x = stored(t, store, text)
			}
			for _, c := range cases {
				if got, want := bestLine(x, c[0]), slices.Index(log, c[1])+1; got != want {
					t.Errorf("%s: %q finds line %d, want %d", name, c[0], got, want)
				}
			}
			if len(x.lengths) != len(cases)+1 {
				t.Errorf("%s: %d templates, want one for each wording", name, len(x.lengths)-1)
			}
		}
	}
}

func TestLittleInCommonGivesOnlyAGuess(t *testing.T) {
	x := must(New([]byte("fetching sources\nsigning the archive\n")))
	for question, wantGuess := range map[string]bool{
		"is the nightly Windows driver signed": true, "kubernetes ingress": false, "is the nightly Windows driver_v2 signed": false, "why did it fail": false,
	} {
		if result := must(x.Search(question)); result.Relevant || len(result.Hits) > 0 != wantGuess {
			t.Errorf("%q gives %+v", question, result)
		}
	}
}

func TestRelevanceGoesByWhatSinglesOutALine(t *testing.T) {
	x := must(New([]byte(strings.Repeat("test order 7 status=200\n", 50) + "test order 8 status=503\n51 passed in 0.75s\n")))
	for question, want := range map[string]int{
		"which request returned 503": 51, "how long did it take": 52, "elapsed time": 52, "which tests were skipped": 0, "order 99999": 0,
	} {
		if got := bestLine(x, question); got != want {
			t.Errorf("%q finds line %d, want %d", question, got, want)
		}
	}
}

func TestLinesPastTheLimitAreStillFound(t *testing.T) {
	x := must(New([]byte("fetching sources\n" + strings.Repeat("word ", maxWords) + "walrus\n")))
	if x.unindexed != 1 || bestLine(x, "is there a walrus") != 2 {
		t.Errorf("%d lines are unindexed, and line %d is found", x.unindexed, bestLine(x, "walrus"))
	}
}

func TestDamagedIndexIsRebuilt(t *testing.T) {
	text := "fetching sources\nlinking the program\n" + strings.Repeat("sent a chunk\n", 20_000)
	store := cas.Open(t.TempDir(), cas.Limits{})
	dir := store.DerivedDir(stored(t, store, text).digest)
	damaged := 0
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data := must(os.ReadFile(path))
		data[len(data)/2] ^= 0xff
		damaged++
		if err := os.Remove(path); err != nil { // an open index has it mapped
			return err
		}
		if err := os.WriteFile(path, data, 0o600); err != nil {
			return err
		}
		if bestLine(stored(t, store, text), "linking") != 2 || slices.Equal(must(os.ReadFile(path)), data) {
			t.Errorf("the index was not rebuilt after damage to %s", entry.Name())
		}
		return nil
	})
	if err != nil || damaged < 2 {
		t.Errorf("damaged %d files: %v", damaged, err)
	}
}

func TestWordingsAreFoundAsTheyAreDecoded(t *testing.T) {
	const size = 20_000 // ids take from one byte to three
	random := rand.New(rand.NewPCG(1, 1))
	word := func() wordID { return wordID(random.IntN(size) >> random.IntN(15)) }
	var w wordings
	for range 2000 {
		w = w.add([]wordID{word(), word(), word()}[:random.IntN(4)])
	}
	wanted := []wordID{0, 1, 126, 127, 128, 255}
	for range 200 {
		wanted = append(wanted, word())
	}
	var want, got [][2]uint32
	for id, words := range w.all(size) {
		for _, word := range words {
			if slices.Contains(wanted, word) {
				want = append(want, [2]uint32{uint32(id), uint32(word)})
			}
		}
	}
	for id, word := range w.having(wanted) {
		got = append(got, [2]uint32{uint32(id), uint32(word)})
	}
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("found %d words, want %d", len(got), len(want))
	}
}

func FuzzTable(f *testing.F) {
	f.Add(must(New([]byte("one\nerror: two\n"))).encode(nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		decoded, sums, err := decodeTable(data)
		if err != nil {
			return
		}
		if again, _, err := decodeTable(decoded.encode(sums)); err != nil || !slices.Equal(again.encode(sums), decoded.encode(sums)) {
			t.Errorf("the table changes when it is saved again: %v", err)
		}
	})
}
