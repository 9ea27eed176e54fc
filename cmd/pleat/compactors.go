package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/scan/rules"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/text/render"
)

func addCompactors(a *app, root *cobra.Command) {
	root.AddCommand(newGroup("compactors", "List and test the rules that remove noise", newCompactorsList(a), newCompactorsTest(a)))
}

func newCompactorsList(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "ls",
		Short: "List the compactors in force",
		Long:  "List the compactors in force: the project's, yours, then the built-in ones.\n\nExit status: 0, or 1 when a file was skipped.",
		Args:  wantArgs(0, 0),
		RunE:  func(*cobra.Command, []string) error { return a.listCompactors(asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// A listedCompactor is one entry of compactors ls --json.
type listedCompactor struct {
	Name        string   `json:"name"`
	From        string   `json:"from"`
	Commands    []string `json:"commands"`
	ByOutput    bool     `json:"matches_output"`
	Description string   `json:"description"`
}

func (a *app) listCompactors(asJSON bool) (err error) {
	loaded, problems := tools.LoadRules(a.Settings.RuleDirs()...)
	var list []listedCompactor
	for _, rule := range loaded.All() {
		list = append(list, listedCompactor{
			rule.Name, cmp.Or(rule.Path, "built-in"), append([]string{}, rule.Command...), len(rule.Output) > 0, rule.Description,
		})
	}
	if asJSON {
		err = a.printJSON(list)
	} else {
		table := newTable(a.stdout, "NAME", "FROM", "DESCRIPTION")
		for _, c := range list {
			table.row(c.Name, c.From, cmp.Or(c.Description, strings.Join(c.Commands, ", "), "-"))
		}
		err = table.Flush()
	}
	a.warn(problems...)
	if err == nil && len(problems) > 0 {
		return exitStatus(1)
	}
	return err
}

func newCompactorsTest(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "test [NAME|FILE.toml]...",
		Short: "Check rules and run their examples",
		Long: "Check rules and run their examples: those named, or all that are in force.\n\n" +
			"Exit status: 0, 1 when a rule is invalid or an example fails, 2 for an unknown name.",
		RunE: func(_ *cobra.Command, args []string) error { return a.testCompactors(args) },
	}
}

func (a *app) testCompactors(names []string) error {
	chosen, problems, err := a.compactorsNamed(names)
	if err != nil {
		return err
	}
	var report strings.Builder
	passed, failed := 0, len(problems)
	for _, problem := range problems {
		fmt.Fprintln(&report, "FAIL", problem)
	}
	for _, rule := range chosen {
		if len(rule.Examples) == 0 && rule.Path != "" {
			fmt.Fprintf(&report, "%s has no examples\n", rule.Path)
		}
		for _, example := range rule.Examples {
			if err := scan.TryExample(rule, example); err != nil {
				fmt.Fprintf(&report, "FAIL %s:%d: %v\n", cmp.Or(rule.Path, rule.Name), example.Line, err)
				failed++
			} else {
				passed++
			}
		}
	}
	err = a.printf("%s%s passed, %d failed\n", a.Redactor(fold.Source{}).String(report.String()), render.Counted(passed, "examples"), failed)
	if err == nil && failed > 0 {
		return exitStatus(1)
	}
	return err
}

// compactorsNamed returns the rules with these names or in these files, or else all.
func (a *app) compactorsNamed(names []string) (chosen []*rules.Rule, invalid []error, err error) {
	loaded, skipped := tools.LoadRules(a.Settings.RuleDirs()...)
	all := loaded.All()
	if len(names) == 0 {
		return all, skipped, nil
	}
	for _, name := range names {
		if strings.EqualFold(filepath.Ext(name), ".toml") {
			if rule, err := tools.LoadFile(name); err != nil {
				invalid = append(invalid, err)
			} else {
				chosen = append(chosen, rule)
			}
			continue
		}
		at := slices.IndexFunc(all, func(rule *rules.Rule) bool { return rule.Name == name })
		if at < 0 {
			a.warn(skipped...)
			return nil, nil, fmt.Errorf("no compactor is named %q; see pleat compactors ls", name)
		}
		chosen = append(chosen, all[at])
	}
	return chosen, invalid, nil
}
