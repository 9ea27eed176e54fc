// Package hook answers the hooks of coding agents. A hook either improves a
// tool's result or changes nothing; it never decides on a permission.
package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/app/dedup"
	"github.com/pleat/pleat/internal/app/pipeline"
)

// maxInputBytes is twice the largest output that any host keeps.
const maxInputBytes = 128 << 20

// An event holds the fields that the hosts' payloads have in common, and the few that they add.
type event struct {
	Name           string          `json:"hook_event_name"`
	Session        string          `json:"session_id"`
	Agent          string          `json:"agent_id"`
	Call           string          `json:"tool_use_id"`
	Dir            string          `json:"cwd"`
	Transcript     string          `json:"transcript_path"`
	PermissionMode string          `json:"permission_mode"`
	CursorVersion  json.RawMessage `json:"cursor_version"`
	Tool           string          `json:"tool_name"`
	Input          object          `json:"tool_input"`
	Response       json.RawMessage `json:"tool_response"`
}

// An object is passed back to its host with the fields that we do not know.
type object map[string]json.RawMessage

// field returns the zero value for a field that is missing or of another type.
func field[T any](o object, name string) (value T) {
	_ = json.Unmarshal(o[name], &value)
	return value
}

// A reply is the union of what the hosts accept. It has no field that could approve a command.
type reply struct {
	Specific   *specificOutput `json:"hookSpecificOutput,omitempty"`
	Continue   *bool           `json:"continue,omitempty"`
	StopReason string          `json:"stopReason,omitempty"`
	Decision   string          `json:"decision,omitempty"`
	Reason     string          `json:"reason,omitempty"`
	Output     string          `json:"output,omitempty"`
	Result     object          `json:"modifiedResult,omitempty"`
}

type specificOutput struct {
	Event  string          `json:"hookEventName"`
	Input  object          `json:"updatedInput,omitempty"`
	Output json.RawMessage `json:"updatedToolOutput,omitempty"`
	Tail   *toolCall       `json:"tailToolCallRequest,omitempty"`
}

// Answer returns what to print for the event in input. On any fault, and unless
// args is one known agent, that is the reply that changes nothing.
func Answer(p *pipeline.Pipeline, args []string, input io.Reader) (answer []byte) {
	if slices.Contains(args, "gemini") || slices.Contains(args, "cursor") {
		answer = []byte("{}\n")
	}
	defer func() { _ = recover() }()
	data, err := io.ReadAll(io.LimitReader(input, maxInputBytes))
	_, _ = io.Copy(io.Discard, input) // a host may count a broken pipe as a failed hook
	var e event
	if err != nil || json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &e) != nil {
		return answer
	}
	h := handler{p, e}
	p.RanIn(e.Dir)
	p.Ledger = p.Ledger.For(cmp.Or(p.Settings.Session, e.Session))
	switch e.Name {
	case "PreCompact", "PostCompact", "PreCompress", "preCompact", "SessionStart":
		h.forget()
		if e.Name == "SessionStart" && slices.Contains(args, "claude") {
			h.Memory.Watch(e.Session)
		}
		return answer
	case "SubagentStart":
		h.Memory.SubagentStarted(e.Session, e.Agent)
		return answer
	case "SubagentStop":
		h.Memory.SubagentStopped(e.Session, e.Agent)
		return answer
	}
	var r *reply
	switch strings.Join(args, " ") {
	case "claude":
		r = h.claude()
	case "codex":
		r = h.codex()
	case "gemini":
		r = h.gemini()
	case "opencode":
		r = h.openCode()
	case "copilot":
		r = h.copilot(data)
	}
	if r == nil {
		return answer
	}
	return append(encode(r), '\n')
}

type handler struct {
	*pipeline.Pipeline
	event
}

// forget also covers PLEAT_SESSION, under which pleat wrap remembers.
func (h handler) forget() {
	h.Memory.Forget(h.Session)
	h.Memory.Forget(dedup.AtEntry(h.Session).Conversation)
	h.Memory.Forget(h.Settings.Session)
}

func encode[T *reply | string | object | []object](value T) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // these types always encode
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}
