package formats

import (
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// yamlDocuments handles block-style YAML. Nearly any text is YAML to a full
// parser, which also builds the whole tree, so this reads indentation alone and
// gives up at the first line that is no key, item or continuation.
func yamlDocuments(in Input) (Result, bool) {
	named := in.hasExtension(".yaml", ".yml")
	if in.Failed || in.hasExtension(".md", ".markdown") {
		return Result{}, false
	}
	t := newTree(in, "documents")
	walk := func(v visitor) bool {
		const flatLines = 200 // lines after which a text with no nesting is a report or a log
		s := yamlScanner{visitor: v, strict: !named}
		for n, text := range in.Doc.Lines(in.Doc.All()) {
			if !s.read(n, text) || t.repeated || !named && n == flatLines && s.nested == 0 {
				return false
			}
		}
		s.endDocument()
		return s.keys > 0 && (named || s.nested > 0 && s.keys*4 >= s.items && s.padded*3 < s.keys)
	}
	if !walk(t) {
		return Result{}, false
	}
	return t.result("yaml", in.Doc.All(), walk), true
}

type yamlScanner struct {
	visitor
	strict bool
	levels []yamlLevel
	held   *yamlEntry // the latest key or item, whose value may go on
	entry  yamlEntry
	last   int // the last line with content

	keys, items, nested int
	padded              int // values lined up in a column, as in kubectl describe
}

type yamlLevel struct {
	indent int
	list   bool
}

type yamlEntry struct {
	lines.Span
	key, text string
	indent    int
	item      bool
	block     bool // the value is the indented text below
}

func (s *yamlScanner) read(n int, text string) bool {
	rest := strings.TrimLeft(text, " ")
	indent := len(text) - len(rest)
	if rest = strings.TrimRight(rest, " \t"); rest == "" {
		return true
	}
	if h := s.held; h != nil && (h.block || h.text != "") && (indent > h.indent || !h.block && strings.Trim(rest, "]},") == "") {
		return s.continues(n, rest)
	}
	switch {
	case rest[0] == '#', indent == 0 && lines.StartsWithAny(rest, "%YAML", "!") && len(s.levels) == 0:
		return true
	case indent == 0 && (rest == "---" || rest == "..." || lines.StartsWithAny(rest, "--- #", "--- !")):
		s.endDocument()
		return true
	}
	for rest == "-" || strings.HasPrefix(rest, "- ") {
		if !s.place(n, indent, true) {
			return false
		}
		s.items++
		s.hold(yamlEntry{Span: lines.One(n), indent: indent, item: true})
		after := strings.TrimLeft(rest[1:], " ")
		indent, rest = indent+len(rest)-len(after), after
	}
	if key, value, ok := cutYAMLKey(rest); ok {
		const sentence = 3
		if s.strict && rest[0] != '"' && rest[0] != '\'' && strings.Count(key, " ") >= sentence || !s.place(n, indent, false) {
			return false
		}
		if s.keys++; strings.HasPrefix(value, "  ") {
			s.padded++
		}
		s.hold(yamlEntry{Span: lines.One(n), key: key, indent: indent})
		rest = value
	} else if s.held == nil || indent <= s.held.indent {
		return false
	}
	s.last, s.held.Last = n, n
	s.held.text, s.held.block = yamlScalar(rest)
	return true
}

// continues takes a further line of the held value, which keeps its first line as its text.
func (s *yamlScanner) continues(n int, rest string) bool {
	h := s.held
	if !h.block && rest[0] == '#' {
		return true
	}
	if s.last, h.Last = n, n; h.text == "" {
		h.text = rest
	}
	return h.block || strings.ContainsAny(h.text[:1], `"'[{`) || !strings.Contains(rest, ": ")
}

func (s *yamlScanner) hold(entry yamlEntry) { s.entry, s.held = entry, &s.entry }

func (s *yamlScanner) flush() {
	if h := s.held; h != nil {
		s.value(h.key, h.text, h.Span)
		s.held = nil
	}
}

// place opens or finds the list or mapping to which an entry at indent belongs.
func (s *yamlScanner) place(n, indent int, list bool) bool {
	// A list may stand at the indent of its key.
	if h := s.held; h != nil && h.text == "" && !h.block && (indent > h.indent || list && indent == h.indent && !h.item) {
		s.open(h.key, list, h.First)
		s.held, s.nested, s.levels = nil, s.nested+1, append(s.levels, yamlLevel{indent, list})
		return len(s.levels) <= maxDepth
	}
	s.flush()
	if len(s.levels) == 0 {
		s.open("", list, n)
		s.levels = append(s.levels, yamlLevel{indent, list})
	}
	for ; len(s.levels) > 1; s.levels = s.levels[:len(s.levels)-1] {
		if top := s.levels[len(s.levels)-1]; top.indent < indent || top.indent == indent && (list || !top.list) {
			break
		}
		s.close(s.last)
	}
	return s.levels[len(s.levels)-1] == yamlLevel{indent, list}
}

func (s *yamlScanner) endDocument() {
	s.flush()
	for range s.levels {
		s.close(s.last)
	}
	s.levels = s.levels[:0]
}

func cutYAMLKey(text string) (key, value string, ok bool) {
	if text == "" || strings.ContainsAny(text[:1], "[{\t|>#") {
		return "", "", false
	}
	if quote := text[:1]; quote == `"` || quote == "'" {
		key, value, _ = strings.Cut(text[1:], quote)
		value, ok = strings.CutPrefix(value, ":")
		return key, value, ok
	}
	if key, value, ok = strings.Cut(text, ": "); !ok {
		key, ok = strings.CutSuffix(text, ":")
	}
	return key, value, ok && !strings.Contains(key, " #")
}

// yamlScalar returns a value without its anchor, tag and comment.
func yamlScalar(text string) (value string, block bool) {
	for text = strings.TrimLeft(text, " "); lines.StartsWithAny(text, "&", "!"); text = strings.TrimLeft(text, " ") {
		_, text, _ = strings.Cut(text, " ")
	}
	switch {
	case text == "" || text[0] == '#':
		return "", false
	case text[0] == '|' || text[0] == '>':
		return "", true
	case text[0] != '"' && text[0] != '\'':
		text, _, _ = strings.Cut(text, " #")
	}
	return strings.TrimRight(text, " "), false
}
