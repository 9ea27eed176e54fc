package evidence

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// A receiptName is the place of one capture's receipt and log.
type receiptName struct {
	project      string // the folder whose .pleat/evidence holds them
	receipt, log string
}

var errNameUsed = errors.New("a name is used once, so choose another")

// nameOf checks the path that was given for a receipt.
func (s *Session) nameOf(path string) (receiptName, error) {
	dir, base := filepath.Split(from(s.Dir, path))
	stem := strings.TrimSuffix(base, filepath.Ext(base))
	if strings.EqualFold(filepath.Ext(base), ".json") && stem != "" {
		dir = resolve(dir)
		for _, project := range []string{s.Dir, s.Workspace} {
			if Within(filepath.Join(project, pleatFolder, evidenceFolder), dir) {
				return receiptName{project, filepath.Join(dir, base), filepath.Join(dir, stem+".log")}, nil
			}
		}
	}
	return receiptName{}, fmt.Errorf("%q is no place for a receipt; write --output .pleat/evidence/NAME.json, with no symlink that leads elsewhere", path)
}

func (n receiptName) folder() string  { return filepath.Join(n.project, pleatFolder, evidenceFolder) }
func (n receiptName) tempDir() string { return filepath.Join(n.folder(), "."+tempFolder) }

// claim creates the log. That is the one step that decides a race for the name.
func (n receiptName) claim() (*os.File, error) {
	for _, path := range []string{n.receipt, n.log} {
		if _, err := os.Lstat(path); err == nil {
			return nil, fmt.Errorf("%s exists; %w", path, errNameUsed)
		} else if errors.Is(err, syscall.ENAMETOOLONG) {
			return nil, err
		}
	}
	if err := n.makeFolders(); err != nil {
		return nil, err
	}
	log, err := os.OpenFile(n.log, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s exists; %w", n.log, errNameUsed)
	}
	return log, err
}

func (n receiptName) makeFolders() error {
	if err := MakeIgnored(n.project, n.folder()); err != nil {
		return err
	}
	if err := inPleat(n.project, n.tempDir()); err != nil {
		return err
	}
	if err := makeDir(n.tempDir()); err != nil {
		return err
	}
	return makeDir(filepath.Dir(n.log))
}

// settleLog leaves the whole output, synced, under the log's name. The command
// may have removed the file, as git clean does.
func (n receiptName) settleLog(log *spool, whole content) error {
	if log.fileErr != nil {
		return log.fileErr
	}
	if err := n.makeFolders(); err != nil {
		return err
	}
	ours, err := log.file.Stat()
	if err != nil {
		return err
	}
	if found, err := os.Lstat(n.log); err == nil && os.SameFile(ours, found) && found.Size() == log.size() {
		return log.file.Sync()
	}
	return n.write(n.log, whole.copyTo)
}

func (n receiptName) write(path string, write func(io.Writer) error) error {
	return WriteSynced(n.tempDir(), path, write)
}
