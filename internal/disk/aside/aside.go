// Package aside writes a file in a temp folder and then renames it into place,
// so that a killed process leaves all of the file or none of it.
package aside

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// A Writer says where and how files are built.
type Writer struct {
	// Dir holds the temp files. It exists, on the file system of their targets.
	Dir string
	// Sync makes a file survive a power cut too.
	Sync bool
	Mode fs.FileMode // 0600 by default
}

// A temp file is named PID-put-RANDOM, so that a sweep can tell whose it is.
const infix = "put-"

// IsTemp reports whether name is that of a Writer's temp file.
func IsTemp(name string) bool { return strings.Contains(name, infix) }

// Stage builds a file and returns its temp path, for a caller that learns the
// target only from the content. After an error nothing is left.
func (w Writer) Stage(write func(io.Writer) error) (temp string, err error) {
	f, err := os.CreateTemp(w.Dir, fmt.Sprintf("%d-%s", os.Getpid(), infix))
	if err != nil {
		return "", err
	}
	if err = write(f); err == nil && w.Mode != 0 {
		err = f.Chmod(w.Mode)
	}
	if err == nil && w.Sync {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err != nil {
		_ = os.Remove(f.Name())
		return "", err
	}
	return f.Name(), nil
}

// Write replaces path, in one step, with what write writes.
func (w Writer) Write(path string, write func(io.Writer) error) error {
	temp, err := w.Stage(write)
	if err != nil {
		return err
	}
	if err := os.Rename(temp, path); err != nil {
		_ = os.Remove(temp)
		return err
	}
	if w.Sync {
		return SyncDir(filepath.Dir(path))
	}
	return nil
}

// WriteBytes is Write for data in hand.
func (w Writer) WriteBytes(path string, data []byte) error {
	return w.Write(path, func(f io.Writer) error {
		_, err := f.Write(data)
		return err
	})
}

// SyncDir makes the names in dir survive a power cut, where the system can.
func SyncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	if err = f.Sync(); errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		err = nil // some shared and network folders
	}
	return errors.Join(err, f.Close())
}
