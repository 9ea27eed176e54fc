package hook

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/pleat/pleat/internal/agent/host"
	"github.com/pleat/pleat/internal/agent/rewrite"
	"github.com/pleat/pleat/internal/app/dedup"
	"github.com/pleat/pleat/internal/app/self"
	"github.com/pleat/pleat/internal/shell"
)

func (h handler) claude() *reply {
	// Cursor runs Claude Code's hooks too, and gives their replies another meaning.
	if h.CursorVersion != nil {
		return nil
	}
	h.Host = host.Claude
	if h.Name == "PostToolUse" && isOtherServers(h.Tool) {
		h.Host, h.Reader = host.ClaudeMCP, dedup.Reader{} // a tool's name does not tell its calls apart
		return h.claudeMCPResult()
	} else if h.Tool != "Bash" {
		return nil
	}
	h.knowReader()
	switch h.Name {
	case "PostToolUse":
		return h.claudeResult()
	case "PostToolUseFailure":
		h.noteUnseen("", "stderr")
	case "PreToolUse":
		return h.claudeRewrite()
	}
	return nil
}

func (h handler) inBackground() bool { return field[bool](h.Input, "run_in_background") }

func (h handler) claudeResult() *reply {
	var response object
	if json.Unmarshal(h.Response, &response) != nil || field[*string](response, "stdout") == nil || h.inBackground() ||
		field[bool](response, "isImage") || field[bool](response, "interrupted") || field[string](response, "backgroundTaskId") != "" {
		h.noteUnseen("", "stderr")
		return nil
	}
	// The event means success, except where the host explains a status away, as for grep.
	exit := new(0)
	if field[string](response, "returnCodeInterpretation") != "" {
		exit = nil
	}
	stdout, outChange := h.show(output{
		text: field[string](response, "stdout"), file: field[string](response, "persistedOutputPath"), exit: exit,
	})
	stderr, errChange := h.show(output{text: field[string](response, "stderr"), stream: "stderr", exit: exit})
	if outChange == untouched && errChange == untouched {
		return nil
	}
	if outChange == displayed {
		// With these, the host would show its own preview of the file instead.
		delete(response, "persistedOutputPath")
		delete(response, "persistedOutputSize")
	}
	response["stdout"] = encode(stdout)
	if errChange != untouched {
		response["stderr"] = encode(stderr)
	}
	return &reply{Specific: &specificOutput{Event: h.Name, Output: encode(response)}}
}

// claudeRewrite sends no decision, so the new command meets the usual permission checks.
func (h handler) claudeRewrite() *reply {
	line := field[string](h.Input, "command")
	if h.inBackground() || !rewrite.Candidate(line) {
		return nil
	}
	home, homeErr := os.UserHomeDir()
	dir, dirErr := filepath.Abs(h.Dir)
	pleat, onPath, selfErr := self.Path()
	if homeErr != nil || dirErr != nil || selfErr != nil {
		return nil
	}
	if onPath {
		pleat = "pleat"
	}
	rules, err := rewrite.LoadRules(rewrite.SettingsFiles(home, dir)...)
	if err != nil {
		return nil
	}
	wrapped, ok := rewrite.Setting{
		Pleat: shell.Quote(filepath.ToSlash(pleat)), Rules: rules,
		NeverPrompts: h.PermissionMode == "bypassPermissions", IsProgram: rewrite.ProgramCheck(home, dir),
	}.Wrap(line)
	if !ok {
		return nil
	}
	h.Input["command"] = encode(wrapped)
	return &reply{Specific: &specificOutput{Event: h.Name, Input: h.Input}}
}
