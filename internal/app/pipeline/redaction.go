package pipeline

import (
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/redact"
)

// redaction holds the rules of one set of settings, and the redactor of the run under way.
type redaction struct {
	// redactor is for pleat's own words, which belong to no run.
	redactor *redact.Redactor
	current  *currentRun
}

// A currentRun lets the streams and the record of a run share what any of them has learned.
// Only the latest run is kept, so a process that lives long does not grow.
type currentRun struct {
	mu       sync.Mutex
	dir      string
	source   fold.Source
	redactor *redact.Redactor
}

func newRedaction(s *settings.Settings) redaction {
	options := redact.Options{Patterns: s.RedactPatterns, Allow: s.RedactAllow, Literals: redact.SecretValues(os.Environ())}
	redactor, err := redact.New(options)
	if err != nil {
		s.Problems = append(s.Problems, settings.RedactionProblem{Err: fmt.Errorf("ignoring part of [redact] in config.toml: %w", err)})
	}
	return redaction{redactor, new(currentRun)}
}

// RanIn says where the command ran, if that was not in the current folder.
func (r redaction) RanIn(dir string) {
	r.current.mu.Lock()
	defer r.current.mu.Unlock()
	r.current.dir, r.current.redactor = dir, nil
}

// Redactor returns the redactor for the output and the arguments of source. It is the same one until another source
// is asked for. For any other text, pass the zero Source.
func (r redaction) Redactor(source fold.Source) *redact.Redactor {
	run := r.current
	run.mu.Lock()
	defer run.mu.Unlock()
	if len(source.Command) == 0 && source.File == "" {
		return r.RedactorIn(run.dir, source)
	}
	if run.redactor == nil || source.File != run.source.File || !slices.Equal(source.Command, run.source.Command) {
		run.source, run.redactor = source, r.RedactorIn(run.dir, source)
	}
	return run.redactor
}

// RedactorIn returns a new redactor for a run in dir, or in the current folder if that is "".
func (r redaction) RedactorIn(dir string, source fold.Source) *redact.Redactor {
	files := newRunFiles(dir, source.Command)
	return r.redactor.ForRun(redact.Run{Command: source.Command, File: source.File, ReadFile: files.source, Settings: files.settings})
}
