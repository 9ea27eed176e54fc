package hook

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/pleat/pleat/internal/agent/host"
	"github.com/pleat/pleat/internal/app/dedup"
)

func (h handler) gemini() *reply {
	var response struct {
		Content string `json:"llmContent"`
	}
	if h.Name != "AfterTool" || h.Tool != "run_shell_command" || json.Unmarshal(h.Response, &response) != nil {
		return nil
	}
	head, o, tail, ok := splitGemini(response.Content)
	if !ok {
		return nil
	}
	h.Host, h.Reader = host.Gemini, dedup.Reader{}
	text, change := h.show(o)
	if change == untouched {
		return nil
	}
	// Tidying could join a closing tag that colour codes had hidden from the host's own escape.
	text = strings.ReplaceAll(strings.TrimSuffix(text, "\n"), geminiClose, "&lt;/untrusted_context&gt;")
	if call := h.viaReadFile(head + text + tail); call != nil {
		return &reply{Specific: &specificOutput{Event: h.Name, Tail: call}}
	}
	const note = "[pleat: not an error; the command did run, so do not run it again. Its result follows.]\n"
	return &reply{Decision: "deny", Reason: note + head + text + tail}
}

const geminiClose = "</untrusted_context>"

// splitGemini parts a command's output from the host's tags and status lines round it.
func splitGemini(content string) (head string, o output, tail string, ok bool) {
	head, body, ok := strings.Cut(content, "Output: ")
	if tag := strings.TrimSpace(head); !ok || tag != "" && (!strings.HasPrefix(tag, "<untrusted_context") || strings.Contains(tag, "\n")) {
		return "", o, "", false
	}
	o = output{text: strings.TrimSuffix(strings.TrimRight(body, "\n"), "\n"+geminiClose), exit: new(0)}
	// Each status line comes once at most, and in this order from the end.
	for _, name := range []string{"Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: "} {
		start := strings.LastIndexByte(o.text, '\n')
		value, found := strings.CutPrefix(o.text[start+1:], name)
		if !found || start < 0 {
			continue
		}
		o.text = o.text[:start]
		if name == "Signal: " {
			o.exit = nil
		}
		if status, err := strconv.Atoi(value); err == nil && name == "Exit Code: " {
			o.exit = &status
		}
	}
	return head + "Output: ", o, body[len(o.text):], true
}
