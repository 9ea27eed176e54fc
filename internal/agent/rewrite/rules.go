package rewrite

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/tailscale/hujson"
)

// Rules are the command patterns in Claude Code's settings, of every level together.
type Rules struct {
	// restricted holds the deny and ask rules, and the commands that the sandbox treats apart.
	restricted, allowed []string
	// HooksOff holds when a file turns all hooks off.
	HooksOff bool
}

// LoadRules reads those of the settings files that exist. It fails on one that
// it cannot read, as that might hold any rule.
func LoadRules(paths ...string) (Rules, error) {
	var rules Rules
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			continue
		}
		if err == nil {
			err = rules.add(data)
		}
		if err != nil {
			return Rules{}, fmt.Errorf("%s: %w", path, err)
		}
	}
	return rules, nil
}

func (r *Rules) add(data []byte) error {
	var settings struct {
		Permissions     struct{ Allow, Ask, Deny []string }
		Sandbox         struct{ ExcludedCommands []string }
		DisableAllHooks bool
	}
	if data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\uFEFF"))); len(data) == 0 {
		return nil
	}
	data, err := hujson.Standardize(append(data, '\n'))
	if err == nil {
		err = json.Unmarshal(data, &settings)
	}
	r.HooksOff = r.HooksOff || settings.DisableAllHooks
	r.allowed = append(r.allowed, bashPatterns(settings.Permissions.Allow)...)
	r.restricted = slices.Concat(r.restricted, bashPatterns(settings.Permissions.Ask), bashPatterns(settings.Permissions.Deny), settings.Sandbox.ExcludedCommands)
	return err
}

// bashPatterns returns P for each rule Bash(P), and * for a rule on the whole tool.
func bashPatterns(rules []string) []string {
	var patterns []string
	for _, rule := range rules {
		tool, pattern, _ := strings.Cut(strings.TrimSpace(rule), "(")
		if matches(strings.TrimSpace(tool), "Bash") {
			pattern = strings.NewReplacer(`\(`, "(", `\)`, ")").Replace(strings.TrimSuffix(pattern, ")"))
			patterns = append(patterns, cmp.Or(pattern, "*"))
		}
	}
	return patterns
}

// mightRestrict errs towards yes: it ignores letter case and spacing, and takes
// every pattern as a prefix.
func (r Rules) mightRestrict(spellings ...string) bool {
	loose := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }
	for _, pattern := range r.restricted {
		prefix := strings.TrimRight(loose(pattern), ":* ") + "*"
		if slices.ContainsFunc(spellings, func(line string) bool { return matches(prefix, loose(line)) }) {
			return true
		}
	}
	return false
}

func (r Rules) allow(line string) bool {
	// The host matches a command without its redirection, however it is spaced.
	line = strings.Join(strings.Fields(strings.TrimSuffix(line, "2>&1")), " ")
	return slices.ContainsFunc(r.allowed, func(pattern string) bool {
		if prefix, legacy := strings.CutSuffix(pattern, ":*"); legacy {
			pattern = prefix + " *"
		}
		return matches(pattern, line) || matches(strings.TrimSuffix(pattern, " *"), line)
	})
}

// AllowsEverythingWrapped reports whether a rule on pleat approves commands that no rule approves bare.
func (r Rules) AllowsEverythingWrapped() bool {
	const anything = "any-command at-all"
	return r.allow("pleat wrap -- "+anything) && !r.allow(anything)
}

// matches takes * in pattern for any text.
func matches(pattern, text string) bool {
	if !strings.Contains(pattern, "*") {
		return pattern == text
	}
	matched, _ := regexp.MatchString("(?s)^"+strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")+"$", text)
	return matched
}
