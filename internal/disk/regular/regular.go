// Package regular reads regular files with few system calls, for a search that reads thousands of them.
package regular

import (
	"bytes"
	"os"
	"syscall"
)

// Open is [os.Open]. Its extra flag means nothing to a regular file, but spares
// the four calls with which package os would set it and clear it again.
func Open(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// ReadSmall is [os.ReadFile] without the call that asks for the file's size.
func ReadSmall(path string) ([]byte, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var data bytes.Buffer
	_, err = data.ReadFrom(file)
	return data.Bytes(), err
}
