package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/internal/app/expand"
)

func newSearch(a *app) *cobra.Command {
	var request expand.SearchRequest
	var json bool
	cmd := &cobra.Command{
		Use:   "search QUESTION",
		Short: "Find the stashed outputs that answer a question",
		Long: `Ask one question of every stashed output. Each hit has its ref, command, age and best
lines. Runs in this project come first.

Exit status: 0 for a hit, 1 for none, 2 for an error.`,
		Example:           `  pleat search "connection refused"`,
		Args:              wantArgs(1, -1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Question = strings.Join(args, " ")
			reply, err := a.service().Search(cmd.Context(), request)
			if err != nil {
				return err
			}
			return a.printReply(reply, formatOf(json, false))
		},
	}
	cmd.Flags().IntVar(&request.Limit, "limit", 0, "list `N` outputs at most (default 5)")
	addReplyFlags(cmd, &request.Budget, &json)
	return cmd
}
