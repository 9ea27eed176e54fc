package runner

import (
	"fmt"
	"os"
	"strings"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/child"
	"github.com/pleat/pleat/internal/app/live"
	"github.com/pleat/pleat/internal/app/pipeline"
)

// An Outcome says how a command ended.
type Outcome struct {
	// Started is false if the command never ran. Nothing has been read or printed
	// then, Err says why, and the caller may run the command in some other way.
	Started bool
	Err     error
	// Status is what a shell would report: the exit code, 128 plus a signal,
	// 126 when the program could not be run and 127 when it was not found.
	Status int
	// Results are the displays: one for each stream that was kept apart.
	Results []pipeline.Result
}

// Run runs c once and prints its display. It does not panic: after a fault of
// its own, it prints the redacted output whole and keeps the command's status.
func (r *Runner) Run(c Command) (outcome Outcome) {
	defer func() {
		if fault := recover(); fault != nil && outcome.Started {
			r.Warn(internalFault(fault))
		} else if fault != nil {
			outcome = Outcome{Err: internalFault(fault), Status: child.NotRunnable}
		}
	}()
	source := fold.Source{Command: c.Typed}
	streams := r.openStreams(source, c)
	process := child.Command{Argv: c.Argv, Env: c.Env, Stdin: r.Stdin, Stdout: streams[0], Started: func(int) { outcome.Started = true }}
	if len(streams) > 1 {
		process.Stderr = streams[1]
	}
	ended := child.Run(process)
	outcome.Status, outcome.Err, source.Exit = ended.Status, ended.StartErr, &ended.Status

	requests := make([]pipeline.Request, len(streams))
	for i, stream := range streams {
		requests[i] = pipeline.Request{Source: source, Stream: stream.name, Options: c.Options}
		requests[i].Original, requests[i].Source.Seen = stream.Finish()
	}
	outcome.Results = r.displays(requests, c.Format)
	if outcome.Started {
		_ = r.Print(outcome.Results, source.Exit, c.Format) // a reader that left changes no status
	}
	return outcome
}

func internalFault(fault any) error { return fmt.Errorf("internal fault: %v", fault) }

func (r *Runner) displays(requests []pipeline.Request, format Format) (results []pipeline.Result) {
	defer func() {
		if fault := recover(); fault != nil {
			results = nil
			for _, request := range requests {
				results = append(results, pipeline.Result{Stream: request.Stream, Display: fold.Display{
					Text: string(request.Original.Bytes()[request.Source.Seen:]), Label: fold.Fallback, Problems: []error{internalFault(fault)},
				}})
			}
		}
	}()
	if format == Stream {
		return r.keepStreamed(requests)
	}
	return r.ShowAll(requests)
}

// A capturedStream is one of the command's streams, or both together.
type capturedStream struct {
	name string
	*live.Stream
}

func (r *Runner) openStreams(source fold.Source, c Command) []capturedStream {
	open := func(name string, limit int64) capturedStream {
		redactor, out := r.Redactor(source), r.streamNamed(name)
		size := int(min(limit, r.Settings.StashLimits.MaxBlobBytes))
		switch {
		case c.Format == Stream:
			return capturedStream{name, live.Always(redactor, size, out)}
		case c.Format == JSON || c.Options.MaxBytes > 0 || c.Options.Budget > 0:
			return capturedStream{name, live.Held(redactor, size)}
		}
		return capturedStream{name, live.WhenQuiet(redactor, size, out)}
	}
	stdout, outErr := r.Stdout.Stat()
	stderr, errErr := r.Stderr.Stat()
	if outErr == nil && errErr == nil && os.SameFile(stdout, stderr) {
		return []capturedStream{open("", r.Settings.MaxStdoutBytes)}
	}
	return []capturedStream{open("stdout", r.Settings.MaxStdoutBytes), open("stderr", r.Settings.MaxStderrBytes)}
}

// keepStreamed stashes what has been shown already. Its banners go to stderr,
// so that stdout holds the command's output alone.
func (r *Runner) keepStreamed(requests []pipeline.Request) []pipeline.Result {
	var results []pipeline.Result
	for _, request := range requests {
		data := request.Original.Bytes()
		if len(data) == 0 {
			continue
		}
		result := pipeline.Result{Stream: "stderr"}
		location, err := r.Keep(request)
		if err != nil {
			result.Problems = []error{fmt.Errorf("the output could not be stashed: %w", err)}
		} else {
			r.Announce(location)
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
