package scrub

import (
	"slices"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
)

// Mask returns what a scrub would make of a blob, how many values that masks,
// and how many of its runs change. It redacts those in place, and writes nothing.
// The rules of each run apply, so a line is spared as source code only if every run read it as such.
func (s *Scrubber) Mask(data []byte, runs []cas.Run) (masked []byte, values, changedRuns int) {
	if len(runs) == 0 {
		masked, values = s.Redactor("", fold.Source{}).Bytes(data)
		return masked, values, 0
	}
	original := slices.Clone(runs)
	for i, was := range original {
		run := &runs[i]
		if twin := slices.IndexFunc(original[:i], func(other cas.Run) bool { return sameWords(other, was) }); twin >= 0 {
			run.Command, run.File, run.Dir = runs[twin].Command, runs[twin].File, runs[twin].Dir
		} else {
			redactor := s.Redactor(was.Dir, fold.Source{Command: was.Command, File: was.File})
			var n int
			data, n = redactor.Bytes(data)
			values += n
			plain := s.Redactor("", fold.Source{})
			run.Command, run.File, run.Dir = redactor.Args(was.Command), plain.String(was.File), plain.String(was.Dir)
		}
		if !sameWords(*run, was) {
			changedRuns++
		}
	}
	return data, values, changedRuns
}

func sameWords(a, b cas.Run) bool {
	return slices.Equal(a.Command, b.Command) && a.File == b.File && a.Dir == b.Dir
}
