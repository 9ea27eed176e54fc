// Package install connects pleat to a coding agent, and takes it out again.
//
// An integration is a list of parts, each of which can add itself to one file
// and remove itself. Every change is made in memory first, so a file that
// cannot be parsed stops the whole before anything is written.
package install

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A Target is one agent's settings, at one level.
type Target struct {
	Agent Agent
	// Home is the user's home folder. Project, if set, is the folder whose settings are meant.
	Home, Project string
	// Binary is the absolute path of pleat.
	Binary string
	// StateDir is pleat's own folder of settings.
	StateDir string
}

// Options are the parts that are left out unless asked for.
type Options struct {
	// Rewrite has Claude Code run plain builds and tests through pleat wrap.
	Rewrite bool
	// ResultHook adds the result hook to an agent on which it has a price.
	ResultHook bool
}

// A part is one thing that pleat keeps in one file.
type part interface {
	path() string
	add(*draft) error
	remove(*draft) error
}

// An entry is a part, and whether the options want it.
type entry struct {
	part
	wanted bool
}

// Install plans to bring the target's settings to just what options ask for.
func (t Target) Install(options Options) (*Plan, error) {
	if err := t.check(options); err != nil {
		return nil, err
	}
	plan, err := t.plan(t.parts(options))
	if err != nil {
		return nil, err
	}
	if t.Agent == Cursor && t.Project == "" {
		plan.Notes = append(plan.Notes, "Cursor keeps a user's rules in its settings window. Paste these lines there, or use --project:\n"+instructions)
	}
	if t.Agent == Codex && options.ResultHook {
		plan.Notes = append(plan.Notes, "Codex skips a new hook until you trust it in /hooks.")
	}
	if t.Agent == Codex && t.Project != "" {
		plan.Notes = append(plan.Notes, "Codex reads .codex/ only in a project that you have trusted.")
	}
	if err := t.Overridden(); err != nil {
		plan.Notes = append(plan.Notes, err.Error()+".")
	}
	return plan, nil
}

// Overridden returns an error if the agent reads another file in place of the
// one with pleat's instructions. An override is often temporary, so pleat does
// not write there.
func (t Target) Overridden() error {
	if t.Agent != Codex {
		return nil
	}
	path := filepath.Join(cmp.Or(t.Project, t.dir()), "AGENTS.override.md")
	if d, err := openDraft(path, nil); err == nil && strings.TrimSpace(d.text) != "" && !strings.Contains(d.text, "pleat wrap") {
		return fmt.Errorf("%s hides pleat's instructions in AGENTS.md from Codex; copy them into it, or remove it", path)
	}
	return nil
}

// Uninstall plans to remove whatever Install may have added.
func (t Target) Uninstall() (*Plan, error) {
	parts := t.parts(Options{})
	for i := range parts {
		parts[i].wanted = false
	}
	return t.plan(parts)
}

// Installed reports whether any part is in place, and which options those stand for.
func (t Target) Installed() (options Options, installed bool) {
	usual, all := t.parts(Options{}), t.parts(Options{Rewrite: true, ResultHook: true})
	for i, e := range all {
		d, err := openDraft(e.path(), blanks{})
		if err != nil {
			continue
		}
		if err := e.remove(d); d.changed() || err != nil && d.mentionsPleat() {
			installed = true
			if !usual[i].wanted && e.wanted && err == nil {
				options = Options{Rewrite: t.Agent == Claude, ResultHook: t.Agent != Claude}
			}
		}
	}
	return options, installed
}

func (t Target) check(options Options) error {
	switch {
	case options.Rewrite && t.Agent != Claude:
		return errors.New("--rewrite is only for claude; leave it out")
	case options.ResultHook && t.Agent == Cursor:
		return errors.New("no hook can replace a command's output in Cursor; leave out --result-hook")
	case !filepath.IsAbs(t.Binary) || !t.Agent.takesLiterally(t.Binary):
		return fmt.Errorf("%s would not take the path %q literally; move pleat to a plainer folder", t.Agent, t.Binary)
	}
	return nil
}

func (t Target) plan(parts []entry) (*Plan, error) {
	plan, err := newPlan(t)
	if err != nil {
		return nil, err
	}
	for _, e := range parts {
		d, err := plan.draft(e.path())
		if err == nil && e.wanted {
			err = e.add(d)
		} else if err == nil {
			err = e.remove(d)
		}
		// A broken file that holds nothing of ours, and is to get nothing, is not our concern.
		if err != nil && (e.wanted || d == nil || d.mentionsPleat()) {
			move := "fix"
			if errors.Is(err, errNotOurs) {
				move = "move or rename"
			}
			return nil, fmt.Errorf("cannot use %s: %w; %s that file, as nothing is changed until then", e.path(), err, move)
		}
	}
	return plan, plan.finish(!slices.ContainsFunc(parts, func(e entry) bool { return e.wanted }))
}
