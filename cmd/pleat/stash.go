package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/internal/text/render"
)

func newStash(a *app) *cobra.Command {
	plain := func(name, short string, run func() error) *cobra.Command {
		return &cobra.Command{Use: name, Short: short, Args: wantArgs(0, 0), RunE: func(*cobra.Command, []string) error { return run() }}
	}
	group := newGroup("stash", "List, check and clean the stored outputs",
		newStashList(a), newStashStats(a),
		plain("gc", "Evict what is past the age or size limit, and leftovers", a.collectGarbage),
		plain("verify", "Check every blob against its hash; exit 1 if one is damaged", a.verifyStash),
		a.forEachRef("rm", "Delete outputs", "removed", func(l stash.Location) error { return l.Store.Remove(l.Digest) }),
		a.forEachRef("pin", "Exempt outputs from eviction", "pinned", func(l stash.Location) error { return l.Store.Pin(l.Digest, true) }),
		a.forEachRef("unpin", "Let outputs be evicted again", "unpinned", func(l stash.Location) error { return l.Store.Pin(l.Digest, false) }),
	)
	group.PersistentPreRun = func(*cobra.Command, []string) { a.warn(a.Settings.Problems...) }
	return group
}

// forEachRef returns a command that does act to each ref, going on past a bad one.
func (a *app) forEachRef(name, short, done string, act func(stash.Location) error) *cobra.Command {
	return &cobra.Command{
		Use: name + " REF...", Short: short, Args: wantArgs(1, -1), ValidArgsFunction: a.completeRefs,
		RunE: func(_ *cobra.Command, refs []string) (status error) {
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
		},
	}
}

func (a *app) completeRefs(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	const most = 50
	items, _ := a.Stash.List()
	var refs []string
	for _, item := range items {
		if len(refs) < most && strings.HasPrefix(item.Digest.String(), typed) {
			refs = append(refs, cobra.CompletionWithDesc(item.Ref().String(), stash.Describe(item.LastRun())))
		}
	}
	return refs, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// listedBlob is one row of stash ls --json.
type listedBlob struct {
	Ref     cas.Ref   `json:"ref"`
	Bytes   int64     `json:"bytes"`
	LastUse time.Time `json:"last_use"`
	Pinned  bool      `json:"pinned"`
	Run     cas.Run   `json:"run,omitzero"`
}

func newStashList(a *app) *cobra.Command {
	var limit int
	var asJSON bool
	cmd := &cobra.Command{
		Use: "ls", Short: "List outputs, the last used first", Args: wantArgs(0, 0),
		RunE: func(*cobra.Command, []string) error { return a.listStash(limit, asJSON) },
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 50, "list at most `N`; 0 lists all")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) listStash(limit int, asJSON bool) error {
	items, err := a.Stash.List()
	if err != nil {
		return err
	}
	rows := []listedBlob{}
	for _, item := range items {
		if limit > 0 && len(rows) == limit {
			defer a.warn(fmt.Errorf("%d more not listed; add --limit 0 to see all", len(items)-limit))
			break
		}
		rows = append(rows, listedBlob{item.Ref(), item.Bytes, item.LastUse.UTC(), item.Pinned, item.LastRun()})
	}
	if asJSON {
		return a.printJSON(rows)
	}
	table := newTable(a.stdout, "REF", "AGE", "EXIT", "SIZE", "COMMAND")
	for _, row := range rows {
		made, exit, what := row.Run.Time, "-", stash.Describe(row.Run)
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

type stashStats struct {
	Dir       string `json:"dir"`
	Blobs     int    `json:"blobs"`
	Pinned    int    `json:"pinned"`
	BlobBytes int64  `json:"blob_bytes"`
	DiskBytes int64  `json:"disk_bytes"`
	MaxBytes  int64  `json:"max_dir_bytes"`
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
	items, err := a.Stash.List()
	if err != nil {
		return err
	}
	stats := stashStats{Dir: a.Settings.StashDir, Blobs: len(items), MaxBytes: a.Settings.StashLimits.MaxDirBytes}
	for _, item := range items {
		if stats.BlobBytes += item.Bytes; item.Pinned {
			stats.Pinned++
		}
	}
	for _, store := range a.Stash.Stores() {
		stats.DiskBytes += store.DiskBytes()
	}
	if asJSON {
		return a.printJSON(stats)
	}
	return a.printf("%s: %s (%d pinned) of %s; %s with indexes, of %s allowed\n", stats.Dir, render.Counted(stats.Blobs, "blobs"),
		stats.Pinned, size(stats.BlobBytes), size(stats.DiskBytes), humanize.IBytes(uint64(stats.MaxBytes)))
}

func (a *app) collectGarbage() error {
	var total cas.Swept
	for _, store := range a.Stash.Stores() {
		swept, err := store.Sweep()
		if err != nil {
			return fmt.Errorf("%w; check that the stash is writable", err)
		}
		total = cas.Swept{Blobs: total.Blobs + swept.Blobs, FreedBytes: total.FreedBytes + swept.FreedBytes, KeptBytes: total.KeptBytes + swept.KeptBytes}
	}
	return a.printf("evicted %s, freed %s, kept %s\n", render.Counted(total.Blobs, "blobs"), size(total.FreedBytes), size(total.KeptBytes))
}

func (a *app) verifyStash() error {
	items, err := a.Stash.List()
	if err != nil {
		return err
	}
	damaged := 0
	for _, item := range items {
		// A blob that was evicted since the listing is not damaged.
		if err := item.Store.Verify(item.Digest); err != nil && !errors.Is(err, cas.ErrExpired) && !errors.Is(err, cas.ErrUnknown) {
			damaged++
			a.warn(fmt.Errorf("%w; remove it with: pleat stash rm %s", err, item.Ref()))
		}
	}
	if err := a.printf("%s checked, %d damaged\n", render.Counted(len(items), "blobs"), damaged); err != nil || damaged == 0 {
		return err
	}
	return exitStatus(1)
}

func size(bytes int64) string { return humanize.Bytes(uint64(bytes)) }
