package hook

import (
	"encoding/json"
	"strings"

	"github.com/pleat/pleat/internal/agent/host"
)

// openCode answers the plugin that pleat installs, which words its events as the other hosts do.
func (h handler) openCode() *reply {
	var response struct {
		Output string `json:"output"`
		Exit   *int   `json:"exit"`
		File   string `json:"output_path"`
		Cut    bool   `json:"truncated"`
	}
	if h.Name != "PostToolUse" || h.Tool != "bash" || json.Unmarshal(h.Response, &response) != nil {
		return nil
	}
	h.Host = host.OpenCode
	h.knowReader()
	// A run without a status ends in the host's note on why it was stopped.
	text, note := response.Output, ""
	if i := strings.LastIndex(text, "\n\n<shell_metadata>\n"); i >= 0 && response.Exit == nil {
		text, note = text[:i], text[i:]
	}
	text, change := h.show(output{
		text: text, file: response.File, cut: response.Cut && response.File == "", exit: response.Exit,
		doubt: "OpenCode may have missed the end", // it stops reading when the command exits
	})
	if change == untouched {
		return nil
	}
	return &reply{Output: text + note}
}
