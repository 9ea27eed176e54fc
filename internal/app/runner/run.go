package runner

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"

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
	watch := live.New(r.Pipeline, pipeline.Request{Source: fold.Source{Command: c.Typed}, Options: c.Options}, r.mannerOf(c), r.Stdout, r.Stderr, r.Warn)
	defer watch.Close()
	process := child.Command{Argv: c.Argv, Env: c.Env, Stdin: r.Stdin, Tied: true, Started: func(int) {
		outcome.Started = true
		watch.Start()
	}}
	process.Stdout, process.Stderr = watch.Writers()
	if c.Tap != nil {
		process.Stdout = c.Tap(process.Stdout)
	}
	ended := child.Run(process)
	outcome.Status, outcome.Err = ended.Status, ended.StartErr

	requests := watch.Finish(ended)
	outcome.Results = r.displays(watch, requests, c)
	if !outcome.Started {
		return outcome
	}
	r.keepSpools(requests)
	err := r.print(outcome.Results, &ended.Status, c.Format, func(stream string) io.Writer { return watch.Screen(stream) })
	watch.Conclude(outcome.Results)
	// A reader that left needs no word, and changes no status.
	if err != nil && !errors.Is(err, syscall.EPIPE) && !r.reportUnwritten(requests, err) {
		outcome.Status = cmp.Or(outcome.Status, unreported)
	}
	return outcome
}

// unreported replaces the status 0 when neither the display nor a warning can be written.
const unreported = 2

func (r *Runner) mannerOf(c Command) live.Manner {
	switch {
	case c.Format == JSON:
		return live.Data
	case c.Format == Stream:
		return live.Everything
	case r.LeavesAlone(c.Typed):
		return live.Untouched
	case c.Options.MaxBytes > 0 || c.Options.Budget > 0:
		return live.RefOnly
	}
	return live.News
}

// keepSpools turns every spool into a blob, even if its display is whole: its ref may be known.
func (r *Runner) keepSpools(requests []pipeline.Request) {
	for _, request := range requests {
		if request.Spool == nil {
			continue
		}
		if _, err := r.Keep(request); err != nil {
			request.Spool.Abandon()
		}
	}
}

// reportUnwritten says that a display is lost, and where the output is. It reports whether it could.
func (r *Runner) reportUnwritten(requests []pipeline.Request, cause error) bool {
	var refs []string
	for _, request := range requests {
		if len(request.Original.Bytes()) == 0 {
			continue
		}
		if location, err := r.Keep(request); err == nil {
			refs = append(refs, "; read it with: pleat expand-ref "+location.Ref().String())
		}
	}
	return r.warn(fmt.Errorf("the output could not be shown: %w%s", cause, strings.Join(refs, ""))) == nil
}

func internalFault(fault any) error { return fmt.Errorf("internal fault: %v", fault) }

func (r *Runner) displays(watch *live.Watch, requests []pipeline.Request, c Command) (results []pipeline.Result) {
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
	if c.Review != nil {
		c.Review(requests)
	}
	if c.Format == Stream {
		return r.keepStreamed(requests)
	}
	return watch.Show(requests)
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
		result := pipeline.Result{Stream: "stderr", Partial: request.Source.Partial}
		location, err := r.Keep(request)
		if err != nil {
			result.Problems = []error{fmt.Errorf("the output could not be stashed: %w", err)}
		} else {
			r.Announce(location)
			result.Location, result.Ref = location, location.Ref()
			name := strings.TrimSpace("stream " + request.Stream)
			if result.Text = fold.Banner(request.Original, name, result.Ref); result.Partial != "" {
				result.Text = fmt.Sprintf("[pleat:%s %s; what was kept: pleat expand-ref %s]\n", name, result.Partial, result.Ref)
			}
			if request.Stream != "stdout" && data[len(data)-1] != '\n' {
				result.Text = "\n" + result.Text
			}
		}
		results = append(results, result)
	}
	return results
}
