package rank

import (
	"math"
	"strings"

	"github.com/pleat/pleat/internal/text/tokens"
)

// A Size is what a text takes, or a limit on that. Readers pay by the token, and hosts cut by bytes or lines.
type Size struct {
	Tokens       tokens.Count
	Bytes, Lines int
}

// noLimit leaves room to add and multiply.
const noLimit = math.MaxInt >> 12

// Unlimited is a limit that every text meets.
var Unlimited = Size{noLimit, noLimit, noLimit}

// Tokens returns the limit of n tokens.
func Tokens(n tokens.Count) Size { return Size{n, noLimit, noLimit} }

// Bytes returns the limit of n bytes, or none if n is 0.
func Bytes(n int) Size { return Size{noLimit, orNoLimit(n), noLimit} }

// Lines returns the limit of n lines, or none if n is 0.
func Lines(n int) Size { return Size{noLimit, noLimit, orNoLimit(n)} }

func orNoLimit(n int) int {
	if n == 0 {
		return noLimit
	}
	return n
}

// SizeOf returns what text takes.
func SizeOf(text string) Size {
	return Size{tokens.Estimate(text), len(text), strings.Count(text, "\n")}
}

// SizeOfLine returns what text takes as a line of its own.
func SizeOfLine(text string) Size { return SizeOf(text + "\n") }

// Plus returns the sum.
func (s Size) Plus(o Size) Size {
	return Size{s.Tokens + o.Tokens, s.Bytes + o.Bytes, s.Lines + o.Lines}
}

// Minus returns the difference.
func (s Size) Minus(o Size) Size { return s.Plus(o.Times(-1)) }

// Times returns s scaled by factor.
func (s Size) Times(factor float64) Size {
	return Size{tokens.Count(float64(s.Tokens) * factor), int(float64(s.Bytes) * factor), int(float64(s.Lines) * factor)}
}

// Min returns the limit that meets both.
func (s Size) Min(o Size) Size {
	return Size{min(s.Tokens, o.Tokens), min(s.Bytes, o.Bytes), min(s.Lines, o.Lines)}
}

// Fits reports whether s meets limit.
func (s Size) Fits(limit Size) bool { return s.Min(limit) == s }

// Share returns how much of s fits limit: 1 or more when all does.
func (s Size) Share(limit Size) float64 {
	ratio := func(limit, size int) float64 { return float64(limit) / float64(max(size, 1)) }
	return min(ratio(int(limit.Tokens), int(s.Tokens)), ratio(limit.Bytes, s.Bytes), ratio(limit.Lines, s.Lines))
}

// A Budget is a limit and what has been spent of it. Whatever fills a limit does so through one.
type Budget struct{ limit, spent Size }

// NewBudget returns a Budget of which nothing is spent.
func NewBudget(limit Size) *Budget { return &Budget{limit: limit} }

// Spent returns what has been spent.
func (b *Budget) Spent() Size { return b.spent }

// Left returns what may still be spent.
func (b *Budget) Left() Size { return b.limit.Minus(b.spent) }

// Spend takes cost if it fits. A cost of nothing, or a refund, always does.
func (b *Budget) Spend(cost Size) bool {
	fits := cost.Fits(b.Left()) || cost.Fits(Size{})
	if fits {
		b.Charge(cost)
	}
	return fits
}

// Charge takes cost whether or not it fits.
func (b *Budget) Charge(cost Size) { b.spent = b.spent.Plus(cost) }

// UpTo runs fill while the total may not pass limit.
func (b *Budget) UpTo(limit Size, fill func()) {
	whole := b.limit
	b.limit = whole.Min(limit)
	fill()
	b.limit = whole
}

// Share lets fill spend one part in parts of what is left.
func (b *Budget) Share(parts int, fill func()) {
	b.UpTo(b.spent.Plus(b.Left().Times(1/float64(parts))), fill)
}
