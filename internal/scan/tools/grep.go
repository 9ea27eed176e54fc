package tools

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// grep compacts matches from several files. They are what the reader asked for,
// so they are thinned only when they cannot all be shown.
func (run *toolRun) grep() bool {
	call, sole := run.Line.Sole()
	if !sole {
		return false
	}
	if listsFiles(call) {
		return run.paths()
	}
	matches := run.grepMatches(call)
	perFile, total := map[string]int{}, 0
	for match := range matches {
		perFile[match.dir+match.name]++
		total++
	}
	if total*10 < run.Doc.Len() || len(perFile) < 2 {
		return false // one file's lines are best read as its format
	}
	run.omitVendored(call, matches, "lines")
	run.thin = func() {
		if run.exceeds(run.Limit) {
			const bytesPerToken = 3
			run.capMatches(matches, min(run.Limit.Tokens, tokens.Count(run.Limit.Bytes/bytesPerToken))*3/5)
		}
	}
	run.outline = func(page *rank.Page) {
		page.Note(fmt.Sprintf("%s in %s; by file:", render.Counted(total, "matching lines"), render.Counted(len(perFile), "files")))
		page.UpTo(page.Left().Times(0.6), func() {
			noteLargest(page, perFile, "files", func(file string) string { return fmt.Sprintf("%.160s %d", file, perFile[file]) })
		})
		run.showUnlike(page, matches)
	}
	return true
}

func listsFiles(call shell.Call) bool {
	return call.Has("--files", "--files-with-matches", "--files-without-match", "--name-only") ||
		slices.ContainsFunc(call.Args, func(arg string) bool {
			return strings.HasPrefix(arg, "-") && strings.Contains(arg, "l") && strings.Trim(arg[1:], "lrRiIEFPwns") == ""
		})
}

// grepMatches yields the lines that start with "file:". Lines of context start with "file-".
func (run *toolRun) grepMatches(call shell.Call) iter.Seq[listed] {
	return func(yield func(listed) bool) {
		for n, text := range run.results(call) {
			file, _, found := strings.Cut(text, ":")
			isPath := found && strings.ContainsAny(file, "./") && !strings.ContainsAny(file, " \t\"")
			if isPath && !yield(listedAt(n, file)) {
				return
			}
		}
	}
}

// capMatches shows the same number of matches from each file, as many as fit in
// budget. Without room for one each, it leaves them to the outline.
func (run *toolRun) capMatches(matches iter.Seq[listed], budget tokens.Count) {
	const marker, most = 12, 200
	var costs [most]tokens.Count // of every file's first match, second match…
	for rank, span := range run.rankedMatches(matches) {
		for n := span.First; rank < most && n <= span.Last && costs[rank] <= budget; n++ {
			costs[rank] += run.costOf(n)
		}
		if rank == 1 {
			budget -= marker
		}
	}
	allowed := 0
	for ; allowed < most && costs[allowed] <= budget; allowed++ {
		budget -= costs[allowed]
	}
	if allowed == 0 {
		return
	}
	for rank, span := range run.rankedMatches(matches) {
		if rank >= allowed {
			run.sheet.Omit(span, "more matching lines", 1)
		}
	}
}

// rankedMatches yields each match's place in its file, and its line with its context.
func (run *toolRun) rankedMatches(matches iter.Seq[listed]) iter.Seq2[int, lines.Span] {
	return func(yield func(int, lines.Span) bool) {
		var previous listed
		rank := 0
		for match := range matches {
			if run.sheet.IsOmitted(match.line) {
				continue
			}
			span := lines.One(match.line)
			if rank++; match.dir != previous.dir || match.name != previous.name {
				rank = 0
			}
			context := match.dir + match.name + "-"
			for span.First-1 > previous.line && run.isContext(span.First-1, context) && run.Doc.Text(span.First) != "--" {
				span.First--
			}
			for run.isContext(span.Last+1, context) && run.Doc.Text(span.Last+1) != "--" {
				span.Last++
			}
			if previous = (listed{span.Last, match.dir, match.name}); !yield(rank, span) {
				return
			}
		}
	}
}

func (run *toolRun) isContext(n int, prefix string) bool {
	text := run.Doc.Text(n)
	return text == "--" || strings.HasPrefix(text, prefix)
}

// showUnlike shows the first match of each wording.
func (run *toolRun) showUnlike(page *rank.Page, matches iter.Seq[listed]) {
	seen := map[lines.Template]bool{}
	for match := range matches {
		_, text, _ := strings.Cut(run.Doc.Text(match.line), ":")
		if wording := lines.TemplateOf(text); !seen[wording] && !run.sheet.IsOmitted(match.line) {
			if seen[wording] = true; !page.ShowLines(match.line) {
				return
			}
		}
	}
}
