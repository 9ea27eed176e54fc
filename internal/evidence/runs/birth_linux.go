package runs

import (
	"bytes"
	"fmt"
	"os"
)

// birthOf says when process pid started, or "" if it is not running.
func birthOf(pid int) string {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// proc(5): after the name in brackets come the state, and as the 20th field, the start in ticks since boot.
	const state, start = 0, 19
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= start || bytes.ContainsAny(fields[state], "ZX") {
		return ""
	}
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return fmt.Sprintf("%.8s+%s", boot, fields[start])
}
