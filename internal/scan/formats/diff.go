package formats

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// diff keeps a diff whole, but for generated files, as long as it fits. Past
// that it gives up context before it gives up a changed line.
func diff(in Input) (Result, bool) {
	p, ok := readPatch(in)
	if !ok {
		return Result{}, false
	}
	result := Result{Name: "diff", Quotes: true, Omitted: p.mechanical()}
	result.Describe = func(whole *rank.Page, _ rank.Size) {
		whole.Style.Width = max(whole.Style.Width, min(longestChange, whole.Left().Bytes/8, int(whole.Left().Tokens)/2))
		if whole.Show(in.remainder(result.Omitted)...) {
			return
		}
		for cut := farContext; cut <= repeatedChanges && len(p.files) < whole.AtMost(len(p.files)+1); cut++ {
			if !whole.Show(in.remainder(slices.Concat(result.Omitted, p.trimmed(cut)))...) {
				continue
			}
			if cut == repeatedChanges {
				whole.Note("Each hunk that is left out repeats an edit shown above it.")
			}
			return
		}
		p.describe(&page{whole, in})
	}
	return result, true
}

// longestChange keeps a paragraph of prose whole, and a minified file out.
const longestChange = 2000

func (f *changedFile) generated() bool {
	name := path.Base(f.path)
	return slices.Contains([]string{"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "go.sum", "go.work.sum",
		"packages.lock.json", "Package.resolved", "gradle.lockfile", ".terraform.lock.hcl"}, name) ||
		slices.ContainsFunc([]string{".lock", ".min.js", ".min.css", ".js.map", ".css.map"}, func(end string) bool { return strings.HasSuffix(name, end) })
}

func (f *changedFile) body() lines.Span {
	if len(f.hunks) == 0 {
		return lines.Span{First: f.Last + 1, Last: f.Last}
	}
	return lines.Span{First: f.hunks[0].First, Last: f.Last}
}

// mechanical omits what nobody wrote by hand, unless that is all the reader asked for.
func (p *patch) mechanical() []render.Omission {
	const shortBody = 30 // lines; a small change to a lock file says which version moved
	written := slices.ContainsFunc(p.files, func(f changedFile) bool { return !f.generated() })
	var omitted []render.Omission
	for _, f := range p.files {
		body := f.body()
		switch {
		case f.status == "encoded":
			omitted = append(omitted, render.Omission{Span: lines.Span{First: f.notable[len(f.notable)-1] + 1, Last: f.Last}, Kind: "binary patch"})
		case f.generated() && written && (body.Len() > shortBody || len(p.in.Doc.Slice(body)) > 100*shortBody):
			omitted = append(omitted, render.Omission{Span: body, Kind: fmt.Sprintf("generated file, +%d -%d", f.added, f.removed)})
		case f.status == "deleted" && body.Len() > shortBody && len(p.files) > 1 && p.in.thins(body.Len(), shortBody):
			omitted = append(omitted, render.Omission{Span: body, Kind: "deleted lines", Count: f.removed})
		}
	}
	return omitted
}

// A cut is how much of a diff goes; each includes those before it.
type cut int

const (
	farContext cut = iota // all but the line next to a change
	allContext
	repeatedChanges // the same edit as in an earlier place
)

func (p *patch) trimmed(c cut) []render.Omission {
	var omitted []render.Omission
	seen := map[string]bool{}
	hidden := map[int]bool{}
	for _, o := range p.mechanical() {
		hidden[o.Last] = true
	}
	for _, f := range p.files {
		if hidden[f.Last] {
			continue
		}
		kept := []lines.Span{lines.One(f.title)}
		for _, n := range f.notable {
			kept = append(kept, lines.One(n))
		}
		for _, h := range f.hunks {
			var edit strings.Builder
			for _, change := range h.changes {
				edit.WriteString(p.in.Doc.Slice(change))
			}
			if c == repeatedChanges && seen[edit.String()] {
				continue
			}
			seen[edit.String()], kept = true, append(kept, lines.One(h.First))
			for _, change := range h.changes {
				if c == farContext {
					change = lines.Span{First: change.First - 1, Last: change.Last + 1}.Within(h.Span)
				}
				kept = append(kept, change)
			}
		}
		for _, span := range lines.Complement(kept, f.Span) {
			omitted = append(omitted, render.Omission{Span: span})
		}
	}
	return omitted
}

// describe names every file, and shares what is left among them. Small changes
// come first, so that the large ones get what those leave.
func (p *patch) describe(page *page) {
	var inFiles []lines.Span
	var ends []int
	var entries []string
	added, removed := 0, 0
	for _, f := range p.files {
		inFiles, added, removed = append(inFiles, f.Span), added+f.added, removed+f.removed
	}
	for _, f := range p.files[:page.AtMost(len(p.files))] {
		entry := fmt.Sprintf("%s %s +%d -%d, %s", render.Clip(f.path, 200), f.status, f.added, f.removed, page.Where(f.Span))
		ends, entries = append(ends, f.Last), append(entries, strings.Join(strings.Fields(entry), " "))
	}
	page.Share(4, func() {
		for _, c := range p.commits {
			if !page.Show(c) {
				break
			}
		}
		for _, span := range lines.Complement(inFiles, p.in.Doc.All()) {
			page.Share(2, func() { page.ShowStart(span) })
		}
	})
	title := fmt.Sprintf("%s, +%d -%d", render.Counted(len(p.files), "files"), added, removed)
	if len(p.commits) > 1 {
		title = render.Counted(len(p.commits), "commits") + ", " + title
	}
	page.Note(title)
	listed := false
	page.Share(2, func() { listed = page.NoteFor(ends, entries) })
	if !listed {
		p.describeFolders(page)
	}
	files := slices.DeleteFunc(slices.Clone(p.files), func(f changedFile) bool { return len(f.hunks) == 0 })
	slices.SortStableFunc(files, func(a, b changedFile) int { return cmp.Compare(p.cost(a), p.cost(b)) })
	files = files[:page.AtMost(len(files))]
	for i, f := range files {
		page.Share(len(files)-i, func() { f.showHunks(page) })
	}
	for _, f := range files {
		f.showHunks(page)
	}
}

// cost orders files by how much they need, with those that nobody wrote by hand last.
func (p *patch) cost(f changedFile) int {
	if f.generated() || f.status == "deleted" {
		return len(p.in.Doc.Content()) + f.Len()
	}
	return len(p.in.Doc.Slice(f.Span))
}

// showHunks shows the changes of each hunk that fits. A hunk that both removes and
// adds is shown whole or not at all: half of it would misstate the change.
func (f changedFile) showHunks(page *page) {
	for _, h := range f.hunks {
		heading := []lines.Span{lines.One(f.title), lines.One(h.First)}
		if page.Show(append(heading, h.changes...)...) || h.removes && h.adds || len(h.changes) == 0 {
			continue
		}
		if page.Show(append(heading, lines.One(h.changes[0].First))...) {
			page.ShowStart(lines.Span{First: h.changes[0].First, Last: h.Last})
		}
	}
}

// describeFolders names the files of each folder or, failing that, counts them.
func (p *patch) describeFolders(page *page) {
	type folder struct {
		lines.Span
		path  string
		names []string
	}
	var folders []folder
	for _, f := range p.files {
		dir, name := path.Split(render.Clip(f.path, 200))
		if last := len(folders) - 1; last < 0 || folders[last].path != dir {
			folders = append(folders, folder{Span: f.Span, path: dir})
		}
		last := &folders[len(folders)-1]
		last.Last, last.names = f.Last, append(last.names, name)
	}
	var named, counted []string
	for _, f := range folders[:page.AtMost(len(folders))] {
		title := cmp.Or(f.path, "./") + " " + page.Where(f.Span) + ": "
		named = append(named, title+strings.Join(f.names, " "))
		counted = append(counted, title+listed(f.names, len(f.names), max(12, page.room()/tokens.Count(len(folders))-entryCost(title))))
	}
	if !page.Note(named...) {
		page.NoteSome(counted, len(folders), "folders")
	}
}
