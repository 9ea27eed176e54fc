//go:build unix

package child

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Notify catches the signals that are meant for the command.
func Notify(signals chan<- os.Signal) {
	for _, sig := range []os.Signal{unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT, unix.SIGUSR1, unix.SIGUSR2} {
		// Under nohup, the command must inherit the ignoring.
		if !signal.Ignored(sig) {
			signal.Notify(signals, sig)
		}
	}
}

const (
	// witnessAfter spares the shortest commands the cost of a second process.
	witnessAfter = 5 * time.Millisecond
	// gatherTime makes one of a signal to pleat and the same to its group, as timeout(1) sends them.
	gatherTime = 10 * time.Millisecond
	// echoTime is how late pleat's own copy of a signal to the group may still arrive.
	echoTime = 100 * time.Millisecond
)

// relay passes signals on until the command has exited. The command stays in
// pleat's process group, so that it can read the terminal and dies with the
// group. A signal to that group thus reaches it directly, and must not reach it twice.
func relay(signals <-chan os.Signal, command *os.Process, exited <-chan struct{}) {
	var w *witness
	defer func() { w.dismiss() }()
	var toGroup []os.Signal
	var toGroupAt time.Time
	summon := time.After(witnessAfter)
	for {
		select {
		case <-exited:
			return
		case <-summon:
			w = newWitness()
		case first := <-signals:
			batch := gather(first, signals)
			if w.died() {
				if slices.Contains(batch, w.dismiss()) {
					toGroup, toGroupAt = batch, time.Now()
				}
				w = newWitness()
			}
			for _, sig := range batch {
				reached := time.Since(toGroupAt) < echoTime && slices.Contains(toGroup, sig) && inOurGroup(command.Pid)
				if !reached {
					forward(command, sig)
				}
			}
		}
	}
}

// gather returns the distinct signals that come along with first.
func gather(first os.Signal, signals <-chan os.Signal) []os.Signal {
	time.Sleep(gatherTime)
	batch := []os.Signal{first}
	for len(signals) > 0 {
		if sig := <-signals; !slices.Contains(batch, sig) {
			batch = append(batch, sig)
		}
	}
	return batch
}

func inOurGroup(pid int) bool {
	group, err := unix.Getpgid(pid)
	ours, _ := unix.Getpgid(0)
	return err == nil && group == ours
}

func forward(process *os.Process, sig os.Signal) {
	// A shell passes no signal on: it would wait for its job, or orphan it.
	jobs := shellJobs(process.Pid)
	_ = process.Signal(sig)
	if number, ok := sig.(syscall.Signal); ok && sig != unix.SIGUSR1 && sig != unix.SIGUSR2 {
		for _, job := range jobs {
			_ = unix.Kill(job, number)
		}
	}
}

// A witness is an idle cat in pleat's process group. The system does not say
// whether a signal was sent to a process or to its group, but only one to the
// group kills the witness. It ends with pleat, when its input closes. The nil
// witness never dies.
type witness struct {
	cat      *exec.Cmd
	to, from *os.File
}

func newWitness() *witness {
	stdin, to, inErr := os.Pipe()
	from, stdout, outErr := os.Pipe()
	defer func() { _, _ = stdin.Close(), stdout.Close() }()
	w := &witness{cat: newCat(), to: to, from: from}
	w.cat.Stdin, w.cat.Stdout = stdin, stdout
	if inErr != nil || outErr != nil || w.cat.Start() != nil {
		_, _ = to.Close(), from.Close()
		return nil
	}
	return w
}

// newCat returns a cat that keeps no folder busy, and needs no PATH.
func newCat() *exec.Cmd {
	cat := exec.Command("/bin/cat")
	if _, err := os.Stat(cat.Path); err != nil {
		cat = exec.Command("cat")
	}
	cat.Dir = "/"
	return cat
}

// died asks for an echo, which a process that has been sent a fatal signal
// cannot give, however long it takes to end.
func (w *witness) died() bool {
	if w == nil {
		return false
	}
	_ = w.from.SetReadDeadline(time.Now().Add(time.Second)) // it may have been stopped
	echo := []byte{'\n'}
	_, err := w.to.Write(echo)
	if err == nil {
		_, err = w.from.Read(echo)
	}
	return err != nil && !errors.Is(err, os.ErrDeadlineExceeded)
}

// dismiss ends the witness, and returns the signal that it died of.
func (w *witness) dismiss() os.Signal {
	if w == nil {
		return nil
	}
	_, _, _ = w.to.Close(), w.from.Close(), w.cat.Process.Kill()
	_ = w.cat.Wait() // the status is in ProcessState
	status, _ := w.cat.ProcessState.Sys().(syscall.WaitStatus)
	return status.Signal()
}
