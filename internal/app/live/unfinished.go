package live

import (
	"strings"
	"time"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
)

// promptQuiet is the silence after which a line that looks like a prompt counts as one.
const promptQuiet = 150 * time.Millisecond

// unfinished returns the line that has no line feed yet, or the end of a long one.
func (f *follower) unfinished() line {
	l := line{n: f.line, raw: f.rest, end: f.offset + f.restBytes, text: tidy(f.rest)}
	if len(l.text) > lineBytes {
		l.text = "…" + strings.ToValidUTF8(l.text[len(l.text)-lineBytes/2:], "")
	}
	return l
}

func tidy(raw string) string { return lines.New(nil).Tidy(raw) }

// added returns what the unfinished line has gained since its start was printed.
// A program whose input is not echoed asks all its questions on one line.
func (f *follower) added() (text string, ok bool) {
	size := f.offset + f.restBytes - f.begun.end
	if f.line != f.begun.n || size < 0 || size > min(lineBytes, int64(len(f.rest))) {
		return "", false
	}
	raw := f.rest[int64(len(f.rest))-size:]
	return tidy(raw), !strings.Contains(raw, "\r")
}

// releaseRest shows the unfinished line if it asks something, tells news, or is what the command waits after.
func (f *follower) releaseRest() {
	p, now, l := f.picker, f.status(), f.unfinished()
	news, goesOn := f.added()
	if !goesOn {
		news = l.text
	}
	again := l.n == f.begun.n
	spins := again && !goesOn && lines.TemplateOf(l.text) == lines.TemplateOf(f.begun.text)
	judged := p.next == len(p.recent) && now.bytes-f.offset < pieceBytes
	if f.binary || !judged || spins || strings.TrimSpace(news) == "" || l.n <= f.last {
		return
	}
	fits := int64(len(l.raw)) == f.restBytes && len(l.raw) <= p.openingLeft
	l.opening = l.n == p.last+1 && fits
	asks := p.questions && isQuestion(news)
	if p.news {
		asks = mayPrompt(news)
	}
	tells := cueOf(news) >= ready || kinds.Of(news).IsFailure()
	switch waits := f.waits(now); {
	case asks && now.silence >= promptQuiet && f.caughtUp(now): // free of charge: no more will come until it is answered
		if p.news {
			p.takeEnding(contextLines, p.routine, p.cues)
			f.printPicked()
		}
	case waits && l.opening:
	case waits && p.news && pay(len(news), p.routine):
	case tells && p.news && p.shown.isNew(news, 0) && pay(len(news), p.cues, p.headlines):
		p.shown.add(news, 0, p.round)
		l.opening = l.opening && !strings.Contains(l.raw, "\r")
	default:
		return
	}
	f.printBegun(l)
}

func (f *follower) printBegun(l line) {
	text, goesOn := f.unshown(l)
	if added, ok := f.added(); ok && !goesOn && !l.opening {
		text, goesOn = added, true
	}
	if goesOn {
		f.screen.print(text)
	} else {
		f.screen.printLine(text)
	}
	f.begun, f.picker.begun, f.picker.last = l, l.n, max(f.picker.last, l.n-1)
	if l.opening {
		f.seen = l.end
	} else {
		f.picker.openingLeft = 0
	}
}
