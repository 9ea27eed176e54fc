package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/ledger"
	"github.com/pleat/pleat/internal/text/render"
)

func newGain(a *app) *cobra.Command {
	var asJSON bool
	var conversation string
	cmd := &cobra.Command{
		Use:   "gain",
		Short: "Show what displays saved and what expanding them cost",
		Long: `Show what displays saved and what expanding them cost in tokens and calls, by day and by compactor.
The baseline is what the agent would have shown without pleat, so the net can be negative.
A compactor whose folds are often expanded hides what its reader needs.`,
		Example: "  pleat gain --conversation last",
		Args:    wantArgs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("conversation") && conversation == "" {
				return errors.New("--conversation is empty; give it a name, or last")
			}
			return a.gain(conversation, asJSON)
		},
	}
	cmd.Flags().StringVar(&conversation, "conversation", "", "count only the conversation `NAME`: the agent's session id, a PLEAT_SESSION, or last")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) gain(conversation string, asJSON bool) error {
	entries, err := a.Ledger.Entries()
	if err != nil {
		return fmt.Errorf("cannot read the ledger: %w; delete that file to start a new one", err)
	}
	if conversation == "last" {
		entries = ledger.Latest(entries).Entries(entries)
	} else if conversation != "" {
		entries = ledger.Named(conversation).Entries(entries)
	}
	summary := ledger.Summarise(entries, time.Local)
	if asJSON {
		return a.printJSON(struct {
			Estimated bool `json:"tokens_are_estimates"`
			ledger.Summary
		}{true, summary})
	}
	if len(summary.ByDay) == 0 && conversation != "" {
		return a.printf("Nothing is booked for that conversation. Claude Code, Codex and hooks name theirs; elsewhere set PLEAT_SESSION.\n")
	} else if len(summary.ByDay) == 0 {
		return a.printf("Nothing is booked yet. Run a noisy command with: pleat wrap -- CMD\n")
	}
	total := summary.Total
	if err := a.printf("Net saving: %s tokens (%s bytes), for %s. Tokens are estimates.\nNET = BASELINE (what the agent would have shown of IN) - SHOWN - EXPANDED\n",
		total.Net.Tokens, humanize.Comma(total.Net.Bytes), render.Counted(total.Expansions, "extra calls")); err != nil {
		return err
	}
	if err := a.printTotals("DAY", summary.ByDay); err != nil {
		return err
	}
	if err := a.printTotals("COMPACTOR", summary.ByCompactor); err != nil || total.Inflated == 0 {
		return err
	}
	return a.printf("\n%s: %d (shown whole, as the display would have been larger)\n", fold.Inflated, total.Inflated)
}

func (a *app) printTotals(heading string, rows []ledger.Totals) error {
	if err := a.printf("\n"); err != nil {
		return err
	}
	var largest fold.Tokens
	for _, row := range rows {
		largest = max(largest, row.Net.Tokens, -row.Net.Tokens)
	}
	table := newTable(a.stdout, heading, "FOLDS", "REOPENED", "CALLS", "IN", "BASELINE", "SHOWN", "EXPANDED", "NET", "CHART")
	for _, row := range rows {
		reopened := "-"
		if row.Folds > 0 {
			reopened = fmt.Sprintf("%d (%d%%)", row.FoldsExpanded, 100*row.FoldsExpanded/row.Folds)
		}
		table.row(row.Name, strconv.Itoa(row.Folds), reopened, strconv.Itoa(row.Expansions), row.In.Tokens.String(), row.Baseline.Tokens.String(),
			row.Shown.Tokens.String(), row.Expanded.Tokens.String(), row.Net.Tokens.String(), bar(row.Net.Tokens, largest))
	}
	return table.Flush()
}

// bar draws a saving solid and a loss shaded.
func bar(net, largest fold.Tokens) string {
	const width = 20
	cell := "█"
	if net < 0 {
		cell, net = "░", -net
	}
	if net == 0 {
		return "·"
	}
	return strings.Repeat(cell, max(1, int(width*net/largest)))
}
