package expand

import (
	"fmt"
	"strings"

	"github.com/pleat/pleat/internal/agent/host"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/query"
)

// This is room for the notes that end a reply.
const noteBytes, noteLines = 500, 6

// overview answers a bare ref with the whole output if the host can show it, and
// otherwise with an outline and the first page.
func (e *expansion) overview() error {
	if e.Budget > 0 {
		e.show(e.output.Overview(e.Budget))
		return nil
	}
	if text, fits := e.whole(); fits {
		e.show(text)
		return nil
	}
	e.show(e.output.Outline(0))
	return e.lines(e.Host.OrUsual())
}

func (e *expansion) whole() (page query.Page, fits bool) {
	page, fits = e.output.Whole(e.Settings.ReadThreshold)
	overBytes := e.Host.Bytes > 0 && len(page.Text) > e.Host.Bytes
	overLines := e.Host.Lines > 0 && len(page.Lines) > e.Host.Lines
	return page, fits && !overBytes && !overLines
}

// lines answers with as many of the lines as the host can show, unless there is a budget.
func (e *expansion) lines(h host.Host) error {
	options := query.LinesOptions{Budget: e.pageBudget(), FromByte: e.fromByte, ToByte: e.toByte}
	if options.Budget == 0 {
		// A line's number costs about a third as much again as its text.
		options.Budget = e.Settings.ReadThreshold + e.Settings.ReadThreshold/3
	}
	limit := e.pageLimit(h)
	options.MaxBytes, options.MaxLines = limit.Bytes, limit.Lines
	page, err := e.output.Lines(e.spans, options)
	if err != nil {
		return err
	}
	page.Text = e.reply.Text + page.Text
	e.show(page)
	if len(page.Rest) == 0 {
		return nil
	}
	next, left := e.Request, 0
	ranges := make([]string, len(page.Rest))
	for i, span := range page.Rest {
		ranges[i], left = span.String(), left+span.Len()
	}
	next.Lines, next.Bytes = strings.Join(ranges, ","), e.restBytes(page)
	e.reply.Next, e.reply.More = &next, render.Counted(left, "more lines")
	if page.RestByte > 0 {
		e.reply.More = fmt.Sprintf("line %d goes on", page.Rest[0].First)
	}
	return nil
}

// pageLimit returns what the host can show beside the reply so far and its notes.
func (e *expansion) pageLimit(h host.Host) (limit host.Host) {
	if h.Bytes > 0 {
		limit.Bytes = max(1, h.Bytes-len(e.reply.Text)-len(e.Command())-noteBytes)
	}
	if h.Lines > 0 {
		limit.Lines = max(1, h.Lines-strings.Count(e.reply.Text, "\n")-noteLines)
	}
	return limit
}
