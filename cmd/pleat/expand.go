package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/internal/app/expand"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/query"
)

func newExpandRef(a *app) *cobra.Command {
	var request expand.Request
	var ranges []string
	var json bool
	cmd := &cobra.Command{
		Use:   "expand-ref REF",
		Short: "Get part of a stashed output: by line, pattern, question, failure or jq",
		Long: `Print lines of a stashed output as N:text. A reply that the budget cuts ends with the
command for its next page. With no flag, print all that the agent's host can show.
The ref of a running command works too; --wait then replaces a loop of sleep and tail.

Exit status: 0 for an answer, 1 for no match, 2 for an error.`,
		Example: `  pleat expand-ref 7c1e09b4d2aa --lines 2840-2860
  pleat expand-ref 7c1e09b4d2aa --failures
  pleat expand-ref 7c1e09b4d2aa --grep 'timeout|refused' -i -C 2
  pleat expand-ref 7c1e09b4d2aa --prompt "why did it fail, which Go version ran"
  pleat expand-ref 7c1e09b4d2aa --wait 'listening on' --timeout 30s`,
		Args:              wantArgs(1, 1),
		ValidArgsFunction: a.completeRefs,
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Ref, request.Lines = args[0], strings.Join(ranges, ",")
			for flag, value := range map[string]string{"lines": request.Lines, "jq": request.JQ, "wait": request.Wait} {
				if cmd.Flags().Changed(flag) && value == "" {
					return fmt.Errorf("--%s is empty; give it a value, or leave it out", flag)
				}
			}
			if request.Raw && json {
				return errors.New("JSON cannot hold exact bytes; give --raw or --json")
			}
			reply, err := a.service().Expand(cmd.Context(), request)
			if err != nil {
				return err
			}
			return a.printReply(reply, formatOf(json, request.Raw || request.Count))
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&ranges, "lines", nil, "show lines `A-B[,C-D]`, or search only those")
	flags.StringVar(&request.Bytes, "bytes", "", "show bytes `A-B` of one long line, or of a --jq result")
	flags.StringArrayVarP(&request.Grep, "grep", "e", nil, "show the lines that match the regular expression `PAT`; repeatable")
	flags.BoolVarP(&request.Fixed, "fixed-strings", "F", false, "patterns are plain text")
	flags.BoolVarP(&request.IgnoreCase, "ignore-case", "i", false, "patterns match either letter case")
	flags.IntVarP(&request.Context, "context", "C", 0, "show `N` lines round each match")
	flags.IntVarP(&request.Before, "before-context", "B", 0, "show `N` lines before each match")
	flags.IntVarP(&request.After, "after-context", "A", 0, "show `N` lines after each match")
	flags.BoolVarP(&request.Count, "count", "c", false, "print only the number of matching lines")
	flags.BoolVar(&request.Failures, "failures", false, "list every failure by cause, with its lines")
	flags.IntVar(&request.From, "from", 0, "start the matches at line `N`, or the failures at the Nth")
	flags.StringArrayVar(&request.Prompts, "prompt", nil, "show the lines that answer `QUESTION`; repeatable, or \"q1, q2\"")
	flags.IntVar(&request.Page, "page", 0, "show page `N` of the answers")
	flags.StringVar(&request.JQ, "jq", "", "apply the jq `EXPR` to JSON or NDJSON")
	flags.StringVar(&request.Wait, "wait", "", "wait for the first line that matches `PAT`, while the command runs")
	flags.StringVar(&request.Timeout, "timeout", "", "give up --wait after `TIME` (default 60s)")
	flags.BoolVar(&request.Raw, "raw", false, "print exact bytes, with no numbers and no budget")
	addReplyFlags(cmd, &request.Budget, &json)
	// Habits from grep, for what is always so here.
	flags.BoolP("line-number", "n", false, "")
	flags.BoolP("extended-regexp", "E", false, "")
	flags.Lookup("line-number").Hidden, flags.Lookup("extended-regexp").Hidden = true, true
	return cmd
}

func addReplyFlags(cmd *cobra.Command, budget *query.Tokens, json *bool) {
	cmd.Flags().Func("budget", "show about `N` tokens at most", func(text string) (err error) {
		*budget, err = settings.ParseTokens(text)
		return err
	})
	cmd.Flags().BoolVar(json, "json", false, "print the reply as JSON")
}
