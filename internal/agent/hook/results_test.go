package hook

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (h harness) write(path, text string) string {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		h.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		h.Fatal(err)
	}
	return path
}

func TestGeminiReadsTheDisplayFromAFileUnlessThatCouldFail(t *testing.T) {
	const deny = "[[rule]]\ndecision = 'deny'\n"
	for name, c := range map[string]struct {
		transcript, file, text, output string
		viaFile                        bool
	}{
		"plain":                      {viaFile: true},
		"a rule for another tool":    {file: "policies/a.toml", text: deny + "toolName = 'run_shell_command'", viaFile: true},
		"a rule for a server":        {file: "policies/a.toml", text: deny + "toolName = '*'\nmcpName = 'x'", viaFile: true},
		"a rule for reads":           {file: "policies/a.toml", text: deny + "toolName = ['glob', 'read_file']"},
		"a rule for every tool":      {file: "policies/a.toml", text: deny + "toolName = '*'"},
		"a list of tools":            {file: "settings.json", text: `{"tools": {"core": ["run_shell_command"]}}`},
		"a subagent":                 {transcript: "parent"},
		"more lines than are read":   {output: strings.Repeat("a\n", 2100) + "password=k7Qx92Lmk7Qx92Lm"},
		"a longer line than is read": {output: strings.Repeat("a ", 1100) + "password=k7Qx92Lmk7Qx92Lm"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t)
			dir := filepath.Join(t.TempDir(), ".gemini")
			t.Setenv("GEMINI_CLI_HOME", filepath.Dir(dir))
			if c.file != "" {
				h.write(filepath.Join(dir, c.file), c.text)
			}
			if h.settings.FoldOff = c.output != ""; c.output == "" {
				c.output = noisy
			}
			event := with(gemini("Output: "+c.output+"\nExit Code: 2"), "transcript_path", filepath.Join(dir, "tmp", "p", "chats", c.transcript, "s.jsonl"))
			var got reply
			if err := json.Unmarshal([]byte(h.send("gemini", with(event, "cwd", t.TempDir()))), &got); err != nil || (got.Decision == "") != c.viaFile {
				t.Fatalf("got %.200v, %v", got.Decision, err)
			}
			if c.viaFile {
				shown, _ := os.ReadFile(got.Specific.Tail.Args["file_path"])
				h.expect(string(shown), "Output: step 0", "no rule for x", "]\nExit Code: 2", "!did run")
			}
		})
	}
}

func TestCopilotKeepsItsStatusLine(t *testing.T) {
	h := newHost(t)
	const status = "<shellId: 0 completed with exit code 2>"
	send := func(tool, text string) string {
		return h.send("copilot", fields{"toolName": tool, "toolArgs": `{"command":"./job"}`, "toolResult": fields{"resultType": "success", "textResultForLlm": text}})
	}
	preview := func(name string) string {
		return "Output too large to read at once (80 KB). Saved to: " + h.write(filepath.Join(t.TempDir(), name), noisy+"\n") + "\nPreview:\nstep 0\n" + status
	}
	for _, text := range []string{noisy + "\n" + status, preview("1-copilot-tool-output-2.txt")} {
		answer := send("bash", text)
		h.expect(answer, `{"modifiedResult":{"resultType":"success"`, "no rule for x", "complete output", `]\n`+status+`"`)
		if h.stashed(answer) != noisy+"\n" {
			t.Error("the stash does not hold just the output")
		}
	}
	h.expect(send("read_bash", noisy+"\n"+status), "no rule for x", "!complete output")
	for _, answer := range []string{send("bash", "hi\n"+status), send("bash", noisy), send("view", noisy+"\n"+status), send("bash", preview("notes.txt"))} {
		if answer != "" {
			t.Errorf("got %.200s", answer)
		}
	}
}

func TestADisplayOfTheShellEntryIsDeduplicated(t *testing.T) {
	h := newHost(t)
	for notes, repeats := range map[string]bool{"; complete output": true, "; 1 value masked; complete output": false, "; stopped; what was kept": false} {
		event := bash("./job", fields{"stdout": steps(40) + "[pleat:log 9 of 10 tokens folded" + notes + ": pleat expand-ref 7c1e09b4d2aa]"})
		if first, second := h.send("claude", event), h.send("claude", event); first != "" || strings.Contains(second, "§ref:7c1e09b4d2aa§") != repeats {
			t.Errorf("%s: got %q, then %q", notes, first, second)
		}
	}
}

func TestOpenCodeIsToldTheStatusOfAFoldedFailure(t *testing.T) {
	h := newHost(t)
	send := func(command, output string, exit int) string {
		return h.send("opencode", with(bash(command, fields{"output": output, "exit": exit}), "tool_name", "bash"))
	}
	const folded = "error\n[pleat:log 9 of 10 tokens folded; complete output: pleat expand-ref 7c1e09b4d2aa]\n"
	h.expect(send("./job", noisy, 2), `]\n[pleat: exit status 2]\n"`)
	h.expect(send("./job", folded, 2), `]\n[pleat: exit status 2]\n"`)
	if answers := send("./job", folded, 0) + send("./job", "short", 2) + send("./job", folded+"[pleat: exit status 2]\n", 2) + send("pleat search x", folded, 1); answers != "" {
		t.Errorf("got %s", answers)
	}
}
