package main

import "github.com/spf13/cobra"

func addAgents(*app, *cobra.Command) {}
