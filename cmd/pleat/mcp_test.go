//go:build unix

package main

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestMCPServer(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	display, err := s.command("wrap", "--", "seq", "50000").Output()
	s.check(err)
	ref := regexp.MustCompile(`expand-ref (\w+)`).FindStringSubmatch(string(display))[1]
	server := s.command("mcp")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
	s.check(err)

	if !strings.Contains(session.InitializeResult().Instructions, "expand_ref") {
		t.Error("the server sent no instructions")
	}
	listed, err := session.ListTools(t.Context(), nil)
	s.check(err)
	schemas, err := json.Marshal(listed.Tools)
	s.check(err)
	t.Logf("the tools take %d bytes", len(schemas))
	if len(schemas) >= 3000 || strings.Count(string(schemas), `"readOnlyHint":true`) != len(listed.Tools) ||
		regexp.MustCompile(`"(path|file|command|cmd)":`).Match(schemas) {
		t.Errorf("the tools must be small, read-only and take no path or command: %s", schemas)
	}

	call := func(tool, arguments string) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(strings.ReplaceAll(arguments, "REF", ref))})
		s.check(err)
		return map[bool]string{true: "ERROR "}[result.IsError] + result.Content[0].(*mcp.TextContent).Text
	}
	for _, c := range [][3]string{
		{"expand_ref", `{"ref": "§ref:REF§", "lines": "777"}`, "777:777\n"},
		{"expand_ref", `{"ref": "REF", "grep": "^4242$", "prompt": ""}`, "4242:4242\n"},
		{"expand_ref", `{"ref": "../../x"}`, `ERROR "../../x" is not a hash`},
		{"expand_ref", `{"ref": "REF", "raw": true}`, `ERROR there is no argument "raw"; use after,`},
		{"expand_ref", `{"ref": "REF", "budget": "lots"}`, "ERROR budget has the wrong type; give it as integer"},
		{"expand_ref", `{"ref": "REF", "lines": 5}`, "5:5\n"},
		{"expand_ref", `{"ref": "REF", "lines": 5.0, "budget": "300", "page": null}`, "5:5\n"},
		{"expand_ref", `{"ref": "REF", "grep": [49999], "before": "1", "after": 1.0, "fixed": "True"}`, "49998:49998\n49999:49999\n50000:50000\n"},
		{"expand_ref", `{"ref": "REF", "grep": 49999, "page": 1}`, "49999:49999\n"},
		{"expand_ref", `{"ref": "REF", "grep": "7", "context": 1.5}`, "ERROR context has the wrong type"},
		{"expand_ref", `{}`, "ERROR ref is missing"},
		{"expand_ref", `{"ref": "REF", "count": true}`, `ERROR "count" and "from" need a pattern; add "grep":"PAT"`},
		{"expand_ref", `{"ref": "REF", "grep": "^7$", "lines": "9-"}`, `[pleat: no match; without "lines" it finds`},
		{"list_runs", `{}`, ref + " "},
	} {
		if got := call(c[0], c[1]); !strings.HasPrefix(got, c[2]) {
			t.Errorf("%s: got %q, want %q", c[1], got, c[2])
		}
	}

	// The call that a page suggests gives the next line. No budget takes a page past the host's limit.
	for _, first := range []string{
		`{"ref": "REF", "lines": "1-900", "budget": 300}`, `{"ref": "REF", "grep": ["."], "budget": 300}`,
		`{"ref": "REF", "lines": "1-", "budget": 900000}`, `{"ref": "REF", "grep": ["."], "budget": 900000}`,
	} {
		page := call("expand_ref", first)
		if len(page) > 36_000 || strings.Count(page, "\n") > 2_000 {
			t.Errorf("%s gives %d bytes in %d lines", first, len(page), strings.Count(page, "\n"))
		}
		next := regexp.MustCompile(`(\d+)\n.*\nexpand_ref (\{.*\})`).FindStringSubmatch(page)
		if next == nil {
			t.Fatalf("no next page in %q", page)
		}
		last, _ := strconv.Atoi(next[1])
		if got := call("expand_ref", next[2]); !strings.HasPrefix(got, strconv.Itoa(last+1)+":") {
			t.Errorf("after line %d, %s gives %.40q", last, next[2], got)
		}
	}

	if err := session.Close(); err != nil || !server.ProcessState.Success() {
		t.Errorf("closing stdin: %v, %v", err, server.ProcessState)
	}
	if gain, _ := s.command("gain", "--json").Output(); !strings.Contains(string(gain), `"folds":1,"folds_expanded":1,"passthrough_inflated":0,"expansions":15,`) {
		t.Errorf("the ledger says %s", gain)
	}
}
