// Command bench measures pleat's quality and speed, each beside baselines that
// it runs itself. docs/benchmarks.md has the method and the current figures.
//
//	go run ./bench [-corpus DIR] [-v] [SECTION...]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
)

type section struct {
	name string
	run  func(*environment) error
}

func sections() []section {
	return []section{
		{"tokens", benchTokens},
		{"asked", benchAsked},
		{"commands", benchCommands},
		{"failures", benchFailures},
		{"logs", benchLogs},
		{"previews", benchPreviews},
		{"questions", benchQuestions},
		{"model", benchModel},
		{"ablation", benchWeights},
		{"embedding", benchEmbedding},
		{"search", benchSearch},
		{"redaction", benchRedaction},
		{"speed", benchSpeed},
		{"scaling", benchScaling},
		{"memory", benchMemory},
	}
}

func main() {
	corpus := flag.String("corpus", "../shared/corpus", "folder of benchmark data")
	verbose := flag.Bool("v", false, "show each case, and what was missed")
	flag.Parse()
	if err := run(*corpus, *verbose, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(corpus string, verbose bool, chosen []string) error {
	var names []string
	for _, s := range sections() {
		names = append(names, s.name)
	}
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			return fmt.Errorf("no section %q; choose from %s", name, strings.Join(names, ", "))
		}
	}
	env, err := newEnvironment(corpus, verbose)
	if err != nil {
		return err
	}
	defer env.close()
	var failures []error
	for _, s := range sections() {
		if len(chosen) == 0 || slices.Contains(chosen, s.name) {
			fmt.Printf("\n## %s\n\n", s.name)
			if err := s.run(env); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", s.name, err))
			}
		}
	}
	return errors.Join(failures...)
}
