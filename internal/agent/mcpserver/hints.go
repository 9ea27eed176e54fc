package mcpserver

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/pleat/pleat/internal/app/expand"
)

// asTools words a reply for a reader who has these tools, and perhaps no shell.
var asTools = expand.Wording{Call: toolCall, Hint: withArguments}

// toolCall words the request for a next page.
func toolCall(r expand.Call) string {
	tool := expandTool
	if _, isDiff := r.(expand.DiffRequest); isDiff {
		tool = "diff"
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(r) // strings and numbers always encode
	return tool + " " + strings.TrimSpace(out.String())
}

// hintParts also matches what must stay as it is, so that no flag is found inside that.
var hintParts = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`"(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `|it is written .*`, // the reader's own text
		`pleat expand-ref (?P<ref>\w+) --prompt '(?P<question>[^']*)'`,
		`pleat stash ls|pleat [a-z][^;]*`,
		`\B(?P<flag>--[a-z]+|-[iF])\b(?: (?P<value>[A-Z][A-Z-]*)\b)?`,
	}, "|"))
})

// withArguments turns the flags that a note or an error suggests into arguments.
func withArguments(hint string) string {
	parts := hintParts()
	return parts.ReplaceAllStringFunc(hint, func(part string) string {
		groups := parts.FindStringSubmatch(part)
		group := func(name string) string { return groups[parts.SubexpIndex(name)] }
		switch flag := group("flag"); {
		case part == "pleat stash ls":
			return "list_runs"
		case group("ref") != "":
			return toolCall(expand.Request{Ref: group("ref"), Prompts: []string{group("question")}})
		case flag == "":
			return part
		case flag == "-i":
			return `"ignore_case":true`
		case flag == "-F":
			return `"fixed":true`
		case flag == "--raw":
			return "pleat expand-ref --raw" // a tool cannot return bytes
		case group("value") != "":
			return strconv.Quote(flag[2:]) + ":" + strconv.Quote(group("value"))
		default:
			return strconv.Quote(flag[2:])
		}
	})
}
