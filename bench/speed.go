package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
)

// A racer times pleat against other programs.
type racer struct {
	*environment
	bin, empty, peak string
}

func newRacer(env *environment) (racer, error) {
	bin, binErr := env.binary()
	empty, emptyErr := env.build("empty", "./bench/empty")
	peak, peakErr := env.build("peak", "./bench/peak")
	return racer{env, bin, empty, peak}, errors.Join(binErr, emptyErr, peakErr)
}

// A race is one row of the table. A limit of 0 sets no target.
type race struct {
	job, against   string
	ours, baseline process
	limit          float64
	rounds         int
}

// A sample is an input, as a file and in a stash of its own.
type sample struct {
	path, ref string
	env       []string
	dropIndex func() error
}

func (r racer) sample(name string, data []byte) (sample, error) {
	dir := filepath.Join(r.scratch, name)
	store := cas.Open(dir, cas.Limits{})
	digest, err := store.Put(fold.Redacted(data, nil).Bytes())
	s := sample{
		path: dir + ".log", ref: store.Ref(digest).String(), env: []string{"PLEAT_STASH_DIR=" + dir},
		dropIndex: func() error { return os.RemoveAll(store.DerivedDir(digest)) },
	}
	return s, errors.Join(err, os.WriteFile(s.path, data, 0o600))
}

// folding is wrap on a command that prints a file and fails, into an empty stash.
func (r racer) folding(path string) process {
	stash := filepath.Join(r.scratch, "fresh-stash")
	return process{
		argv: []string{r.bin, "wrap", "--", "sh", "-c", `cat "$0"; exit 1`, path}, prints: "expand-ref",
		env: []string{"PLEAT_STASH_DIR=" + stash}, before: func() error { return os.RemoveAll(stash) },
	}
}

// joinLogs repeats the logs, in whole lines, up to that many bytes.
func joinLogs(logs []ciLog, size int) (all []byte) {
	for i := 0; len(all) < size; i++ {
		all = append(all, logs[i%len(logs)].Data...)
	}
	return all[:bytes.LastIndexByte(all[:size], '\n')+1]
}

func (r racer) races() ([]race, error) {
	logs, err := r.ciLogs()
	if err != nil {
		return nil, err
	}
	distance := func(log ciLog) int { return max(len(log.Data)-400e3, 400e3-len(log.Data)) }
	middling := slices.MinFunc(logs, func(a, b ciLog) int { return cmp.Compare(distance(a), distance(b)) })
	large, largeErr := r.sample("large", joinLogs(logs, 16e6))
	medium, mediumErr := r.sample("medium", middling.Data)

	expand := func(s sample, args ...string) process {
		return process{argv: append([]string{r.bin, "expand-ref", s.ref}, args...), env: s.env, prints: ":"}
	}
	ask := func(s sample, before func() error) process {
		p := expand(s, "--prompt", "which version of git was used")
		p.before, p.prints = before, "git version"
		return p
	}
	on := func(argv ...string) process { return process{argv: append(argv, large.path)} }
	empty, gzip := process{argv: []string{r.empty}}, on("gzip", "-1", "-c")
	literal, pattern := expand(large, "--grep", "panicked"), expand(large, "-i", "--grep", "error.*timeout")
	literal.prints = "panicked"
	entered, entryErr := r.throughEntry()
	return []race{
		{"wrap -- true", "empty program", process{argv: []string{r.bin, "wrap", "--", "true"}}, empty, 1.35, 101},
		{"true through the shell entry", "empty program", entered, empty, 1.35, 101},
		{"wrap of 16 MB, exit 1", "gzip -1", r.folding(large.path), gzip, 1.1, 15},
		{"wrap of 16 MB, exit 1", "rtk log", r.folding(large.path), on("rtk", "log"), 0, 5},
		{"--grep panicked", "grep -n", literal, on("grep", "-n", "panicked"), 2.2, 31},
		{"--grep panicked", "rg -n", literal, on("rg", "-n", "panicked"), 0, 31},
		{"-i --grep 'error.*timeout'", "grep -niE", pattern, on("grep", "-niE", "error.*timeout"), 2.2, 31},
		{"-i --grep 'error.*timeout'", "rg -ni", pattern, on("rg", "-ni", "error.*timeout"), 0, 31},
		{"First --prompt on 400 KB", "empty program", ask(medium, medium.dropIndex), empty, 8, 21},
		{"A later --prompt", "empty program", ask(medium, nil), empty, 2.5, 51},
		{"First --prompt on 16 MB", "gzip -1", ask(large, large.dropIndex), gzip, 15, 5},
	}, errors.Join(largeErr, mediumErr, entryErr)
}

func benchSpeed(env *environment) error {
	r, err := newRacer(env)
	if err != nil {
		return err
	}
	races, err := r.races()
	if err != nil {
		return err
	}
	rows := [][]string{{"Job", "Time", "Peak memory", "Baseline", "Its time", "Ratio", "Target"}}
	for _, race := range races {
		if _, err := exec.LookPath(race.baseline.argv[0]); err != nil && race.limit == 0 {
			continue
		}
		times, timeErr := env.timeInTurn(race.rounds, race.ours, race.baseline)
		peak, peakErr := env.peakBytes(r.peak, race.ours)
		if err := errors.Join(timeErr, peakErr); err != nil {
			return err
		}
		ratio, target := float64(times[0])/float64(times[1]), ""
		if race.limit > 0 {
			target = fmt.Sprintf("%g×: %s", race.limit, verdict(ratio <= race.limit))
		}
		rows = append(rows, []string{
			race.job, millis(times[0]), megabytes(peak), race.against, millis(times[1]), fmt.Sprintf("%.2f×", ratio), target,
		})
	}
	printTable(rows)
	return nil
}
