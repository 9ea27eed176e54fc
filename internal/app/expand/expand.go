package expand

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/dustin/go-humanize"

	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
	"github.com/pleat/pleat/query"
)

// A Service answers requests from one stash. It is safe for concurrent use.
type Service struct {
	*pipeline.Pipeline
	// Progress, if set, is told how many texts have been embedded while a question waits.
	Progress func(done, total int)
}

// Expand answers a request about a ref. For Raw, the reply's Text is exact bytes.
func (s Service) Expand(ctx context.Context, r Request) (Reply, error) {
	if err := r.check(); err != nil {
		return Reply{}, err
	}
	blob, err := s.Stash.Get(r.Ref)
	if err != nil {
		return Reply{}, err
	}
	if r.Wait != "" {
		return s.wait(ctx, blob, r)
	}
	return s.ExpandBlob(ctx, blob, r)
}

// ExpandBlob is Expand for a blob in hand, whose Location may be zero.
func (s Service) ExpandBlob(ctx context.Context, blob stash.Blob, r Request) (Reply, error) {
	e := s.newExpansion(blob, r)
	if err := e.answer(ctx); err != nil {
		if cut := cmp.Or(cutNote(blob.LastRun()), stash.Explain(blob.LastRun().State)); cut != "" {
			err = fmt.Errorf("%w; %s", err, cut)
		}
		return Reply{}, err
	}
	return e.finish(), nil
}

func (s Service) newExpansion(blob stash.Blob, r Request) *expansion {
	e := &expansion{Service: s, Request: r, blob: blob, output: s.outputOf(blob)}
	e.reply = Reply{Ref: blob.Ref(), Found: true, TotalLines: e.output.Len()}
	// What was typed may be a short prefix, or have been replaced by a scrub.
	e.Ref = cmp.Or(e.reply.Ref.String(), e.Ref)
	return e
}

// outputOf reads a blob as a fold of its last run would, so that both find the same failures.
func (s Service) outputOf(blob stash.Blob) *query.Output {
	run := blob.LastRun()
	return query.New(blob.Data).OfRun(query.Run{Command: run.Command, File: run.File, Exit: run.Exit, RuleDirs: s.Settings.RuleDirs()})
}

func (e *expansion) finish() Reply {
	if cut := cutNote(e.blob.LastRun()); cut != "" {
		e.reply.Notes = append(e.reply.Notes, cut)
	}
	if e.reply.Ref.IsZero() {
		e.reply.Next = nil
	}
	e.tellState()
	return e.reply
}

// An expansion is one request under way.
type expansion struct {
	Service
	Request
	blob             stash.Blob
	output           *query.Output
	spans            []query.Span
	fromByte, toByte int
	reply            Reply
}

func (e *expansion) answer(ctx context.Context) (err error) {
	if e.nothingNew() {
		return nil
	}
	if e.Lines != "" {
		if e.spans, err = e.output.ParseRanges(e.Lines); err != nil {
			return err
		}
	}
	if e.Bytes != "" {
		ranges, err := lines.ParseRanges(e.Bytes, math.MaxInt32)
		if err != nil || len(ranges) != 1 {
			return fmt.Errorf("%.40q is not a range of bytes; write A-B or A-, counting from 1", e.Bytes)
		}
		e.fromByte, e.toByte = ranges[0].First, ranges[0].Last
	}
	switch {
	case e.Raw:
		e.reply.Text = string(e.output.Raw(e.spans))
	case e.output.Binary() && !e.Count:
		return fmt.Errorf("the blob is %s of binary data; save it with: pleat expand-ref %s --raw > FILE", humanize.Bytes(uint64(len(e.blob.Data))), e.Ref)
	case len(e.Grep) > 0:
		return e.grep()
	case len(e.Prompts) > 0:
		return e.ask(ctx)
	case e.Failures:
		e.failures()
	case e.JQ != "":
		return e.jq(ctx)
	case e.Lines != "":
		return e.lines(e.Host)
	default:
		return e.overview()
	}
	return nil
}

func (e *expansion) show(page query.Page) {
	e.reply.Text, e.reply.Lines = page.Text, page.Lines
	e.reply.Notes = append(e.reply.Notes, page.Notes...)
}

// pageBudget is the budget less the price of the lines that name the next page.
func (e *expansion) pageBudget() query.Tokens {
	const wording = 22
	if e.Budget == 0 {
		return 0
	}
	return max(e.Budget-tokens.Estimate(e.Command())-wording, e.Budget/3, 1)
}

func (e *expansion) restBytes(page query.Page) string {
	switch {
	case page.RestByte == 0:
		return ""
	case e.toByte == 0 || e.toByte == math.MaxInt32:
		return strconv.Itoa(page.RestByte) + "-"
	}
	return fmt.Sprintf("%d-%d", page.RestByte, e.toByte)
}

func (e *expansion) grep() error {
	matches, err := e.output.Grep(e.Grep, query.GrepOptions{
		Fixed: e.Fixed, IgnoreCase: e.IgnoreCase, Before: cmp.Or(e.Before, e.Context), After: cmp.Or(e.After, e.Context),
		Within: e.spans, From: e.From, Budget: e.pageBudget(),
	})
	if err != nil {
		return err
	}
	e.show(matches.Page)
	e.reply.Found, e.reply.Matches = matches.Count > 0, &matches.Count
	switch {
	case e.Count:
		e.reply.Text, e.reply.Lines = strconv.Itoa(matches.Count)+"\n", nil
	case len(matches.Rest) > 0:
		next := e.Request
		next.From = matches.Rest[0].First
		e.reply.Next, e.reply.More = &next, "more context"
		if matches.Unseen > 0 {
			e.reply.More = render.Counted(matches.Unseen, "more matching lines")
		}
	}
	return nil
}
