package live

import (
	"slices"

	"github.com/pleat/pleat/internal/agent/host"
	"github.com/pleat/pleat/internal/shell"
)

// A plan says which lines of a running command are shown before it ends.
type plan struct {
	// opening is how many bytes at the start come through as they are.
	opening int
	// news shows ready lines, new kinds of failure and whatever ends in a pause.
	news bool
	// questions shows an unfinished line that plainly waits for an answer.
	questions bool
	// keepsWhole marks output that was asked for. Its opening does not end where
	// lines repeat, and the last display leaves out nothing but that opening.
	keepsWhole bool
}

// openingBytes holds the start-up message of the usual development servers.
const openingBytes = 1200

// planFor judges a command by its parts. What is not known to be a build, an
// installation or a read may be a server.
func planFor(command []string, h host.Host) plan {
	var builds, reads, brief, unknown bool
	for _, part := range shell.Parse(command).Parts {
		_, echoes := part.Echoed()
		switch {
		case echoes:
		case slices.ContainsFunc(part.Stages, func(c shell.Call) bool { return c.BuildsOrTests() || c.Installs() }):
			builds = true
		case part.Reads():
			first := shell.Part{Stages: part.Stages[:1]}
			reads = true
			unknown = unknown || !first.Reads() && !part.Stages[0].IsBrief() // a server may be behind the filter
		case part.Stages[0].IsBrief():
			brief = true
		default:
			unknown = true
		}
	}
	switch {
	case builds && !unknown:
		return plan{questions: true}
	case reads:
		return plan{opening: h.OrUsual().Room(true) / 3, news: unknown || brief, questions: true, keepsWhole: true}
	}
	return plan{opening: openingBytes, news: true, questions: true}
}
