package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

var proseExtensions = []string{".md", ".markdown", ".mdx", ".rst", ".adoc"}

// document handles prose and help pages that are known by their shape.
func document(in Input) (Result, bool) {
	switch {
	case in.reportsRun() || in.looksLikeLog():
	case in.looksLikeHelp():
		return in.contents("help", options), true
	case in.looksLikeDocument():
		return in.prose(), true
	}
	return Result{}, false
}

// prose omits embedded images and no words.
func (in Input) prose() Result {
	result := in.contents("markdown", headings)
	for n, text := range in.Doc.Lines(in.Doc.All()) {
		if isBase64(text) && strings.Contains(text, ";base64,") {
			result.Omitted = render.Extend(result.Omitted, n, "embedded images")
		}
	}
	return result
}

// looksLikeDocument wants a heading near the top and subheadings that stand alone,
// since "# " also starts comments and the errors of go build.
func (in Input) looksLikeDocument() bool {
	const top, sampleLines = 20, 400
	t := text{doc: in.Doc.Part(lines.Span{First: 1, Last: min(sampleLines, in.Doc.Len())})}
	found := slices.DeleteFunc(headings(t), func(e entry) bool { return t.line(e.line-1) != "" })
	if len(found) == 0 || found[0].line > top {
		return false
	}
	return len(slices.DeleteFunc(found, func(e entry) bool { return e.depth == 0 })) >= 2
}

// looksLikeHelp wants a line of usage near the top, and options.
func (in Input) looksLikeHelp() bool {
	const top, sampleLines, several = 12, 300, 5
	opening := strings.ToLower("\n" + in.Doc.Slice(lines.Span{First: 1, Last: top}))
	if !lines.ContainsAny(opening, "\nusage:", "\nusage\n", "\nname\n", "\nsynopsis\n") {
		return false
	}
	return len(options(text{doc: in.Doc.Part(lines.Span{First: 1, Last: min(sampleLines, in.Doc.Len())})})) >= several
}

// headings finds those of Markdown and AsciiDoc, and the underlined ones of Markdown and reStructuredText.
func headings(t text) (entries []entry) {
	var underlines []byte // in the order of their first use, which gives their level
	fence := ""
	add := func(n, depth int, title string) {
		entries = append(entries, entry{n, depth, render.Clip(title, 100), render.Clip(strings.Trim(title, "#= "), 50)})
	}
	for n := 1; n <= t.doc.Len() && len(entries) < maxEntries; n++ {
		line := t.line(n)
		body := lines.TrimIndent(line)
		switch {
		case fence != "":
			if strings.HasPrefix(body, fence) && strings.Trim(body, fence[:1]) == "" {
				fence = ""
			}
		case body == "":
		case lines.StartsWithAny(body, "```", "~~~") && !isOverline(t, n) && !strings.Contains(strings.TrimLeft(body, "`"), "`"), n == 1 && body == "---":
			fence = body[:len(body)-len(strings.TrimLeft(body, body[:1]))]
		case headingLevel(line) > 0:
			add(n, headingLevel(line)-1, line)
		case isUnderlined(t, n):
			mark := t.line(n + 1)[0]
			if !slices.Contains(underlines, mark) {
				underlines = append(underlines, mark)
			}
			add(n, slices.Index(underlines, mark), body)
			n++
		}
	}
	return entries
}

func headingLevel(line string) int {
	if line == "" || line[0] != '#' && line[0] != '=' {
		return 0
	}
	rest := strings.TrimLeft(line, line[:1])
	if level := len(line) - len(rest); level <= 6 && len(rest) > 1 && rest[0] == ' ' && !strings.HasPrefix(rest, " =") {
		return level
	}
	return 0
}

func isUnderline(line string) bool {
	return len(line) >= 3 && strings.ContainsAny(line[:1], "=-~^\"'`#*+.:_") && strings.Trim(line, line[:1]) == ""
}

// isUnderlined reports whether line n is a paragraph of one line with a rule under it.
func isUnderlined(t text, n int) bool {
	above, under := t.line(n-1), t.line(n+1)
	return isUnderline(under) && !isUnderline(t.line(n)) && (above == "" || above == under) && (under != "```" || len(t.line(n)) <= len(under))
}

func isOverline(t text, n int) bool { return len(t.line(n)) > 4 && isUnderlined(t, n+1) }

// options finds the sections, subcommands and options of a help page or a manual.
func options(t text) (entries []entry) {
	inCommands := false
	for n := 1; n <= t.doc.Len() && len(entries) < maxEntries; n++ {
		line := t.line(n)
		body := lines.TrimIndent(line)
		// The description starts after a wide space.
		term, _, _ := strings.Cut(strings.Replace(body, "\t", "  ", 1), "  ")
		indent, under := lines.Indent(line), t.line(n+1)
		isOption := len(body) > 1 && body[0] == '-' && (lines.IsWordByte(body[1]) || strings.ContainsAny(body[1:2], "?#@") || len(body) > 2 && body[1] == '-' && body[2] != ' ' && body[2] != '-')
		isSection := body != "" && indent <= 3 && lines.IsLetter(body[0]) && term == body && strings.Count(body, " ") <= 7 &&
			(strings.HasSuffix(body, ":") || t.line(n-1) == "" && lines.Indent(under) > indent)
		switch {
		case isOption && (t.line(n-1) == "" || lines.Indent(t.line(n-1)) != indent || strings.HasPrefix(lines.TrimIndent(t.line(n-1)), "-")):
			name := flagsOf(body)
			entries = append(entries, entry{n, 1, render.Clip(cmp.Or(shortTerm(term), name), 80), name})
		case indent == 0 && keywordDefinition(body) != "": // the help of a library
			entries = append(entries, entry{n, 1, render.Clip(body, 80), keywordDefinition(body)})
		case isSection:
			inCommands = strings.Contains(strings.ToLower(body), "command")
			entries = append(entries, entry{n, 0, render.Clip(body, 80), render.Clip(body, 50)})
		case inCommands && indent > 0 && term != body && strings.Count(term, " ") <= 2:
			entries = append(entries, entry{n, 1, term, term})
		}
	}
	return entries
}

// shortTerm returns an option with its values, or "" if its description runs on from it.
func shortTerm(term string) string {
	if strings.Count(term, " ") > 4 {
		return ""
	}
	return term
}

// flagsOf returns the spellings of the option that body starts with.
func flagsOf(body string) string {
	var flags []string
	for i, word := range strings.Fields(body) {
		if word[0] != '-' && (i >= 2*len(flags) || !strings.HasSuffix(word, ",") && len(flags) > 1) {
			break
		}
		if flag := word[:max(0, strings.IndexAny(word+",", ",=<"))]; strings.HasPrefix(flag, "-") {
			flags = append(flags, flag)
		}
	}
	return strings.Join(flags, " ")
}
