package pipeline

import (
	"fmt"
	"os"
	"sync"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/fold/compact"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/redact"
)

// redaction holds the redactors of one set of settings.
type redaction struct {
	redactor       *redact.Redactor
	sourceRedactor func() *redact.Redactor
}

func newRedaction(s *settings.Settings) redaction {
	options := redact.Options{Patterns: s.RedactPatterns, Allow: s.RedactAllow, Literals: redact.SecretValues(os.Environ())}
	redactor, err := redact.New(options)
	if err != nil {
		s.Problems = append(s.Problems, fmt.Errorf("ignoring part of [redact] in config.toml: %w", err))
	}
	return redaction{redactor, sync.OnceValue(func() *redact.Redactor {
		options.Source = true
		redactor, _ := redact.New(options) // reported above
		return redactor
	})}
}

// Redactor returns the redactor for output from source; for any other text, pass the zero Source.
func (r redaction) Redactor(source fold.Source) *redact.Redactor {
	if compact.NamesSource(source.Command, source.File) {
		return r.sourceRedactor()
	}
	return r.redactor
}
