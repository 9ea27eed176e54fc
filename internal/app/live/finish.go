package live

import (
	"cmp"
	"os/signal"
	"slices"
	"strings"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/child"
	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/text/lines"
)

// Finish stops following a command that has ended, and returns its streams.
func (w *Watch) Finish(ended child.Result) []pipeline.Request {
	close(w.ended)
	w.watching.Wait()
	requests := make([]pipeline.Request, len(w.streams))
	for i, f := range w.streams {
		original, spool := f.finish()
		request := w.requestOf(f, original)
		request.Spool, request.Source.Exit, request.Source.Partial = spool, &ended.Status, f.cut
		if held := [...]bool{ended.StdoutHeld, ended.StderrHeld}; held[i] {
			request.Source.Partial = child.HeldNote
		}
		if len(original.Bytes()) == 0 { // it has no display to say so
			w.unsaid, request.Source.Partial = cmp.Or(request.Source.Partial, w.unsaid), ""
		}
		requests[i] = request
	}
	return requests
}

// requestOf returns the request for the rest of a stream: all that the reader does not have.
func (w *Watch) requestOf(f *follower, original fold.Original) pipeline.Request {
	r := w.request
	r.Original, r.Stream = original, f.name
	r.Early, r.TakenBytes = f.screen.printed, int(w.printedBytes())
	if f.screen == w.notices {
		r.Early = r.Early.Minus(w.noticed)
	}
	if limit := w.pipeline.Host.Lines; limit > 0 {
		r.Options.MaxLines = max(limit/2, limit-f.screen.lines)
	}
	switch size := int64(len(original.Bytes())); {
	case f.status().passesThrough:
		r.Source.Seen, r.Options.Whole = int(size), true
	case original.Dropped() > 0: // the cut has moved all but the start
		if f.seen < f.limit/4 {
			r.Source.Seen = int(f.seen)
		}
	default:
		r.Source.Seen = int(min(f.seen, size))
		if len(f.shown) > 0 && !f.picker.keepsWhole {
			r.Source.Shown = slices.Clone(f.shown)
		}
		if whole := !f.begun.opening && !strings.HasPrefix(f.begun.text, "…"); f.begun.n > 0 && f.begun.end == size && whole {
			r.Source.Shown = append(r.Source.Shown, lines.One(f.begun.n))
		}
	}
	return r
}

// Show returns the last displays of the requests that Finish gave.
func (w *Watch) Show(requests []pipeline.Request) []pipeline.Result {
	results, settled := w.settle(requests)
	if !settled {
		results = w.pipeline.ShowAll(requests)
	}
	for i, f := range w.streams {
		results[i].Text = f.lead(results[i].Display) + results[i].Text
	}
	return results
}

// settle spares the reader a second display when the command has printed nothing since a signal.
func (w *Watch) settle(requests []pipeline.Request) (results []pipeline.Result, settled bool) {
	for i, f := range w.streams {
		if f.preview.Bytes != len(requests[i].Original.Bytes()) || requests[i].Original.Dropped() > 0 {
			return nil, false
		}
		settled = settled || f.preview.Bytes > 0
	}
	if !settled {
		return nil, false
	}
	for i, f := range w.streams {
		result := pipeline.Result{Stream: f.name}
		if f.preview.Bytes > 0 {
			result = w.pipeline.Settle(requests[i], f.preview)
		}
		results = append(results, result)
	}
	return results, true
}

// lead returns the line break that a display needs, unless it goes on where an unfinished line stopped.
func (f *follower) lead(d fold.Display) string {
	goesOn := len(d.Omitted) == 0 && (f.begun.opening || f.status().passesThrough)
	if goesOn || d.Text == "" {
		return ""
	}
	return f.screen.lineBreak()
}

// Screen returns where the display of a stream goes.
func (w *Watch) Screen(stream string) *Screen {
	if stream == "stderr" {
		return w.streams[len(w.streams)-1].screen
	}
	return w.streams[0].screen
}

// Conclude follows the displays: it says what was cut if none of them does, and books the notices.
func (w *Watch) Conclude(results []pipeline.Result) {
	for _, result := range results {
		w.unsaid = cmp.Or(w.unsaid, result.Partial)
	}
	said := slices.ContainsFunc(results, func(r pipeline.Result) bool { return strings.Contains(r.Text, w.unsaid) })
	if w.manner == Untouched {
		w.notices = w.Screen("stderr") // a loss is told in any case
	}
	if w.unsaid != "" && !said {
		w.notice("[pleat: " + w.unsaid + "]\n")
	}
	w.pipeline.BookNotices(w.streams[0].ref, w.noticed)
}

// Close lets signals end the process again.
func (w *Watch) Close() {
	signal.Stop(w.signals)
	close(w.signals)
}
