package pipeline

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/filetype"
)

// These bound what redaction reads from disk for one run. They are guesses, well above what projects have.
const (
	maxEnvFiles     = 16
	maxEnvBytes     = 64 << 10
	maxListedNames  = 1000
	maxParents      = 8
	maxSourceBytes  = 2 << 20
	maxGlobbedFiles = 200
)

// runFiles reads the files that redaction asks for about one run.
type runFiles struct {
	// calls are the words of each command in the line.
	calls func() [][]string
	// dirs are where the run started, and each folder that it changed to.
	dirs func() []string
}

func newRunFiles(dir string, command []string) runFiles {
	calls := sync.OnceValue(func() [][]string {
		all := [][]string{command}
		for i, word := range command {
			if isScript := len(command) == 1 || i > 0 && strings.HasPrefix(command[i-1], "-") && strings.HasSuffix(command[i-1], "c"); isScript {
				all = append(all, shell.Calls(word)...)
			}
		}
		return all
	})
	return runFiles{calls, sync.OnceValue(func() []string {
		start, _ := filepath.Abs(dir)
		dirs := []string{start}
		for _, words := range calls() {
			if len(words) == 2 && words[0] == "cd" && len(dirs) <= maxParents {
				dirs = append(dirs, pathIn(dirs[len(dirs)-1], words[1]))
			}
		}
		return dirs
	})}
}

func pathIn(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// source returns the file or files that a name or a pattern stands for.
func (f runFiles) source(name string) (text []byte) {
	for _, dir := range f.dirs() {
		text = append(text, readRegular(pathIn(dir, name), maxSourceBytes)...)
		if strings.Contains(name, "*") {
			paths, _ := filepath.Glob(pathIn(dir, name)) // a bad pattern names nothing
			for _, path := range paths[:min(len(paths), maxGlobbedFiles)] {
				if filetype.IsCode(path) && len(text) < maxSourceBytes {
					text = append(append(text, '\n'), readRegular(path, maxSourceBytes)...)
				}
			}
		}
	}
	return text
}

// settings returns the .env files that the command names, and those from its folders up to the project's root.
func (f runFiles) settings() (texts [][]byte) {
	var paths, listed []string
	for _, dir := range f.dirs() {
		for _, word := range slices.Concat(f.calls()...) {
			if name := word[strings.IndexByte(word, '=')+1:]; filetype.IsEnv(name) && !strings.Contains(name, " ") {
				paths = append(paths, pathIn(dir, name))
			}
		}
		for _, folder := range upToRoot(dir) {
			if !slices.Contains(listed, folder) {
				listed, paths = append(listed, folder), append(paths, envFilesIn(folder)...)
			}
		}
	}
	for i, path := range paths {
		if len(texts) == maxEnvFiles || slices.Contains(paths[:i], path) {
			continue
		}
		if text := readRegular(path, maxEnvBytes); len(text) > 0 {
			texts = append(texts, text)
		}
	}
	return texts
}

// upToRoot returns dir and its parents up to the root of its repository. Outside one, it returns dir and those
// parents that have a .env, where dotenv libraries look too.
func upToRoot(dir string) []string {
	var all, withEnv []string
	for ; len(all) <= maxParents; dir = filepath.Dir(dir) {
		all = append(all, dir)
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return all
		}
		if _, err := os.Lstat(filepath.Join(dir, ".env")); err == nil || len(all) == 1 {
			withEnv = append(withEnv, dir)
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return withEnv
}

func envFilesIn(dir string) []string {
	names := []string{".env", ".env.local"} // in case the folder is too large to list
	if folder, err := os.Open(dir); err == nil {
		listed, _ := folder.Readdirnames(maxListedNames)
		_ = folder.Close()
		listed = slices.DeleteFunc(listed, func(name string) bool { return !filetype.IsEnv(name) })
		if slices.Sort(listed); len(listed) > 0 {
			names = append(names, listed...)
		}
	}
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return names
}

// readRegular returns the start of a file, or nil. It opens no pipe, as password managers make of .env: that would block.
func readRegular(path string, limit int64) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	text, _ := io.ReadAll(io.LimitReader(file, limit)) // what could be read still helps
	return text
}
