package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/fold"
)

func newConfig(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Show each setting and where it came from",
		Long:  "Show each setting and where it came from.\n\nExit status: 0, or 1 when a setting was ignored.",
		Args:  wantArgs(0, 0),
		RunE:  func(*cobra.Command, []string) error { return a.showConfig(asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) showConfig(asJSON bool) (err error) {
	values := a.Settings.Values
	for i := range values {
		values[i].Text = a.Redactor(fold.Source{}).String(values[i].Text) // a URL may hold a password
	}
	if asJSON {
		err = a.printJSON(values)
	} else {
		table := newTable(a.stdout, "SETTING", "VALUE", "FROM", "VARIABLE")
		for _, v := range values {
			table.row(v.Key, cmp.Or(v.Text, "-"), v.Origin, cmp.Or(v.Env, "-"))
		}
		if err = table.Flush(); err == nil && a.Settings.ConfigDir != "" {
			err = a.printf("\nYour settings go in %s\n", a.Settings.UserFile())
		}
	}
	a.warn(a.Settings.Problems...)
	if err == nil && len(a.Settings.Problems) > 0 {
		return exitStatus(1)
	}
	return err
}

func newReadMode(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "read-mode",
		Short: "Show the active read mode",
		Long:  "Show the active read mode. Set it with PLEAT_READ_MODE, read_mode in config.toml, or --mode.",
		Args:  wantArgs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			a.warn(a.Settings.Problems...)
			return a.printf("%s\n", a.Settings.Mode)
		},
	}
}
