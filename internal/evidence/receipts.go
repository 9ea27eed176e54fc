package evidence

import (
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/app/stash"
)

// Runs returns the captures that printed the evidence at l, oldest first, as the
// receipts beside its store and in the current folder tell them.
func Runs(l stash.Location) (runs []cas.Run) {
	home := l.Store.Path(l.Digest)
	for filepath.Base(home) != pleatFolder && filepath.Dir(home) != home {
		home = filepath.Dir(home)
	}
	homes := []string{home}
	if current, err := Folder("."); err == nil {
		homes = slices.Compact(append(homes, filepath.Join(current, pleatFolder)))
	}
	for _, home := range homes {
		_ = filepath.WalkDir(filepath.Join(home, evidenceFolder), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && strings.EqualFold(filepath.Ext(path), ".json") {
				if r, ok := readReceiptHead(path); ok && r.FullOutputSHA256 == Hash(l.Digest) {
					runs = append(runs, cas.Run{Time: r.StartedAt, Command: r.Command, Exit: &r.ExitCode})
				}
			}
			return nil
		})
	}
	slices.SortStableFunc(runs, func(a, b cas.Run) int { return a.Time.Compare(b.Time) })
	return runs
}

// readReceiptHead stops before the summary, which comes last and is as large as the output.
func readReceiptHead(path string) (r Receipt, ok bool) {
	f, err := os.Open(path)
	if err != nil {
		return r, false
	}
	defer func() { _ = f.Close() }()
	data, _ := io.ReadAll(io.LimitReader(f, maxRecordBytes))
	head, _, found := bytes.Cut(data, []byte(`,"summary":`))
	return r, found && json.Unmarshal(append(head, '}'), &r) == nil
}
