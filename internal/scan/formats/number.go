package formats

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// A bound is a number as it was written, and the float nearest to it.
type bound struct {
	text  string
	value float64
}

// parseNumber reads a comma as a decimal mark. That may misorder 1,234, but
// the bounds are only ever shown as they were written.
func parseNumber(text string) (float64, bool) {
	if text == "" || len(text) > 24 || !lines.IsDigit(text[len(text)-1]) || strings.LastIndexByte(text, '-') > 0 || !lines.IsDigit(text[0]) && text[0] != '-' {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return value, err == nil
}

// compare is exact. Rounding never reverses an order, but it makes long numbers equal.
func (b bound) compare(other bound) int {
	const floatDigits = 15
	if b.value != other.value || b.text == other.text || max(len(b.text), len(other.text)) <= floatDigits {
		return cmp.Compare(b.value, other.value)
	}
	var x, y big.Rat
	_, xOK := x.SetString(strings.Replace(b.text, ",", ".", 1))
	_, yOK := y.SetString(strings.Replace(other.text, ",", ".", 1))
	if !xOK || !yOK {
		return 0
	}
	return x.Cmp(&y)
}
