package tools

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/internal/rank"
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

// smallListing is a size at which dependency folders cost less than one more call; a guess.
const smallListing tokens.Count = 500

// hasNoise reports whether a listing is large, and its reader has not chosen its lines.
func (run *toolRun) hasNoise() bool {
	chosen := slices.ContainsFunc(run.Line.Parts, shell.Part.Reads) && !run.exceeds(run.Limit)
	return run.Effort != Gentle && !chosen && (run.Effort == Aggressive || run.exceeds(rank.Tokens(smallListing)))
}

// exceeds reports whether the lines still shown cost more than limit.
func (run *toolRun) exceeds(limit rank.Size) bool {
	budget := rank.NewBudget(limit)
	for n, text := range run.Doc.Lines(run.Doc.All()) {
		if !run.sheet.IsOmitted(n) && !budget.Spend(rank.SizeOfLine(text)) {
			return true
		}
	}
	return false
}

func (run *toolRun) costOf(n int) tokens.Count { return rank.SizeOfLine(run.Doc.Text(n)).Tokens }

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
	call, sole := run.Line.Sole()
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
	call, sole := run.Line.Sole()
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

// list omits a listing's noise, and prepares its outline. An entry with no name is a heading.
func (run *toolRun) list(call shell.Call, entries iter.Seq[listed]) bool {
	run.omitVendored(call, entries, "entries")
	run.thin = func() { run.omitSeries(entries) }
	run.outlineFolders(entries)
	return true
}

func (run *toolRun) outlineFolders(entries iter.Seq[listed]) {
	folders := sync.OnceValue(func() *folder { return countFolders(entries) })
	run.outline = func(page *rank.Page) {
		page.UpTo(page.Left().Times(0.6), func() { folders().describe(page) })
		run.showOpening(page)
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
	if !run.hasNoise() {
		return
	}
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

// showOpening shows the first failures, such as a folder that could not be read,
// and then the first lines that are not noise.
func (run *toolRun) showOpening(page *rank.Page) {
	complaints := 3
	for n := range run.Kinds.FailureLines(run.Doc.All()) {
		if complaints--; complaints < 0 || !page.ShowLines(n) {
			break
		}
	}
	for n := 1; n <= run.Doc.Len() && (run.sheet.IsOmitted(n) || page.ShowLines(n)); {
		n++
	}
}
