//go:build windows

package child

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"golang.org/x/sys/windows"
)

// Shell returns the argv that runs script: with bash, which agents assume, or else cmd.
func Shell(script string) []string {
	if bash, err := exec.LookPath("bash"); err == nil {
		return []string{bash, "-c", script}
	}
	return []string{cmp.Or(os.Getenv("COMSPEC"), "cmd.exe"), "/c", script}
}

// Notify catches the signals that are meant for the command.
func Notify(signals chan<- os.Signal) { signal.Notify(signals, os.Interrupt) }

// relay has nothing to pass on: the console sends Ctrl-C to all its processes.
func relay(signals <-chan os.Signal, _ *os.Process, exited <-chan struct{}) {
	for {
		select {
		case <-signals:
		case <-exited:
			return
		}
	}
}

// ReaderLeft is false: here only a write finds out.
func ReaderLeft(*os.File) bool { return false }

func statusOf(state *os.ProcessState) int { return state.ExitCode() }

func isScriptWithoutShebang(error) bool { return false }

// A pipe that is given up here is closed already.
func drainBuffered(*os.File, io.Writer, []byte) bool { return false }
func discardRest(*os.File)                           {}

// Detach starts cmd at idle priority, with no console, and does not wait for it.
func Detach(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{
		CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP | windows.IDLE_PRIORITY_CLASS,
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}
