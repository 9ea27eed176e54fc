package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/internal/app/scrub"
)

func addScrub(a *app, root *cobra.Command) {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "scrub-cache",
		Short: "Apply today's redaction rules to what is already stored",
		Long: `Mask secrets in stored outputs and their command lines, and delete the indexes, vectors
and leftover files that may hold them. Old refs keep resolving, with the same line numbers.
If it is interrupted, run it again. Secrets in the project's evidence are only reported.

Exit status: 0, or 2 when something could not be scrubbed or config.toml has a fault that may cost a pattern.`,
		Args: wantArgs(0, 0),
		RunE: func(*cobra.Command, []string) error { return a.scrubCache(dryRun) },
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "report what would change, and change nothing")
	root.AddCommand(cmd)
}

func (a *app) scrubCache(dryRun bool) error {
	a.warn(a.Settings.Problems...)
	progress := scrubProgress{a.newProgressLine(), time.Now()}
	scrubber := scrub.Scrubber{Redactor: a.RedactorIn, DryRun: dryRun, OnProgress: progress.checked}
	var err error
	faults := scrubber.Everything(a.Stash.Stores(), a.Settings.Problems, func(line string) {
		progress.show("")
		err = a.printf("%s\n", line) // a reader that left must not stop the scrub
	})
	if a.warn(faults...); len(faults) > 0 {
		return ownError
	}
	return err
}

// A scrubProgress rewrites one line on a terminal. Elsewhere it adds a line now and then, as each costs an agent tokens.
type scrubProgress struct {
	*progressLine
	last time.Time
}

func (p *scrubProgress) checked(done, total int64) {
	if !p.silent {
		p.transfer("checking")(done, total)
	} else if time.Since(p.last) >= 2*time.Second {
		p.last = time.Now()
		_, _ = fmt.Fprintf(p.out, "pleat: checked %s of %s\n", size(done), size(total))
	}
}
