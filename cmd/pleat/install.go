package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/agent/install"
	"github.com/pleat/pleat/internal/app/self"
)

type installFlags struct{ project, dryRun bool }

func newInstall(a *app) *cobra.Command {
	var options install.Options
	var cmd *cobra.Command
	cmd = a.newAgentCommand("install", "Connect pleat to a coding agent",
		`Send the agent's shell commands through pleat, and add its MCP server and a few lines of instructions.
The agent still decides what may run: no permission is changed, apart from what --allow-expand adds.
Run it again after moving or upgrading pleat, or to change the flags.`,
		func(target install.Target) (*install.Plan, error) {
			chosen := cmd.Flags().Changed("allow-expand")
			if !chosen {
				options.AllowExpand = target.AllowsExpand()
			}
			// The first plan finds any fault before a question is asked.
			plan, err := target.Install(options)
			if dryRun, _ := cmd.Flags().GetBool("dry-run"); err == nil && !chosen && !options.AllowExpand && target.NeedsAllowRules() {
				plan, err = a.offerAllowRules(target, options, dryRun)
			}
			if err != nil {
				return nil, err
			}
			if _, onPath, _ := self.Path(); !onPath {
				plan.Notes = append(plan.Notes, "The agent will call pleat by name, so add "+filepath.Dir(target.Binary)+" to PATH.")
			}
			return plan, nil
		})
	cmd.PostRunE = a.offerModel
	flags := cmd.Flags()
	flags.BoolVar(&options.NoShell, "no-shell", false, "leave the agent's shell alone, and tell it to type pleat wrap")
	flags.BoolVar(&options.AllowExpand, "allow-expand", false, "claude, gemini: allow pleat's read-only queries; stays until --allow-expand=false")
	flags.BoolVar(&options.MCPResults, "mcp-results", false, "claude: also fold and redact the results of other MCP servers")
	flags.BoolVar(&options.Rewrite, "rewrite", false, "claude, with --no-shell: run plain build and test commands through pleat wrap")
	flags.BoolVar(&options.ResultHook, "result-hook", false, "codex, gemini, copilot, with --no-shell: replace command output by a hook")
	return cmd
}

// offerAllowRules asks about the rules on a terminal. Without a yes, the plan names their flag.
func (a *app) offerAllowRules(target install.Target, options install.Options, dryRun bool) (*install.Plan, error) {
	const reason = "The agent will ask before it unfolds an output, and a headless one cannot."
	if !dryRun && a.onTerminal() {
		options.AllowExpand = a.confirm(reason + "\nAllow pleat's read-only queries (expand-ref, search, diff and its MCP tools)?")
	}
	plan, err := target.Install(options)
	if err == nil && !options.AllowExpand {
		plan.Notes = append(plan.Notes, reason+" To allow pleat's read-only queries, add: --allow-expand")
	}
	return plan, err
}

func (a *app) onTerminal() bool {
	return term.IsTerminal(int(a.stdin.Fd())) && term.IsTerminal(int(a.stdout.Fd()))
}

// confirm asks a question on the terminal, and takes anything but a yes for a no.
func (a *app) confirm(question string) bool {
	if a.printf("%s [y/N] ", question) != nil {
		return false
	}
	reply, _ := bufio.NewReader(a.stdin).ReadString('\n')
	reply = strings.ToLower(strings.TrimSpace(reply))
	return reply == "y" || reply == "yes"
}

func newUninstall(a *app) *cobra.Command {
	return a.newAgentCommand("uninstall", "Remove pleat from a coding agent",
		"Remove what pleat install added, and nothing else. The stash stays.", install.Target.Uninstall)
}

func (a *app) newAgentCommand(name, short, long string, plan func(install.Target) (*install.Plan, error)) *cobra.Command {
	var flags installFlags
	cmd := &cobra.Command{
		Use: name + " AGENT", Short: short,
		Long: long + "\nAGENT is " + install.AgentNames + ".\n\nExit status: 0, or 2 when nothing could be changed.",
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
