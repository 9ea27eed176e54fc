package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/internal/pipeline"
	"github.com/pleat/pleat/internal/stash"
)

func addQuery(*app, *cobra.Command) {}

// answerRead prints what --lines and --prompt select from a file that was just read.
func (a *app) answerRead(stash.Blob, pipeline.Request, readFlags) error {
	return errors.New("queries are not built yet")
}
