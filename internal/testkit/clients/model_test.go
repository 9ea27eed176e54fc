//go:build linux

package clients

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"

	"github.com/itchyny/gojq"
)

// A call is a tool call. REF in its arguments stands for the first ref that the model was shown.
type call struct{ tool, arguments string }

// A dialect is one vendor's streaming API.
type dialect struct {
	// results is a jq filter that finds the tool results in a request.
	results string
	// events returns the reply that makes call number n or, if c is zero, ends the turn.
	events func(n int, c call) []string
}

// A model makes its calls one after another, and keeps what it was sent.
type model struct {
	url     string
	mutex   sync.Mutex
	request string
	results []string
	// history has every result in the order of arrival, those of subagents too.
	history []string
}

func (u *user) newModel(d dialect, calls ...call) *model {
	m := &model{}
	filter, err := gojq.Parse(d.results)
	if err != nil {
		u.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		body, _ := io.ReadAll(r.Body)
		var request map[string]any
		if json.Unmarshal(body, &request) != nil {
			http.NotFound(w, r)
			return
		}
		var next call
		// A request without tools is on the side, such as for a title.
		if tools, _ := request["tools"].([]any); len(tools) > 0 {
			m.request, m.results = string(body), nil
			for values := filter.Run(request); ; {
				value, ok := values.Next()
				if !ok {
					break
				}
				m.results = append(m.results, fmt.Sprint(value))
			}
			m.history = append(m.history, m.results[max(0, len(m.results)-1):]...)
			if len(m.results) < len(calls) {
				next = calls[len(m.results)]
				next.arguments = strings.ReplaceAll(next.arguments, "REF", refIn(strings.Join(m.results, "\n")))
			}
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range d.events(len(m.results), next) {
			var named struct{ Type string }
			if _ = json.Unmarshal([]byte(event), &named); named.Type != "" {
				_, _ = fmt.Fprintf(w, "event: %s\n", named.Type)
			}
			_, _ = fmt.Fprintf(w, "data: %s\n\n", event)
		}
	}))
	u.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// seen returns the model's last request, and the n tool results in it.
func (u *user) seen(m *model, n int) (request string, results []string) {
	u.Helper()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if len(m.results) != n {
		u.Fatalf("the model got %d results, want %d: %.300q", len(m.results), n, m.results)
	}
	return m.request, m.results
}

func refIn(text string) string {
	return strings.TrimPrefix(regexp.MustCompile(`expand-ref [0-9a-f]{12}`).FindString(text), "expand-ref ")
}

var openAIChat = dialect{
	results: `.messages[] | select(.role == "tool") | .content`,
	events: func(n int, c call) []string {
		delta, finish := `{"content":"done"}`, "stop"
		if c.tool != "" {
			delta = fmt.Sprintf(`{"tool_calls":[{"index":0,"id":"c%d","type":"function","function":{"name":%q,"arguments":%q}}]}`, n, c.tool, c.arguments)
			finish = "tool_calls"
		}
		return []string{fmt.Sprintf(`{"choices":[{"index":0,"delta":%s,"finish_reason":%q}]}`, delta, finish), "[DONE]"}
	},
}

var openAIResponses = dialect{
	results: `.input[] | select(.type == "function_call_output") | .output`,
	events: func(n int, c call) []string {
		item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"done"}]}`
		if c.tool != "" {
			name := fmt.Sprintf(`"name":%q`, c.tool)
			if namespace, tool, found := strings.Cut(c.tool, "."); found {
				name = fmt.Sprintf(`"namespace":%q,"name":%q`, namespace, tool)
			}
			item = fmt.Sprintf(`{"type":"function_call","call_id":"c%d",%s,"arguments":%q}`, n, name, c.arguments)
		}
		return []string{`{"type":"response.output_item.done","item":` + item + `}`, fmt.Sprintf(`{"type":"response.completed","response":{"id":"r%d"}}`, n)}
	},
}

var anthropicMessages = dialect{
	results: `.messages[].content | arrays | .[] | select(.type == "tool_result") | .content`,
	events: func(n int, c call) []string {
		block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":"done"}`, "end_turn"
		if c.tool != "" {
			block = fmt.Sprintf(`{"type":"tool_use","id":"c%d","name":%q,"input":{}}`, n, c.tool)
			delta, stop = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%q}`, c.arguments), "tool_use"
		}
		return []string{
			fmt.Sprintf(`{"type":"message_start","message":{"id":"m%d","type":"message","role":"assistant","model":"scripted","content":[],"usage":{"input_tokens":1,"output_tokens":1}}}`, n),
			`{"type":"content_block_start","index":0,"content_block":` + block + `}`,
			`{"type":"content_block_delta","index":0,"delta":` + delta + `}`,
			`{"type":"content_block_stop","index":0}`,
			fmt.Sprintf(`{"type":"message_delta","delta":{"stop_reason":%q},"usage":{"output_tokens":1}}`, stop),
			`{"type":"message_stop"}`,
		}
	},
}

var geminiContent = dialect{
	results: `.contents[].parts[].functionResponse | objects | .response`,
	events: func(_ int, c call) []string {
		part := `{"text":"done"}`
		if c.tool != "" {
			part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, c.tool, c.arguments)
		}
		return []string{`{"candidates":[{"content":{"role":"model","parts":[` + part + `]},"finishReason":"STOP"}]}`}
	},
}
