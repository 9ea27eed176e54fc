//go:build manual

package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"
)

// With the manual tag the program only writes man pages and completions:
//
//	go run -tags manual ./cmd/pleat DIR
//
// The tag keeps the Markdown and YAML libraries of cobra/doc out of pleat itself.
func init() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run -tags manual ./cmd/pleat DIR")
	}
	if err := writeManual(newRoot(newApp()), os.Args[1]); err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}

func writeManual(root *cobra.Command, dir string) error {
	man, completions := filepath.Join(dir, "man"), filepath.Join(dir, "completions")
	if err := errors.Join(os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755)); err != nil {
		return err
	}
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	helpAsMarkdown(root)
	return errors.Join(
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "pleat", Manual: "pleat manual"}, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "pleat.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_pleat")),
		root.GenFishCompletionFile(filepath.Join(completions, "pleat.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "pleat.ps1")),
	)
}

var markup = strings.NewReplacer(`\`, `\\`, "<", `\<`, "*", `\*`, "_", `\_`, "[", `\[`, "`", "\\`")

// helpAsMarkdown escapes the help, which is plain text. cobra/doc reads it as
// Markdown, and would drop <redacted> as HTML and run a table into one paragraph.
func helpAsMarkdown(cmd *cobra.Command) {
	paragraphs := strings.Split(cmd.Long, "\n\n")
	for i, text := range paragraphs {
		if strings.Contains(text, "  ") || strings.Contains(text, "\t") {
			paragraphs[i] = "```\n" + text + "\n```"
		} else {
			paragraphs[i] = markup.Replace(text)
		}
	}
	cmd.Long = strings.Join(paragraphs, "\n\n")
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		_, usage := pflag.UnquoteUsage(flag)
		flag.Usage = markup.Replace(usage)
	})
	for _, member := range cmd.Commands() {
		helpAsMarkdown(member)
	}
}
