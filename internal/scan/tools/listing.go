package tools

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/tokens"
)

// A listed is a line of a listing, and the file that it names.
type listed struct {
	line      int
	dir, name string
}

func listedAt(line int, file string) listed {
	at := strings.LastIndexAny(strings.TrimRight(file, `/\`), `/\`) + 1
	return listed{line, file[:at], file[at:]}
}

// smallListing is a size at which thinning saves less than one more call costs; a guess.
const smallListing tokens.Count = 500

// mayThin reports whether a listing is large, and its reader has not chosen its size.
func (run *toolRun) mayThin() bool {
	return run.Effort != Gentle && !slices.ContainsFunc(run.line.Parts, shell.Part.Reads) && (run.Effort == Aggressive || run.exceeds(smallListing))
}

// exceeds reports whether the lines still shown cost more than limit.
func (run *toolRun) exceeds(limit tokens.Count) bool {
	for n := 1; n <= run.Doc.Len() && limit >= 0; n++ {
		if !run.sheet.IsOmitted(n) {
			limit -= run.costOf(n)
		}
	}
	return limit < 0
}

func (run *toolRun) costOf(n int) tokens.Count { return tokens.Estimate(run.Doc.Text(n)) + 1 }

// results yields the lines of a listing, less the program's own complaints.
func (run *toolRun) results(call shell.Call) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for n, text := range run.Doc.Lines(run.Doc.All()) {
			speaker, _, complains := strings.Cut(text, ": ")
			complains = complains && slices.Contains([]string{call.Program, "fatal", "error", "warning"}, path.Base(speaker))
			if text != "" && !complains && !yield(n, text) {
				return
			}
		}
	}
}

// paths compacts a list with one path on each line.
func (run *toolRun) paths() bool {
	call, sole := run.line.Sole()
	if !sole {
		return false
	}
	return run.list(call, run.pathsOf(call))
}

func (run *toolRun) pathsOf(call shell.Call) iter.Seq[listed] {
	return func(yield func(listed) bool) {
		for n, text := range run.results(call) {
			// git puts a tab between its other columns and the path.
			if !yield(listedAt(n, text[strings.LastIndexByte(text, '\t')+1:])) {
				return
			}
		}
	}
}

// ls compacts the output of ls, long or short, recursive or not.
func (run *toolRun) ls() bool {
	call, sole := run.line.Sole()
	if !sole {
		return false
	}
	return run.list(call, func(yield func(listed) bool) {
		dir, previous := "", -1
		for n, text := range run.results(call) {
			entry := listedAt(n, lsName(text))
			if heading, found := strings.CutSuffix(text, ":"); found && (n == 1 || n > previous+1) {
				dir, entry = heading+"/", listed{line: n}
			} else if strings.HasPrefix(text, "total ") {
				entry.name = ""
			}
			if dir != "" {
				entry.dir = dir
			}
			if previous = n; !yield(entry) {
				return
			}
		}
	})
}

// lsName returns the end of the name in a line of ls -l. Dates have other
// shapes in other languages, so the columns are not counted.
func lsName(text string) string {
	if len(text) < 11 || strings.Trim(text[:10], "-dlbcprwxsStT") != "" || !strings.Contains(text, " ") {
		return text
	}
	text, _, _ = strings.Cut(text, " -> ")
	return text[strings.LastIndexByte(text, ' ')+1:]
}

// list thins a listing, and prepares its outline. An entry with no name is a heading.
func (run *toolRun) list(call shell.Call, entries iter.Seq[listed]) bool {
	run.thin(call, entries)
	run.outlineFolders(entries)
	return true
}

func (run *toolRun) thin(call shell.Call, entries iter.Seq[listed]) {
	if run.mayThin() {
		run.omitVendored(call, entries, "entries")
		run.omitSeries(entries)
	}
}

func (run *toolRun) outlineFolders(entries iter.Seq[listed]) {
	outline := sync.OnceValue(func() folderCounts { return countFolders(entries) })
	run.summarise = func(budget tokens.Count) Summary {
		summary := Summary{Outline: outline().outline(budget * 3 / 5)}
		summary.Shown = run.opening(budget - tokens.Estimate(strings.Join(summary.Outline, "\n")))
		return summary
	}
}

// vendored returns the folder of dependencies, caches or history that dir lies in.
func vendored(dir string) string {
	for part := range strings.FieldsFuncSeq(dir, func(r rune) bool { return r == '/' || r == '\\' }) {
		switch part {
		case "node_modules", ".git", "__pycache__", ".venv", "site-packages", ".tox", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".gradle", ".terraform", ".next":
			return part
		}
	}
	return ""
}

// omitVendored leaves such folders out, unless the command names them or found nothing else.
func (run *toolRun) omitVendored(call shell.Call, entries iter.Seq[listed], plural string) {
	foundOwn := false
	for entry := range entries {
		if foundOwn = vendored(entry.dir) == ""; foundOwn {
			break
		}
	}
	if !foundOwn {
		return
	}
	args, labels := strings.Join(call.Args, " "), map[string]string{}
	for entry := range entries {
		if folder := vendored(entry.dir); folder != "" && !strings.Contains(args, folder) {
			if labels[folder] == "" {
				labels[folder] = folder + " " + plural
			}
			run.sheet.Omit(lines.One(entry.line), labels[folder], min(1, len(entry.name)))
		}
	}
}

// omitSeries keeps the ends of each run of numbered files of one type in one
// folder; or, when aggressive, of any files in one folder.
func (run *toolRun) omitSeries(entries iter.Seq[listed]) {
	const head, tail = 3, 2
	shortest := 12
	if run.Effort == Aggressive {
		shortest = head + tail + 3
	}
	var series lines.Span
	var dir, kind string
	flush := func() {
		if middle := (lines.Span{First: series.First + head, Last: series.Last - tail}); kind != "" && series.Len() >= shortest {
			run.sheet.Omit(middle, kind, middle.Len())
		}
	}
	for entry := range entries {
		next := run.seriesOf(entry)
		if next != kind || entry.dir != dir || entry.line != series.Last+1 {
			flush()
			series.First, dir, kind = entry.line, entry.dir, next
		}
		series.Last = entry.line
	}
	flush()
}

func (run *toolRun) seriesOf(entry listed) string {
	switch extension := extensionOf(entry.name); {
	case entry.name == "":
		return ""
	case run.Effort == Aggressive:
		return "more entries"
	case !strings.ContainsAny(strings.TrimSuffix(entry.name, extension), "0123456789"):
		return ""
	case extension == "":
		return "numbered entries"
	default:
		return "numbered " + extension + " files"
	}
}

// extensionOf returns a file's extension, if it is one that a label can hold.
func extensionOf(name string) string {
	extension := path.Ext(name)
	if len(extension) < 2 || len(extension) > 8 || extension == name || extension[1] <= '9' ||
		strings.Trim(strings.ToLower(extension[1:]), "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
		return ""
	}
	return extension
}

// opening returns the first lines that are not noise, and the first failures,
// such as a folder that could not be read, in about budget tokens.
func (run *toolRun) opening(budget tokens.Count) []lines.Span {
	const marker, longestShown, failures = 10, 120, 3
	var shown []lines.Span
	for n := range run.Failures.FailureLines(run.Doc.All()) {
		if len(shown) == failures {
			break
		}
		shown, budget = append(shown, lines.One(n)), budget-min(run.costOf(n), longestShown)-marker
	}
	budget -= marker
	for n := 1; n <= run.Doc.Len(); n++ {
		if run.sheet.IsOmitted(n) {
			continue
		}
		if budget -= min(run.costOf(n), longestShown); run.sheet.IsOmitted(n - 1) {
			budget -= marker
		}
		if budget < 0 {
			break
		}
		shown = append(shown, lines.One(n))
	}
	return lines.Merge(shown)
}
