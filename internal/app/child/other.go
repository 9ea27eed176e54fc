//go:build !linux

package child

import "os"

// Only Linux lets a pipe grow.
func widen(*os.File) {}
