package main

import "github.com/spf13/cobra"

func addAgents(a *app, root *cobra.Command) {
	root.AddCommand(newGain(a))
}
