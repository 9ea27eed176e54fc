package main

import "github.com/spf13/cobra"

func addEvidence(*app, *cobra.Command) {}
