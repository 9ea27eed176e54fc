package child

import (
	"errors"
	"io"
	"os"
	"sync/atomic"
	"syscall"
	"time"
)

// A pipe carries one stream of the command to its sink.
type pipe struct {
	read, write *os.File
	sink        io.Writer
	drained     chan struct{}
	// reads counts the starts and ends of reads, so it is odd while drain waits for the command.
	reads atomic.Int64
	held  bool // reading stopped before the end
}

// pipeBytes is the most that a pipe is asked to hold, and so the most that the
// command itself can have left unread when it exits.
const pipeBytes = 1 << 20

func openPipes(sinks ...io.Writer) ([]*pipe, error) {
	var pipes []*pipe
	for _, sink := range sinks {
		if sink == nil {
			continue
		}
		read, write, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		pipes = append(pipes, &pipe{read: read, write: write, sink: sink, drained: make(chan struct{})})
	}
	return pipes, nil
}

// A logger, as in "exec > >(tee log)", delivers after the command has exited. It is
// awaited until it has been silent for lateSilence, or for lateLimit in all. A
// server that was left in the background looks the same, so both are short.
const (
	lateSilence = 500 * time.Millisecond
	lateLimit   = 5 * time.Second
)

// awaitLateOutput returns when every pipe has ended or been given up. A signal cuts the wait short.
func awaitLateOutput(pipes []*pipe, signals <-chan os.Signal) {
	const step = lateSilence / 5
	ticker := time.NewTicker(step)
	defer ticker.Stop()
	var waited, silence time.Duration
	var reads int64
	for _, p := range pipes {
		for open := true; open && silence < lateSilence && waited < lateLimit; {
			select {
			case <-p.drained:
				open = false
			case <-signals:
				waited = max(waited, lateLimit-lateSilence)
			case <-ticker.C:
				waited, silence = waited+step, silence+step
				if now, busy := activity(pipes); busy || now != reads {
					reads, silence = now, 0
				}
			}
		}
	}
	for _, p := range pipes {
		if p.read.SetReadDeadline(time.Now()) != nil {
			_ = p.read.Close() // Windows pipes have no deadlines; closing one ends its read
		}
		<-p.drained
	}
}

// activity returns a count that grows as pipes deliver, and whether a sink is still at work.
func activity(pipes []*pipe) (reads int64, busy bool) {
	for _, p := range pipes {
		n := p.reads.Load()
		reads, busy = reads+n, busy || n%2 == 0
	}
	return reads, busy
}

// A pace is how long a sink has taken over how much.
type pace struct {
	bytes int64
	took  time.Duration
}

// isQuick reports whether the sink would soon empty a wide pipe. A kill loses what
// is in the pipe, so a slow sink, as with many secrets to mask, makes the command wait instead.
func (p pace) isQuick() bool {
	const sample, perPipe = 128 << 10, 50 * time.Millisecond
	return p.bytes >= sample && p.took.Seconds()/float64(p.bytes)*pipeBytes < perPipe.Seconds()
}

// drain copies until the end of the stream. If a background process holds the
// pipe open, it takes all that the command left there, however slow the sink
// is, and then leaves the pipe to a reader that discards the rest.
func (p *pipe) drain() {
	defer close(p.drained)
	defer p.reads.Add(1)
	defer func() { _ = p.read.Close() }()
	buffer := make([]byte, 32<<10)
	var pace pace
	for {
		p.reads.Add(1)
		n, err := p.read.Read(buffer)
		p.reads.Add(1)
		if n > 0 {
			// Only a reader that has left reaches the command, as it would without pleat.
			began := time.Now()
			if _, err := p.sink.Write(buffer[:n]); errors.Is(err, syscall.EPIPE) {
				return
			}
			pace.bytes, pace.took = pace.bytes+int64(n), pace.took+time.Since(began)
		}
		if len(buffer) < pipeBytes/2 && n > len(buffer)/2 && pace.isQuick() {
			buffer = make([]byte, pipeBytes/2)
			widen(p.read)
		}
		if errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, os.ErrClosed) {
			if p.held = !drainBuffered(p.read, p.sink, buffer); p.held {
				discardRest(p.read)
			}
		}
		if err != nil {
			return
		}
	}
}
