package tools

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// folderCounts holds how many entries of each extension lie directly in each folder.
type folderCounts map[folderAndType]int

type folderAndType struct{ folder, extension string }

func countFolders(entries iter.Seq[listed]) folderCounts {
	counts := folderCounts{}
	for entry := range entries {
		if entry.name != "" {
			counts[folderAndType{entry.dir, extensionOf(entry.name)}]++
		}
	}
	return counts
}

// outline describes the folders, as deep as budget allows.
func (c folderCounts) outline(budget tokens.Count) []string {
	const deepest, entryCost = 12, 18
	room := max(1, int(budget/entryCost))
	folders := c.atDepth(1)
	for depth := 2; depth <= deepest; depth++ {
		deeper := c.atDepth(depth)
		if len(deeper) > room && len(folders) > 3 {
			break
		}
		folders = deeper
	}
	totals := map[string]int{}
	for folder, types := range folders {
		for _, count := range types {
			totals[folder] += count
		}
	}
	return largestFirst(totals, budget, "folders", func(folder string) string {
		entry := fmt.Sprintf("%.120s %d", cmp.Or(folder, "./"), totals[folder])
		types := folders[folder]
		if delete(types, ""); len(types) > 0 {
			entry += ": " + strings.Join(byCount(types)[:min(len(types), 3)], " ")
		}
		return entry
	})
}

// atDepth adds up the counts under each folder of that depth. Dependencies are not opened.
func (c folderCounts) atDepth(depth int) map[string]map[string]int {
	folders := map[string]map[string]int{}
	for key, count := range c {
		end := 0
		for left := depth; left > 0 && end < len(key.folder) && vendored(key.folder[:end]) == ""; left-- {
			end += cmp.Or(strings.IndexAny(key.folder[end:], `/\`)+1, len(key.folder)-end)
		}
		folder := key.folder[:end]
		if folders[folder] == nil {
			folders[folder] = map[string]int{}
		}
		folders[folder][key.extension] += count
	}
	return folders
}

func byCount(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
}

// largestFirst describes as many names as budget allows, taking the largest
// counts and listing them by name, and says how many it left out.
func largestFirst(counts map[string]int, budget tokens.Count, plural string, describe func(name string) string) []string {
	var entries []string
	for _, name := range byCount(counts) {
		entry := describe(name)
		if budget -= tokens.Estimate(entry) + 1; budget < 0 {
			break
		}
		entries = append(entries, entry)
	}
	slices.Sort(entries)
	if rest := len(counts) - len(entries); rest > 0 {
		entries = append(entries, "and "+render.Counted(rest, "more "+plural))
	}
	return entries
}
