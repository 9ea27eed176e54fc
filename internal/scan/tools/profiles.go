package tools

import (
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/internal/scan/rules"
)

//go:embed profiles/*.toml
var builtinFiles embed.FS

// builtinRules are checked by the tests, not at every start.
var builtinRules = sync.OnceValue(func() (all []*rules.Rule) {
	entries, _ := builtinFiles.ReadDir("profiles") // embedded files are always there
	for _, entry := range entries {
		data, _ := builtinFiles.ReadFile("profiles/" + entry.Name())
		rule, err := rules.Parse(strings.TrimSuffix(entry.Name(), ".toml"), data)
		if err != nil {
			panic(fmt.Sprintf("built-in compactor %s: %v", entry.Name(), err))
		}
		all = append(all, rule)
	}
	return all
})

// Rules are the profiles in force: the built-in ones, and those that users write. Nil is the built-in ones alone.
type Rules struct {
	own []*rules.Rule
	// bare leaves the built-in ones out.
	bare bool
}

// Only returns the Rules that hold these profiles and no others.
func Only(profiles ...*rules.Rule) *Rules { return &Rules{own: profiles, bare: true} }

// WithoutBuiltins turns the built-in profiles off in this process, until restore is called.
// It measures the generic reader, and nothing may be scanning meanwhile.
func WithoutBuiltins() (restore func()) {
	all := builtinRules
	builtinRules = func() []*rules.Rule { return nil }
	return func() { builtinRules = all }
}

// HasOwn reports whether a user or a project has written a rule.
func (r *Rules) HasOwn() bool { return r != nil && len(r.own) > 0 }

// LoadRules reads the rules in dirs, of which later ones take precedence, and
// reports each file that it cannot use.
func LoadRules(dirs ...string) (*Rules, []error) {
	var r Rules
	var problems []error
	for _, dir := range dirs {
		loaded, skipped := rules.LoadDir(dir)
		loaded = slices.DeleteFunc(loaded, func(rule *rules.Rule) bool {
			err := checkReader(rule)
			if err != nil {
				skipped = append(skipped, fmt.Errorf("%w; skipping this compactor", err))
			}
			return err != nil
		})
		r.own, problems = overriding(loaded, r.own), append(problems, skipped...)
	}
	return &r, problems
}

// LoadFile reads and checks one rule. An error starts with the file.
func LoadFile(path string) (*rules.Rule, error) {
	rule, err := rules.LoadFile(path)
	if err != nil {
		return nil, err
	}
	return rule, checkReader(rule)
}

// checkReader reports a rule whose key "reader" names none.
func checkReader(rule *rules.Rule) error {
	if rule.Reader == "" || readers[rule.Reader] != nil {
		return nil
	}
	return fmt.Errorf("%s: there is no reader %.40q; choose from %s", rule.Path, rule.Reader, strings.Join(slices.Sorted(maps.Keys(readers)), ", "))
}

// All returns the rules in force, built-in ones too, in order of precedence.
func (r *Rules) All() []*rules.Rule {
	return slices.DeleteFunc(r.withReplaced(), r.replaces)
}

func (r *Rules) withReplaced() []*rules.Rule {
	switch {
	case r == nil:
		return slices.Clone(builtinRules())
	case r.bare:
		return slices.Clone(r.own)
	}
	return slices.Concat(r.own, builtinRules())
}

// replaces reports whether one of the user's rules takes the place of this one.
func (r *Rules) replaces(rule *rules.Rule) bool {
	return r != nil && slices.ContainsFunc(r.own, func(own *rules.Rule) bool { return own != rule && own.Name == rule.Name })
}

// overriding returns upper, and then the rules of lower that have other names.
func overriding(upper, lower []*rules.Rule) []*rules.Rule {
	all := slices.Clone(upper)
	for _, rule := range lower {
		if !slices.ContainsFunc(upper, func(u *rules.Rule) bool { return u.Name == rule.Name }) {
			all = append(all, rule)
		}
	}
	return all
}
