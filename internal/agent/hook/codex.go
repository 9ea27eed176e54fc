package hook

import (
	"encoding/json"
	"strings"

	"github.com/pleat/pleat/internal/agent/host"
	"github.com/pleat/pleat/internal/app/dedup"
)

func (h handler) codex() *reply {
	var text string
	if h.Name != "PostToolUse" || h.Tool != "Bash" || json.Unmarshal(h.Response, &text) != nil {
		return nil
	}
	h.Host, h.Reader = host.Codex, dedup.Reader{}
	cut := strings.HasPrefix(text, "Warning: truncated output")
	// Of a command that it has polled, Codex passes on the last part alone, and nothing marks that.
	text, change := h.show(output{text: text, cut: cut, doubt: "Codex may have kept back the start"})
	if change == untouched {
		return nil
	}
	const note = "[pleat: the command ran; its exit status is unknown, as Codex does not pass it to hooks]\n"
	return &reply{Continue: new(false), StopReason: "output folded by pleat", Reason: note + text}
}
