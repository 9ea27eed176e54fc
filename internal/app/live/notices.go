package live

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/pleat/pleat/internal/app/ledger"
	"github.com/pleat/pleat/internal/text/render"
)

// Signs of life come at doubling intervals. Gemini CLI cancels a command after five silent minutes.
const firstSign, longestSign = 15 * time.Second, 115 * time.Second

// name prints the ref.
func (w *Watch) name(state string) {
	queries := " --wait PAT | --lines A-B | --grep PAT"
	if len(w.streams) > 1 {
		queries += "; for stderr, ref " + w.streams[1].ref.String()
	}
	w.notice(fmt.Sprintf("[pleat: %s; pleat expand-ref %s%s]\n", state, w.streams[0].ref, queries))
	w.named = true
}

// notice leaves at least half of a limit that the user has set for the display.
func (w *Watch) notice(text string) {
	if limit := int64(w.request.Options.MaxBytes); w.notices != nil && (limit == 0 || w.printedBytes()+int64(len(text)) <= limit/2) {
		w.notices.printLine(text)
		w.noticed = w.noticed.Plus(ledger.SizeOf(text))
	}
}

func (w *Watch) printedBytes() (total int64) {
	for _, f := range w.streams {
		total += f.screen.printed.Bytes
	}
	return total
}

// signOfLife prints a line when nothing else has been for a while, or when failures first go unshown.
func (w *Watch) signOfLife(now time.Time) {
	printed, count, missed := w.printedBytes(), 0, 0
	for _, f := range w.streams {
		status := f.status()
		if count += status.lines; status.passesThrough {
			printed += status.bytes
		} else if f.picker.news {
			missed += f.picker.missed
		}
	}
	if printed != w.printed {
		w.printed, w.lastPrint = printed, now
	}
	if firstMiss := missed > 0 && w.missed == 0; !firstMiss && now.Sub(w.lastPrint) < w.signAfter {
		return
	}
	facts := []string{"running for " + now.Sub(w.began).Round(time.Second).String(), render.Counted(count, "lines")}
	if missed > w.missed {
		facts = append(facts, humanize.Comma(int64(missed-w.missed))+" more failure lines not shown")
	}
	w.notice("[pleat: " + strings.Join(facts, ", ") + "]\n")
	w.missed, w.lastPrint, w.signAfter = missed, now, min(2*w.signAfter, longestSign)
}
