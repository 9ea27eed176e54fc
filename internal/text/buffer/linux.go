//go:build linux

package buffer

import "syscall"

// A refusal costs only time.
func adviseHuge(data []byte) { _ = syscall.Madvise(data, syscall.MADV_HUGEPAGE) }
