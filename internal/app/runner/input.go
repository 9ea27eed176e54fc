package runner

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/app/stash"
)

// An Input is output that exists already.
type Input struct {
	Path    string // a file, or - for stdin
	Command string // what printed it, if that is known
	Exit    *int
	Options fold.Options
}

// Load reads and redacts an input. A file that no command is said to have
// printed is folded only above the read threshold.
func (r *Runner) Load(in Input) (pipeline.Request, error) {
	request := pipeline.Request{Source: fold.Source{Exit: in.Exit}, Options: in.Options}
	if in.Command != "" {
		request.Source.Command = []string{in.Command}
	}
	input := r.Stdin
	if in.Path != "-" {
		file, err := os.Open(in.Path)
		if err != nil {
			return request, fmt.Errorf("cannot read %s: %w; check the path", in.Path, errors.Unwrap(err))
		}
		defer func() { _ = file.Close() }()
		input = file
		request.Source.File, _ = filepath.Abs(in.Path)
		if in.Command == "" {
			request.Options.Threshold = r.Settings.ReadThreshold
		}
	}
	capture := fold.NewCapture(r.Redactor(request.Source), int(r.Settings.StashLimits.MaxBlobBytes), nil)
	if _, err := io.Copy(capture, input); err != nil {
		return request, fmt.Errorf("%w; name a file, or - for stdin", err)
	}
	request.Original = capture.Finish()
	return request, nil
}

// BlobOf stashes an input that is about to be queried. The answer needs no
// stash, so a failure is only a warning: the command for its next page does.
func (r *Runner) BlobOf(request pipeline.Request) stash.Blob {
	location, err := r.Keep(request)
	if err != nil {
		r.Warn(fmt.Errorf("the input could not be stashed: %w", err))
	}
	return stash.Blob{Location: location, Data: request.Original.Bytes()}
}
