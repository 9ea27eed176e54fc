package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/index"
)

const (
	searchBlobs                     = 10_000
	leastBlobBytes, mostBlobBytes   = 4_000, 60_000
	diskRatioLimit                  = 2.5
	plantedLine, plantedLineMention = "error: the walrus ledger is locked by lease 90210\n", "walrus ledger"
	// searchRatioLimit is an eighth of the first release's time, which was 10 to 15 times grep's.
	searchRatioLimit = 1.25
)

// benchSearch fills a stash with indexed pieces of the CI logs, and measures its size and searches of it.
func benchSearch(e *environment) error {
	binary, err := e.binary()
	if err != nil {
		return err
	}
	dir := filepath.Join(e.scratch, "search-stash")
	total, err := e.fillStash(cas.Open(dir, cas.Limits{}))
	if err != nil {
		return err
	}
	if err := e.printDiskUse(dir, total); err != nil {
		return err
	}
	env := []string{"PLEAT_STASH_DIR=" + dir}
	grep, err := e.cpuTime(process{argv: []string{"grep", "-rIi", "--exclude-dir=*.derived", "walrus", dir}, prints: plantedLineMention})
	if err != nil {
		return err
	}
	rows := [][]string{{fmt.Sprintf("Search of %d outputs, %s", searchBlobs, megabytes(total)), "CPU time", "Against grep -ri", "Target"}}
	for _, c := range [][2]string{
		{"who locked the walrus ledger", plantedLineMention}, {"90210", plantedLineMention},
		{"which version of git was used", "git version"}, {"which tests failed", "## "}, {"kangaroo sonata", "nothing relevant"},
	} {
		took, err := e.cpuTime(process{argv: []string{binary, "search", c[0]}, env: env, prints: c[1]})
		if err != nil {
			return err
		}
		ratio := took.Seconds() / grep.Seconds()
		rows = append(rows, []string{c[0], millis(took), fmt.Sprintf("%.2f×", ratio), fmt.Sprintf("%g×: %s", searchRatioLimit, verdict(ratio <= searchRatioLimit))})
	}
	printTable(rows)
	const limit = 50 * time.Millisecond
	times, err := e.timeInTurn(3, process{argv: []string{binary, "search", "kangaroo sonata"}, env: append(env, "PLEAT_SEARCH_TIMEOUT="+limit.String()), prints: "skipped"})
	if err == nil {
		fmt.Printf("With a time limit of %s, a search ends after %s.\n", limit, millis(times[0]))
	}
	return err
}

func (e *environment) fillStash(store *cas.Store) (total int64, _ error) {
	logs, err := e.ciLogs()
	if err != nil {
		return 0, err
	}
	random := rand.New(rand.NewPCG(1, 1))
	for n := range searchBlobs {
		log, size := logs[n%len(logs)].Data, leastBlobBytes+random.IntN(mostBlobBytes-leastBlobBytes)
		start := random.IntN(max(1, len(log)-size))
		piece := log[start:min(len(log), start+size)]
		piece = fmt.Appendf(bytes.Clone(piece[bytes.IndexByte(piece, '\n')+1:]), "\nbatch %d is done\n", n)
		if n == searchBlobs/2 {
			piece = append(piece, plantedLine...)
		}
		total += int64(len(piece))
		if err := putIndexed(store, piece); err != nil {
			return 0, err
		}
	}
	return total, nil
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
	return errors.Join(x.Close(), store.Record(digest, cas.Run{Time: time.Now(), Command: []string{"make", "check"}, Dir: "/project", Exit: new(1)}))
}

// printDiskUse measures a stash of pieces of the CI logs, and one of the whole logs, which also keeps postings.
func (e *environment) printDiskUse(pieces string, piecesBytes int64) error {
	logs, err := e.ciLogs()
	whole, wholeBytes := filepath.Join(e.scratch, "logs-stash"), int64(0)
	for _, log := range logs {
		wholeBytes += int64(len(log.Data))
		err = errors.Join(err, putIndexed(cas.Open(whole, cas.Limits{}), log.Data))
	}
	row := func(name, dir string, output int64) []string {
		onDisk, walkErr := diskBytes(dir)
		err = errors.Join(err, walkErr)
		ratio := float64(onDisk) / float64(output)
		return []string{name, megabytes(output), megabytes(onDisk), fmt.Sprintf("%.2f×", ratio), fmt.Sprintf("%g×: %s", diskRatioLimit, verdict(ratio <= diskRatioLimit))}
	}
	printTable([][]string{
		{"An indexed stash of", "Output", "On disk", "Ratio", "Target"},
		row(fmt.Sprint(searchBlobs, " pieces of the CI logs"), pieces, piecesBytes), row("The whole CI logs", whole, wholeBytes),
	})
	return err
}

// diskBytes counts each file and folder as whole blocks of 4 KiB, as most file systems do.
func diskBytes(dir string) (total int64, _ error) {
	const block = 4096
	err := filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			total += max(1, (info.Size()+block-1)/block) * block
		}
		return err
	})
	return total, err
}

// cpuTime returns the median user and system time of five runs of p.
func (e *environment) cpuTime(p process) (time.Duration, error) {
	times := make([]time.Duration, 5)
	for i := range times {
		cmd := exec.Command(p.argv[0], p.argv[1:]...)
		cmd.Env, cmd.Dir = e.environ(p.env...), e.scratch
		out, err := cmd.CombinedOutput()
		if cmd.ProcessState == nil || !strings.Contains(string(out), p.prints) {
			return 0, errors.Join(err, fmt.Errorf("%q did not print %q, but %.200q", p.argv, p.prints, out))
		}
		times[i] = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}
