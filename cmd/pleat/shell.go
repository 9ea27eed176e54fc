package main

import (
	"github.com/pleat/pleat/internal/agent/entry"
	"github.com/pleat/pleat/internal/app/indexer"
	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/app/runner"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/internal/app/stash"
)

// runShell is the shell entry. It comes before the other commands are set up,
// so that no fault in that can keep an agent's command from running.
func runShell(args []string) int {
	return entry.Run(args, func() *runner.Runner {
		p := pipeline.New(settings.Load())
		p.OnStashed = append(p.OnStashed, func(blob stash.Location) { indexer.Schedule(p.Settings, blob) })
		return runner.New(p)
	})
}
