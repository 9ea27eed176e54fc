package main

import (
	"os"
	"path/filepath"

	"github.com/pleat/pleat/internal/agent/entry"
)

// throughEntry is "true" as Claude Code runs it after pleat install: the launcher, pleat and the shell.
func (r racer) throughEntry() (process, error) {
	launcher := filepath.Join(r.scratch, "launcher")
	if err := os.WriteFile(launcher, []byte(entry.Launcher{Binary: r.bin}.ForClaude("")), 0o700); err != nil {
		return process{}, err
	}
	call := func(command, prints string) process {
		return process{argv: []string{launcher, entry.ClaudeLine("true", command, os.DevNull)}, toFile: true, prints: prints}
	}
	// An entry that stood aside would be quick too.
	_, err := r.timeOnce(call("seq 50000", "expand-ref"))
	return call("true", ""), err
}
