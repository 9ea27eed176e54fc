package main

import (
	"github.com/spf13/cobra"

	"github.com/pleat/pleat/internal/app/expand"
)

func newDiff(a *app) *cobra.Command {
	var request expand.DiffRequest
	var json bool
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "List the failures that are new, gone and still there between two refs",
		Long: `Compare the failing tests and errors of two runs, whatever their order, timings,
addresses and line numbers. Each is listed with the range of lines that reports it.
A test that the new run left out, or never reached, is "not run" instead of "gone".

Exit status: 0, or 2 for an error.`,
		Example:           "  pleat diff 7c1e09b4d2aa 03f5b81c6e47",
		Args:              wantArgs(2, 2),
		ValidArgsFunction: a.completeRefs,
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Old, request.New = args[0], args[1]
			reply, err := a.service().Diff(cmd.Context(), request)
			if err != nil {
				return err
			}
			return a.printReply(reply, formatOf(json, false))
		},
	}
	cmd.Flags().IntVar(&request.Page, "page", 0, "show page `N` of the list")
	addReplyFlags(cmd, &request.Budget, &json)
	return cmd
}
