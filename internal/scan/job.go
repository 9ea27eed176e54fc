package scan

import (
	"iter"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// A job is the structure that a CI runner gave the output. Any other output is
// a job of one step.
type job struct {
	title  int    // the line that names the job, or 0
	failed []step // never empty
	ci     bool
}

type step struct {
	script lines.Span // the echoed command, or empty
	output lines.Span // up to the step's last error
}

func isRunnerLine(text string) bool {
	return text != "" && startsWithAny(text, "##[", "[command]", "Post job cleanup", "Complete job name:",
		"Cleaning up orphan", "section_start:", "section_end:")
}

// readJob marks the runner's own lines as Scaffold and finds the steps that failed.
func (r *Report) readJob() job {
	var j job
	current := step{output: lines.Span{First: 1}}
	closeStep := func() {
		if current.output.Len() > 0 {
			j.failed = append(j.failed, current)
		}
	}
	inScript, cleanup := false, 0
	for _, p := range r.parts {
		for _, n := range p.commands {
			switch text := r.doc.Text(n); {
			case strings.HasPrefix(text, "##[error]"):
				current.output.Last, r.kinds[n] = n, max(r.kinds[n], Cause)
				cleanup, inScript = 0, false
				continue
			case strings.HasPrefix(text, "##[warning]"):
				r.kinds[n] = Warning
				continue
			case startsWithAny(text, "##[group]Run ", "##[section]Starting: "):
				closeStep()
				current = step{script: lines.One(n), output: lines.Span{First: n + 1}}
				inScript, j.ci = text[3] == 'g', true
			case inScript && text == "##[endgroup]":
				r.markScaffold(lines.Span{First: current.script.First, Last: n})
				current.script.Last, current.output.First, inScript = n-1, n+1, false
			case strings.HasPrefix(text, "Complete job name:"):
				if j.title == 0 {
					r.markScaffold(lines.Span{First: 1, Last: n})
				}
				j.title, j.ci = n, true
			case cleanup == 0 && startsWithAny(text, "Post job cleanup", "Cleaning up orphan"):
				cleanup = n
			}
			if !r.kinds[n].IsFailure() {
				r.kinds[n] = Scaffold
			}
		}
	}
	closeStep()
	end := r.doc.Len()
	if cleanup > 0 && j.ci {
		end = cleanup - 1
		r.markScaffold(lines.Span{First: cleanup, Last: r.doc.Len()})
	}
	// Without steps, a runner's error marks do not tell where the failing part ends.
	if len(j.failed) == 0 || !j.ci {
		j.failed = []step{{output: lines.Span{First: 1, Last: end}}}
	}
	return j
}

func (r *Report) markScaffold(s lines.Span) {
	for n := s.First; n <= s.Last; n++ {
		if !r.kinds[n].IsFailure() || !strings.HasPrefix(r.doc.Text(n), "##[error]") {
			r.kinds[n] = Scaffold
		}
	}
}

// IsJob reports whether the output is the log of a CI job.
func (r *Report) IsJob() bool { return r.job.ci }

// Scaffolding returns a CI runner's own lines, less the job's name and the
// commands of the steps that failed.
func (r *Report) Scaffolding() []lines.Span {
	wanted := map[int]bool{r.job.title: true}
	for _, s := range r.job.failed {
		for n := range r.commandOf(s) {
			wanted[n] = true
		}
	}
	var spans []lines.Span
	for n, kind := range r.kinds {
		switch last := len(spans) - 1; {
		case kind != Scaffold || wanted[n]:
		case last >= 0 && spans[last].Last == n-1:
			spans[last].Last = n
		default:
			spans = append(spans, lines.One(n))
		}
	}
	return spans
}

// commandOf yields a step's heading and, if it failed without a word, its script.
func (r *Report) commandOf(s step) iter.Seq[int] {
	return func(yield func(int) bool) {
		const longest = 20
		silent := s.output.Len() == 1 && r.kinds[s.output.Last] == Exit
		for n, text := range r.doc.Lines(s.script) {
			inScript := n > s.script.First
			if inScript && (!silent || n > s.script.First+longest || strings.HasPrefix(text, "shell: ")) || !yield(n) {
				return
			}
		}
	}
}

// End returns the last line worth reading: that of the last step that failed.
func (r *Report) End() int {
	n := r.job.failed[len(r.job.failed)-1].output.Last
	for n > 1 && r.kinds[n] <= Scaffold {
		n--
	}
	return n
}

// failedStep returns the failed step that printed line n.
func (j job) failedStep(n int) (step, bool) {
	for _, s := range j.failed {
		if s.output.Contains(n) {
			return s, true
		}
	}
	return step{}, false
}
