package tools

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/text/render"
)

// A folder counts the entries of a listing that lie in it, at any depth.
type folder struct {
	path     string
	total    int
	types    map[string]int // by extension
	children map[string]*folder
}

func countFolders(entries iter.Seq[listed]) *folder {
	type key struct{ dir, extension string }
	counts := map[key]int{}
	for entry := range entries {
		if entry.name != "" {
			counts[key{entry.dir, extensionOf(entry.name)}]++
		}
	}
	root := newFolder("")
	for k, count := range counts {
		const deepest = 64
		f := root
		for depth := 0; ; depth++ {
			f.total, f.types[k.extension] = f.total+count, f.types[k.extension]+count
			rest := k.dir[len(f.path):]
			if rest == "" || depth == deepest {
				break
			}
			path := k.dir[:len(f.path)+cmp.Or(strings.IndexAny(rest, `/\`)+1, len(rest))]
			if f.children[path] == nil {
				f.children[path] = newFolder(path)
			}
			f = f.children[path]
		}
	}
	return root
}

func newFolder(path string) *folder {
	return &folder{path: path, types: map[string]int{}, children: map[string]*folder{}}
}

// whereItDiffers goes down while one folder holds everything.
func (f *folder) whereItDiffers() *folder {
	for _, child := range f.children {
		if child.total == f.total {
			return child.whereItDiffers()
		}
	}
	return f
}

// split returns the folders in f, and f itself for what lies directly in it.
func (f *folder) split() (parts []*folder) {
	own := &folder{path: f.path, total: f.total, types: maps.Clone(f.types)}
	for _, child := range f.children {
		parts, own.total = append(parts, child.whereItDiffers()), own.total-child.total
		for extension, count := range child.types {
			own.types[extension] -= count
		}
	}
	if maps.DeleteFunc(own.types, func(_ string, count int) bool { return count == 0 }); own.total > 0 {
		parts = append(parts, own)
	}
	return parts
}

// describe opens the largest folders for as long as there is room. Dependencies
// stay closed, unless they are all that there is.
func (f *folder) describe(page *rank.Page) {
	const entryTokens, few = 18, 3
	root := f.whereItDiffers()
	shared := root.path
	if len(shared) > 20 && len(root.children) > 0 {
		page.Note("under " + render.Clip(shared, 300) + ":")
	} else {
		shared = ""
	}
	room := int(rank.Size{Tokens: entryTokens, Bytes: 3 * entryTokens, Lines: 1}.Share(page.Left()))
	open, closed := []*folder{root}, map[string]*folder{}
	for len(open) > 0 {
		slices.SortFunc(open, func(a, b *folder) int { return cmp.Or(b.total-a.total, strings.Compare(a.path, b.path)) })
		next, listed := open[0], len(open)+len(closed)
		open = open[1:]
		fits := listed+len(next.children) <= room || listed <= few && next.total*2 > root.total
		if len(next.children) > 0 && fits && vendored(next.path[len(root.path):]) == "" {
			open = append(open, next.split()...)
		} else {
			closed[next.path] = next
		}
		if len(open)+len(closed) > room {
			for _, rest := range open {
				closed[rest.path] = rest
			}
			break
		}
	}
	totals := map[string]int{}
	for path, f := range closed {
		totals[path] = f.total
	}
	noteLargest(page, totals, "folders", func(path string) string {
		entry := fmt.Sprintf("%s %d", render.Clip(cmp.Or(strings.TrimPrefix(path, shared), "./"), 200), totals[path])
		if types := slices.DeleteFunc(byCount(closed[path].types), func(extension string) bool { return extension == "" }); len(types) > 0 {
			entry += ": " + strings.Join(types[:min(len(types), 3)], " ")
		}
		return entry
	})
}

func byCount(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
}

// noteLargest describes as many names as fit, taking the largest counts and listing them by name.
func noteLargest(page *rank.Page, counts map[string]int, plural string, describe func(name string) string) {
	var entries []string
	room := rank.NewBudget(page.Left().Minus(rank.Marker.Times(3)))
	for _, name := range byCount(counts) {
		entry := describe(name)
		if !room.Spend(rank.SizeOfLine(entry)) {
			break
		}
		entries = append(entries, entry)
	}
	slices.Sort(entries)
	page.NoteSome(entries, len(counts), plural)
}
