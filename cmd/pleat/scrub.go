package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/scrub"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/internal/text/render"
)

func addScrub(a *app, root *cobra.Command) {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "scrub-cache",
		Short: "Apply today's redaction rules to what is already stored",
		Long: `Mask secrets in stored outputs and their command lines, and delete the indexes, vectors
and leftover files that may hold them. Old refs keep resolving, with the same line numbers.
If it is interrupted, run it again. Secrets in the project's evidence are only reported.

Exit status: 0, or 2 when something could not be scrubbed.`,
		Args: wantArgs(0, 0),
		RunE: func(*cobra.Command, []string) error { return a.scrubCache(dryRun) },
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "report what would change, and change nothing")
	root.AddCommand(cmd)
}

// maxListedChanges keeps the report of a large stash short. Changes that call for action are always listed.
const maxListedChanges = 20

func (a *app) scrubCache(dryRun bool) error {
	a.warn(a.Settings.Problems...)
	progress := scrubProgress{a.newProgressLine(), time.Now()}
	changes, unlisted := 0, 0
	scrubber := scrub.Scrubber{
		Redactor: a.Redactor, DryRun: dryRun, OnProgress: progress.checked,
		OnChange: func(change scrub.Change) {
			if changes++; changes > maxListedChanges && !change.Pushed && !change.Damaged {
				unlisted++
				return
			}
			progress.show("")
			_ = a.printf("%s\n", describeChange(change)) // a reader that left must not stop the scrub
		},
	}
	report := scrubber.Scrub(a.Stash.Stores())
	progress.show("")
	var out strings.Builder
	if unlisted > 0 {
		fmt.Fprintf(&out, "and %d more\n", unlisted)
	}
	for _, dir := range settings.PleatDirs() {
		for _, found := range scrubber.CheckEvidence(dir, &report) {
			fmt.Fprintf(&out, "%s: %s in evidence, which is never rewritten; delete the file if you can spare it\n",
				a.Redactor(fold.Source{}).String(found.Path), render.Counted(found.Values, "secret values"))
		}
	}
	err := a.printf("%s%s\n", &out, summarizeScrub(report, dryRun))
	for _, fault := range report.Faults {
		a.warn(fmt.Errorf("%w; fix that and run pleat scrub-cache again", fault))
		err = ownError
	}
	return err
}

func describeChange(change scrub.Change) string {
	var parts []string
	if change.Values > 0 {
		parts = append(parts, render.Counted(change.Values, "values"))
	}
	if change.Runs > 0 {
		parts = append(parts, render.Counted(change.Runs, "run records"))
	}
	if len(parts) == 0 {
		parts = []string{"left by an interrupted scrub"}
	}
	line := fmt.Sprintf("%s: %s", change.Ref, strings.Join(parts, ", "))
	if !change.Run.Time.IsZero() {
		line += " (" + stash.Describe(change.Run) + ")"
	}
	if change.Damaged {
		line += "; damaged and unreadable, so it goes whole"
	}
	if change.Pushed {
		line += fmt.Sprintf("; it was pushed as it stood, so withdraw it with: pleat stash rm --remote %s", change.Ref)
	}
	return line
}

func summarizeScrub(report scrub.Report, dryRun bool) string {
	mask, remove := "masked", "removed"
	if dryRun {
		mask, remove = "would mask", "would remove"
	}
	var masked, removed []string
	add := func(list *[]string, n int, what string) {
		if n > 0 {
			*list = append(*list, what)
		}
	}
	add(&masked, report.Blobs, render.Counted(report.Values, "values")+" in "+render.Counted(report.Blobs, "blobs"))
	add(&masked, report.Runs, "secrets in "+render.Counted(report.Runs, "run records"))
	add(&removed, report.Indexes, render.Counted(report.Indexes, "index folders"))
	add(&removed, report.Vectors, render.Counted(report.Vectors, "vector files"))
	add(&removed, report.Leftovers, render.Counted(report.Leftovers, "leftover files"))
	summary := "checked " + render.Counted(report.Checked, "blobs")
	if len(masked) > 0 {
		summary += "; " + mask + " " + strings.Join(masked, " and ")
	} else if len(report.Faults) == 0 {
		summary += "; nothing to mask"
	}
	if len(removed) > 0 {
		summary += "; " + remove + " " + strings.Join(removed, ", ")
	}
	return summary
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
