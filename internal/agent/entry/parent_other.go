//go:build !darwin

package entry

import (
	"os"
	"strings"
)

// parentName asks /proc for the parent's id too, as a sandbox may number its processes apart from it.
func parentName() string {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "\nPPid:\t")
	id, _, _ := strings.Cut(rest, "\n")
	name, _ := os.ReadFile("/proc/" + id + "/comm")
	return string(name)
}
