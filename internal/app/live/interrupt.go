package live

import (
	"bytes"
	"cmp"
	"strings"
	"syscall"
	"time"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/text/lines"
)

// A host reads the output right after its TERM, and may kill 200 ms later. A fold
// that is not ready within foldTime gives way to what the picker has chosen.
const (
	foldTime  = 50 * time.Millisecond
	foldBytes = 1 << 20
	lastLines = 10
)

// interrupt prints the ref, the failures so far and the last lines. The command may go on.
func (w *Watch) interrupt(sig syscall.Signal) {
	deadline := time.Now().Add(foldTime)
	w.prepare()
	state := "stopping on TERM"
	if sig == syscall.SIGINT {
		state = "stopping on INT"
	}
	spooled, named := w.flush(true), false
	var previews []chan fold.Display
	w.eachFollowed(func(f *follower) { previews = append(previews, w.startPreview(f, 128+int(sig), state)) })
	w.eachFollowed(func(f *follower) {
		previewed := previews[0]
		previews = previews[1:]
		select {
		case preview, ok := <-previewed:
			if ok {
				f.printPreview(preview)
				named = named || strings.Contains(preview.Text, f.ref.String())
				return
			}
		case <-time.After(max(time.Until(deadline), time.Millisecond)):
		}
		f.printEnding(w.request.Options)
	})
	if spooled && !named {
		w.name(state)
	}
}

// startPreview folds the output so far. The channel is closed if that is not to be had.
func (w *Watch) startPreview(f *follower, status int, state string) chan fold.Display {
	previewed := make(chan fold.Display, 1)
	if size := f.status().bytes; size == 0 || size > min(foldBytes, f.limit) {
		close(previewed)
		return previewed
	}
	request := w.requestOf(f, f.snapshot())
	request.Source.Exit, request.Source.Partial = &status, state
	// A third is left for what the command prints as it stops.
	if room := cmp.Or(request.Options.MaxBytes, w.pipeline.Host.Room(true)); room > 0 {
		request.Options.MaxBytes = max(1, room*2/3/len(w.streams))
	}
	go func() {
		defer close(previewed)
		defer func() { _ = recover() }() // the picker's choice stands in
		previewed <- w.pipeline.Preview(request, f.ref)
	}()
	return previewed
}

// printPreview prints a display that stands for all the output so far, which is then not judged again.
func (f *follower) printPreview(preview fold.Display) {
	f.screen.print(f.lead(preview) + preview.Text)
	soFar := f.snapshot().Bytes()
	soFar = soFar[:min(len(soFar), preview.Bytes)]
	f.preview, f.seen, f.shown, f.last = preview, int64(len(soFar)), nil, bytes.Count(soFar, []byte("\n"))
	f.begun = line{n: f.last + 1, end: f.seen, opening: true}
	f.picker.picked, f.picker.last, f.picker.openingLeft = nil, max(f.picker.last, lines.New(soFar).Len()), 0
}

// printEnding prints the failures that the picker has met, and the last lines.
func (f *follower) printEnding(options fold.Options) {
	if options.MaxBytes > 0 || options.Budget > 0 {
		return // the last display needs all of that
	}
	f.follow(2*pieceBytes, func() bool { return f.status().bytes-f.offset > 2*pieceBytes })
	f.picker.judge(false)
	f.picker.takeEnding(lastLines, newPurse(1000, 0))
	f.printPicked()
	if rest := f.unfinished(); rest.text != "" && !f.binary {
		f.printBegun(rest)
	}
}
