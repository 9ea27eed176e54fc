package main

import "github.com/spf13/cobra"

func addRemote(*app, *cobra.Command) {}
