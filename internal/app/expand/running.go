package expand

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/query"
)

// cutNote warns that an output is not all that its command printed, or is "" if it is.
// That a command is still running is told by [Reply.New].
func cutNote(run cas.Run) string {
	var notes []string
	if run.State != cas.Running && run.State != "" {
		notes = append(notes, stash.Explain(run.State))
	}
	if run.Dropped > 0 {
		notes = append(notes, humanize.Bytes(uint64(run.Dropped))+" in the middle were dropped at the capture limit, so counts are too low and later lines are renumbered")
	}
	return strings.Join(notes, "; ")
}

// tellState completes the reply for a ref that a running command printed.
func (e *expansion) tellState() {
	run := e.blob.Spooled
	if e.reply.State = e.blob.LastRun().State; e.Wait != "" {
		run = e.blob.LastRun()
	}
	if e.reply.Exit = run.Exit; run.Exit != nil && !e.Raw && !e.Count {
		e.reply.Notes = append(e.reply.Notes, fmt.Sprintf("the command ended with exit status %d", *run.Exit))
	}
	if !e.reply.Found && !run.Sibling.IsZero() && e.Wait == "" {
		if other, err := e.Stash.Get(run.Sibling.String()); err == nil && len(other.Data) > 0 {
			e.reply.Notes = append(e.reply.Notes, fmt.Sprintf("this is its %s; its %s has ref %s", run.Stream, other.LastRun().Stream, run.Sibling))
		}
	}
	if run.State != cas.Running || e.reply.New != nil {
		return
	}
	// The next page of "N-" is what is new to this reader.
	if next := e.reply.Next; next != nil && next.onlyLines() && next.Bytes == "" && (e.Lines == "" || openFrom(e.Lines) > 0) {
		first, _, _ := strings.Cut(next.Lines, "-")
		next.Lines, e.reply.More = first+"-", "still running; "+e.reply.More
		return
	}
	e.reply.New = whatIsNew(e.blob)
}

// whatIsNew returns the request for what a running command prints next, or nil if it has ended.
// An unfinished line is read again.
func whatIsNew(blob stash.Blob) *Request {
	if blob.Spooled.State != cas.Running {
		return nil
	}
	return linesFrom(blob.Ref(), wholeLines(blob.Data)+1)
}

func linesFrom(ref cas.Ref, first int) *Request {
	return &Request{Ref: ref.String(), Lines: strconv.Itoa(first) + "-"}
}

func (r Request) onlyLines() bool {
	return len(r.Grep)+len(r.Prompts) == 0 && r.JQ == "" && r.Wait == "" && !r.Failures
}

// openFrom returns N for the range "N-", and 0 for any other.
func openFrom(ranges string) int {
	first, open := strings.CutSuffix(strings.TrimSpace(ranges), "-")
	if n, err := strconv.Atoi(strings.TrimSpace(first)); open && err == nil {
		return max(n, 0)
	}
	return 0
}

// nothingNew answers a reader who follows a run and has all its lines, which is no mistake.
func (e *expansion) nothingNew() bool {
	if e.blob.Spooled.Spool.IsZero() || openFrom(e.Lines) <= e.output.Len() {
		return false
	}
	e.reply.Found, e.reply.Notes = e.onlyLines(), append(e.reply.Notes, "no new lines")
	if e.Count {
		e.reply.Text = "0\n"
	}
	return true
}

// runningBudget is what a search spends on the lines of one running command.
const runningBudget query.Tokens = 150

// searchRunning returns the running commands that answer a question. They have no stored index.
func (s Service) searchRunning(question string, vectors *index.WordVectors, expired func() bool) (hits []Hit, text string) {
	for _, entry := range s.Stash.Unfinished(cas.Ref{}) {
		if expired() {
			break
		}
		blob, err := s.Stash.Get(entry.Run.Spool.String())
		if output := query.New(blob.Data); err == nil && !output.Binary() {
			if page, found := answerFrom(output, blob.Data, question, vectors); found {
				hit := Hit{Ref: entry.Run.Spool, Run: entry.Run, ThisProject: isInside(projectDir(), entry.Run.Dir), Lines: page.Lines}
				hits, text = append(hits, hit), text+hit.heading()+page.Text
			}
		}
	}
	return hits, text
}

func answerFrom(output *query.Output, data []byte, question string, vectors *index.WordVectors) (query.Page, bool) {
	x, err := index.New(data)
	if err != nil {
		return query.Page{}, false
	}
	defer func() { _ = x.Close() }()
	answers, err := output.Ask(x, []string{question}, query.AskOptions{Budget: runningBudget, WordVectors: vectors})
	return answers.Page, err == nil && answers.Each[0].Found && len(answers.Lines) > 0
}
