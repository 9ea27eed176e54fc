package mcpserver

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// drainTime bounds how long the server outlives its input.
const drainTime = 5 * time.Second

// A drainingTransport answers what was asked before the input ended. The SDK
// alone drops those answers, so requests piped in from a file would get none.
type drainingTransport struct{ mcp.Transport }

func (t drainingTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	connection, err := t.Transport.Connect(ctx)
	return &drainingConnection{Connection: connection}, err
}

type drainingConnection struct {
	mcp.Connection
	// unanswered maps a request's id to a channel that its answer closes.
	unanswered sync.Map
}

func (c *drainingConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		c.unanswered.LoadOrStore(request.ID, make(chan struct{}))
	}
	if errors.Is(err, io.EOF) {
		ctx, cancel := context.WithTimeout(ctx, drainTime)
		defer cancel()
		for _, answered := range c.unanswered.Range {
			select {
			case <-answered.(chan struct{}):
			case <-ctx.Done():
			}
		}
	}
	return message, err
}

func (c *drainingConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	if response, ok := message.(*jsonrpc.Response); ok {
		if answered, found := c.unanswered.LoadAndDelete(response.ID); found {
			close(answered.(chan struct{}))
		}
	}
	return err
}
