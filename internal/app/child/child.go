// Package child runs a command once, with its arguments, stdin, signals and
// exit status untouched, and collects what it prints.
package child

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"time"
)

// A Command is what to run and where its output goes.
type Command struct {
	Argv  []string
	Env   []string // nil passes on pleat's own
	Stdin *os.File // handed over unread; nil for none
	// Stdout gets both streams, in their exact order, when Stderr is nil.
	Stdout, Stderr io.Writer
	// Started, if set, is called once the process exists.
	Started func(pid int)
	// Tied ends the command if this process is killed, on Linux.
	Tied bool
}

// A Result says how a command ended.
type Result struct {
	// Status is what a shell would report: the exit code, 128 plus a signal,
	// 126 when the program could not be run and 127 when it was not found.
	Status   int
	Duration time.Duration
	// StartErr says why the program never ran, if it did not.
	StartErr error
	// StdoutHeld and StderrHeld say that a background process still had that stream
	// open when reading stopped. What it prints from then on is discarded.
	StdoutHeld, StderrHeld bool
}

// HeldNote tells a reader why a stream that was held is not complete.
const HeldNote = "what a background process still prints is discarded"

// Statuses of a program that never ran.
const (
	NotRunnable = 126
	NotFound    = 127
)

// Run runs c and waits for it. It waits only briefly for what c left in the background.
func Run(c Command) Result {
	signals := make(chan os.Signal, 8)
	Notify(signals)
	defer signal.Stop(signals)
	if c.Tied {
		// The kernel ties a process to the thread that started it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
	}

	pipes, err := openPipes(c.Stdout, c.Stderr)
	if err != nil {
		return Result{Status: NotRunnable, StartErr: err}
	}
	began := time.Now()
	cmd, err := start(c, pipes)
	for _, p := range pipes {
		_ = p.write.Close()
	}
	for _, p := range pipes {
		go p.drain()
	}
	if err != nil {
		awaitLateOutput(pipes, nil)
		return startFailure(c.Argv[0], err)
	}
	if c.Started != nil {
		c.Started(cmd.Process.Pid)
	}
	exited, relayed := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(relayed)
		relay(signals, cmd.Process, exited)
	}()
	_ = cmd.Wait() // the status is in ProcessState
	close(exited)
	result := Result{Status: statusOf(cmd.ProcessState), Duration: time.Since(began)}
	<-relayed
	awaitLateOutput(pipes, signals)
	result.StdoutHeld, result.StderrHeld = pipes[0].held, pipes[len(pipes)-1].held
	return result
}

func start(c Command, pipes []*pipe) (*exec.Cmd, error) {
	launch := func(argv []string) (*exec.Cmd, error) {
		cmd := exec.Command(argv[0], argv[1:]...)
		if errors.Is(cmd.Err, exec.ErrDot) {
			cmd.Err = nil // the user's own PATH named the current folder
		}
		cmd.Env, cmd.Stdout, cmd.Stderr = c.Env, pipes[0].write, pipes[len(pipes)-1].write
		if c.Stdin != nil {
			cmd.Stdin = c.Stdin
		}
		if c.Tied {
			tie(cmd)
		}
		return cmd, cmd.Start()
	}
	cmd, err := launch(c.Argv)
	if isScriptWithoutShebang(err) {
		return launch(append([]string{"/bin/sh", cmd.Path}, c.Argv[1:]...))
	}
	return cmd, err
}

func startFailure(program string, err error) Result {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return Result{Status: NotFound, StartErr: fmt.Errorf("%s: command not found; check its name and PATH", program)}
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return Result{Status: NotRunnable, StartErr: fmt.Errorf("%s: cannot be run (%w); check that it is an executable file", program, err)}
}
