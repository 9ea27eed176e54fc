// Package mcpserver offers the stash over the Model Context Protocol. Its tools
// only read: they run nothing, and take refs but never a path.
package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/expand"
)

type server struct {
	expand.Service
	mcp *mcp.Server
}

// Serve answers from service until in ends.
func Serve(ctx context.Context, service expand.Service, version string, in io.ReadCloser, out io.WriteCloser) error {
	s := &server{service, mcp.NewServer(&mcp.Implementation{Name: "pleat", Version: version},
		&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}})}
	s.addTools()
	return s.mcp.Run(ctx, drainingTransport{&mcp.IOTransport{Reader: in, Writer: out}})
}

type schema struct {
	Type       string              `json:"type"`
	Properties map[string]property `json:"properties"`
	Required   []string            `json:"required,omitempty"`
}

type property struct {
	Type        string    `json:"type"`
	Items       *property `json:"items,omitempty"`
	Description string    `json:"description,omitempty"`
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
		text = cmp.Or(reply.Render(nextCall), "No match.\n")
		s.BookExpansion(reply.Ref, text)
		return text, nil
	}
	s.mcp.AddTool(&mcp.Tool{
		Name: name, Description: description, InputSchema: input,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)},
	}, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		text, err := call(ctx, request.Params.Arguments)
		if err != nil {
			text = s.Redactor(fold.Source{}).String(err.Error())
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: err != nil}, nil
	})
}

// decode checks arguments against input. It takes one string for a list of one,
// which models often send, and for which the SDK's own check would cost a turn.
func decode[R any](arguments json.RawMessage, input schema) (request R, err error) {
	var fields map[string]json.RawMessage
	if len(arguments) > 0 && json.Unmarshal(arguments, &fields) != nil {
		return request, fmt.Errorf("the arguments are not an object; give %s", input.names())
	}
	for _, name := range input.Required {
		if fields[name] == nil {
			return request, fmt.Errorf("%s is missing; give it", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		want, known := input.Properties[name]
		if !known {
			return request, fmt.Errorf("there is no argument %.40q; use %s", name, input.names())
		}
		value := string(fields[name])
		if want.Type == "array" && value == `""` {
			continue
		} else if want.Type == "array" && strings.HasPrefix(value, `"`) {
			value = "[" + value + "]"
		}
		if json.Unmarshal(fmt.Appendf(nil, "{%q:%s}", name, value), &request) != nil {
			return request, fmt.Errorf("%s has the wrong type; give it as %s", name, want.Type)
		}
	}
	return request, nil
}

func (s schema) names() string { return strings.Join(slices.Sorted(maps.Keys(s.Properties)), ", ") }
