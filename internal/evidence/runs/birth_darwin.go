package runs

import (
	"strconv"

	"golang.org/x/sys/unix"
)

// birthOf says when process pid started, or "" if it is not running.
func birthOf(pid int) string {
	const zombie = 5 // SZOMB in sys/proc.h
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || info.Proc.P_stat == zombie {
		return ""
	}
	return strconv.FormatInt(info.Proc.P_starttime.Nano(), 10)
}
