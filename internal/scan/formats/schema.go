package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

func isOpenAPI(root *shape) bool { return root.has("openapi") || root.has("swagger") }

// isSchema tells a JSON Schema from a settings file, whose $schema only points at one.
func isSchema(root *shape) bool {
	return isOpenAPI(root) ||
		slices.ContainsFunc([]string{"$schema", "$id", "type", "additionalProperties"}, root.has) && slices.ContainsFunc([]string{"properties", "definitions", "$defs"}, func(key string) bool {
			members := root.byKey[key]
			return members != nil && len(members.children) > 0 && members.children[0].containers > 0
		})
}

// A catalogue is the visitor that lists what a schema defines.
type catalogue struct {
	trail
	sections []section
	title    string
}

// A section is a group of definitions: the paths of an API, or its types.
type section struct {
	lines.Span
	path        string
	depth       int
	definitions []definition
}

type definition struct {
	lines.Span
	name    string
	members []string // methods, or properties
}

// schema omits nothing, as every line of a schema is a rule. One that is too
// large gets a list of its definitions.
func schema(in Input, root *shape, again walk) Result {
	name := "json-schema"
	if isOpenAPI(root) {
		name = "openapi"
	}
	var c *catalogue
	result := in.data(name, nil, func(p *page) {
		if c == nil {
			c = &catalogue{}
			again(c)
		}
		c.describe(p)
	})
	result.Quotes = true
	return result
}

// current returns the section that is open, if any.
func (c *catalogue) current() *section {
	if last := len(c.sections) - 1; last >= 0 && c.sections[last].Last == 0 {
		return &c.sections[last]
	}
	return nil
}

func (c *catalogue) open(key string, _ bool, line int) {
	depth := len(c.trail)
	c.push(key, line)
	switch s := c.current(); {
	case s == nil && depth == 1 && slices.Contains([]string{"paths", "webhooks", "properties", "definitions", "$defs"}, key):
		c.sections = append(c.sections, section{Span: lines.Span{First: line}, path: jqKey("", key), depth: depth})
	case s == nil && depth == 2 && c.key(1) == "components":
		c.sections = append(c.sections, section{Span: lines.Span{First: line}, path: jqKey(".components", key), depth: depth})
	case s == nil:
	case depth == s.depth+1:
		s.definitions = append(s.definitions, definition{Span: lines.One(line), name: render.Clip(key, 120)})
	case depth == s.depth+2 && isMethod(key), depth == s.depth+3 && c.key(depth-1) == "properties":
		d := &s.definitions[len(s.definitions)-1]
		d.members = append(d.members, render.Clip(key, 60))
	}
}

func isMethod(key string) bool {
	return slices.Contains([]string{"get", "put", "post", "delete", "options", "head", "patch", "trace"}, key)
}

func (c *catalogue) value(key, text string, span lines.Span) {
	switch s, depth := c.current(), len(c.trail); {
	case key == "title" && (depth == 1 || depth == 2 && c.key(1) == "info"):
		c.title = render.Clip(text, 120)
	case s != nil && depth == s.depth+1:
		s.definitions = append(s.definitions, definition{Span: span, name: render.Clip(key, 120)})
	case s != nil && depth == s.depth+3 && c.key(depth-1) == "properties": // written on one line, in YAML
		d := &s.definitions[len(s.definitions)-1]
		d.members = append(d.members, render.Clip(key, 60))
	}
}

func (c *catalogue) close(line int) {
	c.pop(line)
	switch s := c.current(); {
	case s == nil:
	case len(c.trail) == s.depth:
		s.Last = line
	case len(c.trail) == s.depth+1:
		s.definitions[len(s.definitions)-1].Last = line
	}
}

func (c *catalogue) describe(p *page) {
	if c.title != "" {
		p.Note("title " + c.title)
	}
	// Small sections first, so that the large ones get what those leave.
	sections := slices.Clone(c.sections)
	slices.SortStableFunc(sections, func(a, b section) int { return cmp.Compare(len(a.definitions), len(b.definitions)) })
	for i, s := range sections {
		p.Share(len(sections)-i, func() { noteDefinitions(p, s.path+" ("+p.Where(s.Span)+")", s.definitions) })
	}
}

// noteDefinitions lists definitions with their members and lines, or with as much of that as fits.
func noteDefinitions(p *page, title string, definitions []definition) {
	full := []string{title + ":"}
	var placed, names []string
	for _, d := range definitions[:p.AtMost(len(definitions))] {
		name := d.name
		if p.in.Doc.Len() > 1 {
			name += " " + p.Doc.InWhole(d.Span).String()
		}
		names, placed = append(names, d.name), append(placed, name)
		full = append(full, strings.TrimSuffix("  "+name+": "+strings.Join(d.members, ", "), ": "))
	}
	if !p.Note(full...) && !p.Note(title+": "+strings.Join(placed, ", ")) {
		p.noteList(title, names, len(definitions))
	}
}
