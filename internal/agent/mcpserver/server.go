// Package mcpserver offers the stash over the Model Context Protocol. Its tools
// only read: they run nothing, and take refs but never a path.
package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/agent/host"
	"github.com/pleat/pleat/internal/app/expand"
)

// instructions are brief, since the agent pays for them on every request.
const instructions = "A command's output that ends in a [pleat:…] banner was folded, and all of it is stashed under the banner's ref. " +
	"If the part shown does not answer you, query the rest with expand_ref instead of running the command again."

type server struct {
	expand.Service
	mcp *mcp.Server
	// meeting sets Host, once the client has given its name.
	meeting sync.Once
}

// Serve answers from service until in ends.
func Serve(ctx context.Context, service expand.Service, version string, in io.ReadCloser, out io.Writer) error {
	s := &server{Service: service, mcp: mcp.NewServer(&mcp.Implementation{Name: "pleat", Version: version},
		&mcp.ServerOptions{Instructions: instructions, Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}})}
	s.addTools()
	lines := guardLines(in, out)
	return s.mcp.Run(ctx, drainingTransport{&mcp.IOTransport{Reader: lines, Writer: lines}})
}

func add[R any](s *server, name, description, properties string, required []string, answer func(context.Context, R) (expand.Reply, error)) {
	input := schema{Type: "object", Required: required}
	if err := json.Unmarshal([]byte(properties), &input.Properties); err != nil {
		panic(err)
	}
	call := func(ctx context.Context, arguments json.RawMessage) (text string, err error) {
		defer func() {
			if fault := recover(); fault != nil {
				err = fmt.Errorf("internal fault: %v; try another query", fault)
			}
		}()
		request, err := decode[R](arguments, input)
		if err != nil {
			return "", err
		}
		reply, err := answer(ctx, request)
		if err != nil {
			return "", err
		}
		text = cmp.Or(reply.Render(asTools), "No match.\n")
		s.BookExpansion(reply.Ref, text)
		return text, nil
	}
	s.mcp.AddTool(&mcp.Tool{
		Name: name, Description: description, InputSchema: input,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)},
	}, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		s.meeting.Do(func() { s.Host = host.OfMCPClient(cmp.Or(request.ClientInfo(), &mcp.Implementation{}).Name) })
		text, err := call(ctx, request.Params.Arguments)
		if err != nil {
			text = s.Redactor(fold.Source{}).String(withArguments(err.Error()))
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: err != nil}, nil
	})
}
