package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// A commandCase is one recorded run of a tool.
type commandCase struct {
	Name           string
	Stdout, Stderr []byte   `json:"-"`
	Argv           []string `json:"argv"`
	Exit           int      `json:"exit"`
	MustKeep       []string `json:"must_keep"`
	MaxTokens      int      `json:"max_tokens"`
	Kind           string   `json:"kind"`
}

func (c commandCase) output() string { return string(c.Stdout) + string(c.Stderr) }

func (c commandCase) facts() [][]string { return slices.Collect(slices.Chunk(c.MustKeep, 1)) }

func (c commandCase) isData() bool { return c.Kind == "data" }

// A ciLog is the log of a failed job. Each signal is a fact, as alternative strings.
type ciLog struct {
	Name, Path string
	Data       []byte
	Signals    [][]string
}

func (e *environment) cases(folder, marker string) ([]string, error) {
	files, err := filepath.Glob(filepath.Join(e.corpus, folder, "*", marker))
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("no cases in %s; name the data with -corpus DIR", filepath.Join(e.corpus, folder))
	}
	return files, err
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func (e *environment) commandCases() ([]commandCase, error) { return e.recordedRuns("commands") }

func (e *environment) recordedRuns(folder string) ([]commandCase, error) {
	files, err := e.cases(folder, "case.json")
	cases := make([]commandCase, len(files))
	for i, file := range files {
		c := &cases[i]
		dir := filepath.Dir(file)
		c.Name = filepath.Base(dir)
		var outErr, errErr error
		c.Stdout, outErr = os.ReadFile(filepath.Join(dir, "stdout"))
		c.Stderr, errErr = os.ReadFile(filepath.Join(dir, "stderr"))
		err = errors.Join(err, outErr, errErr, readJSON(file, c))
	}
	return cases, err
}

func (e *environment) ciLogs() ([]ciLog, error) {
	files, err := e.cases("ci-logs", "raw.log")
	logs := make([]ciLog, len(files))
	for i, file := range files {
		data, readErr := os.ReadFile(file)
		logs[i] = ciLog{Name: filepath.Base(filepath.Dir(file)), Path: file, Data: data}
		err = errors.Join(err, readErr, readJSON(filepath.Join(filepath.Dir(file), "signals.json"), &logs[i].Signals))
	}
	return logs, err
}
