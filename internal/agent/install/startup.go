package install

import (
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A startupPart has Codex's bash read the launcher as it starts. It sets BASH_ENV,
// and SHLVL too: a first-level bash whose input is a socket, as in the sandbox, skips BASH_ENV.
type startupPart struct{ file, launcher string }

const (
	variablesTable  = "shell_environment_policy.set"
	variablesHeader = "[" + variablesTable + "]"
)

func (s startupPart) path() string { return s.file }

func (s startupPart) key() settingKey { return settingKey(s.file + "#BASH_ENV") }

// The record says which of these were not pleat's.
func (s startupPart) levelKey() string { return s.file + "#SHLVL" }
func (s startupPart) tableKey() string { return s.file + "#" + variablesTable }

func (s startupPart) add(d *draft) error {
	if err := d.start(); err != nil {
		return err
	}
	found, exists := findTOML(d.text, variablesTable+".BASH_ENV")
	_, hasLevel := findTOML(d.text, variablesTable+".SHLVL")
	if !isLauncher(found.value) {
		d.blanks.release(s.key())
		if exists {
			d.blanks.replace(s.key(), d.text[found.valueAt:found.end], found.value)
		}
		if hasLevel {
			d.blanks[s.levelKey()] = ""
		}
		if _, hasTable := findTOML(d.text, variablesTable); hasTable {
			d.blanks[s.tableKey()] = ""
		}
	}
	if !hasLevel {
		insertVariable(d, `SHLVL = "1"`)
	}
	// A JSON string without control characters is also a TOML string.
	if found, exists = findTOML(d.text, variablesTable+".BASH_ENV"); !exists {
		insertVariable(d, "BASH_ENV = "+jsonText(s.launcher))
	} else if found.value != s.launcher {
		d.text = d.text[:found.valueAt] + jsonText(s.launcher) + d.text[found.end:]
	}
	if toml.Unmarshal([]byte(d.text), new(map[string]any)) != nil {
		return errors.New("no " + variablesHeader + " can be added to it, as its shell_environment_policy is not a plain table")
	}
	return nil
}

func (s startupPart) remove(d *draft) error {
	written, replaced := d.blanks.release(s.key())
	_, theirLevel := d.blanks[s.levelKey()]
	_, theirTable := d.blanks[s.tableKey()]
	delete(d.blanks, s.levelKey())
	delete(d.blanks, s.tableKey())
	found, _ := findTOML(d.text, variablesTable+".BASH_ENV")
	switch {
	case !isLauncher(found.value):
		return nil
	case replaced:
		d.text = d.text[:found.valueAt] + written + d.text[found.end:]
	default:
		d.text = found.cutFrom(d.text)
	}
	if level, _ := findTOML(d.text, variablesTable+".SHLVL"); level.value == "1" && !theirLevel {
		d.text = level.cutFrom(d.text)
	}
	if table, exists := findTOML(d.text, variablesTable); exists && table.isHeader && !theirTable && len(variablesIn(d.text)) == 0 {
		d.cutBlock(table.start, table.end)
	}
	return nil
}

// insertVariable adds a pair to the table, in whichever of TOML's three forms that has.
func insertVariable(d *draft, pair string) {
	insert := func(at int, text string) { d.text = d.text[:at] + text + d.text[at:] }
	table, exists := findTOML(d.text, variablesTable)
	switch variables := variablesIn(d.text); {
	case table.isHeader:
		line, _, _ := strings.Cut(d.text[table.end:], "\n")
		insert(table.end+len(strings.TrimSuffix(line, "\r")), d.newline()+pair)
	case exists && len(variables) > 0:
		insert(table.valueAt+1, " "+pair+",")
	case exists:
		insert(table.valueAt+1, " "+pair)
	case len(variables) > 0 && variables[0].inline:
		insert(variables[0].start, variables[0].dots+pair+", ")
	case len(variables) > 0:
		insert(variables[0].start, variables[0].dots+pair+d.newline())
	default:
		d.appendBlock(variablesHeader + d.newline() + pair)
	}
}

// A tomlItem is a table's header or a key with its value, and where it is.
type tomlItem struct {
	// name is the whole dotted name, and dots what the key itself has in front of its last word.
	name, dots, value   string
	start, valueAt, end int
	isHeader, inline    bool
}

func findTOML(text, name string) (tomlItem, bool) {
	for _, item := range tomlItems(text) {
		if item.name == name {
			return item, true
		}
	}
	return tomlItem{}, false
}

func variablesIn(text string) []tomlItem {
	return slices.DeleteFunc(tomlItems(text), func(item tomlItem) bool { return !strings.HasPrefix(item.name, variablesTable+".") })
}

// tomlItems lists the items of text, up to any syntax error.
func tomlItems(text string) (items []tomlItem) {
	var table string
	var visit func(node *unstable.Node, parent string, inline bool)
	visit = func(node *unstable.Node, parent string, inline bool) {
		item, words, keyEnd := tomlItem{inline: inline, isHeader: node.Kind != unstable.KeyValue}, "", 0
		for key := node.Key(); key.Next(); {
			item.dots, words = words, words+string(key.Node().Data)+"."
			keyEnd = int(key.Node().Raw.Offset + key.Node().Raw.Length)
		}
		if item.isHeader {
			table = words
			item.name = strings.TrimSuffix(words, ".")
			item.start, item.end = strings.LastIndexByte(text[:keyEnd], '\n')+1, keyEnd+strings.IndexByte(text[keyEnd:], ']')+1
			items = append(items, item)
			return
		}
		item.name, item.value = strings.TrimSuffix(parent+words, "."), string(node.Value().Data)
		item.start, item.end = int(node.Raw.Offset), int(node.Raw.Offset+node.Raw.Length)
		item.valueAt = item.end - len(strings.TrimLeft(text[keyEnd:item.end], " \t="))
		items = append(items, item)
		for members := node.Value().Children(); node.Value().Kind == unstable.InlineTable && members.Next(); {
			if members.Node().Kind == unstable.KeyValue {
				visit(members.Node(), parent+words, true)
			}
		}
	}
	var parser unstable.Parser
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		visit(parser.Expression(), table, false)
	}
	return items
}

// cutFrom undoes insertVariable.
func (item tomlItem) cutFrom(text string) string {
	above, below := text[:item.start], text[item.end:]
	if !item.inline {
		comment, rest, more := strings.Cut(below, "\n")
		switch {
		case strings.TrimSpace(comment) != "":
			return above + below
		case more && item.dots != "":
			return above + rest
		}
		above = strings.TrimRight(above, " \t")
		return strings.TrimSuffix(strings.TrimSuffix(above, "\n"), "\r") + below
	}
	rest, hasComma := strings.CutPrefix(strings.TrimLeft(below, " \t"), ",")
	switch {
	case hasComma && item.dots != "":
		return above + strings.TrimPrefix(rest, " ")
	case hasComma:
		return strings.TrimSuffix(above, " ") + rest
	}
	return strings.TrimSuffix(strings.TrimSuffix(above, " "), ",") + below
}
