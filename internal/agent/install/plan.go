package install

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// blanks lists what was there, but empty, before pleat put something in it: a
// folder or file by its path, and a JSON object or array by "path#/pointer". The
// value is the white space that it held. Uninstall keeps these, and removes
// anything else that it leaves empty. The same record holds the settings that
// pleat replaced and the rules that it added, under "path#" and a word for each.
// Most installs need no record.
type blanks map[string]string

// blanksFile is the stored form of blanks.
type blanksFile struct {
	Version int    `json:"version"`
	Blanks  blanks `json:"empty_before_install"`
}

// A Plan is a set of changes to files, none of them made yet.
type Plan struct {
	// Notes tell the user what is left for them to do.
	Notes []string

	target Target
	drafts []*draft
	blanks blanks
	record *draft
	// again makes the same plan from the files as they are now.
	again func() (*Plan, error)
}

// A Change is what a plan does to one file.
type Change struct {
	Verb string // create, update or remove
	Path string
	Diff string
}

func newPlan(t Target) (*Plan, error) {
	path := filepath.Join(t.StateDir, "install.json")
	record, err := openDraft(path, nil)
	stored := blanksFile{Version: 1}
	if err == nil && record.exists {
		err = json.Unmarshal([]byte(record.text), &stored)
	}
	if err == nil && stored.Version != 1 {
		err = fmt.Errorf("version %d is unknown", stored.Version)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; delete it, at the price of uninstall removing files that were empty", path, err)
	}
	plan := &Plan{target: t, blanks: blanks{}, record: record}
	maps.Copy(plan.blanks, stored.Blanks)
	return plan, nil
}

// record returns a copy of the record, which is empty if that cannot be read.
func (t Target) record() blanks {
	if plan, err := newPlan(t); err == nil {
		return plan.blanks
	}
	return blanks{}
}

func (p *Plan) draft(path string) (*draft, error) {
	for _, d := range p.drafts {
		if d.path == path {
			return d, nil
		}
	}
	d, err := openDraft(path, p.blanks)
	if err == nil {
		p.drafts = append(p.drafts, d)
	}
	return d, err
}

// finish checks the drafts, and brings the record of blanks up to date.
func (p *Plan) finish(uninstalling bool) error {
	for _, d := range p.drafts {
		p.Notes = append(p.Notes, d.notes...)
		if d.changed() && d.existed && d.mode&0o222 == 0 {
			return fmt.Errorf("nothing was changed, because %s is read-only; make it writable and try again", d.path)
		}
		if d.exists && !d.existed {
			p.noteEmptyFolder(d.path)
		}
	}
	kept := func() blanks {
		kept := maps.Clone(p.blanks)
		maps.DeleteFunc(kept, func(key, _ string) bool {
			return uninstalling && !holds(key, p.record.path) && slices.ContainsFunc(p.drafts, func(d *draft) bool {
				return key == d.path || strings.HasPrefix(key, d.path+"#") || holds(key, d.path)
			})
		})
		return kept
	}
	// A folder above the record is noted only for the sake of something else.
	p.record.exists = len(kept()) > 0 && !uninstalling ||
		slices.ContainsFunc(slices.Collect(maps.Keys(kept())), func(key string) bool { return !holds(key, p.record.path) })
	if p.record.exists && !p.record.existed {
		p.noteEmptyFolder(p.record.path)
	}
	p.record.text = jsonText(blanksFile{1, kept()}) + "\n"
	return nil
}

// holds reports whether path lies in dir, at any depth.
func holds(dir, path string) bool { return strings.HasPrefix(path, dir+string(filepath.Separator)) }

// foldersOf returns the folders above path that pleat may have made, from the inside out.
func (p *Plan) foldersOf(path string) []string {
	var dirs []string
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if dir == p.target.Home || dir == p.target.Project || holds(dir, p.target.Home) {
			break
		}
		dirs = append(dirs, dir)
	}
	return dirs
}

func (p *Plan) noteEmptyFolder(newFile string) {
	for _, dir := range p.foldersOf(newFile) {
		if entries, err := os.ReadDir(dir); err == nil {
			if len(entries) == 0 {
				p.blanks[dir] = ""
			}
			return
		}
	}
}

// Changes lists the agent's files that Apply would change.
func (p *Plan) Changes() []Change {
	var changes []Change
	for _, d := range p.drafts {
		if !d.changed() {
			continue
		}
		verb, from, to, text := "update", d.path, d.path, d.text
		if !d.existed {
			verb, from = "create", os.DevNull
		} else if !d.exists {
			verb, to, text = "remove", os.DevNull, ""
		}
		changes = append(changes, Change{verb, d.path, udiff.Unified(from, to, d.before, text)})
	}
	return changes
}

// Apply makes the changes, each atomically. If one fails, it takes back the others.
// If a running agent has saved one of the files, it starts again from that save.
func (p *Plan) Apply() error {
	const tries = 5
	for try := 1; ; try++ {
		err := p.apply()
		if !errors.Is(err, errSaved) || try == tries {
			return err
		}
		fresh, err := p.again()
		if err != nil {
			return err
		}
		*p = *fresh
	}
}

func (p *Plan) apply() error {
	modeOf := func(d *draft) fs.FileMode {
		if p.target.Project != "" && d != p.record && !d.isLauncher {
			return 0o644
		}
		return 0o600
	}
	changed := slices.DeleteFunc(append(slices.Clone(p.drafts), p.record), func(d *draft) bool { return !d.changed() })
	// A running agent must never find a setting that names a missing launcher.
	turn := func(d *draft) int {
		if !d.isLauncher {
			return 0
		} else if d.exists {
			return -1
		}
		return 1
	}
	slices.SortStableFunc(changed, func(a, b *draft) int { return turn(a) - turn(b) })
	defer p.removeEmptyFolders(changed)
	for i, d := range changed {
		if err := d.write(d.old(), d.new(), modeOf(d)); err != nil {
			var undoErr error
			for _, done := range slices.Backward(changed[:i]) {
				undoErr = cmp.Or(undoErr, done.write(done.new(), done.old(), modeOf(done)))
			}
			if undoErr != nil {
				return fmt.Errorf("cannot write %s: %s, nor take back the other changes: %s; run pleat doctor", d.path, err.Error(), undoErr.Error())
			}
			if errors.Is(err, errSaved) {
				return fmt.Errorf("nothing was changed in %s, because %w; close the agent and try again", d.path, err)
			}
			return fmt.Errorf("nothing was changed, because %s cannot be written: %w; check its folder's permissions", d.path, err)
		}
	}
	return nil
}

func (p *Plan) removeEmptyFolders(drafts []*draft) {
	for _, d := range drafts {
		for _, dir := range p.foldersOf(d.path) {
			// Remove refuses a folder that holds anything, but would take a link to one.
			info, err := os.Lstat(dir)
			if _, wasThere := p.blanks[dir]; wasThere || err == nil && (!info.IsDir() || os.Remove(dir) != nil) {
				break
			}
		}
	}
}
