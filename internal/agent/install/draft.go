package install

import (
	"cmp"
	"errors"
	"fmt"
	"io"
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
	// isLauncher marks a script that the agent's settings name.
	isLauncher bool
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

func (d *draft) changed() bool {
	cannotRun := d.isLauncher && d.mode&0o100 == 0
	return d.exists != d.existed || d.exists && (d.text != d.before || cannotRun)
}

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

// A version is a file's text, or its absence.
type version struct {
	text   string
	exists bool
}

func (d *draft) old() version { return version{d.before, d.existed} }
func (d *draft) new() version { return version{d.text, d.exists} }

var errSaved = errors.New("another program has saved it meanwhile")

// write takes the file from one version to the other, unless it holds neither any more.
func (d *draft) write(from, to version, newMode fs.FileMode) error {
	isUntouched := func(path string) bool {
		data, err := os.ReadFile(path)
		return err == nil && from.exists && string(data) == d.mark+from.text || errors.Is(err, fs.ErrNotExist) && !from.exists
	}
	if !to.exists && !isUntouched(d.target) {
		return errSaved
	} else if !to.exists {
		return os.Remove(d.path)
	}
	// Whoever may read the new file may also enter its folder.
	dir := filepath.Dir(d.target)
	if err := os.MkdirAll(dir, newMode|newMode>>2&0o111); err != nil {
		return err
	}
	if d.existed {
		newMode = d.mode
	}
	if d.isLauncher {
		newMode |= 0o700
	}
	temp, err := aside.Writer{Dir: dir, Sync: true, Mode: newMode}.Stage(func(w io.Writer) error {
		_, err := io.WriteString(w, d.mark+to.text)
		return err
	})
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp) }()
	switch {
	case !isUntouched(d.target):
		return errSaved
	case !from.exists:
		// A link never replaces a file, but not every file system has links.
		if err = os.Link(temp, d.target); errors.Is(err, fs.ErrExist) {
			return errSaved
		} else if err != nil {
			err = os.Rename(temp, d.target)
		}
	case exchange(temp, d.target) != nil:
		err = os.Rename(temp, d.target)
	case !isUntouched(temp): // a save came between the check and the exchange
		return cmp.Or(os.Rename(temp, d.target), errSaved)
	}
	return cmp.Or(err, aside.SyncDir(dir))
}
