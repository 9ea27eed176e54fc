package main

import (
	"github.com/spf13/cobra"

	"github.com/pleat/pleat/internal/agent/mcpserver"
	"github.com/pleat/pleat/internal/app/expand"
)

func newMCP(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the stash to an agent over MCP, read-only",
		Long: `Serve the tools expand_ref, search, diff and list_runs on stdin and stdout, until stdin closes.
They run nothing and take no file path.`,
		Args: wantArgs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.warn(a.Settings.Problems...)
			return mcpserver.Serve(cmd.Context(), expand.Service{Pipeline: a.Pipeline}, buildVersion(), a.stdin, a.stdout)
		},
	}
}
