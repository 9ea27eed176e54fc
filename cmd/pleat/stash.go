package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/internal/text/render"
)

func newStash(a *app) *cobra.Command {
	plain := func(name, short string, run func() error) *cobra.Command {
		return &cobra.Command{Use: name, Short: short, Args: wantArgs(0, 0), RunE: func(*cobra.Command, []string) error { return run() }}
	}
	group := newGroup("stash", "List, check and clean the stored outputs",
		newStashList(a), newStashStats(a), newStashRemove(a), newStashPush(a),
		plain("gc", "Evict what is past the age or size limit, and leftovers", a.collectGarbage),
		plain("verify", "Check every blob against its hash; exit 1 if one is damaged", a.verifyStash),
		newStashPin(a, "pin", "Exempt outputs from eviction", true),
		newStashPin(a, "unpin", "Let outputs be evicted again", false),
	)
	group.PersistentPreRun = func(*cobra.Command, []string) { a.warn(a.Settings.Problems...) }
	return group
}

func newStashRemove(a *app) *cobra.Command {
	var withdraw bool
	cmd := &cobra.Command{
		Use: "rm REF...", Short: "Delete outputs", Args: wantArgs(1, -1), ValidArgsFunction: a.completeRefs,
		RunE: func(_ *cobra.Command, refs []string) error {
			if withdraw {
				return statusOfAll(a.sharer.Withdraw(refs))
			}
			return a.forEachRef(refs, "removed", func(l stash.Location) error { return l.Store.Remove(l.Digest) })
		},
	}
	cmd.Flags().BoolVar(&withdraw, "remote", false, "delete from PLEAT_REMOTE instead, and keep the local copy")
	return cmd
}

func newStashPin(a *app, name, short string, pinned bool) *cobra.Command {
	return &cobra.Command{
		Use: name + " REF...", Short: short, Args: wantArgs(1, -1), ValidArgsFunction: a.completeRefs,
		RunE: func(_ *cobra.Command, refs []string) error {
			return a.forEachRef(refs, name+"ned", func(l stash.Location) error { return l.Store.Pin(l.Digest, pinned) })
		},
	}
}

// forEachRef does act to each ref, going on past a bad one.
func (a *app) forEachRef(refs []string, done string, act func(stash.Location) error) (status error) {
	for _, ref := range refs {
		location, err := a.Stash.Locate(ref)
		if err == nil {
			err = act(location)
		}
		if err == nil {
			err = a.printf("%s %s\n", done, ref)
		}
		if err != nil {
			a.warn(err)
			status = ownError
		}
	}
	return status
}

func (a *app) completeRefs(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	const most = 50
	rows, _, _ := a.Stash.Recent(20 * most)
	var refs []string
	for _, row := range rows {
		if len(refs) < most && strings.HasPrefix(row.Ref.String(), typed) {
			refs = append(refs, cobra.CompletionWithDesc(row.Ref.String(), stash.Describe(row.Run)))
		}
	}
	return refs, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func newStashList(a *app) *cobra.Command {
	var limit int
	var asJSON bool
	cmd := &cobra.Command{
		Use: "ls", Short: "List running commands, then outputs, the last used first", Args: wantArgs(0, 0),
		RunE: func(*cobra.Command, []string) error { return a.listStash(limit, asJSON) },
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 50, "list at most `N`; 0 lists all")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) listStash(limit int, asJSON bool) error {
	rows, rest, err := a.Stash.Recent(limit)
	if err != nil {
		return err
	}
	if rest > 0 {
		defer a.warn(fmt.Errorf("%d more not listed; add --limit 0 to see all", rest))
	}
	if asJSON {
		return a.printJSON(rows)
	}
	table := newTable(a.stdout, "REF", "AGE", "EXIT", "SIZE", "COMMAND")
	for _, row := range rows {
		made, exit, what := row.Run.Time, cmp.Or(string(row.Run.State), "-"), stash.Describe(row.Run)
		if made.IsZero() {
			made, what = row.LastUse, "-"
		}
		if row.Run.Exit != nil {
			exit = strconv.Itoa(*row.Run.Exit)
		}
		if row.Pinned {
			what += " (pinned)"
		}
		table.row(row.Ref.String(), stash.Age(made), exit, size(row.Bytes), what)
	}
	return table.Flush()
}

func newStashStats(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "stats", Short: "Show how much the stash holds", Args: wantArgs(0, 0),
		RunE: func(*cobra.Command, []string) error { return a.showStats(asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) showStats(asJSON bool) error {
	stats, err := a.Stash.Stats()
	if err != nil {
		return err
	}
	if asJSON {
		return a.printJSON(stats)
	}
	return a.printf("%s: %s (%d pinned) of %s; %s with indexes, of %s allowed\n", stats.Dir, render.Counted(stats.Blobs, "blobs"),
		stats.Pinned, size(stats.BlobBytes), size(stats.DiskBytes), humanize.IBytes(uint64(stats.MaxBytes)))
}

func (a *app) collectGarbage() error {
	total, err := a.Stash.Sweep()
	if err != nil {
		return err
	}
	return a.printf("evicted %s, freed %s, kept %s\n", render.Counted(total.Blobs, "blobs"), size(total.FreedBytes), size(total.KeptBytes))
}

func (a *app) verifyStash() error {
	checked, damaged, err := a.Stash.Verify()
	if err != nil {
		return err
	}
	a.warn(damaged...)
	if err := a.printf("%s checked, %d damaged\n", render.Counted(checked, "blobs"), len(damaged)); err != nil || len(damaged) == 0 {
		return err
	}
	return exitStatus(1)
}

func size(bytes int64) string { return humanize.Bytes(uint64(bytes)) }
