package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pleat/pleat/internal/text/filetype"
	"github.com/pleat/pleat/internal/text/lines"
)

// readers print a file, or lines that their arguments select.
const readers = "cat bat batcat nl tac head tail sed awk gawk mawk cut less more zcat bzcat xzcat gunzip col column fold " +
	"jq yq gojq xmllint xxd od hexdump diff sdiff colordiff man info help pydoc perldoc"

const searchers = "grep egrep fgrep zgrep rg ag ack"

// Reads reports whether the part prints what its arguments ask for: a file, a diff, a help
// page, a query with a limit, or the end of a pipeline that selects lines.
func (p Part) Reads() bool {
	last := p.Stages[len(p.Stages)-1]
	if p.Diverted {
		return false
	}
	if len(p.Stages) > 1 && lines.Among(last.Program, "sort uniq tr rev paste") {
		return Part{Stages: p.Stages[:len(p.Stages)-1]}.Reads()
	}
	return lines.Among(last.Program, readers) && !last.follows() || last.AsksHelp() || last.readsGit() || last.limitsQuery() ||
		last.Searches() && (len(p.Stages) > 1 || last.hasContext())
}

// Searches reports whether the call is grep or one of its kin.
func (c Call) Searches() bool { return lines.Among(c.Program, searchers) || c.isGit("grep") }

func (c Call) isGit(verbs string) bool {
	return c.Program == "git" && len(c.Args) > 0 && lines.Among(c.Args[0], verbs)
}

func (c Call) readsGit() bool {
	return c.isGit("show diff blame annotate cat-file range-diff help") || c.isGit("log stash") && c.Has("-p", "--patch", "-L") ||
		c.Program == "gh" && slices.Contains(c.Args, "diff") || lines.Among(c.Program, "hg svn jj") && len(c.Args) > 0 && lines.Among(c.Args[0], "diff cat blame annotate")
}

// AsksHelp reports whether the call prints a help page.
func (c Call) AsksHelp() bool {
	return lines.Among(c.Program, "man info help pydoc perldoc") || c.Has("--help", "-help", "--help-all") ||
		len(c.Args) > 0 && (c.Args[0] == "help" || c.Program == "go" && c.Args[0] == "doc") ||
		slices.Equal(c.Args, []string{"-h"}) && !lines.Among(c.Program, "ls du df free sort tree")
}

// follows reports whether the call is tail -f, which prints a log as it grows.
func (c Call) follows() bool { return c.Program == "tail" && (c.hasSwitch("fF") || c.Has("--follow")) }

func (c Call) hasContext() bool {
	return c.hasSwitch("ABC") || c.Has("--context", "--after-context", "--before-context")
}

// hasSwitch reports whether one of letters is a flag, alone or joined with others as in -rnA3.
func (c Call) hasSwitch(letters string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool { return isShortFlags(arg) && strings.ContainsAny(arg, letters) })
}

func (c Call) limitsQuery() bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool {
		words := strings.Fields(strings.ToLower(strings.ReplaceAll(arg, ";", " ")))
		isQuery := slices.Contains(words, "select") || slices.Contains(words, "from")
		return isQuery && slices.ContainsFunc(words, func(word string) bool { return lines.Among(word, "limit top fetch") }) ||
			strings.Contains(arg, ".limit(")
	})
}

// Files returns the files whose lines the line prints, or nil if it prints anything else.
func (l Line) Files() (files []string) {
	for _, part := range l.Parts {
		printed := part.Files()
		if len(printed) == 0 {
			return nil
		}
		files = append(files, printed...)
	}
	return files
}

// Files returns the files whose lines the part prints, or nil if it prints anything else.
func (p Part) Files() []string {
	for _, later := range p.Stages[1:] {
		if !lines.Among(later.Program, "cat nl head tail sed") && !later.Searches() || later.Program == "sed" && !later.hasSwitch("n") {
			return nil
		}
	}
	return p.Stages[0].printedFiles()
}

func (c Call) printedFiles() []string {
	switch {
	case lines.Among(c.Program, "cat bat batcat tac less more"):
		return c.Operands("-r -l --line-range --language")
	case lines.Among(c.Program, "head tail"):
		return c.Operands("-n -c --lines --bytes")
	case c.Program == "nl":
		return c.Operands("-b -v -w -s -n")
	case c.Program == "sed" && (c.hasSwitch("n") || c.Has("--quiet")):
		if operands := c.Operands("-e --expression"); c.Has("-e", "--expression") {
			return operands
		} else if len(operands) > 0 {
			return operands[1:] // the first is the script
		}
	case lines.Among(c.Program, "awk gawk mawk"):
		if operands := c.Operands("-F -v"); len(operands) > 1 && strings.Contains(operands[0], "NR") {
			return operands[1:]
		}
	case c.isGit("blame annotate"):
		operands := c.Operands("-L")
		return operands[max(1, len(operands)-1):]
	case c.isGit("show cat-file"):
		return gitObjectFiles(c.Operands("")[1:])
	}
	return nil
}

// gitObjectFiles returns the file of each REV:FILE, or nil if there is any other object.
func gitObjectFiles(objects []string) (files []string) {
	for _, object := range objects {
		// :/text names a commit by its message.
		if _, file, _ := strings.Cut(object, ":"); file != "" && file[0] != '/' {
			files = append(files, file)
		} else if object != "blob" {
			return nil
		}
	}
	return files
}

// Operands returns the arguments without flags, and without the values of the
// flags in valued, which spaces separate.
func (c Call) Operands(valued string) (operands []string) {
	for i := 0; i < len(c.Args); i++ {
		switch arg := c.Args[i]; {
		case lines.Among(arg, valued):
			i++
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		}
	}
	return operands
}

// A Window is the run of a file's lines that a part prints.
type Window struct {
	// First is the file's line that comes first, or 0 when the command does not imply it.
	First int
	// Most bounds how many lines are printed, or is 0.
	Most int
}

// Window returns what the part's arguments imply about the lines that it prints.
func (p Part) Window() Window {
	var w Window
	if len(p.Files()) == 1 {
		w.First = 1
	}
	for _, stage := range p.Stages {
		inner := stage.window()
		if w.First > 0 && inner.First > 0 {
			inner.First += w.First - 1
		} else {
			inner.First = 0
		}
		if inner.First > 0 && w.Most > 0 && inner.Most == 0 {
			inner.Most = max(1, w.Most-(inner.First-w.First))
		}
		w = inner
	}
	return w
}

func (c Call) window() Window {
	switch {
	case lines.Among(c.Program, "cat nl bat batcat") && !c.Has("-r", "--line-range", "-s"), c.isGit("show cat-file"), c.isGit("blame") && !c.hasSwitch("L"):
		return Window{First: 1}
	case lines.Among(c.Program, "head tail") && len(c.printedFiles()) <= 1 && !c.hasSwitch("c"):
		count := c.lineCount()
		n, _ := strconv.Atoi(count)
		switch {
		case c.Program == "head":
			return Window{First: 1, Most: max(n, 0)}
		case strings.HasPrefix(count, "+"):
			return Window{First: max(n, 1)}
		}
		return Window{Most: max(n, -n)}
	case c.Program == "sed" && c.hasSwitch("n"):
		return sedWindow(c.Operands(""))
	case lines.Among(c.Program, "awk gawk mawk"):
		return awkWindow(c.Operands("-F -v"))
	}
	return Window{}
}

// lineCount returns the count given to head or tail, in any of its spellings.
func (c Call) lineCount() string {
	for i, arg := range c.Args {
		switch {
		case lines.Among(arg, "-n --lines") && i+1 < len(c.Args):
			return c.Args[i+1]
		case strings.HasPrefix(arg, "--lines="):
			return arg[len("--lines="):]
		case isShortFlags(arg) && strings.ContainsAny(arg, "0123456789"):
			return strings.TrimLeft(arg[1:], "n")
		}
	}
	return "10"
}

// sedWindow reads a script of one range: 500,900p or 500,+40p or 500,$p.
func sedWindow(operands []string) Window {
	if len(operands) == 0 {
		return Window{}
	}
	script, rest, _ := strings.Cut(strings.ReplaceAll(operands[0], " ", ""), "p")
	from, to, isRange := strings.Cut(script, ",")
	first, err := strconv.Atoi(from)
	last, _ := strconv.Atoi(to)
	switch {
	case err != nil || strings.Contains(rest, "p") || len(operands) > 1 && strings.HasSuffix(operands[1], "p") && strings.Contains(operands[1], ","):
		return Window{}
	case !isRange:
		last = first
	case strings.HasPrefix(to, "+"):
		last += first
	}
	return Window{First: first, Most: max(0, last-first+1)}
}

// awkWindow reads a program such as NR>=500 && NR<=900, or NR==500,NR==900.
func awkWindow(operands []string) Window {
	if len(operands) == 0 || strings.Contains(operands[0], "||") {
		return Window{}
	}
	first, last := 0, 0
	for _, test := range strings.Split(strings.ReplaceAll(operands[0], " ", ""), "NR")[1:] {
		number := strings.TrimLeft(test, "<>=")
		operator := test[:len(test)-len(number)]
		n, _ := strconv.Atoi(number[:len(number)-len(strings.TrimLeft(number, "0123456789"))])
		switch {
		case operator == ">":
			first = n + 1
		case operator == ">=", operator == "==" && first == 0:
			first = n
		case operator == "<":
			first, last = max(first, 1), n-1
		case operator == "<=", operator == "==":
			first, last = max(first, 1), n
		}
	}
	return Window{First: first, Most: max(0, last-first+1) * min(1, last)}
}

// Echoed returns the lines that the part prints if it is echo or printf. A "$" stands for any text.
func (p Part) Echoed() ([]string, bool) {
	call := p.Stages[0]
	if len(p.Stages) > 1 || p.Diverted || !lines.Among(call.Program, "echo printf") {
		return nil, false
	}
	args := call.Args
	for call.Program == "echo" && len(args) > 0 && lines.Among(args[0], "-e -n -E -en -ne") {
		args = args[1:]
	}
	text := strings.Join(args, " ")
	if call.Program == "printf" && len(args) > 0 {
		text = strings.NewReplacer("%s", "$", "%d", "$", "%%", "%").Replace(args[0])
	}
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(text, `\n`, "\n"), "\n"), "\n"), true
}

// QuotesSource reports whether the part prints source code, a document, a diff or help.
// Such text may mention errors, but reports none.
func (p Part) QuotesSource() bool {
	first := p.Stages[0]
	if first.Searches() {
		return !slices.ContainsFunc(first.Args, func(arg string) bool { return lines.EndsWithAny(arg, ".log", ".out", ".txt", ".jsonl", ".ndjson") })
	}
	isText := func(file string) bool { return filetype.IsSource(file) || filetype.IsDocument(file) }
	return first.AsksHelp() || first.readsGit() || lines.Among(first.Program, "diff sdiff colordiff") || slices.ContainsFunc(p.Files(), isText)
}

// Reports says whether the part only reports on files or the machine, and so is no build or test.
func (p Part) Reports() bool {
	call := p.Printer()
	return call.Searches() || call.isGit("branch remote tag rev-parse stash shortlog describe config") ||
		lines.Among(call.Program, "pwd wc which type date whoami id stat file du df tree realpath readlink basename dirname uname printenv env ps "+
			"sort uniq tr comm sha256sum md5sum sqlite3 psql mysql")
}
