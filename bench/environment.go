package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"
)

// An environment is what the sections share: the data, a scratch folder and the built binary.
type environment struct {
	corpus  string
	scratch string
	verbose bool
	binary  func() (string, error)
	// wordModel pulls the model once. Only a process that is given its settings uses it.
	wordModel func() (wordModel, error)
}

func newEnvironment(corpus string, verbose bool) (*environment, error) {
	corpus, err := filepath.Abs(corpus)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "pleat-bench-")
	if err != nil {
		return nil, err
	}
	env := &environment{corpus: corpus, scratch: scratch, verbose: verbose}
	env.binary = sync.OnceValues(func() (string, error) { return env.build("pleat", "./cmd/pleat") })
	env.wordModel = sync.OnceValues(env.pullModel)
	return env, nil
}

func (e *environment) close() { _ = os.RemoveAll(e.scratch) }

// build compiles a main package into the scratch folder.
func (e *environment) build(name, pkg string) (string, error) {
	path := filepath.Join(e.scratch, name)
	build := exec.Command("go", "build", "-o", path, pkg)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s (run bench from the module's root): %w: %s", pkg, err, out)
	}
	return path, nil
}

// environ is a clean environment with a scratch stash. Later entries win.
func (e *environment) environ(extra ...string) []string {
	return append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + e.scratch,
		"PLEAT_STASH_DIR=" + filepath.Join(e.scratch, "stash"), "PLEAT_INDEX=lazy",
	}, extra...)
}

// pleat runs the binary and returns all that it printed, whatever its status.
func (e *environment) pleat(extraEnv []string, args ...string) (string, error) {
	binary, err := e.binary()
	if err != nil {
		return "", err
	}
	cmd := exec.Command(binary, args...)
	var stdout, stderr strings.Builder
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = e.environ(extraEnv...), e.scratch, &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return "", err
	}
	return stdout.String() + stderr.String(), nil
}

var o200k = sync.OnceValue(codec.NewO200kBase)

// countTokens counts with o200k_base.
func countTokens(text string) int {
	n, err := o200k().Count(text)
	if err != nil {
		panic(err) // its pattern has no time limit, and so no way to fail
	}
	return n
}

// printTable prints rows as Markdown; the first holds the headings.
func printTable(rows [][]string) {
	for i, row := range rows {
		fmt.Println("| " + strings.Join(row, " | ") + " |")
		if i == 0 {
			fmt.Println(strings.Repeat("|---", len(row)) + "|")
		}
	}
	fmt.Println()
}

// verdict words a comparison with a target.
func verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}
