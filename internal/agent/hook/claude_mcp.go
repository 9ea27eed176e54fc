package hook

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/pleat/pleat/fold"
)

// isOtherServers reports whether Claude Code's name for a tool, mcp__SERVER__TOOL,
// is that of an MCP server other than pleat's, which a user or a plugin may have renamed.
func isOtherServers(tool string) bool {
	rest, isMCP := strings.CutPrefix(tool, "mcp__")
	server, name, _ := strings.Cut(rest, "__")
	return isMCP && !strings.Contains(strings.ToLower(server), "pleat") && name != "expand_ref"
}

// claudeMCPResult folds and redacts the text that an MCP tool returned: one string, or a list of blocks.
func (h handler) claudeMCPResult() *reply {
	var result json.RawMessage
	var text string
	var blocks []object
	if json.Unmarshal(h.Response, &text) == nil {
		if shown, change := h.showMCP(h.savedResult(text)); change == displayed {
			result = encode(shown)
		} else if shown, change := h.showMCP(text); change != untouched {
			result = encode(shown)
		}
	} else if json.Unmarshal(h.Response, &blocks) == nil {
		if blocks, changed := h.showBlocks(blocks); changed {
			result = encode(blocks)
		}
	}
	if result == nil {
		return nil
	}
	return &reply{Specific: &specificOutput{Event: h.Name, Output: result}}
}

// leadingText takes adjacent blocks of text for one output, since a server may send a block a row.
func leadingText(blocks []object) (text string, count int) {
	var texts []string
	for _, block := range blocks {
		if field[string](block, "type") != "text" {
			break
		}
		texts = append(texts, field[string](block, "text"))
	}
	return strings.Join(texts, "\n"), len(texts)
}

func (h handler) showBlocks(blocks []object) (shown []object, changed bool) {
	for len(blocks) > 0 {
		text, count := leadingText(blocks)
		count = max(1, count)
		if text, change := h.showMCP(text); change != untouched {
			blocks[0]["text"] = encode(text)
			shown, changed = append(shown, blocks[0]), true
		} else {
			shown = append(shown, blocks[:count]...)
		}
		blocks = blocks[count:]
	}
	return shown, changed
}

// savedResult returns the result that Claude Code has moved to a file, if note says so.
// A server could write such a note too, so only the conversation's own folder counts.
func (h handler) savedResult(note string) string {
	sentence, format, _ := strings.Cut(note, ".\nFormat: ")
	_, file, found := strings.Cut(sentence, " exceeds maximum allowed tokens. Output has been saved to ")
	folder := filepath.Join(strings.TrimSuffix(h.Transcript, ".jsonl"), "tool-results")
	if !found || h.Transcript == "" || filepath.Dir(file) != folder {
		return ""
	}
	file = filepath.Clean(file)
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxInputBytes {
		return ""
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return ""
	}
	var blocks []object
	if strings.HasPrefix(format, "JSON array") && json.Unmarshal(data, &blocks) == nil {
		if text, count := leadingText(blocks); count == len(blocks) {
			return text
		}
	}
	return string(data)
}

func (h handler) showMCP(text string) (string, change) {
	if text == "" {
		return "", untouched
	}
	// The event means success.
	return h.display(output{text: text, exit: new(0)}, fold.Source{Command: []string{h.Tool}, Exit: new(0)})
}
