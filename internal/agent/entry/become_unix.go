//go:build unix

package entry

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// become replaces this process with argv. It returns only if that fails.
func become(argv []string) error {
	path, err := exec.LookPath(argv[0])
	if errors.Is(err, exec.ErrNotFound) {
		return os.ErrNotExist
	} else if err != nil && !errors.Is(err, exec.ErrDot) {
		return err
	}
	if err = syscall.Exec(path, argv, os.Environ()); errors.Is(err, syscall.ENOEXEC) {
		// The user's own prefix may be a script with no #! line.
		err = syscall.Exec("/bin/sh", append([]string{"/bin/sh", path}, argv[1:]...), os.Environ())
	}
	return err
}
