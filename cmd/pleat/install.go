package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/agent/install"
	"github.com/pleat/pleat/internal/app/self"
)

type installFlags struct{ project, dryRun bool }

func newInstall(a *app) *cobra.Command {
	var options install.Options
	cmd := a.newAgentCommand("install", "Connect pleat to a coding agent",
		`Add pleat's result hook where that is safe, its MCP server and a few lines of instructions.
Run it again after moving pleat, or to change the flags. It never touches permissions, trust or the sandbox.`,
		func(target install.Target) (*install.Plan, error) {
			plan, err := target.Install(options)
			if _, onPath, _ := self.Path(); err == nil && !onPath {
				plan.Notes = append(plan.Notes, "The agent will call pleat by name, so add "+filepath.Dir(target.Binary)+" to PATH.")
			}
			return plan, err
		})
	cmd.PostRunE = a.offerModel
	cmd.Flags().BoolVar(&options.Rewrite, "rewrite", false, "claude: run plain build and test commands through pleat wrap")
	cmd.Flags().BoolVar(&options.ResultHook, "result-hook", false, "codex, gemini: also replace command output, which those agents report oddly")
	return cmd
}

func newUninstall(a *app) *cobra.Command {
	return a.newAgentCommand("uninstall", "Remove pleat from a coding agent",
		"Remove what pleat install added, and nothing else. The stash stays.", install.Target.Uninstall)
}

func (a *app) newAgentCommand(name, short, long string, plan func(install.Target) (*install.Plan, error)) *cobra.Command {
	var flags installFlags
	cmd := &cobra.Command{
		Use: name + " AGENT", Short: short,
		Long: long + "\nAGENT is claude, codex, gemini, cursor or opencode.\n\nExit status: 0, or 2 when nothing could be changed.",
		Args: wantArgs(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			agent, err := install.ParseAgent(args[0])
			if err != nil {
				return err
			}
			target, err := a.target(agent, flags.project)
			if err != nil {
				return err
			}
			planned, err := plan(target)
			if err != nil {
				return err
			}
			return a.carryOut(planned, flags.dryRun)
		},
	}
	for _, agent := range install.Agents {
		cmd.ValidArgs = append(cmd.ValidArgs, string(agent))
	}
	cmd.Flags().BoolVar(&flags.project, "project", false, "change the settings of the project in this folder, not the user's")
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "show the changes as a diff, and make none")
	return cmd
}

func (a *app) target(agent install.Agent, project bool) (install.Target, error) {
	home, homeErr := os.UserHomeDir()
	binary, _, selfErr := self.Path()
	target := install.Target{Agent: agent, Home: filepath.Clean(home), Binary: binary, StateDir: a.Settings.ConfigDir}
	var dirErr error
	if project {
		target.Project, dirErr = os.Getwd()
	}
	if homeErr != nil || target.StateDir == "" {
		return target, errors.New("the folder of your settings is unknown; set HOME, and XDG_CONFIG_HOME only to an absolute path")
	}
	if err := cmp.Or(selfErr, dirErr); err != nil {
		return target, fmt.Errorf("%w; run pleat by its full path, from a folder that exists", err)
	}
	return target, nil
}

func (a *app) carryOut(plan *install.Plan, dryRun bool) error {
	if !dryRun {
		if err := plan.Apply(); err != nil {
			return err
		}
	}
	var out strings.Builder
	for _, change := range plan.Changes() {
		if dryRun {
			// The lines round a change are the user's, and settings often hold keys.
			out.WriteString(a.Redactor(fold.Source{}).String(change.Diff))
		} else {
			fmt.Fprintf(&out, "%sd %s\n", change.Verb, change.Path)
		}
	}
	if out.Len() == 0 {
		out.WriteString("Nothing to change.\n")
	} else if !dryRun {
		out.WriteString("Restart the agent for this to take effect.\n")
	}
	for _, note := range plan.Notes {
		fmt.Fprintln(&out, strings.TrimSuffix(note, "\n"))
	}
	return a.printf("%s", &out)
}
