package hook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pleat/pleat/internal/agent/host"
	"github.com/pleat/pleat/internal/app/dedup"
)

// A copilotEvent holds the fields that Copilot CLI names in its own way.
type copilotEvent struct {
	Session string          `json:"sessionId"`
	Tool    string          `json:"toolName"`
	Input   json.RawMessage `json:"toolArgs"`
	Result  object          `json:"toolResult"`
}

func (h handler) copilot(data []byte) *reply {
	var e copilotEvent
	if json.Unmarshal(data, &e) != nil || e.Tool != "bash" && e.Tool != "read_bash" {
		return nil
	}
	// Its documentation gives the arguments as JSON in a string.
	if quoted := ""; json.Unmarshal(e.Input, &quoted) == nil {
		e.Input = []byte(quoted)
	}
	o, status, ok := splitCopilot(field[string](e.Result, "textResultForLlm"))
	if !ok || json.Unmarshal(e.Input, &h.Input) != nil {
		return nil
	}
	if e.Tool == "read_bash" {
		o.doubt = "Copilot CLI may have shown the start earlier"
	} else if o.exit == nil {
		o.doubt = "the command had not ended"
	}
	h.Host, h.Reader = host.Copilot, dedup.Reader{}
	h.Ledger = h.Ledger.For(cmp.Or(h.Settings.Session, e.Session))
	text, change := h.show(o)
	if change == untouched {
		return nil
	}
	e.Result["textResultForLlm"] = encode(strings.TrimSuffix(text, "\n") + "\n" + status)
	return &reply{Result: e.Result}
}

// splitCopilot parts a command's output from the host's last line, which gives its status.
func splitCopilot(text string) (o output, status string, ok bool) {
	start := strings.LastIndexByte(text, '\n') + 1
	o.text, status = text[:start], text[start:]
	if !strings.HasPrefix(status, "<") || !strings.Contains(status, "shellId") {
		return o, "", false
	}
	var id string
	var exit int
	if _, err := fmt.Sscanf(status, "<shellId: %s completed with exit code %d>", &id, &exit); err == nil {
		o.exit = &exit
	}
	// A command could print such a line too, so only a file with the host's kind of name is read.
	if first, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "Output too large to read at once") {
		_, o.file, _ = strings.Cut(first, "Saved to: ")
		if o.cut = !strings.Contains(filepath.Base(o.file), "-copilot-tool-output-"); o.cut {
			o.file = ""
		}
	}
	return o, status, true
}
