package install

import (
	"slices"
	"strconv"
)

// The queries only read the stash. No rule is ever written for a command that runs another.
var (
	queryCommands = []string{"pleat expand-ref", "pleat search", "pleat diff"}
	queryTools    = []string{"expand_ref", "search", "diff", "list_runs"}
)

// NeedsAllowRules reports whether the agent refuses pleat's queries, or asks
// about each, until the rules of Options.AllowExpand are there.
func (t Target) NeedsAllowRules() bool { return len(t.allowParts(true)) > 0 }

// AllowsExpand reports whether an earlier install added those rules.
func (t Target) AllowsExpand() bool {
	return slices.ContainsFunc(t.allowParts(true), func(e entry) bool { return t.has(e) })
}

func (t Target) whyNoAllowRules() string {
	switch t.Agent {
	case Gemini:
		return "Gemini CLI takes them from the user's policies, so run pleat install gemini --allow-expand"
	case Copilot:
		return "Copilot CLI calls pleat's MCP tools without one"
	case Cursor:
		return "Cursor asks about each tool in its own window"
	}
	return "with its usual settings, " + string(t.Agent) + " runs pleat's queries without one"
}

func (t Target) allowParts(wanted bool) []entry {
	switch {
	case t.Agent == Claude:
		var rules []string
		for _, command := range queryCommands {
			rules = append(rules, "Bash("+command+" *)")
		}
		for _, tool := range queryTools {
			rules = append(rules, "mcp__pleat__"+tool)
		}
		return []entry{{rulesPart{t.claudeOwnSettings(), rules}, wanted}}
	case t.Agent == Gemini && t.Project == "":
		const allow = "\ndecision = \"allow\"\npriority = 0 # so that any rule of yours comes first\n"
		policy := "# " + fileHead + "\n\n[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = " + jsonText(queryCommands) + allow +
			"\n[[rule]]\nmcpName = \"pleat\"\ntoolName = " + jsonText(queryTools) + allow
		return []entry{{filePart{t.inDir("policies", "pleat.toml"), policy}, wanted}}
	}
	return nil
}

// A rulesPart is some of Claude Code's allow rules. It records those that it
// adds, because the user may have had any of them before.
type rulesPart struct {
	file  string
	rules []string
}

var allowList = []string{"permissions", "allow"}

func (r rulesPart) path() string { return r.file }

func (r rulesPart) addedKey(rule string) string { return r.file + "#added " + rule }

func (r rulesPart) add(d *draft) error {
	return d.editJSON(true, func(doc *jsonDoc) error {
		if err := doc.ensure('[', allowList...); err != nil {
			return err
		}
		for _, rule := range r.rules {
			if indexOfRule(doc, rule) < 0 {
				doc.push(allowList, "", jsonText(rule))
				d.blanks[r.addedKey(rule)] = ""
			}
		}
		return nil
	})
}

func (r rulesPart) remove(d *draft) error {
	return d.editJSON(false, func(doc *jsonDoc) error {
		for _, rule := range slices.Backward(r.rules) {
			if _, added := d.blanks[r.addedKey(rule)]; added && indexOfRule(doc, rule) >= 0 {
				doc.remove(append(slices.Clone(allowList), strconv.Itoa(indexOfRule(doc, rule)))...)
			}
			delete(d.blanks, r.addedKey(rule))
		}
		return nil
	})
}

func indexOfRule(doc *jsonDoc, rule string) int {
	return slices.Index(decode[[]string](doc.at(allowList...)), rule)
}
