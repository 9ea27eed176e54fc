package scan

import (
	"slices"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
)

// findChecks splits the body of a test that goes on after a failed check, as one over a table does.
// Each check is a position with an indented report that compares values. The first then stands for the test.
func (r *Report) findChecks(f *Failure) {
	const fewest, mostCompared = 2, 500
	var checks []lines.Span
	for n := f.Body.First; n < f.Body.Last; n++ {
		if check, ok := r.checkAt(n, f.Body.Last); ok {
			checks, n = append(checks, check), check.Last
		}
	}
	if len(checks) < fewest {
		return
	}
	f.firstCheck, f.Checks = checks[0], checks[1:]
	seen := map[string]bool{}
	for _, check := range checks[:min(len(checks), mostCompared)] {
		differences := r.differences(&Failure{Body: check})
		if slices.ContainsFunc(differences, func(difference string) bool { return seen[difference] }) {
			f.LikeChecks = append(f.LikeChecks, check)
		}
		for _, difference := range differences {
			seen[difference] = true
		}
	}
}

func (r *Report) checkAt(n, last int) (check lines.Span, ok bool) {
	text, indent := r.Line(n)
	if _, depth := r.Line(n + 1); depth <= indent || r.Kind(n).IsRoutine() {
		return check, false
	}
	if p, isPlaced := kinds.PositionIn(text); !isPlaced || p.Start > 0 {
		return check, false
	}
	for check = lines.One(n); check.Last < last; check.Last++ {
		next, depth := r.Line(check.Last + 1)
		if next != "" && depth <= indent {
			break
		}
		ok = ok || isComparison(next)
	}
	return check, ok
}
