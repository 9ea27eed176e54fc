package hook

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/pleat/pleat/internal/agent/host"
	"github.com/pleat/pleat/internal/agent/own"
)

const statusNote = "[pleat: exit status "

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
	// OpenCode leaves the model to tell a failure from the output, of which it now has only a part.
	if exit := response.Exit; exit != nil && *exit != 0 && own.EndsInBanner(text) && !strings.Contains(text, statusNote) &&
		own.ShareOf(field[string](h.Input, "command")) != own.All {
		text = fmt.Sprintf("%s\n%s%d]\n", strings.TrimSuffix(text, "\n"), statusNote, *exit)
	} else if change == untouched {
		return nil
	}
	return &reply{Output: text + note}
}
