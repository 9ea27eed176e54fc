package pipeline

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/dedup"
	"github.com/pleat/pleat/internal/app/stash"
	"github.com/pleat/pleat/internal/scan"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// Deduplicated labels a pointer to a display that the reader has already.
const Deduplicated fold.Label = "deduplicated"

// minRepeatTokens is a little more than a pointer costs.
const minRepeatTokens fold.Tokens = 60

func (p *Pipeline) sighting(r Request) dedup.Sighting {
	origin := append([]string{r.dir(), r.Stream, r.Source.File}, p.redactor.Args(r.Source.Command)...)
	return dedup.Sighting{Reader: p.Reader, Origin: origin, Time: time.Now()}
}

// previous returns the last output of the same command if the reader still has its causes of failure, and since when.
func (p *Pipeline) previous(r Request) (output []byte, since time.Time) {
	if p.Reader.Conversation == "" || r.Source.Partial != "" || len(r.Source.Command) == 0 {
		return nil, since
	}
	failed, found := p.Memory.LastFailed(p.sighting(r))
	if !found {
		return nil, since
	}
	// Not from a remote: no command waits for that.
	location, err := p.Stash.Locate(failed.Ref)
	if err != nil {
		return nil, since
	}
	if output, err = location.Store.Get(location.Digest); err != nil {
		return nil, since
	}
	return output, failed.Since
}

// failedRun returns what a rerun needs to know of a display that showed every cause.
func (p *Pipeline) failedRun(r Request, result Result, since time.Time) dedup.FailedRun {
	if result.Failures == 0 || result.HiddenCauses > 0 || r.Source.Partial != "" || len(r.Source.Command) == 0 {
		return dedup.FailedRun{}
	}
	location := result.Location
	if result.Ref.IsZero() {
		var err error
		if location, err = p.Keep(r); err != nil {
			return dedup.FailedRun{}
		}
	}
	return dedup.FailedRun{Ref: location.Digest.String(), Since: cmp.Or(since, time.Now())}
}

// deduplicate replaces a display that the reader still has with a pointer, and remembers it for the next run.
func (p *Pipeline) deduplicate(r Request, result Result, since time.Time) Result {
	if p.Reader.Conversation == "" {
		return result
	}
	sighting := p.sighting(r)
	sighting.Display, sighting.Failed = result.Text, p.failedRun(r, result, since)
	whole := repeatable(r, result) && !p.Reader.RerunsOnly
	if whole {
		if repeat, found := p.Memory.Recall(sighting); found && !showsFailure(r.Source, result.Text) {
			if pointer, ok := p.pointer(r, result, repeat); ok {
				result, whole = pointer, false
			}
		}
	}
	p.Memory.Remember(sighting, whole)
	return result
}

// Repeat is deduplication alone, for a display that the shell entry has made of the output under ref.
func (p *Pipeline) Repeat(r Request, display string, ref cas.Ref) string {
	size := tokens.Estimate(display)
	result := p.deduplicate(r, Result{Display: fold.Display{
		Text: display, Label: fold.Passthrough, Ref: ref, Bytes: len(display), Lines: strings.Count(display, "\n"), TokensIn: size, TokensShown: size,
	}}, time.Time{})
	if result.Label == Deduplicated {
		p.book(r, result)
	}
	return result.Text
}

// repeatable rules out, besides small and failing runs, those in which a change
// could hide: behind a mask, or past the capture limit.
func repeatable(r Request, result Result) bool {
	return result.TokensShown >= minRepeatTokens && !r.failed() && !r.MayHaveFailed &&
		r.Source.Seen == 0 && result.Masked == 0 && result.Dropped == 0 && result.Label != fold.Fallback
}

// showsFailure catches a run whose status was lost, as in "make | tail".
func showsFailure(source fold.Source, display string) bool {
	return len(scan.Read(lines.New([]byte(display)), scan.Run{Command: source.Command, File: source.File}).Failures) > 0
}

func (p *Pipeline) pointer(r Request, result Result, repeat dedup.Repeat) (Result, bool) {
	if result.Ref.IsZero() {
		location, err := p.Keep(r)
		if err != nil {
			return result, false
		}
		result.Location, result.Ref = location, location.Ref()
	}
	name, what := "unchanged", "same output as "+stash.Age(repeat.Shown)+" ago"
	if !repeat.Unchanged {
		first, _, _ := strings.Cut(strings.TrimSpace(result.Text), "\n")
		name, what = "repeat", fmt.Sprintf("%s, which starts %.40q", what, first)
	}
	if r.Source.Exit != nil {
		what = fmt.Sprintf("exit %d, %s", *r.Source.Exit, what)
	}
	text := fmt.Sprintf("[pleat:%s %s §ref:%s§: pleat expand-ref %[3]s]\n", name, what, result.Ref)
	size := tokens.Estimate(text)
	if len(text) >= len(result.Text) || size >= result.TokensShown {
		return result, false
	}
	result.Text, result.TokensShown, result.Label, result.Compactor = text, size, Deduplicated, name
	result.Omitted = []render.Gap{{Span: lines.Span{First: 1, Last: result.Lines}, Label: "shown earlier"}}
	return result, true
}
