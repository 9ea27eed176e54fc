package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/internal/evidence"
)

func addEvidence(a *app, root *cobra.Command) {
	root.AddCommand(newCapture(a), newOutput(a), newRun(a))
}

func (a *app) findEvidence(ref cas.Ref) (stash.Blob, error) {
	return evidence.Find(ref, a.Redactor(fold.Source{}), a.warn)
}

// evidenceFlags are the flags that capture and output read share.
type evidenceFlags struct {
	noCompress, noRedact bool
	knownFlag, known     string
}

func (f *evidenceFlags) addTo(cmd *cobra.Command, knownFlag string) {
	f.knownFlag = knownFlag
	cmd.Flags().StringVar(&f.known, knownFlag, "", "show no content if it still has this `HASH`, whose content you hold")
	cmd.Flags().BoolVar(&f.noCompress, "no-compress", false, "show everything, as raw mode does")
	cmd.Flags().BoolVar(&f.noRedact, "no-redact", false, "keep and show every byte, secrets included")
}

func (f *evidenceFlags) open(a *app, source fold.Source) (*evidence.Session, evidence.Options, error) {
	a.warn(a.Settings.Problems...)
	options := evidence.Options{Redactor: a.Redactor(source), NameRedactor: a.Redactor(fold.Source{}), NoRedact: f.noRedact}
	if f.known != "" {
		known, err := evidence.ParseHash(strings.TrimSpace(f.known))
		if err != nil {
			return nil, options, fmt.Errorf("--%s: %w", f.knownFlag, err)
		}
		options.Known = &known
	}
	session, err := evidence.Current()
	if err == nil && f.noCompress {
		session.Mode = evidence.Raw
	}
	return session, options, err
}
