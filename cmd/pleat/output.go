package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/evidence"
)

func newOutput(a *app) *cobra.Command {
	return newGroup("output", "Read files and retained output exactly", newOutputRead(a), newOutputRetrieve(a), newOutputStatus(a))
}

func newOutputRead(a *app) *cobra.Command {
	var flags evidenceFlags
	var want evidence.Range
	cmd := &cobra.Command{
		Use:   "read FILE",
		Short: "Retain a file under the current folder, and show exact lines of it",
		Long: `Retain a file under the current folder, then show 200 lines of it, or the range given.
Raw mode shows the whole file unless a range is given.

Exit status: 0, or 2 for an error.`,
		Example: "  pleat output read src/cart.py --start-line 201 --end-line 260",
		Args:    wantArgs(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			session, options, err := flags.open(a, fold.Source{File: args[0]})
			if err != nil {
				return err
			}
			return session.Read(a.stdout, args[0], want, options)
		},
	}
	addRangeFlags(cmd, &want)
	flags.addTo(cmd, "known-sha256")
	return cmd
}

func newOutputRetrieve(a *app) *cobra.Command {
	var want evidence.Range
	var bare bool
	cmd := &cobra.Command{
		Use:   "retrieve SHA256",
		Short: "Verify what a capture or a read retained, and show it",
		Long: `Check retained output against its hash, then show all of it, or the range given.

Exit status: 0, or 2 for an error, such as an unknown hash or damaged bytes.`,
		Args: wantArgs(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			hash, err := evidence.ParseHash(strings.TrimSpace(args[0]))
			if err != nil {
				return err
			}
			session, err := evidence.Current()
			if err != nil {
				return err
			}
			return session.Retrieve(a.stdout, hash, want, bare)
		},
	}
	addRangeFlags(cmd, &want)
	cmd.Flags().BoolVar(&bare, "raw", false, "print the exact bytes, with no JSON round them")
	return cmd
}

func newOutputStatus(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Total the bytes of captures, reads and retrievals",
		Args:  wantArgs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			session, err := evidence.Current()
			if err != nil {
				return err
			}
			totals, err := session.Totals("")
			if err != nil {
				return err
			}
			return a.printJSON(totals)
		},
	}
}

func addRangeFlags(cmd *cobra.Command, want *evidence.Range) {
	lineNumber := func(into *int) func(string) error {
		return func(text string) (err error) {
			// Not an int flag, which would read 010 as 8.
			if *into, err = strconv.Atoi(strings.TrimSpace(text)); err != nil || *into < 1 {
				return errors.New("a line number is a whole number from 1")
			}
			return nil
		}
	}
	cmd.Flags().Func("start-line", "the first line `A` to show", lineNumber(&want.Start))
	cmd.Flags().Func("end-line", "the last line `B` to show", lineNumber(&want.End))
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if want.End != 0 && want.End < want.Start {
			return fmt.Errorf("--end-line %d is before --start-line %d; swap them", want.End, want.Start)
		}
		return nil
	}
}
