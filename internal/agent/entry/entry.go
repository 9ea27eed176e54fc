// Package entry is the shell entry: it stands between an agent and its shell, so
// that every command goes through the pipeline after the agent has approved it.
//
// The agent starts a launcher, a small script that works out what would have
// run without pleat. If the binary is there, the launcher hands it that as
//
//	pleat shell AGENT PROGRAM ARG...
//
// and otherwise runs it itself. In any doubt the binary does the same, by
// replacing itself with the program.
package entry

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/pleat/pleat/internal/agent/host"
	"github.com/pleat/pleat/internal/agent/own"
	"github.com/pleat/pleat/internal/app/child"
	"github.com/pleat/pleat/internal/app/dedup"
	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/app/runner"
	"github.com/pleat/pleat/internal/shell"
)

// Command is the first argument of the launchers' call.
const Command = "shell"

// Run takes the arguments after [Command], runs their program once and returns
// its status. It calls newRunner only for a command whose output is to be folded.
func Run(args []string, newRunner func() *runner.Runner) int {
	if len(args) < 2 {
		_, _ = fmt.Fprintln(os.Stderr, "pleat: shell is for the launchers that pleat install writes; to run a command, use: pleat wrap -- COMMAND")
		return 2
	}
	agent, argv := args[0], args[1:]
	if outcome := route(agent, argv, newRunner); outcome.Started {
		return outcome.Status
	}
	err := become(argv)
	_, _ = fmt.Fprintf(os.Stderr, "pleat: cannot start the shell %s: %v; run pleat doctor\n", argv[0], err)
	if errors.Is(err, os.ErrNotExist) {
		return child.NotFound
	}
	return child.NotRunnable
}

// route runs argv through the pipeline, if it is a command whose output the model will read.
func route(agent string, argv []string, newRunner func() *runner.Runner) (outcome runner.Outcome) {
	// The runner recovers by itself, so a fault here comes before the command's start.
	defer func() { _ = recover() }()
	typed, limits, ok := recognise(agent, argv)
	if !ok || term.IsTerminal(int(os.Stdout.Fd())) {
		return outcome
	}
	share := own.ShareOf(typed)
	if share == own.All {
		return outcome
	}
	r := newRunner()
	// Every agent shows the two streams as one. Joining them here keeps their order.
	r.Host, r.Stderr = limits, r.Stdout
	r.Reader = readerOf(agent, r.Pipeline)
	command := runner.Command{Argv: argv, Typed: shell.Plain(typed), Review: func(requests []pipeline.Request) {
		if holdsDisplay(requests[0], share, limits) {
			r.Settings.FoldOff = true
		}
	}}
	// As in the hooks, so that a command has one name in the stash.
	if len(command.Typed) < 2 {
		command.Typed = []string{typed}
	}
	if limits == host.Claude {
		command.Tap = func(rest io.Writer) io.Writer { return &imageTap{image: r.Stdout, rest: rest} }
	}
	return r.Run(command)
}

// recognise returns the command that the model typed, if argv is a call of the agent's shell tool.
func recognise(agent string, argv []string) (typed string, limits host.Host, ok bool) {
	line := argv[len(argv)-1]
	plainCall := len(argv) == 3 && slices.Contains([]string{"-c", "-lc"}, argv[1])
	switch agent {
	case "claude":
		// Hooks, the status line and MCP servers write to a socket or a pipe.
		typed, ok = typedInClaude(line)
		return typed, host.Claude, ok && isFile(os.Stdout)
	case "codex":
		return line, host.Codex, plainCall && !isFile(os.Stdout) && startedByCodex()
	case "opencode":
		return line, host.OpenCode, plainCall
	case "pi":
		return line, host.OpenCode, plainCall
	}
	return "", host.Unknown, false
}

// readerOf returns who will read the display, as far as the entry can know.
func readerOf(agent string, p *pipeline.Pipeline) dedup.Reader {
	switch agent {
	case "claude":
		if conversation := os.Getenv(host.ClaudeSession); p.Memory.Alone(conversation) {
			return dedup.AtEntry(conversation)
		}
		return dedup.Reader{}
	case "opencode":
		return dedup.AtEntry(os.Getenv(host.OpenCodeSession))
	}
	return p.Reader
}

func isFile(f *os.File) bool {
	info, err := f.Stat()
	return err == nil && info.Mode().IsRegular()
}

// startedByCodex tells Codex's own shell from one that a profile or a script
// started, whose output a program reads. A sandbox has bwrap in between, and
// pleat doctor stands in for Codex.
func startedByCodex() bool {
	parent := parentName()
	return slices.ContainsFunc([]string{"codex", "bwrap", "pleat"}, func(name string) bool { return strings.HasPrefix(parent, name) })
}

// holdsDisplay reports whether pleat has printed a part of the output already,
// which then stays whole unless the host would cut it.
func holdsDisplay(r pipeline.Request, share own.Share, limits host.Host) bool {
	output := r.Original.Bytes()
	return (share == own.Some || own.EndsInBanner(output)) && len(output) <= limits.Room(*r.Source.Exit != 0)
}
