package main

import (
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/pleat/pleat/internal/agent/hook"
)

func newHook(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "hook AGENT",
		Short: "Answer an agent's hook (pleat install sets this up)",
		Long: `Read one hook event from stdin, and send the tool result in it through the same pipeline as wrap.
AGENT is claude, codex, gemini, cursor, opencode or copilot.

Exit status: always 0, as agents take 2 for a veto. On any fault, the reply changes nothing.`,
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && term.IsTerminal(int(a.stdin.Fd())) || slices.Contains(args, "--help") || slices.Contains(args, "-h") {
				return cmd.Help()
			}
			_, _ = a.stdout.Write(hook.Answer(a.Pipeline, args, a.stdin))
			return nil
		},
	}
}
