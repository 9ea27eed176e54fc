package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/child"
	"github.com/pleat/pleat/internal/app/live"
	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/shell"
)

type wrapFlags struct {
	displayFlags
	stream bool
}

func newWrap(a *app) *cobra.Command {
	var flags wrapFlags
	cmd := &cobra.Command{
		Use:   "wrap [flags] -- CMD [ARG]...",
		Short: "Run a command and show what matters in its output",
		Long: `Run a command, mask its secrets, drop its noise and fold what is still too large.
Whatever is left out is in the stash, under the ref in the last line.
The display is for reading: do not pipe it into a program that needs the real output.

The exit status is the command's: 128+N for signal N, 126 if it cannot be run, 127 if it is not found.`,
		Example: "  pleat wrap -- go test -v ./...\n  pleat wrap 'cd web && npm test'",
		Args:    wantArgs(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.stream && flags.json {
				return errors.New("--stream and --json both need stdout; choose one")
			}
			if len(args) > 1 && slices.Contains([]string{"cd", "pushd", "export", "source", "."}, args[0]) {
				return fmt.Errorf("%s only changes the shell that runs it; quote the whole line, as in: pleat wrap %s", args[0], shell.Quote(shell.Join(args)+" && COMMAND"))
			}
			return a.wrap(cmd, args, flags)
		},
	}
	cmd.Flags().SetInterspersed(false)
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&flags.stream, "stream", false, "show every line as it comes, and still stash")
	return cmd
}

// A capturedStream is one of the command's streams, or both together.
type capturedStream struct {
	name string
	*live.Stream
}

func (a *app) wrap(cmd *cobra.Command, args []string, flags wrapFlags) error {
	options := flags.options(a)
	source := fold.Source{Command: args}
	streams := a.openStreams(source, flags, options)
	command := child.Command{Argv: argvOf(args), Stdin: a.stdin, Stdout: streams[0]}
	if len(streams) > 1 {
		command.Stderr = streams[1]
	}
	result := child.Run(command)
	if result.StartErr != nil {
		a.warn(result.StartErr)
	}
	source.Exit = &result.Status

	requests := make([]pipeline.Request, len(streams))
	for i, stream := range streams {
		requests[i] = pipeline.Request{Source: source, Stream: stream.name, Options: options}
		requests[i].Original, requests[i].Source.Seen = stream.Finish()
	}
	var results []pipeline.Result
	if flags.stream {
		results = a.keepStreamed(requests)
	} else {
		results = a.ShowAll(requests)
	}
	_ = a.present(cmd, results, source.Exit, flags.json) // a reader that left changes no status
	return exitStatus(result.Status)
}

// argvOf gives one string to the shell, unless it is the name of a program. So it does with NAME=value COMMAND.
func argvOf(args []string) []string {
	if len(args) > 1 && shell.IsAssignment(args[0]) {
		return child.Shell(shell.Join(args))
	}
	if len(args) > 1 {
		return args
	}
	if _, err := exec.LookPath(args[0]); err == nil {
		return args
	}
	if strings.ContainsAny(args[0], " \t\n;&|<>()$`*?'\"\\~=") {
		return child.Shell(args[0])
	}
	return args
}

func (a *app) openStreams(source fold.Source, flags wrapFlags, options fold.Options) []capturedStream {
	open := func(name string, limit int64) capturedStream {
		redactor, out := a.Redactor(source), a.streamNamed(name)
		size := int(min(limit, a.Settings.StashLimits.MaxBlobBytes))
		switch {
		case flags.stream:
			return capturedStream{name, live.Always(redactor, size, out)}
		case flags.json || options.MaxBytes > 0 || options.Budget > 0:
			return capturedStream{name, live.Held(redactor, size)}
		}
		return capturedStream{name, live.WhenQuiet(redactor, size, out)}
	}
	stdout, outErr := a.stdout.Stat()
	stderr, errErr := a.stderr.Stat()
	if outErr == nil && errErr == nil && os.SameFile(stdout, stderr) {
		return []capturedStream{open("", a.Settings.MaxStdoutBytes)}
	}
	return []capturedStream{open("stdout", a.Settings.MaxStdoutBytes), open("stderr", a.Settings.MaxStderrBytes)}
}

// keepStreamed stashes what has been shown already. Its banners go to stderr,
// so that stdout holds the command's output alone.
func (a *app) keepStreamed(requests []pipeline.Request) []pipeline.Result {
	var results []pipeline.Result
	for _, request := range requests {
		data := request.Original.Bytes()
		if len(data) == 0 {
			continue
		}
		result := pipeline.Result{Stream: "stderr"}
		location, err := a.Keep(request)
		if err != nil {
			result.Problems = []error{fmt.Errorf("the output could not be stashed: %w", err)}
		} else {
			a.Announce(location)
			result.Location, result.Ref = location, location.Ref()
			result.Text = fold.Banner(request.Original, strings.TrimSpace("stream "+request.Stream), result.Ref)
			if request.Stream != "stdout" && data[len(data)-1] != '\n' {
				result.Text = "\n" + result.Text
			}
		}
		results = append(results, result)
	}
	return results
}
