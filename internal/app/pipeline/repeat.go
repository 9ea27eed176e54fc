package pipeline

import (
	"fmt"
	"strings"
	"time"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/fold/compact"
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

// deduplicate replaces a display that the reader still has with a pointer.
func (p *Pipeline) deduplicate(r Request, result Result) Result {
	if p.Reader.Conversation == "" {
		return result
	}
	origin := append([]string{r.dir(), r.Stream, r.Source.File}, p.redactor.Args(r.Source.Command)...)
	sighting := dedup.Sighting{Reader: p.Reader, Origin: origin, Display: result.Text, Time: time.Now()}
	whole := repeatable(r, result)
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

// repeatable rules out, besides small and failing runs, those in which a change
// could hide: behind a mask, or past the capture limit.
func repeatable(r Request, result Result) bool {
	return result.TokensShown >= minRepeatTokens && !r.failed() && !r.MayHaveFailed &&
		r.Source.Seen == 0 && result.Masked == 0 && result.Dropped == 0 && result.Label != fold.Fallback
}

// showsFailure catches a run whose status was lost, as in "make | tail".
func showsFailure(source fold.Source, display string) bool {
	if source.File != "" && len(source.Command) == 0 || compact.NamesSource(source.Command, source.File) {
		return false
	}
	return scan.Scan(lines.New([]byte(display))).Worst().IsFailure()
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
