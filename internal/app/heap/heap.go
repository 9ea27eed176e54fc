// Package heap keeps the garbage of indexing a large output from doubling its memory.
package heap

import (
	"runtime/debug"
	"sync"
)

const (
	// Below largeBytes, an output's garbage is not worth collecting early.
	largeBytes = 4 << 20
	// An index and a question keep up to 4.5 bytes for each byte of output, and up to 170 MB for its words.
	perByte, least = 6, 240 << 20
)

var (
	mu sync.Mutex
	// allowed sums what the jobs under way may use, and usual is the limit without them.
	allowed, usual int64
)

// Bound has garbage collected sooner, until release is called, if the process
// nears what work on an output of that size needs. Nothing fails at the bound.
func Bound(outputBytes int) (release func()) {
	if outputBytes < largeBytes {
		return func() {}
	}
	allowance := max(least, perByte*int64(outputBytes))
	allow(allowance)
	return func() { allow(-allowance) }
}

func allow(more int64) {
	mu.Lock()
	defer mu.Unlock()
	if allowed == 0 {
		usual = debug.SetMemoryLimit(-1) // only reads it
	}
	if allowed += more; allowed == 0 {
		debug.SetMemoryLimit(usual)
	} else {
		debug.SetMemoryLimit(min(allowed, usual))
	}
}
