package expand

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp/syntax"
	"strconv"
	"strings"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/query"
)

const (
	usualTimeout = time.Minute
	pollInterval = 50 * time.Millisecond
	// lastLines are shown when the time has passed, to say where the command is.
	lastLines = 3
)

// timeout takes a bare number for seconds, as sleep and timeout do.
func (r Request) timeout() (time.Duration, error) {
	if r.Timeout == "" {
		return usualTimeout, nil
	}
	if seconds, err := strconv.ParseFloat(strings.TrimSuffix(r.Timeout, "s"), 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, math.MaxInt32) * float64(time.Second)), nil
	}
	return settings.ParseDuration(r.Timeout)
}

// A watched is one stream in which a match is awaited.
type watched struct {
	blob stash.Blob
	// within are the lines that were asked for, of which those before from have been searched.
	within []query.Span
	from   int
	// spooled is the size of the spool when it was last read, and stale says that blob has been searched.
	spooled int64
	stale   bool
}

// wait answers with the first match, as soon as there is one. It also watches the
// run's other stream, since a reader cannot know on which a server says that it is ready.
func (s Service) wait(ctx context.Context, blob stash.Blob, r Request) (Reply, error) {
	timeout, err := r.timeout()
	if err != nil {
		return Reply{}, err
	}
	if _, err := syntax.Parse(r.Wait, syntax.Perl); err != nil {
		r.Fixed = true // as --grep reads it
	}
	streams, err := s.streamsOf(blob, r)
	if err != nil {
		return Reply{}, err
	}
	for deadline := time.Now().Add(timeout); ; {
		for _, stream := range streams {
			if line, err := stream.firstMatch(r); err != nil {
				return Reply{}, err
			} else if line > 0 {
				return s.matched(stream.blob, r, line, stream != streams[0])
			}
		}
		if streams[0].blob.Spooled.State != cas.Running {
			return s.ended(streams, r), nil
		}
		if !time.Now().Before(deadline) {
			return s.timedOut(streams, r, timeout), nil
		}
		// A large output is read less often, to leave the processor to its command.
		select {
		case <-ctx.Done():
			return Reply{}, ctx.Err()
		case <-time.After(min(time.Until(deadline), pollInterval+time.Duration(len(streams[0].blob.Data))*10*time.Nanosecond)):
		}
		for _, stream := range streams {
			if err := s.refresh(stream); err != nil {
				return Reply{}, err
			}
		}
	}
}

func (s Service) streamsOf(blob stash.Blob, r Request) ([]*watched, error) {
	within, err := lines.ParseRanges(cmp.Or(r.Lines, "1-"), math.MaxInt32)
	if err != nil {
		return nil, err
	}
	streams := []*watched{{blob: blob, within: within, from: 1}}
	if sibling := blob.Spooled.Sibling; !sibling.IsZero() {
		if other, err := s.Stash.Get(sibling.String()); err == nil {
			// Line numbers mean nothing in the other stream: there, only what comes from now on is new.
			stream := &watched{blob: other, within: everyLine(), from: 1}
			if r.Lines != "" {
				stream.from = wholeLines(other.Data) + 1
			}
			streams = append(streams, stream)
		}
	}
	return streams, nil
}

func everyLine() []query.Span { return []query.Span{{First: 1, Last: math.MaxInt32}} }

func wholeLines(data []byte) int { return bytes.Count(data, []byte("\n")) }

// refresh reads a stream again, unless it is known not to have changed.
func (s Service) refresh(w *watched) error {
	run := w.blob.Spooled
	if now := s.Stash.Unfinished(run.Spool); len(now) == 1 && now[0].Run.State == cas.Running && now[0].Bytes == w.spooled {
		return nil
	} else if len(now) == 1 {
		w.spooled = now[0].Bytes
	}
	blob, err := s.Stash.Get(run.Spool.String())
	if err != nil {
		return err
	}
	if dropped := blob.LastRun().Dropped; dropped != run.Dropped {
		// The capture limit has renumbered the lines, so go on from the same byte instead.
		searched := int64(lines.New(w.blob.Data).Offset(max(w.from, w.within[0].First))) + run.Dropped
		w.from, w.within = wholeLines(blob.Data[:max(0, min(int64(len(blob.Data)), searched-dropped))])+1, everyLine()
	}
	w.blob, w.stale = blob, false
	return nil
}

func (r Request) waitOptions() query.GrepOptions {
	return query.GrepOptions{Fixed: r.Fixed, IgnoreCase: r.IgnoreCase}
}

// firstMatch returns the first line that matches and has not been searched, or 0.
func (w *watched) firstMatch(r Request) (int, error) {
	if w.stale {
		return 0, nil
	}
	output, options := query.New(w.blob.Data), r.waitOptions()
	for _, span := range w.within {
		if span = span.Within(query.Span{First: w.from, Last: output.Len()}); span.Len() > 0 {
			options.Within = append(options.Within, span)
		}
	}
	w.from, w.stale = max(w.from, wholeLines(w.blob.Data)+1), true
	if len(options.Within) == 0 {
		return 0, nil
	}
	options.Budget = 1
	matches, err := output.Grep([]string{r.Wait}, options)
	if err != nil || len(matches.Lines) == 0 {
		return 0, err
	}
	return matches.Lines[0].Number, nil
}

func (s Service) matched(blob stash.Blob, r Request, line int, inSibling bool) (Reply, error) {
	e := s.newExpansion(blob, r)
	options := r.waitOptions()
	options.Before, options.After = cmp.Or(r.Before, r.Context), cmp.Or(r.After, r.Context)
	options.Within, options.Budget = []query.Span{lines.One(line)}, r.Budget
	matches, err := e.output.Grep([]string{r.Wait}, options)
	if err != nil {
		return Reply{}, err
	}
	e.show(matches.Page)
	if inSibling {
		e.reply.Notes = append(e.reply.Notes, fmt.Sprintf("this is from its %s, which has ref %s", blob.Spooled.Stream, e.Ref))
	}
	if blob.Spooled.State == cas.Running {
		e.reply.New = linesFrom(blob.Ref(), line+1) // so that a next wait misses nothing
	}
	return e.finish(), nil
}

func (s Service) timedOut(streams []*watched, r Request, timeout time.Duration) Reply {
	stream := streams[0]
	if len(stream.blob.Data) == 0 {
		stream = streams[len(streams)-1]
	}
	e := s.newExpansion(stream.blob, Request{Wait: r.Wait})
	note := "no match within " + timeout.String()
	if last := (query.Span{First: max(e.output.Len()-lastLines+1, stream.within[0].First), Last: e.output.Len()}); last.Len() > 0 {
		page, err := e.output.Lines([]query.Span{last}, query.LinesOptions{Budget: cmp.Or(r.Budget, runningBudget)})
		if err == nil && !e.output.Binary() {
			e.show(page)
			note += "; those are the last lines"
		}
	}
	e.reply.Found, e.reply.Notes = false, append(e.reply.Notes, note)
	return e.finish()
}

// ended answers with the display of a run that ended without a match.
func (s Service) ended(streams []*watched, r Request) Reply {
	e := s.newExpansion(streams[0].blob, r)
	run := e.blob.LastRun()
	room := s.Host.Room(true) // no match is a failure to the host
	for _, stream := range streams {
		request := pipeline.Request{Source: fold.Source{Command: run.Command, File: run.File, Exit: run.Exit}, Options: fold.Options{Budget: r.Budget}}
		if request.Source.Partial = cutNote(stream.blob.LastRun()); room > 0 {
			request.Options.MaxBytes = (room - noteBytes) / len(streams)
		}
		if len(stream.blob.Data) > 0 {
			request.Original = fold.Redacted(stream.blob.Data, s.Redactor(request.Source))
			e.reply.Text = endLine(e.reply.Text) + s.Preview(request, stream.blob.Ref()).Text
		}
	}
	e.reply.Found, e.reply.Notes = false, append(e.reply.Notes, "no match")
	return e.finish()
}

func endLine(text string) string {
	if text == "" || text[len(text)-1] == '\n' {
		return text
	}
	return text + "\n"
}
