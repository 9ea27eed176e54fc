// Package self says how other programs can start this one.
package self

import (
	"os"
	"os/exec"
	"path/filepath"
)

// Path returns the absolute path of this binary, and whether "pleat" on PATH is
// the same file. It then prefers that path, which outlives an upgrade if it is a link.
func Path() (path string, onPath bool, err error) {
	if path, err = os.Executable(); err != nil {
		return "", false, err
	}
	found, err := exec.LookPath("pleat")
	if err != nil || !filepath.IsAbs(found) {
		return path, false, nil
	}
	running, runningErr := os.Stat(path)
	other, otherErr := os.Stat(found)
	if runningErr == nil && otherErr == nil && os.SameFile(running, other) {
		return found, true, nil
	}
	return path, false, nil
}
