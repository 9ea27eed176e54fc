package hook

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/app/ledger"
	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/internal/testkit/fakesecret"
)

type fields = map[string]any

// A host calls the hook as an agent does: with a new pipeline each time, over one stash.
type harness struct {
	testing.TB
	settings *settings.Settings
}

func newHost(t testing.TB) harness {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	const limit = 1 << 24
	return harness{t, &settings.Settings{
		StashDir: t.TempDir(), StashLimits: cas.Limits{MaxBlobBytes: limit}, MaxStdoutBytes: limit, MaxStderrBytes: limit, SessionTTL: time.Hour,
	}}
}

func marshal(event fields) string {
	data, _ := json.Marshal(event)
	return string(data)
}

func (h harness) send(agent string, event fields) string {
	return string(Answer(pipeline.New(h.settings), []string{agent}, strings.NewReader(marshal(event))))
}

// stashed returns the blob behind the banner in answer.
func (h harness) stashed(answer string) string {
	h.Helper()
	match := regexp.MustCompile(`expand-ref ([0-9a-f]{12})`).FindStringSubmatch(answer)
	if match == nil {
		h.Fatalf("no ref in %.300q", answer)
	}
	blob, err := pipeline.New(h.settings).Stash.Get(match[1])
	if err != nil {
		h.Fatal(err)
	}
	return string(blob.Data)
}

func (h harness) expect(answer string, parts ...string) {
	h.Helper()
	for _, part := range parts {
		if part, absent := strings.CutPrefix(part, "!"); strings.Contains(answer, part) == absent {
			h.Errorf("%q present: %v, in %.600s", part, absent, answer)
		}
	}
}

func steps(n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, "step %d of the job\n", i)
	}
	return out.String()
}

var noisy = steps(2000) + "error: no rule for x\n" + steps(2000) + "the end"

func bash(command string, response any) fields {
	return fields{"hook_event_name": "PostToolUse", "session_id": "s1", "tool_name": "Bash", "tool_input": fields{"command": command}, "tool_response": response}
}

func with(event fields, name string, value any) fields {
	event[name] = value
	return event
}

func gemini(content string) fields {
	return with(with(bash("./job", fields{"llmContent": content}), "hook_event_name", "AfterTool"), "tool_name", "run_shell_command")
}

func TestClaudeKeepsTheFieldsItDoesNotChange(t *testing.T) {
	h := newHost(t)
	answer := h.send("claude", bash("./job", fields{"stdout": noisy, "stderr": "note", "future": []int{1}}))
	h.expect(answer, `"future":[1]`, `"stderr":"note"`, "no rule for x", "!step 1000 ", "!ecision")
	if h.stashed(answer) != noisy {
		t.Error("the stash does not hold the output")
	}
}

func TestClaudeReadsTheWholeOfASpilledOutput(t *testing.T) {
	h := newHost(t)
	path := filepath.Join(t.TempDir(), "result.txt")
	event := bash("./job", fields{"stdout": noisy[:30000], "persistedOutputPath": path, "persistedOutputSize": len(noisy)})
	if answer := h.send("claude", event); answer != "" {
		t.Errorf("a part must not pass for the whole: %.200s", answer)
	}
	if err := os.WriteFile(path, []byte(noisy), 0o600); err != nil {
		t.Fatal(err)
	}
	answer := h.send("claude", event)
	h.expect(answer, "the end", "!persisted")
	if h.stashed(answer) != noisy {
		t.Error("the stash does not hold the file")
	}
}

func TestWhatIsLeftAlone(t *testing.T) {
	h := newHost(t)
	long := func(name string, value any) fields { return with(fields{"stdout": noisy}, name, value) }
	plain := func() fields { return bash("./job", fields{"stdout": noisy}) }
	for name, event := range map[string]fields{
		"a small output":      bash("echo hi", fields{"stdout": "hi"}),
		"an image":            bash("./job", long("isImage", true)),
		"a background task":   bash("./job", long("backgroundTaskId", "b1")),
		"an interruption":     bash("./job", long("interrupted", true)),
		"another shape":       bash("./job", noisy),
		"the Read tool":       with(plain(), "tool_name", "Read"),
		"a failure":           with(plain(), "hook_event_name", "PostToolUseFailure"),
		"Cursor":              with(plain(), "cursor_version", "2.0"),
		"an expansion":        bash("pleat expand-ref 7c1e09b4d2aa --lines 1-900", fields{"stdout": noisy}),
		"one in a pipe":       bash("cd a && '/my tools/pleat' expand-ref 7c1e09b4d2aa --raw | sort", fields{"stdout": noisy}),
		"one behind timeout":  bash("timeout 9 pleat expand-ref 7c1e09b4d2aa --raw", fields{"stdout": noisy}),
		"pleat in a script":   bash("./job", fields{"stdout": noisy + "\n[pleat:fold complete output: pleat expand-ref 7c1e09b4d2aa]\ndone"}),
		"a push, before":      with(bash("git push origin", nil), "hook_event_name", "PreToolUse"),
		"a background build":  with(with(bash("", nil), "tool_input", fields{"command": "go test", "run_in_background": true}), "hook_event_name", "PreToolUse"),
		"a permission prompt": with(plain(), "hook_event_name", "PermissionRequest"),
	} {
		if answer := h.send("claude", event); answer != "" {
			t.Errorf("%s: %.200s", name, answer)
		}
	}
	h.expect(h.send("claude", bash("echo pleat; ls pleat", fields{"stdout": noisy})), "expand-ref")
}

func TestSecretsAreMaskedOnEveryPath(t *testing.T) {
	h := newHost(t)
	secret := fakesecret.New(1).GitHubToken()
	for _, command := range []string{
		"env", "pleat stash ls; env", "pleat wrap -- make && cat .env", "pleat run exec --name a --workspace . -- cat .env",
		"cd a && /opt/pleat run --name a exec -- cat .env", "pleat $verb exec -- cat .env", "pleat run exec -- sh -c 'pleat wrap make; env'",
	} {
		h.expect(h.send("claude", bash(command, fields{"stdout": "", "stderr": "T=" + secret})), `"T=<redacted>\n[pleat: 1 value masked`, "!"+secret)
	}
	if answer := h.send("claude", bash("pleat output retrieve $hash --raw", fields{"stdout": secret})); answer != "" {
		t.Errorf("exact bytes were asked for: %s", answer)
	}
	h.settings.StashDir = filepath.Join(os.DevNull, "stash")
	t.Setenv("TMPDIR", h.settings.StashDir)
	h.expect(h.send("claude", bash("./job", fields{"stdout": secret + "\n" + noisy})), "step 1000 ", "!expand-ref", "!"+secret)
}

func TestAPointerGoesOnlyToWhoHasTheOutput(t *testing.T) {
	h := newHost(t)
	poll := func() fields { return bash("./status", fields{"stdout": steps(20)}) }
	for i, step := range []struct {
		event   fields
		pointer bool
	}{
		{with(poll(), "tool_use_id", "t1"), false},
		{with(poll(), "tool_use_id", "t1"), false}, // a second hook, on the same call
		{with(poll(), "tool_use_id", "t2"), true},
		{with(poll(), "agent_id", "a1"), false},
		{with(poll(), "agent_id", "a1"), true},
		{with(poll(), "session_id", "s2"), false},
		{with(poll(), "session_id", ""), false},
		{with(poll(), "session_id", ""), false},
		{bash("diff a b", fields{"stdout": steps(20), "returnCodeInterpretation": "Files differ"}), false},
		{fields{"hook_event_name": "SessionStart", "source": "compact", "session_id": "s1"}, false},
		{poll(), false},
		{with(poll(), "agent_id", "a1"), false},
		{with(poll(), "session_id", "s2"), true},
	} {
		answer := h.send("claude", step.event)
		if (answer != "") != step.pointer || step.pointer && (h.stashed(answer) != steps(20) || !strings.Contains(answer, "exit 0")) {
			t.Errorf("step %d: %q", i, answer)
		}
	}
}

func TestAnOutputIsNotUnchangedAfterARunThatGotNoDisplay(t *testing.T) {
	poll := func() fields { return bash("./status", fields{"stdout": steps(20)}) }
	for name, between := range map[string]fields{
		"a failure":       with(with(bash("./status", nil), "hook_event_name", "PostToolUseFailure"), "error", "Exit code 1"),
		"no output":       bash("./status", fields{"stdout": ""}),
		"an interruption": bash("./status", fields{"stdout": "step", "interrupted": true}),
		"a banner":        bash("./status", fields{"stdout": "[pleat:fold complete output: pleat expand-ref 7c1e09b4d2aa]"}),
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t)
			h.send("claude", poll())
			if answer := h.send("claude", between); answer != "" {
				t.Errorf("got %s", answer)
			}
			h.expect(h.send("claude", poll()), "[pleat:repeat ", "!unchanged")
			h.expect(h.send("claude", poll()), "[pleat:unchanged ")
		})
	}
}

func TestCodexSaysThatTheStatusIsUnknown(t *testing.T) {
	h := newHost(t)
	for range 2 {
		h.expect(h.send("codex", bash("./job", noisy)), `"continue":false`, "status is unknown", "no rule for x", "!decision", "!§")
	}
	if answer := h.send("codex", bash("./job", "Warning: truncated output (original token count: 31229)\n"+noisy)); answer != "" {
		t.Errorf("a part must not pass for the whole: %.200s", answer)
	}
}

func TestGeminiKeepsItsTagsAndStatusLines(t *testing.T) {
	h := newHost(t)
	const head, tail = "<untrusted_context source=\"shell\">\nOutput: ", "\nExit Code: 2\nProcess Group PGID: 77\n</untrusted_context>"
	var got reply
	if err := json.Unmarshal([]byte(h.send("gemini", gemini(head+noisy+tail))), &got); err != nil {
		t.Fatal(err)
	}
	h.expect(got.Reason, "did run", "\n"+head+"step 0", "no rule for x", "]"+tail)
	if got.Decision != "deny" || h.stashed(got.Reason) != noisy {
		t.Errorf("decision %q, or the stash holds more than the output", got.Decision)
	}
	for _, content := range []string{head + "hi" + tail, "Command was cancelled.\nOutput: " + noisy} {
		if answer := h.send("gemini", gemini(content)); answer != "{}\n" {
			t.Errorf("%.40q: %.200s", content, answer)
		}
	}
}

func TestOpenCodeKeepsTheNoteOnATimeout(t *testing.T) {
	h := newHost(t)
	event := with(bash("./job", fields{"output": noisy + "\n\n<shell_metadata>\ntimed out\n</shell_metadata>"}), "tool_name", "bash")
	answer := h.send("opencode", event)
	h.expect(answer, `timed out\n</shell_metadata>"}`)
	if h.stashed(answer) != noisy {
		t.Error("the stash holds more than the output")
	}
}

func TestAHookThatMaySeeOnlyAPartNeverCallsItComplete(t *testing.T) {
	for agent, event := range map[string]fields{
		"codex":    bash("./job", noisy),
		"opencode": with(bash("./job", fields{"output": noisy, "exit": 1}), "tool_name", "bash"),
	} {
		h := newHost(t)
		answer := h.send(agent, event)
		h.expect(answer, "no rule for x", " may have ", "!complete")
		if rows, _, _ := pipeline.New(h.settings).Stash.Recent(0); len(rows) != 1 || rows[0].Run.State != cas.Relayed {
			t.Errorf("%s stashed %+v", agent, rows)
		}
	}
}

func TestHookBooksUnderItsConversation(t *testing.T) {
	h := newHost(t)
	h.send("claude", bash("./job", fields{"stdout": noisy}))
	if entries, _ := ledger.In(h.settings.StashDir).Entries(); len(ledger.Named("s1").Entries(entries)) != 1 {
		t.Errorf("booked %+v", entries)
	}
}

func TestClaudeFoldsAndRedactsOtherServersResults(t *testing.T) {
	h := newHost(t)
	secret := fakesecret.New(1).GitHubToken()
	text := func(text string) fields { return fields{"type": "text", "text": text} }
	result := func(tool string, response any) string {
		return h.send("claude", with(bash("pleat is an argument here", response), "tool_name", tool))
	}
	image := fields{"type": "image", "source": fields{"data": secret + "AA=="}}
	answer := result("mcp__ci__logs", []fields{text(steps(9)), text(noisy), image, text("one"), text("two")})
	h.expect(answer, "no rule for x", "!step 1000 ", marshal(image)+`,{"text":"one","type":"text"},{"text":"two","type":"text"}]`)
	if h.stashed(answer) != steps(9)+"\n"+noisy {
		t.Error("the stash does not hold the text")
	}
	h.expect(result("mcp__ci__logs", secret+"\n"+noisy), `"updatedToolOutput":"`, "expand-ref", "!"+secret)
	h.expect(result("mcp__ci__logs", []fields{text("token " + secret)}), `[{"text":"token <redacted>\n[pleat: 1 value masked`)
	for name, answer := range map[string]string{
		"a small result":     result("mcp__ci__logs", []fields{text(steps(20))}),
		"the same again":     result("mcp__ci__logs", []fields{text(steps(20))}),
		"another shape":      result("mcp__ci__logs", fields{"rows": noisy}),
		"pleat's own":        result("mcp__pleat__search", []fields{text(noisy)}),
		"its own in plugin":  result("mcp__plugin_kit_pleat__diff", []fields{text(noisy)}),
		"its own, renamed":   result("mcp__stash__expand_ref", []fields{text(noisy)}),
		"a tool of the host": result("WebFetch", noisy),
	} {
		if answer != "" {
			t.Errorf("%s: %.200s", name, answer)
		}
	}
}

func TestClaudeReadsASavedResultOnlyFromItsOwnFolder(t *testing.T) {
	h, dir := newHost(t), t.TempDir()
	results := filepath.Join(dir, "s1", "tool-results")
	if err := os.MkdirAll(results, 0o700); err != nil {
		t.Fatal(err)
	}
	for file, read := range map[string]bool{results + "/a.txt": true, dir + "/b.txt": false, results + "/../c.txt": false} {
		if err := os.WriteFile(file, []byte(noisy), 0o600); err != nil {
			t.Fatal(err)
		}
		note := "Error: result (9 characters) exceeds maximum allowed tokens. Output has been saved to " + filepath.FromSlash(file) + ".\nFormat: Plain text\n"
		answer := h.send("claude", with(with(bash("", note), "tool_name", "mcp__ci__logs"), "transcript_path", filepath.Join(dir, "s1.jsonl")))
		if read != (answer != "") || read && h.stashed(answer) != noisy {
			t.Errorf("%s: %.200s", file, answer)
		}
	}
}

func TestAPanicChangesNothing(t *testing.T) {
	p := pipeline.New(newHost(t).settings)
	p.OnStashed = []func(stash.Location){func(stash.Location) { panic("fault") }}
	if answer := Answer(p, []string{"gemini"}, strings.NewReader(marshal(gemini("Output: "+noisy)))); string(answer) != "{}\n" {
		t.Errorf("got %.200s", answer)
	}
}

func FuzzAnswer(f *testing.F) {
	h := newHost(f)
	h.settings.Threshold = 100
	for _, event := range []fields{
		bash("go test", fields{"stdout": steps(40), "stderr": "x"}), bash("a | b", steps(40)), gemini("Output: a\nExit Code: 1"),
		with(bash("go test", nil), "hook_event_name", "PreToolUse"), with(bash("x", fields{"output": steps(40), "exit": 1}), "tool_name", "bash"),
		with(bash("x", []fields{{"type": "text", "text": steps(40)}, nil}), "tool_name", "mcp__ci__logs"),
	} {
		f.Add([]byte(marshal(event)))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		var e event
		if json.Unmarshal(input, &e) != nil || strings.Contains(strings.ToLower(string(e.Response)), "path") {
			return
		}
		// The handlers are called bare, as Answer would hide a panic.
		h := handler{pipeline.New(h.settings), e}
		for _, r := range []*reply{h.claude(), h.codex(), h.gemini(), h.openCode()} {
			if r != nil && (!json.Valid(encode(r)) || r.Decision != "" && e.Name != "AfterTool") {
				t.Errorf("got %s", encode(r))
			}
		}
	})
}
