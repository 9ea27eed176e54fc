//go:build linux

package child

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

func tie(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }

// widen lets a talkative command run ahead of redaction instead of taking turns with it.
func widen(pipe *os.File) {
	if conn, err := pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, pipeBytes) })
	}
}

// shellJobs returns the processes under pid, if that is a shell.
func shellJobs(pid int) []int {
	name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid))
	if !slices.Contains([]string{"sh", "bash", "dash", "ash", "zsh", "ksh"}, strings.TrimSpace(string(name))) {
		return nil
	}
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", pid))
	var jobs []int
	for field := range strings.FieldsSeq(string(children)) {
		if job, err := strconv.Atoi(field); err == nil && job > 0 {
			jobs = append(append(jobs, job), shellJobs(job)...)
		}
	}
	return jobs
}
