package fold

import (
	"cmp"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/scan"
)

// The sizes up to which an output is shown whole, unless the options say otherwise.
const (
	defaultThreshold     Tokens = 5000
	defaultReadThreshold Tokens = 25_000
	// dataBytes is the least that any known host shows of a success.
	dataBytes = 30_000
)

// The sizes of a preview, banner included. The CI log benchmark chose the one
// for failures; the others are guesses.
const (
	successBudget Tokens = 300
	noisyBudget   Tokens = 700 // a success that printed errors
	dataBudget    Tokens = 1000
	bulkBudget    Tokens = 1200 // many failures, whose causes may take more
	failureBudget Tokens = 1500
)

// bannerSize is about the most that a banner takes.
var bannerSize = rank.Size{Tokens: 55, Bytes: 200, Lines: 1}

// lineWidth keeps a long error message whole and a minified file out.
const lineWidth = 360

// room returns the bound on the whole display.
func (o Options) room() rank.Size {
	room := rank.Bytes(o.MaxBytes).Min(rank.Lines(o.MaxLines))
	if o.Budget > 0 {
		room = room.Min(rank.Tokens(o.Budget))
	}
	return room
}

// limits returns the size above which each role is folded.
func (o Options) limits() (limits scan.Limits) {
	limits[scan.Asked] = rank.Tokens(cmp.Or(o.Budget, o.ReadThreshold, o.Threshold, defaultReadThreshold))
	limits[scan.Data] = rank.Bytes(dataBytes)
	limits[scan.Log] = rank.Tokens(cmp.Or(o.Budget, o.Threshold, defaultThreshold))
	if o.Budget > 0 || o.Threshold > 0 {
		limits[scan.Data] = limits[scan.Log]
	}
	for role := range limits {
		if limits[role] = limits[role].Min(o.room()); o.isTerse() {
			limits[role] = limits[role].Min(rank.Tokens(failureBudget))
		}
	}
	return limits
}

func (o Options) isTerse() bool { return o.Mode == Aggressive && o.Budget == 0 }

// budget returns the size of a preview that takes usual in the task mode.
func (o Options) budget(usual Tokens) rank.Size {
	return rank.Tokens(cmp.Or(o.Budget, o.Mode.scale(usual))).Minus(bannerSize)
}

// causesLimit returns how far a display may grow to show every cause: to the
// host's limit, or the usual one, unless the user has set a size.
func (o Options) causesLimit(log rank.Size) rank.Size {
	if o.Threshold > 0 || o.Budget > 0 || o.isTerse() {
		return log
	}
	return rank.Bytes(cmp.Or(o.MaxBytes, dataBytes)).Min(o.room())
}

// opening returns how much of its start an output shows once it is over its limit. Just past
// the limit that is nearly all, so there is no cliff. Far past it, the start says little.
func (o Options) opening(size, limit rank.Size) rank.Size {
	if o.Budget > 0 || o.isTerse() {
		return rank.Size{}
	}
	share := min(1, size.Share(limit))
	opening := size.Times(share * share)
	opening.Lines = rank.Unlimited.Lines
	return opening
}
