package main

import "github.com/spf13/cobra"

func addCompactors(*app, *cobra.Command) {}
