package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/pleat/pleat/internal/disk/aside"
)

const bom = "\uFEFF"

// A draft is a file on its way to a change. Its text has no byte order mark.
type draft struct {
	path string
	// target is the file that is written: path, or what that links to.
	target       string
	isLink       bool
	mode         fs.FileMode
	mark         string
	before, text string
	// existed holds for the file on disk, and exists for the draft.
	existed, exists bool
	blanks          blanks
	notes           []string
}

func openDraft(path string, blanks blanks) (*draft, error) {
	d := &draft{path: path, target: path, blanks: blanks}
	link, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return d, nil
	} else if err != nil {
		return nil, err
	}
	if d.target, err = filepath.EvalSymlinks(path); err != nil {
		return nil, fmt.Errorf("it is a broken link: %w", err)
	}
	info, err := os.Stat(d.target)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a plain file")
	}
	data, err := os.ReadFile(d.target)
	if err != nil {
		return nil, err
	}
	d.isLink, d.mode, d.existed, d.exists = link.Mode()&fs.ModeSymlink != 0, info.Mode(), true, true
	d.text = strings.TrimPrefix(string(data), bom)
	d.before, d.mark = d.text, string(data[:len(data)-len(d.text)])
	return d, nil
}

func (d *draft) changed() bool { return d.exists != d.existed || d.exists && d.text != d.before }

func (d *draft) mentionsPleat() bool { return strings.Contains(d.before, "pleat") }

// newline returns the file's own line ending.
func (d *draft) newline() string {
	if line, _, found := strings.Cut(d.before, "\n"); found && strings.HasSuffix(line, "\r") {
		return "\r\n"
	}
	return "\n"
}

// start makes the draft ready for an addition.
func (d *draft) start() error {
	if !utf8.ValidString(d.text) || strings.Contains(d.text, "\x00") {
		return errors.New("it is not UTF-8 text")
	}
	if strings.TrimSpace(d.text) == "" {
		if d.exists {
			d.blanks[d.path] = d.text
		}
		d.text = ""
	}
	d.exists = true
	return nil
}

// vacate ends a draft that has nothing left in it: the file goes, unless it was there first.
func (d *draft) vacate() {
	blank, wasThere := d.blanks[d.path]
	d.text, d.exists = blank, wasThere || d.isLink
}

// write puts text in place of the file, or with exists false removes it.
func (d *draft) write(text string, exists bool, newMode fs.FileMode) error {
	if !exists {
		return os.Remove(d.path)
	}
	// Whoever may read the new file may also enter its folder.
	if err := os.MkdirAll(filepath.Dir(d.target), newMode|newMode>>2&0o111); err != nil {
		return err
	}
	if d.existed {
		newMode = d.mode
	}
	return aside.Writer{Dir: filepath.Dir(d.target), Sync: true, Mode: newMode}.WriteBytes(d.target, []byte(d.mark+text))
}
