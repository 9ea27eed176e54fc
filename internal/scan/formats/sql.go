package formats

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// A script is a SQL schema or dump.
type script struct {
	in      Input
	kinds   []string // TABLE, INDEX and so on, as they first occur
	defined map[string][]definition
	omitted []render.Omission
}

// sqlScript keeps every definition, and omits the rows of a dump and pg_dump's comment banners.
func sqlScript(in Input) (Result, bool) {
	if in.Failed || !in.hasExtension(".sql", ".ddl") && !in.looksLikeSQL() {
		return Result{}, false
	}
	s := script{in: in, defined: map[string][]definition{}}
	var rows []render.Omission
	var statement lines.Span
	var copying, inserting bool
	var target string
	for n, text := range in.Doc.Lines(in.Doc.All()) {
		text = strings.TrimSpace(text)
		switch {
		case copying:
			if copying = text != `\.`; copying {
				rows = render.Extend(rows, n, "rows")
			}
			continue
		case statement.First == 0 && (text == "" || lines.StartsWithAny(text, "--", `\`) || strings.EqualFold(text, "GO")):
			if strings.HasPrefix(text, "-- Name: ") && in.Doc.Text(n-1) == "--" && in.Doc.Text(n+1) == "--" && !in.isFile() {
				s.omitted = append(s.omitted, render.Omission{Span: lines.Span{First: n - 1, Last: n + 1}})
			}
			continue
		case statement.First == 0:
			statement.First = n
			inserting = hasPrefixFold(text, "INSERT INTO ")
			if into, _, _ := strings.Cut(text, "("); inserting && into == target {
				rows = render.Extend(rows, n, "rows")
			} else {
				target = into
			}
		case inserting && strings.HasPrefix(text, "("):
			rows = render.Extend(rows, n, "rows")
		}
		if strings.HasSuffix(text, ";") || n == in.Doc.Len() {
			statement.Last = n
			copying = strings.HasSuffix(text, "FROM stdin;")
			if !inserting {
				s.define(statement)
			}
			statement = lines.Span{}
		}
	}
	const examples = 3
	for _, o := range rows {
		if o.First, o.Count = o.First+examples, o.Count-examples; in.thins(o.Count, longList) {
			s.omitted = append(s.omitted, o)
		}
	}
	if len(s.kinds) == 0 && len(rows) == 0 {
		return Result{}, false
	}
	result := in.data("sql", nil, s.describe)
	result.Omitted = s.omitted
	return result, true
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// looksLikeSQL wants the first line that is no comment to be a statement, and a definition near it.
func (in Input) looksLikeSQL() bool {
	started := false
	for _, text := range in.Doc.Lines(lines.Span{First: 1, Last: 200}) {
		starts := func(prefix string) bool { return hasPrefixFold(text, prefix) }
		switch {
		case slices.ContainsFunc([]string{"CREATE TABLE ", "CREATE TYPE ", "CREATE FUNCTION ", "INSERT INTO "}, starts) && strings.Contains(text, "("):
			return true
		case started || strings.TrimSpace(text) == "" || lines.StartsWithAny(text, "--", "/*", " *", `\`):
		case strings.HasSuffix(text, ";") && slices.ContainsFunc([]string{"SET ", "PRAGMA ", "BEGIN", "DROP ", "CREATE ", "USE ", "START "}, starts):
			started = true
		default:
			return false
		}
	}
	return false
}

// define records the statement in span if it creates something.
func (s *script) define(span lines.Span) {
	text := strings.TrimSpace(strings.TrimPrefix(s.in.Doc.Slice(span), byteOrderMark))
	if !hasPrefixFold(text, "CREATE ") {
		return
	}
	head, body, _ := strings.Cut(text, "(")
	kind := ""
	for word := range strings.FieldsSeq(head) {
		switch upper := strings.ToUpper(word); {
		case kind == "" && slices.Contains([]string{"TABLE", "VIEW", "INDEX", "TYPE", "FUNCTION", "PROCEDURE", "TRIGGER", "SEQUENCE"}, upper):
			kind = upper
		case kind != "" && !slices.Contains([]string{"IF", "NOT", "EXISTS", "CONCURRENTLY"}, upper):
			d := definition{Span: span, name: sqlName(word)}
			if kind == "TABLE" {
				d.members = columnNames(body)
			}
			if s.defined[kind] == nil {
				s.kinds = append(s.kinds, kind)
			}
			s.defined[kind] = append(s.defined[kind], d)
			return
		}
	}
}

func sqlName(word string) string {
	return render.Clip(strings.Map(func(r rune) rune {
		if strings.ContainsRune("\"`[];", r) {
			return -1
		}
		return r
	}, word), 80)
}

// columnNames reads the first word of each part of a table's body, which starts after its bracket.
func columnNames(body string) []string {
	var names []string
	depth, expected := 0, true
	for i := 0; i < len(body) && depth >= 0; i++ {
		switch c := body[i]; {
		case c == '\'', strings.HasPrefix(body[i:], "--"):
			end := c
			if c == '-' {
				end = '\n'
			}
			for i++; i < len(body) && body[i] != end; {
				i++
			}
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',':
			expected = depth == 0
		case expected && c > ' ':
			word := body[i:]
			if end := strings.IndexAny(word, " \t\r\n,()"); end >= 0 {
				word = word[:end]
			}
			if !slices.Contains([]string{"CONSTRAINT", "PRIMARY", "FOREIGN", "UNIQUE", "CHECK", "KEY", "INDEX"}, strings.ToUpper(word)) {
				names = append(names, sqlName(word))
			}
			expected = false
		}
	}
	return names
}

func (s *script) describe(p *page) {
	if tables := s.defined["TABLE"]; len(tables) > 0 {
		others := p.Left().Times(0.2 * float64(min(1, len(s.kinds)-1)))
		p.UpTo(p.Spent().Plus(p.Left()).Minus(others), func() { noteDefinitions(p, "TABLE", tables) })
	}
	for _, kind := range s.kinds {
		if kind != "TABLE" {
			p.Share(2, func() { noteDefinitions(p, kind, s.defined[kind]) })
		}
	}
	if !s.in.isFile() {
		p.showFailures(s.in.Doc.All())
	}
	if len(s.kinds) == 0 {
		p.Share(2, func() { p.ShowStart(s.in.Doc.All()) })
	}
}
