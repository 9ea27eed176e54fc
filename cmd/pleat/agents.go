package main

import "github.com/spf13/cobra"

func addAgents(a *app, root *cobra.Command) {
	root.AddCommand(newInstall(a), newUninstall(a), newHook(a), newMCP(a), newGain(a), newDoctor(a))
}
