//go:build !linux

package child

import (
	"os"
	"os/exec"
)

// Only Linux ends a process when its parent dies.
func tie(*exec.Cmd) {}

// Only Linux lets a pipe grow.
func widen(*os.File) {}
