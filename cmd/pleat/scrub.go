package main

import "github.com/spf13/cobra"

func addScrub(*app, *cobra.Command) {}
