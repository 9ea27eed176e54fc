package ledger

import (
	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/agent/host"
)

// Baseline returns the share of an output that the host would have shown without
// pleat, when the command's other stream has taken usedBytes of the limit.
func Baseline(h host.Host, in Size, lines int, failed bool, usedBytes int64) Size {
	h = h.OrUsual()
	limit := int64(h.Bytes)
	switch {
	case failed && h.FailureBytes > 0:
		limit = int64(h.FailureBytes)
	case in.Bytes+usedBytes > limit && h.OverflowBytes > 0:
		limit = int64(h.OverflowBytes)
	}
	if h.Lines > 0 && lines > h.Lines {
		limit = min(limit, in.Bytes*int64(h.Lines)/int64(lines))
	}
	if limit = max(0, limit-usedBytes); in.Bytes <= limit {
		return in
	}
	return Size{limit, fold.Tokens(int64(in.Tokens) * limit / in.Bytes)}
}
