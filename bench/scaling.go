package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pleat/pleat/cas"
)

// A shape makes an input of about size bytes.
type shape struct {
	name string
	make func(size int) []byte
}

func shapes() []shape {
	numbered := func(format string) func(int) []byte {
		return func(size int) (data []byte) {
			for i := 0; len(data) < size; i++ {
				data = fmt.Appendf(data, format, i)
			}
			return data
		}
	}
	return []shape{
		{"Many short lines", numbered("%d\n")},
		{"Two-byte lines", func(size int) []byte { return bytes.Repeat([]byte("y\n"), size/2) }},
		{"Every line a failure", numbered("--- FAIL: TestCase%d (0.00s)\n")},
		{"go test -v, passing", numbered("=== RUN   TestCase%d\n--- PASS: TestCase%[1]d (0.00s)\n")},
		{"One huge line", numbered("word %d, ")},
		{"One line of JSON", func(size int) []byte {
			return fmt.Appendf(nil, "[%s{}]", numbered(`{"id":%d,"tags":["a","b"]},`)(size))
		}},
		{"Deeply nested JSON", func(size int) []byte {
			return []byte(strings.Repeat(`{"a":`, size/6) + "1" + strings.Repeat("}", size/6))
		}},
	}
}

// benchScaling checks that time and memory grow no faster than the input, and
// that a put does not slow down as the stash fills.
func benchScaling(env *environment) error {
	const small, large = 4_000_000, 40_000_000
	r, err := newRacer(env)
	if err != nil {
		return err
	}
	smallPath, largePath := filepath.Join(env.scratch, "small"), filepath.Join(env.scratch, "ten-times")
	rows := [][]string{{"wrap of", "4 MB", "40 MB", "Ratio, at most 12×", "Peak memory, under 160 MB"}}
	for _, s := range shapes() {
		if err := errors.Join(os.WriteFile(smallPath, s.make(small), 0o600), os.WriteFile(largePath, s.make(large), 0o600)); err != nil {
			return err
		}
		times, timeErr := env.timeInTurn(3, r.folding(smallPath), r.folding(largePath))
		peak, peakErr := env.peakBytes(r.peak, r.folding(largePath))
		if err := errors.Join(timeErr, peakErr); err != nil {
			return err
		}
		ratio := float64(times[1]) / float64(times[0])
		rows = append(rows, []string{
			s.name, millis(times[0]), millis(times[1]),
			fmt.Sprintf("%.1f×: %s", ratio, verdict(ratio <= 12)), megabytes(peak) + ": " + verdict(peak < 40e6+3*large),
		})
	}
	printTable(rows)
	return r.putIntoFullStash()
}

func (r racer) putIntoFullStash() error {
	full := filepath.Join(r.scratch, "full-stash")
	store := cas.Open(full, cas.Limits{})
	for i := range 50_000 {
		digest, err := store.Put([]byte(strconv.Itoa(i)))
		if err = errors.Join(err, store.Record(digest, cas.Run{})); err != nil {
			return err
		}
	}
	// The shell's process id makes each output a new blob.
	put := func(stash string) process {
		return process{argv: []string{r.bin, "wrap", "echo $$; seq 9000"}, env: []string{"PLEAT_STASH_DIR=" + stash}, prints: "expand-ref"}
	}
	times, err := r.timeInTurn(51, put(full), put(filepath.Join(r.scratch, "empty-stash")))
	if err != nil {
		return err
	}
	printTable([][]string{
		{"A fold into a stash of 50,000 blobs", "Into a new one", "Ratio"},
		{millis(times[0]), millis(times[1]), fmt.Sprintf("%.2f×", float64(times[0])/float64(times[1]))},
	})
	return nil
}
