package formats

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/text/filetype"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// The words that the common languages put before a name that they define, and before those.
const (
	definers = "def defp defmodule defmacro defmacrop class func fn fun function function* sub proc impl trait struct enum union interface " +
		"module mod namespace type typealias object record protocol extension actor macro_rules! message service rpc package contract " +
		"(defn (defn- (defun (defmacro (define"
	modifiers = "export default pub async static public private protected internal abstract final override open sealed data inline " +
		"unsafe extern const virtual suspend local declare partial readonly case implicit lazy operator infix tailrec companion " +
		"fileprivate mutating required convenience indirect annotation value inner \"C\""
	statements = "if else elif for foreach while do switch case catch except finally return throw raise new await yield with using lock " +
		"sizeof defer go select when match assert delete typeof synchronized try super this print echo not and or in"
	// bareLanguages put no word before a function's name, or may not.
	bareLanguages = ".c .h .cc .cpp .cxx .hpp .hh .m .mm .cu .java .cs .js .mjs .cjs .jsx .ts .tsx .mts .cts .vue .svelte .dart .groovy .gradle .sh .bash .zsh .sol"
)

// maxEntries is more than any display can name.
const maxEntries = 50_000

// definitions finds the functions, methods and types of source code, at any depth.
// It goes by the shape of a line, so one reader serves every language and any extract of a file.
func definitions(t text) []entry {
	if entries := findDefinitions(t); len(entries) > 0 {
		return nest(entries)
	}
	return unindented(t)
}

func findDefinitions(t text) (entries []entry) {
	bare := !slices.ContainsFunc(t.files, filetype.IsSource) ||
		slices.ContainsFunc(t.files, func(file string) bool { return lines.Among(strings.ToLower(filepath.Ext(file)), bareLanguages) })
	for n := 1; n <= t.doc.Len() && len(entries) < maxEntries; n++ {
		line := t.line(n)
		code := lines.TrimIndent(line)
		if code == "" || lines.StartsWithAny(code, "//", "/*", "* ", "# ", "-- ", ">>> ", "... ") {
			continue
		}
		name := cmp.Or(keywordDefinition(code), assignedFunction(code, line == code), testDefinition(code))
		if name == "" && bare {
			name = t.bareFunction(n, code)
		}
		if name != "" {
			entries = append(entries, entry{n, lines.Indent(line), render.Clip(strings.TrimSuffix(code, " {"), 140), name})
		}
	}
	return entries
}

// unindented are the lines that start the parts of a language that has no known definitions.
func unindented(t text) (entries []entry) {
	for n := 1; n <= t.doc.Len() && len(entries) < maxEntries; n++ {
		if line := t.line(n); len(line) > 3 && !strings.ContainsAny(line[:1], " \t/#*-})];%") {
			entries = append(entries, entry{line: n, text: render.Clip(line, 100), name: render.Clip(line, 30)})
		}
	}
	return entries
}

// keywordDefinition returns the name in a line such as "pub async fn load(".
func keywordDefinition(code string) string {
	word, rest, _ := strings.Cut(code, " ")
	for lines.Among(word, modifiers) || lines.StartsWithAny(word, "pub(", "@") {
		word, rest, _ = strings.Cut(rest, " ")
	}
	if keyword, parameters, generic := strings.Cut(word, "<"); generic && keyword == "impl" {
		word, rest = keyword, "<"+parameters+" "+rest
	}
	if lines.StartsWithAny(word, "init(", "init?(", "deinit") && strings.HasSuffix(code, "{") {
		return "init"
	}
	if !lines.Among(word, definers) || rest == "" {
		return ""
	}
	if closer := map[byte]string{'(': ") ", '<': "> "}[rest[0]]; closer != "" { // a receiver, or type parameters
		_, rest, _ = strings.Cut(rest, closer)
	}
	name := nameAtStart(strings.TrimPrefix(rest, "*"))
	after := strings.TrimSpace(rest[strings.Index(rest, name)+len(name):])
	isProse := strings.Count(after, " ") > 1 && !strings.ContainsAny(after, "({:=<[") || strings.HasSuffix(after, ".")
	isVariable := lines.Among(word, "struct enum union") && strings.ContainsAny(after, ";*=") && !lines.StartsWithAny(after, "(", ";", "{", "<")
	if isProse || isVariable || word == "package" && !strings.Contains(name, "::") {
		return ""
	}
	return name
}

// nameAtStart returns the name that text starts with, in any of the spellings that languages allow.
func nameAtStart(text string) string {
	end := 0
	for end < len(text) && (lines.IsWordByte(text[end]) || strings.IndexByte("$#.?!-`", text[end]) >= 0 || text[end] == ':' && end+1 < len(text) && text[end+1] != ' ') {
		end++
	}
	if end == 0 && text != "" && strings.IndexByte("+*/%<>=[", text[0]) >= 0 && strings.Contains(text, "(") && !strings.HasPrefix(text, "= ") {
		end = strings.IndexAny(text, "( ") // an operator
	}
	return text[:max(end, 0)]
}

// assignedFunction returns the name in a line such as "const load = async (id) => {".
func assignedFunction(code string, topLevel bool) string {
	at := strings.IndexAny(code, "=:<")
	if at <= 0 {
		return ""
	}
	words := strings.Fields(code[:at])
	if len(words) == 0 || len(words) > 4 || lines.Among(words[0], statements) || strings.ContainsAny(code[:at], "([,") {
		return ""
	}
	value := strings.TrimLeft(code[at:], "=:<- ")
	if _, typed, found := strings.Cut(code[at:], " = "); found && code[at] == ':' && !strings.HasPrefix(value, "(") {
		value = typed
	}
	value = strings.TrimPrefix(value, "async ")
	first, _, _ := strings.Cut(value, " ")
	declared := slices.ContainsFunc(words, func(word string) bool { return lines.Among(word, "const let var") })
	switch arrow := strings.Contains(value, "=>"); {
	case lines.StartsWithAny(value, "function(", "function ", "function*", "func(", "lambda ", "lambda:", "useCallback("),
		arrow && (lines.StartsWithAny(value, "(", "<") || strings.HasPrefix(value[len(first):], " =>")) && !strings.HasSuffix(value, "void;"),
		declared && topLevel && (arrow || strings.Contains(value, "(function")),
		declared && (value == "(" || value == "({"):
		return strings.Trim(words[len(words)-1], `"'?`)
	}
	return ""
}

// testDefinition returns the title in a line such as "it('adds', () => {".
func testDefinition(code string) string {
	word := nameAtStart(code)
	rest := strings.TrimLeft(code[len(word):], "( ")
	if base, _, _ := strings.Cut(strings.TrimPrefix(word, "RSpec."), "."); !lines.Among(base, "describe it test context suite") || !lines.StartsWithAny(rest, `"`, "'", "`") {
		return ""
	}
	title, _, _ := strings.Cut(rest[1:], rest[:1])
	return render.Clip(title, 60)
}

// bareFunction returns the name of a function as C, Java and JavaScript's classes
// write one: perhaps a type, a name, its parameters, and then a body.
func (t text) bareFunction(n int, code string) string {
	head, _, found := strings.Cut(code, "(")
	if strings.Contains(head, "operator") {
		head = head[:strings.Index(head, "operator")+len("operator")]
	}
	words := strings.Fields(head)
	if !found || len(words) == 0 || strings.ContainsAny(head, "=\"'`;!+|/}") || lines.Among(words[0], statements) || strings.ContainsAny(head[:1], "@:,.?&") {
		return ""
	}
	name, _, _ := strings.Cut(strings.TrimLeft(words[len(words)-1], "*&"), "<")
	if name == "" || strings.Contains(name, ".") || nameAtStart(strings.ReplaceAll(name, "~", "")) == "" || lines.Among(name, statements) {
		return ""
	}
	after, isTyped := t.afterParameters(n, code), len(words) > 1
	switch at := strings.IndexAny(after, "{;),"); {
	case isTyped && strings.HasPrefix(after, "=>"):
	case at < 0 || lines.StartsWithAny(after, ".", "=>", "&&", "||", "?", "+", "["):
		return ""
	case after[at] == '{', strings.HasPrefix(after, ":") && strings.Contains(after, "{"), strings.HasPrefix(after, "throws "):
	case after[at] == ';' && isTyped && lines.Indent(t.line(n)) <= 4 && declaresParameters(code):
	default:
		return ""
	}
	return name
}

// declaresParameters tells "void close(int fd);" from a variable such as "Timer timer(5);".
func declaresParameters(code string) bool {
	_, parameters, _ := strings.Cut(code, "(")
	first := parameters[:max(0, strings.IndexAny(parameters+")", ",)"))]
	return first == "" || lines.Among(first, "void int char long double float bool size_t") || lines.EndsWithAny(first, "*", "&") || strings.Contains(first, "(*") ||
		strings.Contains(first, " ") && !strings.ContainsAny(first, `"'(+`)
}

// afterParameters returns what follows the bracket that closes the first one on line n, with the next line.
func (t text) afterParameters(n int, code string) string {
	const longestSignature = 16 // lines
	depth := 0
	for at := n; at <= min(n+longestSignature, t.doc.Len()); at, code = at+1, t.line(at+1) {
		for i := range len(code) {
			switch code[i] {
			case '(':
				depth++
			case ')':
				if depth--; depth > 0 {
					continue
				}
				rest, next := strings.TrimSpace(code[i+1:]), lines.TrimIndent(t.line(at+1))
				if lines.StartsWithAny(next, "{", ": ", "throws ", "where ", "=> ") {
					rest += next + "{"
				}
				return rest
			}
		}
	}
	return ""
}
