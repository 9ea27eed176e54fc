// Package expand turns requests about the stash into replies, for the command
// line and the MCP server alike.
package expand

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/query"
)

// A Call is a request that a reply suggests: a [Request] or a [DiffRequest].
type Call interface {
	// Command returns the shell command that makes the request.
	Command() string
}

// A Request asks for part of one blob. Its fields are the flags of expand-ref,
// and its JSON names are the arguments of a tool.
type Request struct {
	Ref string `json:"ref"`
	// Lines are ranges to show, or to which Grep or Prompts are limited.
	Lines string `json:"lines,omitempty"`
	// Bytes is a range of the first of Lines, or of the result of JQ.
	Bytes string `json:"bytes,omitempty"`

	Grep       []string `json:"grep,omitempty"`
	Fixed      bool     `json:"fixed,omitempty"`
	IgnoreCase bool     `json:"ignore_case,omitempty"`
	Context    int      `json:"context,omitempty"`
	Before     int      `json:"before,omitempty"`
	After      int      `json:"after,omitempty"`
	Count      bool     `json:"count,omitempty"`
	// From is the line at which a later page of Grep starts, or the failure for one of Failures.
	From int `json:"from,omitempty"`

	Prompts []string `json:"prompt,omitempty"`
	// Page numbers the pages of Prompts from 1.
	Page int `json:"page,omitempty"`

	// Wait is a pattern whose first match is awaited for Timeout: seconds, or a duration such as 2m.
	Wait    string `json:"wait,omitempty"`
	Timeout string `json:"timeout,omitempty"`

	// Failures lists every failure by cause.
	Failures bool `json:"failures,omitempty"`

	JQ     string       `json:"jq,omitempty"`
	Raw    bool         `json:"raw,omitempty"`
	Budget query.Tokens `json:"budget,omitempty"`
}

func (r Request) check() error {
	var ways []string
	for _, way := range []struct {
		flag  string
		given bool
	}{{"--grep", len(r.Grep) > 0}, {"--prompt", len(r.Prompts) > 0}, {"--jq", r.JQ != ""}, {"--raw", r.Raw}, {"--wait", r.Wait != ""}, {"--failures", r.Failures}} {
		if way.given {
			ways = append(ways, way.flag)
		}
	}
	switch {
	case len(ways) > 1:
		return fmt.Errorf("%s do not combine; give one of them", strings.Join(ways, " and "))
	case min(r.Context, r.Before, r.After, r.From, r.Page, int(r.Budget)) < 0:
		return errors.New("a number of lines, pages or tokens cannot be negative")
	case len(r.Grep) == 0 && (r.Count || r.From > 0 && !r.Failures):
		return errors.New("--count and --from need a pattern; add --grep PAT")
	case r.Failures && r.Lines != "":
		return errors.New("--failures lists those of the whole output; leave out --lines")
	case r.Wait == "" && r.Timeout != "":
		return errors.New("--timeout needs something to wait for; add --wait PAT")
	case len(r.Prompts) == 0 && r.Page > 1:
		return errors.New("--page needs --prompt; other answers end with the command for their next page")
	case r.Bytes != "" && r.JQ == "" && (r.Lines == "" || len(ways) > 0):
		return errors.New("--bytes selects part of one line; write --lines N --bytes A-B")
	}
	return nil
}

// Command returns the shell command that makes the request.
func (r Request) Command() string {
	words := []string{"pleat", "expand-ref", r.Ref}
	text := func(flag string, values ...string) {
		for _, value := range values {
			words = append(words, flag, shell.Quote(value))
		}
	}
	optional := func(flag, value string) {
		if value != "" {
			text(flag, value)
		}
	}
	number := func(flag string, value int) {
		if value != 0 {
			text(flag, strconv.Itoa(value))
		}
	}
	toggle := func(flag string, on bool) {
		if on {
			words = append(words, flag)
		}
	}
	text("--grep", r.Grep...)
	toggle("--failures", r.Failures)
	optional("--wait", r.Wait)
	optional("--timeout", r.Timeout)
	toggle("-F", r.Fixed)
	toggle("-i", r.IgnoreCase)
	number("-C", r.Context)
	number("-B", r.Before)
	number("-A", r.After)
	text("--prompt", r.Prompts...)
	optional("--jq", r.JQ)
	optional("--lines", r.Lines)
	optional("--bytes", r.Bytes)
	number("--from", r.From)
	number("--page", r.Page)
	number("--budget", int(r.Budget))
	return strings.Join(words, " ")
}
