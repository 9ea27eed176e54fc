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
	"sync"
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
}

// A Result says how a command ended.
type Result struct {
	// Status is what a shell would report: the exit code, 128 plus a signal,
	// 126 when the program could not be run and 127 when it was not found.
	Status   int
	Duration time.Duration
	// StartErr says why the program never ran, if it did not.
	StartErr error
}

// Statuses of a program that never ran.
const (
	NotRunnable = 126
	NotFound    = 127
)

// lingerTime is how long output is awaited after the command has exited, when
// a background process still holds its pipe.
const lingerTime = 200 * time.Millisecond

// Run runs c and waits for it, but not for what it left in the background.
func Run(c Command) Result {
	signals := make(chan os.Signal, 8)
	notify(signals)
	defer signal.Stop(signals)

	pipes, err := openPipes(c.Stdout, c.Stderr)
	if err != nil {
		return Result{Status: NotRunnable, StartErr: err}
	}
	began := time.Now()
	cmd, err := start(c, pipes)
	for _, p := range pipes {
		_ = p.write.Close()
	}
	var draining sync.WaitGroup
	for _, p := range pipes {
		draining.Go(p.drain)
	}
	if err != nil {
		draining.Wait()
		return startFailure(c.Argv[0], err)
	}
	if c.Started != nil {
		c.Started(cmd.Process.Pid)
	}
	exited := make(chan struct{})
	go relay(signals, cmd, exited)
	_ = cmd.Wait() // the status is in ProcessState
	close(exited)
	result := Result{Status: statusOf(cmd.ProcessState), Duration: time.Since(began)}
	for _, p := range pipes {
		p.commandExited()
	}
	draining.Wait()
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
		return cmd, cmd.Start()
	}
	cmd, err := launch(c.Argv)
	if isScriptWithoutShebang(err) {
		return launch(append([]string{"/bin/sh", cmd.Path}, c.Argv[1:]...))
	}
	return cmd, err
}

func relay(signals <-chan os.Signal, cmd *exec.Cmd, exited <-chan struct{}) {
	for {
		select {
		case sig := <-signals:
			forward(cmd.Process, sig)
		case <-exited:
			return
		}
	}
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
