package main

import (
	"bytes"
	"fmt"
	"path/filepath"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/index"
)

const (
	searchBlobs     = 1000
	searchBlobBytes = 60_000
)

// benchSearch times a search of a stash of indexed pieces of the CI logs.
func benchSearch(e *environment) error {
	logs, err := e.ciLogs()
	if err != nil {
		return err
	}
	binary, err := e.binary()
	if err != nil {
		return err
	}
	dir := filepath.Join(e.scratch, "search-stash")
	store, total := cas.Open(dir, cas.Limits{}), 0
	for n := range searchBlobs {
		log := logs[n%len(logs)].Data
		start := n * 7919 * len(logs) % max(1, len(log)-searchBlobBytes)
		piece := log[start:min(len(log), start+searchBlobBytes)]
		piece = fmt.Appendf(bytes.Clone(piece[bytes.IndexByte(piece, '\n')+1:]), "\nbatch %d is done\n", n)
		if n == searchBlobs/2 {
			piece = append(piece, "error: the walrus ledger is locked by lease 90210\n"...)
		}
		total += len(piece)
		if err := putIndexed(store, piece); err != nil {
			return err
		}
	}
	rows := [][]string{{fmt.Sprintf("Search of %d blobs, %s", searchBlobs, megabytes(int64(total))), "pleat", "Baseline: grep -r", "Target"}}
	for _, c := range [][2]string{{"who locked the walrus ledger", "walrus"}, {"which tests failed", "## "}, {"90210", "lease 90210"}} {
		times, err := e.timeInTurn(5,
			process{argv: []string{binary, "search", c[0]}, env: []string{"PLEAT_STASH_DIR=" + dir}, prints: c[1]},
			process{argv: []string{"grep", "-rIi", "walrus", dir}, prints: "walrus"})
		if err != nil {
			return err
		}
		rows = append(rows, []string{c[0], millis(times[0]), millis(times[1]), "about 1 s: " + verdict(times[0] <= time.Second)})
	}
	printTable(rows)
	return nil
}

func putIndexed(store *cas.Store, data []byte) error {
	digest, err := store.Put(data)
	if err != nil {
		return err
	}
	x, err := index.Open(store, digest, data)
	if err != nil {
		return err
	}
	return x.Close()
}
