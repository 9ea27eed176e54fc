package runs

import (
	"strconv"

	"golang.org/x/sys/windows"
)

// birthOf says when process pid started, or "" if it is not running.
func birthOf(pid int) string {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return ""
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var status uint32
	var created, unused windows.Filetime
	if windows.GetExitCodeProcess(handle, &status) != nil || status != uint32(windows.STATUS_PENDING) ||
		windows.GetProcessTimes(handle, &created, &unused, &unused, &unused) != nil {
		return ""
	}
	return strconv.FormatInt(created.Nanoseconds(), 10)
}
