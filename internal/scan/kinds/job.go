package kinds

import (
	"iter"
	"sort"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// A job is the structure that a CI runner gave the output. Any other output is
// a job of one step.
type job struct {
	title  int    // the line that names the job, or 0
	steps  []Step // of a CI job
	failed []Step // never empty
	ci     bool
}

// A Step is one command of a CI job.
type Step struct {
	// Script is the echoed command, or empty.
	Script lines.Span
	// Output is what it printed; for one of [Table.FailedSteps], up to its last error.
	Output lines.Span
}

func isRunnerLine(text string) bool {
	return text != "" && lines.StartsWithAny(text, "##[", "[command]", "Post job cleanup", "Complete job name:",
		"Cleaning up orphan", "section_start:", "section_end:")
}

// readJob marks the runner's own lines as Scaffold and finds the steps that failed.
func (t *Table) readJob() job {
	var j job
	current := Step{Output: lines.Span{First: 1}}
	closeStep := func(last int) {
		if current.Output.Len() > 0 {
			j.failed = append(j.failed, current)
		}
		j.steps = append(j.steps, Step{current.Script, lines.Span{First: current.Output.First, Last: last}})
	}
	inScript, cleanup := false, 0
	for _, p := range t.parts {
		for _, n := range p.commands {
			switch text := t.Doc.Text(n); {
			case strings.HasPrefix(text, "##[error]"):
				current.Output.Last, t.kinds[n] = n, max(t.kinds[n], Error)
				cleanup, inScript = 0, false
				continue
			case strings.HasPrefix(text, "##[warning]"):
				t.kinds[n] = Warning
				continue
			case lines.StartsWithAny(text, "##[group]Run ", "##[section]Starting: "):
				closeStep(n - 1)
				current = Step{Script: lines.One(n), Output: lines.Span{First: n + 1}}
				inScript, j.ci = text[3] == 'g', true
			case inScript && text == "##[endgroup]":
				t.markScaffold(lines.Span{First: current.Script.First, Last: n})
				current.Script.Last, current.Output.First, inScript = n-1, n+1, false
			case strings.HasPrefix(text, "Complete job name:"):
				if j.title == 0 {
					t.markScaffold(lines.Span{First: 1, Last: n})
				}
				j.title, j.ci = n, true
			case cleanup == 0 && lines.StartsWithAny(text, "Post job cleanup", "Cleaning up orphan"):
				cleanup = n
			}
			if !t.kinds[n].IsFailure() {
				t.kinds[n] = Scaffold
			}
		}
	}
	closeStep(t.Doc.Len())
	end := t.Doc.Len()
	if cleanup > 0 && j.ci {
		end = cleanup - 1
		t.markScaffold(lines.Span{First: cleanup, Last: t.Doc.Len()})
	}
	// Without steps, a runner's error marks do not tell where the failing part ends.
	if len(j.failed) == 0 || !j.ci {
		j.failed = []Step{{Output: lines.Span{First: 1, Last: end}}}
	}
	return j
}

func (t *Table) markScaffold(s lines.Span) {
	for n := s.First; n <= s.Last; n++ {
		if !t.kinds[n].IsFailure() || !strings.HasPrefix(t.Doc.Text(n), "##[error]") {
			t.kinds[n] = Scaffold
		}
	}
}

// IsJob reports whether the output is the log of a CI job.
func (t *Table) IsJob() bool { return t.job.ci }

// Scaffolding returns a CI runner's own lines in a span, less the job's name and the
// commands of the steps that failed.
func (t *Table) Scaffolding(within lines.Span) []lines.Span {
	wanted := map[int]bool{t.job.title: true}
	for _, s := range t.job.failed {
		if within.Contains(s.Script.First) {
			for n := range t.CommandOf(s) {
				wanted[n] = true
			}
		}
	}
	var spans []lines.Span
	for n := within.First; n <= within.Last; n++ {
		switch last := len(spans) - 1; {
		case t.kinds[n] != Scaffold || wanted[n]:
		case last >= 0 && spans[last].Last == n-1:
			spans[last].Last = n
		default:
			spans = append(spans, lines.One(n))
		}
	}
	return spans
}

// ScriptOf returns the shell text that a step ran, or "".
func (t *Table) ScriptOf(s Step) string {
	var script []string
	for n, text := range t.Doc.Lines(s.Script) {
		if strings.HasPrefix(text, "shell: ") {
			return strings.Join(script, "\n")
		} else if n > s.Script.First {
			script = append(script, text)
		}
	}
	// With no shell named, the step is an action, or its title is all that was echoed.
	title, _ := strings.CutPrefix(t.Doc.Text(s.Script.First), "##[group]Run ")
	return title
}

// CommandOf yields a step's heading and, if it failed without a word, its script.
func (t *Table) CommandOf(s Step) iter.Seq[int] {
	return func(yield func(int) bool) {
		const longest = 20
		silent := s.Output.Len() == 1 && t.kinds[s.Output.Last] == Exit
		for n, text := range t.Doc.Lines(s.Script) {
			inScript := n > s.Script.First
			if inScript && (!silent || n > s.Script.First+longest || strings.HasPrefix(text, "shell: ")) || !yield(n) {
				return
			}
		}
	}
}

// End returns the last line worth reading: that of the last step that failed.
func (t *Table) End() int {
	n := t.job.failed[len(t.job.failed)-1].Output.Last
	for n > 1 && t.kinds[n] <= Scaffold {
		n--
	}
	return n
}

// Steps returns the steps of a CI job, in order.
func (t *Table) Steps() []Step { return t.job.steps }

// FailedSteps returns the steps that failed. Where none is marked, that is the whole output.
func (t *Table) FailedSteps() []Step { return t.job.failed }

// JobTitle returns the line that names the job, or 0.
func (t *Table) JobTitle() int { return t.job.title }

// FailedStep returns the failed step that printed line n.
func (t *Table) FailedStep(n int) (Step, bool) {
	steps := t.job.failed
	at := sort.Search(len(steps), func(i int) bool { return steps[i].Output.Last >= n })
	if at == len(steps) || !steps[at].Output.Contains(n) {
		return Step{}, false
	}
	return steps[at], true
}
