package main

import (
	"github.com/spf13/cobra"

	"github.com/pleat/pleat/internal/app/indexer"
)

func newIndexer(a *app) *cobra.Command {
	return &cobra.Command{
		Use:    indexer.Command + " STASH_DIR",
		Short:  "Index the outputs that folds have queued",
		Hidden: true,
		Args:   wantArgs(1, 1),
		RunE:   func(_ *cobra.Command, args []string) error { return indexer.Work(a.Settings, args[0]) },
	}
}
