package live

import "time"

// A purse holds the bytes that one sort of line may still take. It refills
// slowly, so that a late line finds room however many came before.
type purse struct{ left, size, perSecond float64 }

func newPurse(size, perSecond float64) *purse { return &purse{size, size, perSecond} }

// An allowance bounds what is shown early, in all the streams of a command. Each
// sort of line has a purse of its own, so that chatter cannot crowd out a failure.
//
// With an opening and two minutes of refills, the sizes add up to three quarters
// of the 9,500 bytes that the tightest host shows of a failure. The last display
// has the rest.
type allowance struct {
	details   *purse // new kinds of failure, with their tracebacks
	headlines *purse // their messages alone, once details is spent
	cues      *purse // ready lines and requests
	routine   *purse // repeats, doubtful lines, and what ends in a pause
}

func newAllowance() *allowance {
	return &allowance{details: newPurse(2000, 6), headlines: newPurse(800, 5), cues: newPurse(500, 2), routine: newPurse(500, 2)}
}

// polledAfter is when hosts have stopped waiting for a command. They then read
// its output in parts, each of which has the limit to itself.
const polledAfter = 2 * time.Minute

// refill adds what passed earns for a command of that age.
func (a *allowance) refill(passed, age time.Duration) {
	if age > polledAfter {
		passed *= 4
	}
	for _, p := range [...]*purse{a.details, a.headlines, a.cues, a.routine} {
		p.left = min(p.size, p.left+p.perSecond*passed.Seconds())
	}
}

// pay takes bytes from the first of purses that has them.
func pay(bytes int, purses ...*purse) bool {
	for _, p := range purses {
		if p.left >= float64(bytes) {
			p.left -= float64(bytes)
			return true
		}
	}
	return false
}
