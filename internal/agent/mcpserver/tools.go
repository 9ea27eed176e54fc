package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/app/expand"
	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/query"
)

const expandTool = "expand_ref"

// addTools words the schemas by hand, and briefly: the agent pays for them on every request.
func (s *server) addTools() {
	add(s, expandTool, "Read a stashed output by the ref in its [pleat:…] banner, instead of running the command again. Prints N:text lines; with only a ref, an outline.", `{
		"ref": {"type": "string"},
		"lines": {"type": "string", "description": "A-B[,C-D]"},
		"grep": {"type": "array", "items": {"type": "string"}, "description": "regular expressions"},
		"prompt": {"type": "array", "items": {"type": "string"}, "description": "questions in plain words"},
		"failures": {"type": "boolean", "description": "list every failure, by cause"},
		"jq": {"type": "string", "description": "jq filter, for JSON"},
		"wait": {"type": "string", "description": "regular expression to await in a running command"},
		"timeout": {"type": "string", "description": "for wait; 50s"},
		"ignore_case": {"type": "boolean"},
		"fixed": {"type": "boolean", "description": "grep for literal text"},
		"count": {"type": "boolean"},
		"context": {"type": "integer", "description": "lines round a match"},
		"before": {"type": "integer"},
		"after": {"type": "integer"},
		"budget": {"type": "integer", "description": "most tokens to return"},
		"from": {"type": "integer", "description": "next page"},
		"page": {"type": "integer", "description": "next page"},
		"bytes": {"type": "string", "description": "next page"}}`, []string{"ref"}, s.expand)
	add(s, "search", "Find which stashed outputs answer a question.", `{
		"question": {"type": "string"}, "limit": {"type": "integer"}, "budget": {"type": "integer"}}`, []string{"question"}, s.search)
	add(s, "diff", "Compare two refs: which failures are new, gone or still there.", `{
		"old": {"type": "string"}, "new": {"type": "string"}, "budget": {"type": "integer"}, "page": {"type": "integer"}}`, []string{"old", "new"}, s.diff)
	add(s, "list_runs", "List recent stashed runs: ref, age, exit status, command.", `{"limit": {"type": "integer"}}`, nil, s.listRuns)
}

// expand waits less long than the command line does: Codex gives up on a call after a minute.
func (s *server) expand(ctx context.Context, r expand.Request) (expand.Reply, error) {
	if r.Wait != "" && r.Timeout == "" {
		r.Timeout = "50s"
	}
	return s.fitting(r.Budget, func(budget query.Tokens) (expand.Reply, error) {
		r.Budget = budget
		reply, err := s.Expand(ctx, r)
		if r.Wait != "" {
			r.Timeout = "0" // a second try need not wait again
		}
		return reply, err
	})
}

func (s *server) search(ctx context.Context, r expand.SearchRequest) (expand.Reply, error) {
	return s.fitting(r.Budget, func(budget query.Tokens) (expand.Reply, error) {
		r.Budget = budget
		return s.Search(ctx, r)
	})
}

func (s *server) diff(ctx context.Context, r expand.DiffRequest) (expand.Reply, error) {
	return s.fitting(r.Budget, func(budget query.Tokens) (expand.Reply, error) {
		r.Budget = budget
		return s.Diff(ctx, r)
	})
}

// fitting lowers the budget until the host will show the reply whole. The host would
// cut the middle or the end without a word, where a budget names the next page.
func (s *server) fitting(budget query.Tokens, answer func(query.Tokens) (expand.Reply, error)) (expand.Reply, error) {
	const tries, margin = 6, 0.9
	limit := rank.Bytes(s.Host.Bytes).Min(rank.Lines(s.Host.Lines))
	for range tries {
		reply, err := answer(budget)
		size := rank.SizeOf(reply.Render(asTools))
		if err != nil || size.Fits(limit) {
			return reply, err
		}
		spent := min(cmp.Or(budget, size.Tokens), size.Tokens)
		budget = max(1, query.Tokens(float64(spent)*margin*size.Share(limit)))
	}
	return expand.Reply{}, errors.New("the answer is too large for one reply; ask for less of it")
}

type listRequest struct {
	Limit int `json:"limit"`
}

func (s *server) listRuns(_ context.Context, r listRequest) (expand.Reply, error) {
	const usual, most = 10, 100
	if r.Limit <= 0 {
		r.Limit = usual
	}
	// A run counts as a use, so the latest runs are among the blobs used last.
	rows, older, err := s.Stash.Recent(2 * most)
	if err != nil || len(rows) == 0 {
		return expand.Reply{Text: "The stash is empty.\n"}, err
	}
	now := time.Now()
	timeOf := func(row stash.Listed) time.Time {
		if row.Run.State == cas.Running {
			return now
		}
		return cmp.Or(row.Run.Time, row.LastUse)
	}
	slices.SortStableFunc(rows, func(a, b stash.Listed) int { return timeOf(b).Compare(timeOf(a)) })
	listed := rows[:min(len(rows), r.Limit, most)]
	var out strings.Builder
	for _, row := range listed {
		run := row.Run
		fmt.Fprintf(&out, "%s %s ago", row.Ref, stash.Age(cmp.Or(run.Time, row.LastUse)))
		if run.State != "" {
			fmt.Fprintf(&out, ", %s", run.State)
		}
		if run.Exit != nil {
			fmt.Fprintf(&out, ", exit %d", *run.Exit)
		}
		fmt.Fprintf(&out, ": %s\n", stash.Describe(run))
	}
	if older += len(rows) - len(listed); older > 0 {
		fmt.Fprintf(&out, "[%d older]\n", older)
	}
	return expand.Reply{Found: true, Text: out.String()}, nil
}
