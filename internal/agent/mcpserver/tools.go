package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/app/expand"
	"github.com/pleat/pleat/internal/app/stash"
)

const expandTool = "expand_ref"

// addTools words the schemas by hand, and briefly: the agent pays for them on every request.
func (s *server) addTools() {
	add(s, expandTool, "Read a stashed output by the ref in its [pleat:…] banner, instead of running the command again. Prints N:text lines; with only a ref, an outline.", `{
		"ref": {"type": "string"},
		"lines": {"type": "string", "description": "A-B[,C-D]"},
		"grep": {"type": "array", "items": {"type": "string"}, "description": "regular expressions"},
		"prompt": {"type": "array", "items": {"type": "string"}, "description": "questions in plain words"},
		"jq": {"type": "string", "description": "jq filter, for JSON"},
		"ignore_case": {"type": "boolean"},
		"fixed": {"type": "boolean", "description": "grep for literal text"},
		"count": {"type": "boolean"},
		"context": {"type": "integer", "description": "lines round a match"},
		"before": {"type": "integer"},
		"after": {"type": "integer"},
		"budget": {"type": "integer", "description": "most tokens to return"},
		"from": {"type": "integer", "description": "next page"},
		"page": {"type": "integer", "description": "next page"},
		"bytes": {"type": "string", "description": "next page"}}`, []string{"ref"}, s.Expand)
	add(s, "search", "Find which stashed outputs answer a question.", `{
		"question": {"type": "string"}, "limit": {"type": "integer"}, "budget": {"type": "integer"}}`, []string{"question"}, s.Search)
	add(s, "diff", "Compare two refs: which failures are new, gone or still there.", `{
		"old": {"type": "string"}, "new": {"type": "string"}, "budget": {"type": "integer"}}`, []string{"old", "new"}, s.Diff)
	add(s, "list_runs", "List recent stashed runs: ref, age, exit status, command.", `{"limit": {"type": "integer"}}`, nil, s.listRuns)
}

// nextCall words the request for a next page.
func nextCall(r expand.Request) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(r) // strings and numbers always encode
	return expandTool + " " + strings.TrimSpace(out.String())
}

type listRequest struct {
	Limit int `json:"limit"`
}

func (s *server) listRuns(_ context.Context, r listRequest) (expand.Reply, error) {
	const usual, most = 10, 100
	if r.Limit <= 0 {
		r.Limit = usual
	}
	items, err := s.Stash.List()
	if err != nil || len(items) == 0 {
		return expand.Reply{Text: "The stash is empty.\n"}, err
	}
	// A run counts as a use, so the latest runs are among the blobs used last.
	type run struct {
		stash.Item
		cas.Run
	}
	var runs []run
	for _, item := range items[:min(len(items), 2*most)] {
		r := run{item, item.LastRun()}
		if r.Time.IsZero() {
			r.Time = item.LastUse
		}
		runs = append(runs, r)
	}
	slices.SortStableFunc(runs, func(a, b run) int { return b.Time.Compare(a.Time) })
	runs = runs[:min(len(runs), r.Limit, most)]
	var out strings.Builder
	for _, run := range runs {
		fmt.Fprintf(&out, "%s %s ago", run.Ref(), stash.Age(run.Time))
		if run.Exit != nil {
			fmt.Fprintf(&out, ", exit %d", *run.Exit)
		}
		fmt.Fprintf(&out, ": %s\n", stash.Describe(run.Run))
	}
	if older := len(items) - len(runs); older > 0 {
		fmt.Fprintf(&out, "[%d older]\n", older)
	}
	return expand.Reply{Found: true, Text: out.String()}, nil
}
