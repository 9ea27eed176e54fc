package mcpserver

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// maxLineBytes is far more than any call of these tools takes.
const maxLineBytes = 1 << 20

// A lineGuard stands between the client and the SDK, which ends the session at the
// first line that is not a message. It answers such a line itself, and passes on the others.
type lineGuard struct {
	input   io.Closer
	in      *bufio.Reader
	pending []byte

	writing sync.Mutex
	out     io.Writer
}

func guardLines(in io.ReadCloser, out io.Writer) *lineGuard {
	return &lineGuard{input: in, in: bufio.NewReaderSize(in, maxLineBytes), out: out}
}

func (g *lineGuard) Read(p []byte) (int, error) {
	for len(g.pending) == 0 {
		line, err := g.in.ReadSlice('\n')
		tooLong := errors.Is(err, bufio.ErrBufferFull)
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = g.in.ReadSlice('\n')
		}
		switch line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); {
		case tooLong:
			g.refuse(nil, jsonrpc.CodeInvalidRequest, "the line is longer than 1 MiB; send a shorter one")
		case len(line) == 0 && err != nil:
			return 0, err
		case len(line) == 0:
		case !json.Valid(line):
			g.refuse(nil, jsonrpc.CodeParseError, "the line is not JSON; send one message a line")
		case !holdsMessages(line):
			g.refuse(idOf(line), jsonrpc.CodeInvalidRequest, "the line is not a JSON-RPC 2.0 message")
		default:
			g.pending = append(bytes.Clone(line), '\n')
		}
	}
	n := copy(p, g.pending)
	g.pending = g.pending[n:]
	return n, nil
}

// Write takes whole lines, as the SDK gives them.
func (g *lineGuard) Write(line []byte) (int, error) {
	g.writing.Lock()
	defer g.writing.Unlock()
	return g.out.Write(line)
}

// Close ends the input. The SDK calls it twice, as the reader's and as the writer's.
func (g *lineGuard) Close() error {
	_ = g.input.Close()
	return nil
}

func (g *lineGuard) refuse(id json.RawMessage, code int, why string) {
	if id == nil {
		id = json.RawMessage("null")
	}
	// If the client has gone, its input ends too.
	_, _ = fmt.Fprintf(g, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`+"\n", id, code, why)
}

// holdsMessages reports whether line is one message, or a batch of them with distinct ids.
func holdsMessages(line []byte) bool {
	var batch []json.RawMessage
	if json.Unmarshal(line, &batch) != nil {
		batch = []json.RawMessage{line}
	}
	calls := map[jsonrpc.ID]bool{}
	for _, raw := range batch {
		message, err := jsonrpc.DecodeMessage(raw)
		if err != nil {
			return false
		}
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			if calls[request.ID] {
				return false
			}
			calls[request.ID] = true
		}
	}
	return len(batch) > 0
}

// idOf returns the id of a faulty message, so that its sender does not wait for ever, or nil.
func idOf(line []byte) json.RawMessage {
	var message struct {
		ID json.RawMessage `json:"id"`
	}
	if json.Unmarshal(line, &message) != nil || len(message.ID) == 0 || bytes.ContainsAny(message.ID[:1], "[{tf") {
		return nil
	}
	return message.ID
}
