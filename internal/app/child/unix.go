//go:build unix

package child

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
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

func notify(signals chan<- os.Signal) {
	for _, sig := range []os.Signal{unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT, unix.SIGUSR1, unix.SIGUSR2} {
		// Under nohup, the command must inherit the ignoring.
		if !signal.Ignored(sig) {
			signal.Notify(signals, sig)
		}
	}
}

// forward passes sig on. The command stays in pleat's process group, so that it
// can read the terminal and dies with the group; a key press thus reaches it
// directly, and must not reach it twice.
func forward(process *os.Process, sig os.Signal) {
	if (sig == unix.SIGINT || sig == unix.SIGQUIT) && typedAtTerminal() {
		return
	}
	// A shell passes no signal on: it would wait for its job, or orphan it.
	jobs := shellJobs(process.Pid)
	_ = process.Signal(sig)
	if number, ok := sig.(syscall.Signal); ok && sig != unix.SIGUSR1 && sig != unix.SIGUSR2 {
		for _, job := range jobs {
			_ = unix.Kill(job, number)
		}
	}
}

// typedAtTerminal reports whether pleat is the foreground job of an interactive
// shell, which gives each job a process group of its own.
func typedAtTerminal() bool {
	for _, f := range []*os.File{os.Stdin, os.Stderr} {
		if group, err := unix.IoctlGetInt(int(f.Fd()), unix.TIOCGPGRP); err == nil {
			return int32(group) == int32(os.Getpid())
		}
	}
	return false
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
	cat := exec.Command("cat")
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
