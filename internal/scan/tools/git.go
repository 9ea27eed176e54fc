package tools

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// gitStatus thins untracked files. A change to a tracked file always stays.
func (run *toolRun) gitStatus() bool {
	call, sole := run.Line.Sole()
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
	run.omitVendored(call, files(false), "entries")
	run.thin = func() { run.omitSeries(files(false)) }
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

// gitDiff reads the lists that git prints in place of a patch. A patch is left to its format.
func (run *toolRun) gitDiff() bool {
	call, sole := run.Line.Sole()
	switch {
	case sole && call.Has("--name-only", "--name-status", "--numstat"):
		run.outlineFolders(run.pathsOf(call))
	case sole && call.Has("--stat") && !run.hasPatch():
		run.outline = func(page *rank.Page) {
			page.ShowLines(run.Doc.Len()) // the totals
			run.showOpening(page)
		}
	default:
		return false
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
	call, sole := run.Line.Sole()
	if !sole || run.hasPatch() {
		return false
	}
	commits := sync.OnceValue(run.loggedCommits)
	if !limitsLog(call) {
		run.thin = func() { run.omitOldCommits(commits()) }
	}
	run.outline = func(page *rank.Page) { run.describeLog(page, commits()) }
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

// describeLog shows the first commits, and gives the others a line each.
func (run *toolRun) describeLog(page *rank.Page, commits []loggedCommit) {
	if len(commits) < 2 {
		run.showOpening(page)
		return
	}
	page.Share(5, func() { run.showOpening(page) })
	commits = slices.DeleteFunc(slices.Clone(commits), func(c loggedCommit) bool { return page.Has(c.First) && page.Has(c.subject) })
	noted := 0
	page.UpTo(page.Spent().Plus(page.Left()).Minus(rank.Marker.Times(3)), func() {
		for _, c := range commits {
			entry := fmt.Sprintf("%.8s %.100s", commitHash(run.Doc.Text(c.First)), withoutGraph(run.Doc.Text(c.subject)))
			if !page.NoteFor([]int{max(c.First, c.subject)}, []string{entry}) {
				break
			}
			noted++
		}
	})
	if noted < len(commits) {
		page.Note("and " + render.Counted(len(commits)-noted, "more commits") + ", from " + page.Where(lines.One(commits[noted].First)))
	}
}
