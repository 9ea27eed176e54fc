package tools

import (
	"embed"
	"fmt"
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

// Rules are the compactors that users describe in TOML.
type Rules struct{ own []*rules.Rule }

// LoadRules reads the rules in dirs, of which later ones take precedence, and
// reports each file that it cannot use.
func LoadRules(dirs ...string) (*Rules, []error) {
	var r Rules
	var problems []error
	for _, dir := range dirs {
		loaded, skipped := rules.LoadDir(dir)
		r.own, problems = overriding(loaded, r.own), append(problems, skipped...)
	}
	return &r, problems
}

// All returns the rules in force, built-in ones too, in order of precedence.
func (r *Rules) All() []*rules.Rule {
	if r == nil {
		return builtinRules()
	}
	return overriding(r.own, builtinRules())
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
