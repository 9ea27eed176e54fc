package expand

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/internal/ask/question"
	"github.com/pleat/pleat/internal/ask/terms"
	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/query"
)

// A SearchRequest asks a question of the whole stash.
type SearchRequest struct {
	Question string `json:"question"`
	// Limit is the most blobs to list; 5 by default.
	Limit  int          `json:"limit,omitempty"`
	Budget query.Tokens `json:"budget,omitempty"`
}

// A Hit is a blob that a search found.
type Hit struct {
	Ref         cas.Ref      `json:"ref"`
	Run         cas.Run      `json:"run,omitzero"`
	ThisProject bool         `json:"this_project"`
	Lines       []query.Line `json:"lines"`
}

// Search finds the blobs that answer a question, this project's first.
func (s Service) Search(ctx context.Context, r SearchRequest) (Reply, error) {
	if r.Limit < 0 || r.Budget < 0 {
		return Reply{}, errors.New("a limit or budget cannot be negative")
	}
	deadline := time.Now().Add(s.Settings.SearchTimeout)
	items, err := s.Stash.List()
	if err != nil {
		return Reply{}, err
	}
	blobs := make([]index.Blob, len(items))
	for i, item := range items {
		blobs[i] = index.Blob(item.Location)
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	words := s.wordModel()
	runs := runBook{project: projectDir(), read: map[index.Blob][]cas.Run{}}
	findings, err := query.Search(ctx, blobs, r.Question, query.SearchOptions{
		Limit: r.Limit, Budget: r.Budget, Deadline: deadline, Weigh: runs.weigher(r.Question), Prefer: runs.inProject,
		WordVectors: words.vectors,
	})
	if err != nil {
		return Reply{}, err
	}
	reply := Reply{Found: len(findings.Found) > 0}
	for _, found := range findings.Found {
		hit := Hit{Ref: found.Store.Ref(found.Digest), Lines: found.Lines}
		hit.Run, hit.ThisProject = runs.best(found.Blob)
		reply.Hits, reply.Text = append(reply.Hits, hit), reply.Text+hit.heading()+found.Text
	}
	if hits, text := s.searchRunning(r.Question, words.vectors, func() bool { return ctx.Err() != nil }); len(hits) > 0 {
		reply.Found, reply.Hits, reply.Text = true, append(hits, reply.Hits...), text+reply.Text
	}
	switch {
	case !reply.Found:
		reply.Notes = append(reply.Notes, "nothing relevant in "+render.Counted(len(blobs)-findings.Skipped-findings.Unread, "stashed outputs"))
	case findings.Others > 0:
		reply.Notes = append(reply.Notes, render.Counted(findings.Others, "more outputs")+" matched; raise --limit to list them")
	}
	reply.Notes = append(reply.Notes, words.notes(!reply.Found && len(blobs) > 0)...)
	if findings.Skipped > 0 {
		reply.Notes = append(reply.Notes, "skipped "+render.Counted(findings.Skipped, "outputs")+" with no index yet; search again to go on")
	}
	if findings.Unread > 0 {
		reply.Notes = append(reply.Notes, fmt.Sprintf("stopped after %s and skipped %s, last used %s ago or earlier; raise PLEAT_SEARCH_TIMEOUT to search them",
			s.Settings.SearchTimeout, render.Counted(findings.Unread, "outputs"), stash.Age(items[len(items)-findings.Unread].LastUse)))
	}
	return reply, nil
}

// A runBook reads the runs of each blob once.
type runBook struct {
	project string
	read    map[index.Blob][]cas.Run
}

// best returns the latest run of a blob in the project or, failing that, anywhere.
func (b runBook) best(blob index.Blob) (_ cas.Run, inProject bool) {
	runs, ok := b.read[blob]
	if !ok {
		runs = blob.Store.Runs(blob.Digest)
		b.read[blob] = runs
	}
	for _, run := range slices.Backward(runs) {
		if isInside(b.project, run.Dir) {
			return run, true
		}
	}
	if len(runs) == 0 {
		return cas.Run{}, false
	}
	return runs[len(runs)-1], false
}

func isInside(project, dir string) bool {
	relative, err := filepath.Rel(project, dir)
	return err == nil && filepath.IsLocal(relative)
}

func (b runBook) inProject(blob index.Blob) bool {
	_, here := b.best(blob)
	return here
}

// weigher favours a run whose command the question names and, if it asks about
// failure, one that did not succeed.
func (b runBook) weigher(text string) func(index.Blob) float64 {
	words := func(text string) []string {
		return slices.Compact(slices.Sorted(terms.Identifiers(strings.ToLower(text))))
	}
	asked, aboutFailure := words(text), question.Parse(text).AboutFailure
	return func(blob index.Blob) float64 {
		run, _ := b.best(blob)
		weight := 1.0
		for _, word := range words(strings.Join(run.Command[:min(len(run.Command), 3)], " ")) {
			if len(word) > 1 && slices.Contains(asked, word) && weight < 2 {
				weight *= rank.NamedCommand.Value
			}
		}
		if aboutFailure && run.Exit != nil && *run.Exit == 0 {
			weight *= rank.PassedRun.Value
		}
		return weight
	}
}

func (h Hit) heading() string {
	var facts []string
	if h.Run.Exit != nil {
		facts = append(facts, fmt.Sprintf("exit %d", *h.Run.Exit))
	}
	if h.Run.State != "" {
		facts = append(facts, string(h.Run.State))
	}
	if !h.Run.Time.IsZero() {
		facts = append(facts, stash.Age(h.Run.Time)+" ago")
	}
	if h.Run.Dropped > 0 {
		facts = append(facts, "middle dropped at the capture limit")
	}
	if !h.ThisProject && h.Run.Dir != "" {
		facts = append(facts, fmt.Sprintf("in %q", h.Run.Dir))
	}
	return strings.TrimSuffix(fmt.Sprintf("## %s %s (%s)", h.Ref, stash.Describe(h.Run), strings.Join(facts, ", ")), " ()") + "\n"
}

// projectDir returns the root of the repository that holds the current folder, or that folder.
func projectDir() string {
	current, _ := os.Getwd()
	for dir := current; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return current
}
