package pipeline

import (
	"strings"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/ledger"
)

// book enters a display in the ledger. One that shows everything saves nothing,
// but still takes its share of the host's limit.
func (p *Pipeline) book(r Request, result Result) {
	in := ledger.Size{Bytes: int64(result.Bytes), Tokens: result.TokensIn}
	baseline := ledger.Baseline(p.Host, in, result.Lines, r.failed(), p.baselineBytes.Load())
	p.baselineBytes.Add(baseline.Bytes)
	if result.Label == fold.Passthrough || result.Label == fold.Fallback {
		return
	}
	entry := ledger.Entry{
		Time: time.Now(), Kind: ledger.Display, Ref: result.Ref, Label: result.Label,
		Compactor: p.redactor.String(result.Compactor), In: in, Baseline: baseline, Shown: baseline,
	}
	if result.Label != fold.Inflated {
		entry.Shown = ledger.SizeOf(result.Text).Plus(r.Early)
	}
	p.Ledger.Book(entry)
}

// BookNotices charges pleat's own lines about the running command of ref.
func (p *Pipeline) BookNotices(ref cas.Ref, size ledger.Size) {
	if size.Bytes > 0 {
		p.Ledger.Book(ledger.Entry{Time: time.Now(), Kind: ledger.Notice, Ref: ref, Shown: size})
	}
}

// BookExpansion charges an answer to the display of ref, or to none if that is
// zero. Like a baseline, it counts for no more than the host would show.
func (p *Pipeline) BookExpansion(ref cas.Ref, answer string) {
	shown := ledger.Baseline(p.Host, ledger.SizeOf(answer), strings.Count(answer, "\n"), false, 0)
	p.Ledger.Book(ledger.Entry{Time: time.Now(), Kind: ledger.Expansion, Ref: ref, Shown: shown})
}
