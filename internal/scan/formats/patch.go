package formats

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// A patch is a unified diff, with or without git's headers and commits.
type patch struct {
	in      Input
	files   []changedFile
	commits []lines.Span // the lines that name each commit
}

type changedFile struct {
	lines.Span
	path           string
	status         string // new, deleted, renamed, binary, encoded or empty
	title          int    // the cheapest header line that names the file
	notable        []int  // header lines that say more: a rename, a mode
	hunks          []hunk
	added, removed int
}

type hunk struct {
	lines.Span    // from the @@ line
	changes       []lines.Span
	removes, adds bool
}

// readPatch reports false unless files and commits make up nearly all of the
// output: a failing test may print a diff too.
func readPatch(in Input) (*patch, bool) {
	const maxPreamble = 2000 // a long commit message and its statistics
	head := "\n" + in.Doc.Slice(lines.Span{First: 1, Last: maxPreamble})
	if head = head[:min(len(head), 256<<10)]; !strings.Contains(head, "@@ -") && !strings.Contains(head, "diff --git ") {
		return nil, false
	}
	r := patchReader{patch: &patch{in: in}}
	for n, text := range in.Doc.Lines(in.Doc.All()) {
		if r.old > 0 || r.new > 0 {
			if !r.hunkLine(n, text) {
				return nil, false
			}
		} else {
			r.headerLine(n, text)
		}
	}
	return r.patch, len(r.files) > 0 && r.foreign*5 <= in.Doc.Len() && (!in.Failed || r.foreign <= 5+len(r.files))
}

type patchReader struct {
	*patch
	old, new int // lines that the open hunk still has on each side
	parents  int // the width of a line's prefix: more than 1 in a merge
	inHeader bool
	inCommit bool
	foreign  int // lines that belong to no file and no commit
}

func (r *patchReader) file() *changedFile { return &r.files[len(r.files)-1] }

func (r *patchReader) hunkLine(n int, text string) bool {
	f := r.file()
	h := &f.hunks[len(f.hunks)-1]
	f.Last, h.Last = n, n
	prefix := text[:min(len(text), r.parents)]
	switch {
	case strings.HasPrefix(text, `\`):
	case strings.Trim(prefix, "+- ") != "":
		return false
	case strings.Contains(prefix, "-"):
		h.removes = true
		if f.removed++; prefix[0] == '-' {
			r.old--
		}
	case strings.Contains(prefix, "+"):
		h.adds = true
		if f.added, r.new = f.added+1, r.new-1; prefix[0] == ' ' {
			r.old--
		}
	default:
		r.old, r.new = r.old-1, r.new-1
		return true
	}
	if last := len(h.changes) - 1; last >= 0 && h.changes[last].Last == n-1 {
		h.changes[last].Last = n
	} else {
		h.changes = append(h.changes, lines.One(n))
	}
	return true
}

func (r *patchReader) headerLine(n int, text string) {
	switch {
	case strings.HasPrefix(text, "diff "):
		r.files = append(r.files, changedFile{Span: lines.One(n), title: n, path: pathInTitle(text)})
		r.inHeader, r.inCommit = true, false
	case !r.inHeader && strings.HasPrefix(text, "--- ") && strings.HasPrefix(r.in.Doc.Text(n+1), "+++ "):
		r.files = append(r.files, changedFile{Span: lines.One(n), title: n, path: pathInHeader(text)})
		r.inHeader, r.inCommit = true, false
	case len(r.files) > 0 && r.file().Last == n-1 && r.openHunk(n, text):
		r.inHeader = false
	case len(r.files) > 0 && r.file().Last == n-1 && strings.HasPrefix(text, `\`):
		r.file().Last = n
	case lines.StartsWithAny(text, "commit ", "From ") && len(text) >= 14:
		r.commits = append(r.commits, lines.One(n))
		r.inHeader, r.inCommit = false, true
	case r.inHeader && r.file().readHeader(n, text):
		r.file().Last = n
	case r.inCommit:
		if last := len(r.commits) - 1; r.commits[last].Len() == 1 && lines.StartsWithAny(text, "    ", "Subject: ") {
			r.commits[last].Last = n
		}
	default:
		if r.inHeader = false; text != "" {
			r.foreign++
		}
	}
}

// openHunk reads "@@ -4,7 +4,8 @@", or a merge's "@@@ -4,7 -4,6 +4,8 @@@".
func (r *patchReader) openHunk(n int, text string) bool {
	if !strings.HasPrefix(text, "@@") {
		return false
	}
	fields := strings.Fields(text)
	parents := len(fields[0]) - 1
	if len(fields) < parents+3 || fields[parents+2] != fields[0] {
		return false
	}
	length := func(field string) int {
		_, count, _ := strings.Cut(field, ",")
		length, _ := strconv.Atoi(cmp.Or(count, "1"))
		return length
	}
	r.parents, r.old, r.new = parents, length(fields[1]), length(fields[parents+1])
	f := r.file()
	f.hunks, f.Last = append(f.hunks, hunk{Span: lines.One(n)}), n
	return true
}

func (f *changedFile) readHeader(n int, text string) bool {
	switch {
	case f.status == "encoded": // its data runs up to the next file
	case lines.StartsWithAny(text, "--- ", "+++ "):
		if name := pathInHeader(text); name != "/dev/null" {
			f.path, f.title = name, n
		}
	case lines.StartsWithAny(text, "index ", "similarity index ", "dissimilarity index "):
	case text == "GIT binary patch":
		f.status, f.notable = "encoded", append(f.notable, n)
	case lines.StartsWithAny(text, "new file", "deleted file", "rename ", "copy ", "old mode", "new mode", "mode ", "Binary files "):
		f.notable = append(f.notable, n)
		for prefix, status := range map[string]string{"new file": "new", "deleted": "deleted", "rename": "renamed", "Binary": "binary"} {
			if strings.HasPrefix(text, prefix) {
				f.status = status
			}
		}
	default:
		return false
	}
	return true
}

func pathInTitle(text string) string {
	if i := strings.LastIndex(text, " b/"); i >= 0 {
		return text[i+len(" b/"):]
	}
	return text[strings.LastIndexByte(text, ' ')+1:]
}

func pathInHeader(text string) string {
	name, _, _ := strings.Cut(text[len("+++ "):], "\t")
	if name = strings.Trim(name, `"`); lines.StartsWithAny(name, "a/", "b/") {
		return name[2:]
	}
	return name
}
