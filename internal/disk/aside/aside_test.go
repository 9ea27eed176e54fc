package aside

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestFailedWriteLeavesTheOldFileAndNoTemp(t *testing.T) {
	w := Writer{Dir: t.TempDir(), Sync: true}
	path := filepath.Join(w.Dir, "file")
	if err := w.WriteBytes(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	full := errors.New("disk full")
	err := w.Write(path, func(f io.Writer) error {
		_, _ = io.WriteString(f, "half of the n")
		return full
	})
	if !errors.Is(err, full) || w.WriteBytes(filepath.Join(w.Dir, "missing", "file"), nil) == nil {
		t.Errorf("a failure is not reported: %v", err)
	}
	data, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(w.Dir); string(data) != "old" || len(entries) != 1 {
		t.Errorf("the file holds %q, in a folder of %v", data, entries)
	}
}
