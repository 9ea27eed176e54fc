package evidence

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pleat/pleat/internal/disk/aside"
)

// from makes path absolute. Unlike filepath.Join it leaves "link/.." for the
// file system to interpret.
func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + path
}

// resolve follows the symlinks in as much of an absolute path as exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
	if name == "" {
		return path
	}
	return filepath.Join(resolve(parent), name)
}

// Within reports whether path is dir or lies under it. Both must be resolved.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// inPleat checks that path leads to a place under the .pleat of workspace. A
// cloned project can bring symlinks that point anywhere.
func inPleat(workspace, path string) error {
	home := filepath.Join(workspace, pleatFolder)
	if resolved := resolve(path); resolved == home || !Within(home, resolved) {
		return fmt.Errorf("%s does not lead to a place under %s; use a real folder there", path, home)
	}
	return nil
}

// MakeIgnored creates dir, under the .pleat of workspace, as a private folder
// that git ignores.
func MakeIgnored(workspace, dir string) error {
	if err := inPleat(workspace, dir); err != nil {
		return err
	}
	if err := makeDir(dir); err != nil {
		return err
	}
	ignore := filepath.Join(dir, ".gitignore")
	if info, err := os.Lstat(ignore); err == nil && info.Size() > 0 {
		return nil
	}
	return os.WriteFile(ignore, []byte("*\n"), 0o600)
}

// makeDir is os.MkdirAll for folders that must survive a power cut.
func makeDir(dir string) error {
	if info, err := os.Stat(dir); err == nil {
		if !info.IsDir() {
			return fmt.Errorf("%s is not a folder", dir)
		}
		return nil
	}
	parent := filepath.Dir(dir)
	if parent != dir {
		if err := makeDir(parent); err != nil {
			return err
		}
	}
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return aside.SyncDir(parent)
}

// WriteSynced puts a whole file at path, by way of tempDir, and syncs it.
func WriteSynced(tempDir, path string, write func(io.Writer) error) error {
	sweep(tempDir)
	return aside.Writer{Dir: tempDir, Sync: true}.Write(path, write)
}

// abandonedAfter is a guess, far above any pause in a copy that is under way.
const abandonedAfter = time.Hour

// sweep removes the half-written files that killed processes left in tempDir.
func sweep(tempDir string) {
	entries, _ := os.ReadDir(tempDir)
	for _, entry := range entries {
		if !aside.IsTemp(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(filepath.Join(tempDir, entry.Name()))
		}
	}
}
