// Package install connects pleat to a coding agent, and takes it out again.
//
// An integration is a list of parts, each of which can add itself to one file
// and remove itself. Every change is made in memory first, so a file that
// cannot be parsed stops the whole before anything is written.
package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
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

// Options are the choices of an install.
type Options struct {
	// NoShell leaves out what sends every command through pleat.
	NoShell bool
	// AllowExpand adds allow rules for pleat's read-only queries.
	AllowExpand bool
	// MCPResults has Claude Code's hook fold the results of other MCP servers.
	MCPResults bool
	// Rewrite has Claude Code run plain builds and tests through pleat wrap.
	Rewrite bool
	// ResultHook adds the result hook to an agent on which it has a price.
	ResultHook bool
}

// Flags returns the flags of pleat install that bring these options back.
func (o Options) Flags() (flags string) {
	for _, flag := range []struct {
		name string
		on   bool
	}{{"no-shell", o.NoShell}, {"mcp-results", o.MCPResults}, {"rewrite", o.Rewrite}, {"result-hook", o.ResultHook}} {
		if flag.on {
			flags += " --" + flag.name
		}
	}
	return flags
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
	plan.again = func() (*Plan, error) { return t.Install(options) }
	note := func(applies bool, text string) {
		if applies {
			plan.Notes = append(plan.Notes, text)
		}
	}
	note(t.Agent == Cursor && t.Project == "", "Cursor keeps a user's rules in its settings window. Paste these lines there, or use --project:\n"+wrapInstructions)
	note(t.Agent == Codex && options.ResultHook, "Codex skips a new hook until you trust it in /hooks.")
	note(t.Agent == Codex && t.Project != "", "Codex reads .codex/ only in a project that you have trusted.")
	note(t.Agent == Claude && t.Project != "" && t.routes(options), "Keep .claude/settings.local.json out of version control: it names a file on this machine.")
	note(options.AllowExpand && !t.NeedsAllowRules(), "No allow rule was added: "+t.whyNoAllowRules()+".")
	if err := t.shellObstacle(); err != nil && !options.NoShell {
		note(true, "The shell entry was left out: "+err.Error()+".")
	}
	if err := t.Overridden(); err != nil {
		note(true, err.Error()+".")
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
	if d, err := openDraft(path, nil); err == nil && strings.TrimSpace(d.text) != "" && !strings.Contains(d.text, "pleat expand-ref") {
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
	plan, err := t.plan(parts)
	if err == nil {
		plan.again = t.Uninstall
	}
	return plan, err
}

// Installed reports whether any part is in place, and which options those stand for.
func (t Target) Installed() (options Options, installed bool) {
	// An option is on if a part is there that only it wants.
	adds := func(without, with Options) bool {
		before := t.parts(without)
		for i, e := range t.parts(with) {
			if e.wanted && !before[i].wanted && t.has(e) {
				return true
			}
		}
		return false
	}
	saysPlainly := slices.ContainsFunc(t.parts(Options{}), func(e entry) bool {
		data, _ := os.ReadFile(e.path())
		return bytes.Contains(data, []byte(plainly)) && t.has(e)
	})
	options = Options{
		NoShell:     t.routes(Options{}) && !saysPlainly && !adds(Options{NoShell: true}, Options{}),
		AllowExpand: t.AllowsExpand(),
		MCPResults:  adds(Options{}, Options{MCPResults: true}),
		Rewrite:     adds(Options{}, Options{Rewrite: true}),
		ResultHook:  adds(Options{}, Options{ResultHook: true}),
	}
	return options, slices.ContainsFunc(t.parts(options), func(e entry) bool { return t.has(e) })
}

// has reports whether a part is in its file. One that cannot be parsed counts if it names pleat.
func (t Target) has(p part) bool {
	d, err := openDraft(p.path(), t.record())
	if err != nil {
		return false
	}
	err = p.remove(d)
	return d.changed() || err != nil && d.mentionsPleat()
}

func (t Target) check(options Options) error {
	switch {
	case options.Rewrite && t.Agent != Claude:
		return errors.New("--rewrite is only for claude; leave it out")
	case options.MCPResults && t.Agent != Claude:
		return errors.New("--mcp-results is only for claude; leave it out")
	case t.Agent == Pi && t.Project != "":
		return errors.New("pi's shell is a path of this machine, which a project's file must not hold; leave out --project")
	case options.ResultHook && t.Agent == Pi:
		return errors.New("pleat has no result hook for pi, whose shell it can see; leave out --result-hook")
	case options.ResultHook && t.Agent == Cursor:
		return errors.New("no hook can replace a command's output in Cursor; leave out --result-hook")
	case !filepath.IsAbs(t.Binary) || !t.Agent.takesLiterally(t.program()):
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
