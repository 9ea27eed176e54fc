package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A process is one command line to time.
type process struct {
	argv []string
	env  []string
	// before, if set, runs ahead of each timing and is not counted.
	before func() error
	// prints, if set, must be in the output, so that a quick failure cannot pass for speed.
	prints string
	// toFile gives it a file for its output, as Claude Code does.
	toFile bool
}

func (e *environment) timeOnce(p process) (time.Duration, error) {
	if p.before != nil {
		if err := p.before(); err != nil {
			return 0, err
		}
	}
	cmd := exec.Command(p.argv[0], p.argv[1:]...)
	// A pipe, because grep stops at its first match when it writes to the null device.
	var out strings.Builder
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = e.environ(p.env...), e.scratch, &out, &out
	path := filepath.Join(e.scratch, "output")
	if p.toFile {
		file, err := os.Create(path)
		if err != nil {
			return 0, err
		}
		defer func() { _ = file.Close() }()
		cmd.Stdout, cmd.Stderr = file, file
	}
	began := time.Now()
	err := cmd.Run()
	took := time.Since(began)
	if p.toFile {
		written, _ := os.ReadFile(path)
		out.Write(written)
	}
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		return 0, err
	}
	if !strings.Contains(out.String(), p.prints) {
		return 0, fmt.Errorf("%q did not print %q, but %.200q", p.argv, p.prints, out.String())
	}
	return took, nil
}

// timeInTurn runs the processes by turns, so that they share the machine's
// moods, and returns the median time of each. The first round warms caches.
func (e *environment) timeInTurn(rounds int, processes ...process) ([]time.Duration, error) {
	samples := make([][]time.Duration, len(processes))
	for round := range rounds + 1 {
		for i, p := range processes {
			took, err := e.timeOnce(p)
			if err != nil {
				return nil, err
			}
			if round > 0 {
				samples[i] = append(samples[i], took)
			}
		}
	}
	medians := make([]time.Duration, len(processes))
	for i := range samples {
		slices.Sort(samples[i])
		medians[i] = samples[i][rounds/2]
	}
	return medians, nil
}

// peakBytes runs p once under the program from bench/peak.
func (e *environment) peakBytes(peak string, p process) (int64, error) {
	if p.before != nil {
		if err := p.before(); err != nil {
			return 0, err
		}
	}
	cmd := exec.Command(peak, p.argv...)
	cmd.Env, cmd.Dir = e.environ(p.env...), e.scratch
	out, err := cmd.Output()
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(string(out), 10, 64)
}

func millis(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

func megabytes(n int64) string { return fmt.Sprintf("%.0f MB", float64(n)/1e6) }
