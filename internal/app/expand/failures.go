package expand

import (
	"fmt"

	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/query"
)

// failures lists as many failures as the host can show, unless there is a budget.
func (e *expansion) failures() {
	limit := e.pageLimit(e.Host)
	list := e.output.Failures(query.FailuresOptions{From: e.From, Budget: e.pageBudget(), MaxBytes: limit.Bytes, MaxLines: limit.Lines})
	e.reply.Text, e.reply.Causes, e.reply.Found = list.Text, list.Causes, len(list.Causes) > 0
	if list.Unlisted > 0 {
		next := e.Request
		next.From = list.Next
		e.reply.Next, e.reply.More = &next, render.Counted(list.Unlisted, "more failures")
	}
	if list.Unread > 0 {
		e.reply.Notes = append(e.reply.Notes, render.Counted(list.Unread, "more lines")+" report failures like these; find them with --grep")
	}
	if exit := e.blob.LastRun().Exit; !e.reply.Found && exit != nil && *exit != 0 {
		e.reply.Notes = append(e.reply.Notes, fmt.Sprintf("the command exited %d all the same; %s", *exit, askWhy(e.Ref)))
	}
}

func askWhy(ref string) string {
	return "ask: " + Request{Ref: ref, Prompts: []string{"why did it fail"}}.Command()
}
