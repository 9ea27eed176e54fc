package child

import (
	"errors"
	"io"
	"os"
	"syscall"
	"time"
)

// A pipe carries one stream of the command to its sink.
type pipe struct {
	read, write *os.File
	sink        io.Writer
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
		pipes = append(pipes, &pipe{read: read, write: write, sink: sink})
	}
	return pipes, nil
}

func (p *pipe) commandExited() {
	if p.read.SetReadDeadline(time.Now().Add(lingerTime)) != nil {
		// Windows pipes have no deadlines; closing one ends its read.
		time.AfterFunc(5*lingerTime, func() { _ = p.read.Close() })
	}
}

// drain copies until the end of the stream. If a background process holds the
// pipe open, it takes all that the command left there, however slow the sink
// is, and then leaves the pipe to a reader that discards the rest.
func (p *pipe) drain() {
	defer func() { _ = p.read.Close() }()
	buffer := make([]byte, 128<<10)
	widened := false
	for {
		n, err := p.read.Read(buffer)
		if n > 0 {
			// Only a reader that has left reaches the command, as it would without pleat.
			if _, err := p.sink.Write(buffer[:n]); errors.Is(err, syscall.EPIPE) {
				return
			}
		}
		if n > len(buffer)/8 && !widened {
			widened, buffer = true, make([]byte, pipeBytes/2)
			widen(p.read)
		}
		if errors.Is(err, os.ErrDeadlineExceeded) {
			if ended := drainBuffered(p.read, p.sink, buffer); !ended {
				discardRest(p.read)
			}
		}
		if err != nil {
			return
		}
	}
}
