package install

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A tomlServerPart is the MCP server in Codex's config.toml. It has no comments
// round it, because Codex puts tables of its own in front of a closing one.
type tomlServerPart struct{ file, binary string }

// forwarded lets the server find the stash, as Codex gives it few variables unasked.
const forwarded = `env_vars = ["PLEAT_STASH_DIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"]`

func (t tomlServerPart) path() string { return t.file }

// A tomlServer is the server as found, with the offsets of its table and of the command's value.
type tomlServer struct {
	server
	// own holds when the user has added to it.
	own               bool
	start, end        int
	valueAt, valueLen int
}

func findTOMLServer(text string) (*tomlServer, error) {
	var config struct {
		Servers map[string]map[string]any `toml:"mcp_servers"`
	}
	if err := toml.Unmarshal([]byte(text), &config); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		return nil, err
	}
	table, found := config.Servers["pleat"]
	if !found {
		return nil, nil
	}
	s := &tomlServer{}
	for key := range table {
		s.own = s.own || key != "command" && key != "args" && key != "env_vars"
	}
	args, _ := table["args"].([]any)
	for _, arg := range args {
		s.Args = append(s.Args, fmt.Sprint(arg))
	}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for inside := false; parser.NextExpression(); {
		expression := parser.Expression()
		var key []string
		var keyAt int
		for it := expression.Key(); it.Next(); {
			key, keyAt = append(key, string(it.Node().Data)), int(it.Node().Raw.Offset)
		}
		if expression.Kind != unstable.KeyValue {
			if inside = slices.Equal(key, []string{"mcp_servers", "pleat"}); inside {
				s.start = strings.LastIndexByte(text[:keyAt], '\n') + 1
			}
		} else if inside {
			s.end = int(expression.Raw.Offset + expression.Raw.Length)
			if value := expression.Value(); slices.Equal(key, []string{"command"}) && value.Kind == unstable.String {
				s.Command, s.valueAt, s.valueLen = string(value.Data), int(value.Raw.Offset), int(value.Raw.Length)
			}
		}
	}
	return s, parser.Error()
}

func (t tomlServerPart) add(d *draft) error {
	found, err := findTOMLServer(d.text)
	if err == nil {
		err = d.start()
	}
	// A JSON string without control characters is also a TOML string.
	switch command := jsonText(t.binary); {
	case err != nil:
		return err
	case found == nil:
		d.appendBlock(strings.Join([]string{"[mcp_servers.pleat]", "command = " + command, `args = ["mcp"]`, forwarded}, d.newline()))
	case !isOurs(found.argv(), t.binary):
		d.noteForeignServer()
	case found.Command != t.binary:
		d.text = d.text[:found.valueAt] + command + d.text[found.valueAt+found.valueLen:]
	}
	if _, err := findTOMLServer(d.text); err != nil {
		return errors.New("its mcp_servers is an inline table, to which no [mcp_servers.pleat] can be added")
	}
	return nil
}

func (t tomlServerPart) remove(d *draft) error {
	found, err := findTOMLServer(d.text)
	switch {
	case err != nil || found == nil:
	case !isOurs(found.argv(), t.binary) || found.own:
		d.noteForeignServer()
	default:
		d.cutBlock(found.start, found.end)
	}
	return err
}
