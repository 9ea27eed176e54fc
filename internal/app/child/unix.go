//go:build unix

package child

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Shell returns the argv that runs script: with bash, which agents assume, or else sh.
func Shell(script string) []string {
	if bash, err := exec.LookPath("bash"); err == nil {
		return []string{bash, "-c", script}
	}
	return []string{"/bin/sh", "-c", script}
}

// ReaderLeft reports whether f is a pipe, socket or terminal that nobody reads any more.
func ReaderLeft(f *os.File) (left bool) {
	if conn, err := f.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) {
			polled := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}
			_, err := unix.Poll(polled, 0)
			left = err == nil && polled[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
		})
	}
	return left
}

func statusOf(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

func isScriptWithoutShebang(err error) bool { return errors.Is(err, unix.ENOEXEC) }

// drainBuffered copies what the pipe holds now, and reports whether the stream ended.
func drainBuffered(pipe *os.File, sink io.Writer, buffer []byte) (ended bool) {
	_ = pipe.SetReadDeadline(time.Time{})
	conn, err := pipe.SyscallConn()
	if err != nil {
		return true
	}
	_ = conn.Control(func(fd uintptr) {
		for left := pipeBytes; left >= 0; {
			n, err := unix.Read(int(fd), buffer)
			if ended = n == 0 && err == nil; n <= 0 {
				return
			}
			_, _ = sink.Write(buffer[:n])
			left -= n
		}
	})
	return ended
}

// discardRest hands the pipe to cat. Without a reader, a server that the command
// left running would die of SIGPIPE at its next log line.
func discardRest(pipe *os.File) {
	_ = unix.SetNonblock(int(pipe.Fd()), false)
	cat := newCat()
	cat.Stdin = pipe
	_ = Detach(cat)
}

// Detach starts cmd in a session of its own and does not wait for it. It gets
// only the descriptors that cmd names.
func Detach(cmd *exec.Cmd) error {
	// What pleat inherited beyond the standard three would otherwise pass on,
	// and a caller that waits for such a pipe to close would wait for cmd.
	if entries, err := os.ReadDir("/dev/fd"); err == nil {
		for _, entry := range entries {
			if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > 2 {
				unix.CloseOnExec(fd)
			}
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	const lowest = 19
	_ = unix.Setpriority(unix.PRIO_PGRP, cmd.Process.Pid, lowest)
	go func() { _ = cmd.Wait() }() // a long-lived parent must not gather zombies
	return nil
}
