package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/pleat/pleat/internal/shell"
)

// server is an MCP server as most agents write it, and localServer as OpenCode does.
type (
	server struct {
		Type    string   `json:"type,omitempty"`
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}
	localServer struct {
		Type    string   `json:"type"`
		Command []string `json:"command"`
		Enabled bool     `json:"enabled"`
	}
)

func (s server) argv() []string           { return append([]string{s.Command}, s.Args...) }
func (s localServer) argv() []string      { return s.Command }
func (server) binaryPointer() string      { return "/command" }
func (localServer) binaryPointer() string { return "/command/0" }

// isOurs tells a server that Install wrote, wherever pleat was then, from one that the user did.
func isOurs(argv []string, program string) bool {
	return len(argv) == 2 && (filepath.IsAbs(argv[0]) || argv[0] == program) && argv[1] == "mcp"
}

func (d *draft) noteForeignServer() {
	d.notes = append(d.notes, fmt.Sprintf("The server named pleat in %s has settings of your own, so it was left as it is.", d.path))
}

// A serverPart is the MCP server in a JSON file.
type serverPart[S interface {
	argv() []string
	binaryPointer() string
}] struct {
	file, section string
	server        S
}

func (s serverPart[S]) path() string { return s.file }

func (s serverPart[S]) add(d *draft) error {
	return d.editJSON(true, func(doc *jsonDoc) error {
		if err := doc.ensure('{', s.section); err != nil {
			return err
		}
		switch found := doc.at(s.section, "pleat"); {
		case found == nil:
			doc.push([]string{s.section}, "pleat", jsonText(s.server))
		case isOurs(decode[S](found).argv(), s.server.argv()[0]):
			setString(found.Find(s.server.binaryPointer()), s.server.argv()[0])
		default:
			d.noteForeignServer()
		}
		return nil
	})
}

func (s serverPart[S]) remove(d *draft) error {
	return d.editJSON(false, func(doc *jsonDoc) error {
		found := doc.at(s.section, "pleat")
		if found == nil {
			return nil
		}
		// Agents add an empty env when they save their settings.
		own := slices.ContainsFunc(namesOf(found), func(name string) bool {
			return !strings.Contains(jsonText(s.server), jsonText(name)+":") && (name != "env" || len(namesOf(found.Find("/env"))) > 0)
		})
		if own || !isOurs(decode[S](found).argv(), s.server.argv()[0]) {
			d.noteForeignServer()
		} else {
			doc.remove(s.section, "pleat")
		}
		return nil
	})
}

// A hookPart is one event's hook, in the layout that Claude Code, Codex and Gemini CLI share.
type hookPart struct {
	file, event, matcher string
	agent                Agent
	binary               string
}

type (
	hookGroup struct {
		Matcher string        `json:"matcher,omitempty"`
		Hooks   []hookCommand `json:"hooks"`
	}
	hookCommand struct {
		Name    string `json:"name,omitempty"`
		Type    string `json:"type"`
		Command string `json:"command"`
		Timeout int    `json:"timeout"`
	}
)

// mcpTools matches the tools of every MCP server in Claude Code.
const mcpTools = "mcp__.*"

// ifOnPath keeps a project's hook quiet for a teammate who has no pleat.
const ifOnPath = "! command -v pleat >/dev/null || "

func hookLine(program string, agent Agent) string {
	line := shell.Quote(filepath.ToSlash(program)) + " hook " + string(agent)
	if !filepath.IsAbs(program) {
		return ifOnPath + line
	}
	return line
}

func (h hookPart) path() string { return h.file }

// find returns the path of the last handler that calls pleat's hook: one that
// Install wrote or, with byHand, one without an absolute path.
func (h hookPart) find(doc *jsonDoc, byHand bool) (path []string) {
	for i, group := range itemsOf(doc.at("hooks", h.event)) {
		if (decode[string](group.Find("/matcher")) == mcpTools) != (h.matcher == mcpTools) {
			continue
		}
		for j, handler := range itemsOf(group.Find("/hooks")) {
			command, shared := strings.CutPrefix(decode[string](handler.Find("/command")), ifOnPath)
			words := shell.Plain(command)
			if len(words) == 3 && words[1] == "hook" && words[2] == string(h.agent) && (shared || filepath.IsAbs(words[0])) != byHand &&
				(strings.HasPrefix(shell.Name(words[0]), "pleat") || shell.Name(words[0]) == shell.Name(h.binary)) {
				path = []string{"hooks", h.event, strconv.Itoa(i), "hooks", strconv.Itoa(j)}
			}
		}
	}
	return path
}

func (h hookPart) add(d *draft) error {
	const seconds = 20
	handler := hookCommand{Type: "command", Command: hookLine(h.binary, h.agent), Timeout: seconds}
	if h.agent == Gemini {
		handler.Name, handler.Timeout = "pleat", seconds*1000
	}
	return d.editJSON(true, func(doc *jsonDoc) error {
		if err := doc.ensure('[', "hooks", h.event); err != nil {
			return err
		}
		if path := h.find(doc, false); path != nil {
			setString(doc.at(append(path, "command")...), handler.Command)
		} else if h.find(doc, true) == nil {
			doc.push([]string{"hooks", h.event}, "", jsonText(hookGroup{h.matcher, []hookCommand{handler}}))
		}
		return nil
	})
}

func (h hookPart) remove(d *draft) error {
	return d.editJSON(false, func(doc *jsonDoc) error {
		for path := h.find(doc, false); path != nil; path = h.find(doc, false) {
			if group := path[:3]; len(itemsOf(doc.at(path[:4]...))) == 1 {
				path = group
			}
			doc.remove(path...)
		}
		return nil
	})
}

func setString(value *hujson.Value, text string) {
	if value != nil && decode[string](value) != text {
		value.Value = hujson.Literal(jsonText(text))
	}
}
