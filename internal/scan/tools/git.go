package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/filetype"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// gitStatus thins untracked files. A change to a tracked file always stays.
func (run *toolRun) gitStatus() bool {
	call, sole := run.line.Sole()
	if !sole {
		return false
	}
	files := func(trackedToo bool) func(func(listed) bool) {
		return func(yield func(listed) bool) {
			for n, text := range run.results(call) {
				if file, tracked := statusEntry(text); file != "" && (trackedToo || !tracked) && !yield(listedAt(n, file)) {
					return
				}
			}
		}
	}
	run.thin(call, files(false))
	run.outlineFolders(files(true))
	return true
}

// statusEntry reads a file's line in the long or the short format, in any language.
func statusEntry(text string) (file string, tracked bool) {
	if entry, found := strings.CutPrefix(text, "\t"); found {
		if _, file, tracked = strings.Cut(entry, ": "); tracked {
			return strings.TrimLeft(file, " "), true
		}
		return entry, false
	}
	if len(text) > 3 && text[2] == ' ' && text[:2] != "  " && strings.Trim(text[:2], " MTADRCU?!") == "" {
		return text[3:], text[0] != '?' && text[0] != '!'
	}
	return "", false
}

// gitDiff leaves patches to the compactor for their format.
func (run *toolRun) gitDiff() bool {
	call, sole := run.line.Sole()
	switch {
	case sole && call.Has("--name-only", "--name-status", "--numstat"):
		run.outlineFolders(run.pathsOf(call))
	case sole && slices.ContainsFunc(call.Args, func(arg string) bool { return strings.Contains(arg, ":") && filetype.IsSource(arg) }):
		// git show REV:FILE prints source code.
	case sole && call.Has("--stat") && !run.hasPatch():
		run.summarise = func(budget tokens.Count) Summary {
			last := run.Doc.Len() // the totals
			return Summary{Shown: lines.Merge(append(run.opening(budget-run.costOf(last)), lines.One(last)))}
		}
	default:
		run.addFormat()
	}
	return true
}

func (run *toolRun) hasPatch() bool {
	content := run.Doc.Content()
	return strings.Contains(content, "diff --git ") || strings.Contains(content, "diff --cc ")
}

// A loggedCommit is one entry of git log.
type loggedCommit struct {
	lines.Span
	subject int // its line, or 0
}

// Whoever sets no limit on git log wants recent history. Both sizes are guesses.
const (
	logInFull     tokens.Count = 1200
	logInSubjects tokens.Count = 800
)

func (run *toolRun) gitLog() bool {
	call, sole := run.line.Sole()
	if !sole {
		return false
	}
	if run.hasPatch() {
		run.addFormat()
		return true
	}
	commits := run.loggedCommits()
	if run.mayThin() && !limitsLog(call) {
		run.omitOldCommits(commits)
	}
	run.summarise = func(budget tokens.Count) Summary { return run.summariseLog(commits, budget) }
	return true
}

// limitsLog reports whether the command picks its commits, and so wants all of them.
func limitsLog(call shell.Call) bool {
	return call.Has("--max-count", "--since", "--after", "--grep", "--author", "--reverse") ||
		slices.ContainsFunc(call.Args, func(arg string) bool {
			return strings.Contains(arg, "..") || len(arg) > 1 && arg[0] == '-' && strings.ContainsAny(arg[1:2], "nSG0123456789")
		})
}

// loggedCommits finds the entries of the default format, with or without a graph.
func (run *toolRun) loggedCommits() (commits []loggedCommit) {
	for n, text := range run.Doc.Lines(run.Doc.All()) {
		last := len(commits) - 1
		switch {
		case commitHash(text) != "":
			commits = append(commits, loggedCommit{Span: lines.One(n)})
			continue
		case last < 0:
			continue
		case commits[last].subject == 0 && withoutGraph(text) != "" && withoutGraph(run.Doc.Text(n-1)) == "":
			commits[last].subject = n
		}
		commits[last].Last = n
	}
	return commits
}

func withoutGraph(text string) string { return strings.TrimLeft(text, `*|/\ `) }

func commitHash(text string) string {
	rest, found := strings.CutPrefix(withoutGraph(text), "commit ")
	hash, _, _ := strings.Cut(rest, " ")
	// A message is indented, and may quote a commit.
	if !found || strings.HasPrefix(text, "    ") || len(hash) < 7 || strings.Trim(hash, "0123456789abcdef") != "" {
		return ""
	}
	return hash
}

func (run *toolRun) omitOldCommits(commits []loggedCommit) {
	inFull, inSubjects := logInFull, logInSubjects
	if run.Effort == Aggressive {
		inFull, inSubjects = inFull/4, inSubjects/2
	}
	if len(commits) == 0 { // one line each, or the user's own format
		n := 1
		for budget := inFull + inSubjects; n <= run.Doc.Len() && budget > 0; n++ {
			budget -= run.costOf(n)
		}
		run.sheet.Omit(lines.Span{First: n, Last: run.Doc.Len()}, "older commits", 0)
	}
	const markers = 14
	for _, c := range commits {
		switch {
		case inFull > 0:
			inFull -= tokens.Estimate(run.Doc.Slice(c.Span))
		case inSubjects > 0 && c.subject > 0:
			inSubjects -= run.costOf(c.First) + run.costOf(c.subject) + markers
			run.sheet.Omit(lines.Span{First: c.First + 1, Last: c.subject - 1}, "", 0)
			run.sheet.Omit(lines.Span{First: c.subject + 1, Last: c.Last}, "", 0)
		default:
			run.sheet.Omit(c.Span, "older commits", 1)
		}
	}
}

// summariseLog shows the first commits, and gives the others a line each.
func (run *toolRun) summariseLog(commits []loggedCommit, budget tokens.Count) Summary {
	if len(commits) < 2 {
		return Summary{Shown: run.opening(budget)}
	}
	summary := Summary{Shown: run.opening(budget / 5)}
	budget -= budget / 5
	for i, c := range commits {
		if slices.ContainsFunc(summary.Shown, func(s lines.Span) bool { return s.Contains(c.First) && s.Contains(c.subject) }) {
			continue
		}
		entry := fmt.Sprintf("%.8s %.100s", commitHash(run.Doc.Text(c.First)), withoutGraph(run.Doc.Text(c.subject)))
		if budget -= tokens.Estimate(entry) + 1; budget < 0 {
			summary.Outline = append(summary.Outline, fmt.Sprintf("and %s, from line %d", render.Counted(len(commits)-i, "more commits"), c.First))
			break
		}
		summary.Outline = append(summary.Outline, entry)
	}
	return summary
}
