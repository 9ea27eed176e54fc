// Package runner sends a command, a file or a pipe through the pipeline and
// prints the display. [Runner.Run] is behind both wrap and the agents' shell entry.
package runner

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/pipeline"
)

// A Runner joins a pipeline to the three standard streams.
type Runner struct {
	*pipeline.Pipeline
	// Stdin is handed to a command unread. When Stdout and Stderr are the same
	// file, the command's two streams are kept as one, in their exact order.
	Stdin, Stdout, Stderr *os.File

	warned sync.Map
}

// New returns a Runner on this process's standard streams.
func New(p *pipeline.Pipeline) *Runner {
	return &Runner{Pipeline: p, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
}

// Warn prints each fault once, redacted, as one line on stderr.
func (r *Runner) Warn(faults ...error) {
	for _, err := range faults {
		_ = r.warn(err) // there is nowhere else to say it
	}
}

func (r *Runner) warn(fault error) (err error) {
	line := strings.Join(strings.Fields(r.Redactor(fold.Source{}).String(fault.Error())), " ")
	if _, repeated := r.warned.LoadOrStore(line, true); !repeated {
		_, err = fmt.Fprintln(r.Stderr, "pleat:", line)
	}
	return err
}

// A Format is how displays are printed.
type Format int

// The formats.
const (
	Text   Format = iota // each display on the stream that it came from
	JSON                 // one object on stdout, once the command has ended
	Stream               // every line as it comes, then a banner on stderr
)

// report is what the JSON format prints.
type report struct {
	Exit    *int              `json:"exit_code"`
	Streams []pipeline.Result `json:"streams"`
}

// Print prints results, and warns of their problems.
func (r *Runner) Print(results []pipeline.Result, exit *int, format Format) error {
	return r.print(results, exit, format, r.streamNamed)
}

func (r *Runner) print(results []pipeline.Result, exit *int, format Format, streamNamed func(string) io.Writer) (err error) {
	if format == JSON {
		encoder := json.NewEncoder(streamNamed("stdout"))
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(report{exit, results})
	}
	if format == Stream {
		_, err = streamNamed("stdout").Write(nil) // it tells of a write that failed earlier
	}
	for _, result := range results {
		if format != JSON {
			_, writeErr := io.WriteString(streamNamed(result.Stream), result.Text)
			err = cmp.Or(err, writeErr)
		}
		r.Warn(result.Problems...)
	}
	return err
}

func (r *Runner) streamNamed(name string) io.Writer {
	if name == "stderr" {
		return r.Stderr
	}
	return r.Stdout
}
