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

func notify(signals chan<- os.Signal) { signal.Notify(signals, os.Interrupt) }

// forward has nothing to do: the console sends Ctrl-C to all its processes.
func forward(*os.Process, os.Signal) {}

func statusOf(state *os.ProcessState) int { return state.ExitCode() }

func isScriptWithoutShebang(error) bool { return false }

// Pipes have no deadlines here, so drain never asks for these two.
func drainBuffered(*os.File, io.Writer, []byte) bool { return true }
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
