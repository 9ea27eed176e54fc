package formats

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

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
	omitted := p.mechanical()
	const banner = 60
	if limit := in.Limit - banner; in.oversized() && len(p.files) < int(limit/markerCost) && !in.fits(omitted, limit) {
		for cut := farContext; cut <= repeatedChanges; cut++ {
			if trimmed := slices.Concat(omitted, p.trimmed(cut)); in.fits(trimmed, limit) {
				omitted = trimmed
				break
			}
		}
	}
	return Result{Name: "diff", Omitted: omitted, Summarise: func(budget tokens.Count) Summary {
		page := newPage(in, budget)
		p.describe(page)
		return page.Summary
	}}, true
}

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
	hunkHeaders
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
			if c < hunkHeaders {
				kept = append(kept, lines.One(h.First))
			}
			for _, change := range h.changes {
				if c == farContext {
					change = lines.Span{First: change.First - 1, Last: change.Last + 1}.Within(h.Span)
				}
				kept = append(kept, change)
				if text := p.in.Doc.Slice(change); c == repeatedChanges && seen[text] {
					omitted = append(omitted, render.Omission{Span: change, Kind: "repeated edit"})
				} else if c == repeatedChanges {
					seen[text] = true
				}
			}
		}
		for _, span := range lines.Complement(kept, f.Span) {
			omitted = append(omitted, render.Omission{Span: span, Kind: "context"})
		}
	}
	return omitted
}

func (p *patch) describe(page *page) {
	var inFiles []lines.Span
	var entries []string
	added, removed := 0, 0
	for _, f := range p.files {
		inFiles, added, removed = append(inFiles, f.Span), added+f.added, removed+f.removed
	}
	for _, f := range p.files[:page.atMost(len(p.files))] {
		entries = append(entries, strings.Join(strings.Fields(fmt.Sprintf("%s %s +%d -%d, %s", clip(f.path, 200), f.status, f.added, f.removed, where(f.Span))), " "))
	}
	page.share(3, func() {
		if len(p.commits) == 0 {
			for _, span := range lines.Complement(inFiles, p.in.Doc.All()) {
				page.showFailures(span)
			}
		}
		for _, c := range p.commits {
			if !page.show(c) {
				break
			}
		}
	})
	title := fmt.Sprintf("%s, +%d -%d", render.Counted(len(p.files), "files"), added, removed)
	if len(p.commits) > 1 {
		title = render.Counted(len(p.commits), "commits") + ", " + title
	}
	page.note(title)
	if !page.noteAll(entries) {
		p.describeFolders(page)
		return
	}
	// With room to spare, the changes themselves, as far as they go.
	for _, f := range p.files {
		if !f.generated() && f.status != "deleted" && len(f.hunks) > 0 {
			page.showStart(lines.Span{First: f.title, Last: f.Last})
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
		dir, name := path.Split(clip(f.path, 200))
		if last := len(folders) - 1; last < 0 || folders[last].path != dir {
			folders = append(folders, folder{Span: f.Span, path: dir})
		}
		last := &folders[len(folders)-1]
		last.Last, last.names = f.Last, append(last.names, name)
	}
	var named, counted []string
	for _, f := range folders[:page.atMost(len(folders))] {
		title := cmp.Or(f.path, "./") + " " + where(f.Span) + ": "
		named = append(named, title+strings.Join(f.names, " "))
		counted = append(counted, title+listed(f.names, len(f.names), max(12, page.left/tokens.Count(len(folders))-entryCost(title))))
	}
	if !page.noteAll(named) {
		page.noteSome(counted, len(folders), "folders")
	}
}
