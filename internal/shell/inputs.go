package shell

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// Inputs says which files a line takes the text of its output from. Unlike [Line.Files], it counts searches, diffs
// and filters that rewrite lines.
type Inputs struct {
	// Files are what readers and searches were given. Some may be folders or patterns, such as *.go.
	Files []string
	// OnlyReads is set when the line runs nothing but readers, filters, and programs that print no file's text.
	OnlyReads bool
	// Complete is set when, besides, Files are all that it reads.
	Complete bool
	// NamesFiles is set when a search puts a file's name before each line.
	NamesFiles bool
}

const (
	// filters read their operands, or else their input.
	filters = "cat bat batcat nl tac head tail less more cut sort uniq rev column fold expand pr diff sdiff colordiff"
	// listers print names and counts.
	listers = "ls pwd wc file stat du find fd tree which basename dirname realpath tr"
)

// InputsOf returns what a command reads. It takes the same forms as [Parse].
func InputsOf(command []string) Inputs {
	in := Inputs{OnlyReads: true, Complete: true}
	// A Line shows neither xargs nor a bare cat after it.
	hasXargs := slices.ContainsFunc(command, func(arg string) bool { return strings.Contains(arg, "xargs") })
	for _, part := range Parse(command).Parts {
		fed := false // by a stage whose files are known
		for _, call := range part.Stages {
			files, reads := call.inputs()
			files = part.resolve(files)
			switch {
			case reads && len(files) == 0:
				in.Complete = in.Complete && fed
			case reads:
				fed = true
			case call.lists() && (hasXargs || call.Has("-exec", "-execdir", "-x", "-X")):
				files = call.listed()
				fed = fed || len(files) > 0
				in.Complete = in.Complete && fed
			case call.lists(), part.loopFiles != nil && lines.Among(call.Program, "echo printf") && call.printsHeading():
			default:
				in.OnlyReads, in.Complete = false, false
			}
			in.Files = append(in.Files, files...)
			in.NamesFiles = in.NamesFiles || call.namesFiles(part)
		}
	}
	return in
}

// inputs returns the files that the call reads, if it is a reader. It has none when it reads its input or a whole tree.
func (c Call) inputs() (files []string, reads bool) {
	switch {
	case c.Searches():
		return c.searched(), true
	case lines.Among(c.Program, "sed awk gawk mawk"):
		operands := c.Operands("-e -F -v -f --expression")
		if !c.Has("-e", "-f", "--expression") && len(operands) > 0 {
			operands = operands[1:] // the script
		}
		runsMore := slices.ContainsFunc(c.Args, func(arg string) bool { return strings.Contains(arg, "ENVIRON") || strings.Contains(arg, "system(") })
		return operands, !runsMore
	case c.isGit("diff show log"):
		if dashes := slices.Index(c.Args, "--"); dashes >= 0 {
			return c.Args[dashes+1:], true
		}
		if files := c.printedFiles(); len(files) > 0 {
			return files, true
		}
		// A revision comes before the files, and has no extension.
		operands := c.Operands("-n -S -G -U -L")[1:]
		for len(operands) > 0 && (!strings.Contains(operands[0], ".") || strings.Contains(operands[0], "..")) {
			operands = operands[1:]
		}
		return operands, true
	case len(c.printedFiles()) > 0:
		return c.printedFiles(), true
	case lines.Among(c.Program, "cat nl head tail bat batcat"):
		return nil, true
	case lines.Among(c.Program, filters):
		return c.Operands("-c -d -f -k -t -w -U"), true
	}
	return nil, false
}

// searchValued are the flags of grep and its kin that take the next word.
const searchValued = "-e -f -m -A -B -C -g -t -T --regexp --include --exclude --exclude-dir --glob --type --max-count --context"

// searched returns the files of a search, or the patterns that it is limited to.
func (c Call) searched() []string {
	var limits []string
	for i, arg := range c.Args {
		flag, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(c.Args) {
			value = c.Args[i+1]
		}
		if lines.Among(flag, "--include -g --glob") && !strings.HasPrefix(value, "!") {
			limits = append(limits, value)
		} else if lines.Among(flag, "-t --type") {
			limits = append(limits, "*."+value)
		}
	}
	operands := c.Operands(searchValued)
	if c.Program == "git" {
		operands = operands[1:]
	}
	if !c.Has("-e", "-f", "--regexp") && len(operands) > 0 {
		operands = operands[1:] // the pattern
	}
	if len(limits) == 0 {
		if len(operands) == 0 && c.searchesTree() && !lines.Among(c.Program, "rg ag ack") {
			return []string{"."}
		}
		return operands
	}
	// A limit applies to folders. A file that is named is searched all the same.
	isFolder := func(operand string) bool { return !strings.Contains(strings.TrimRight(Name(operand), "."), ".") }
	return append(limits, slices.DeleteFunc(operands, isFolder)...)
}

func (c Call) searchesTree() bool {
	return !strings.HasSuffix(c.Program, "grep") || c.hasSwitch("rR") || c.Has("--recursive")
}

func (c Call) namesFiles(part Part) bool {
	if !c.Searches() || c.Has("--no-filename") || c.hasSwitch("h") || c.Program == "rg" && c.hasSwitch("I") {
		return false
	}
	files, first := c.searched(), part.Stages[0]
	isFirst := first.Program == c.Program && slices.Equal(first.Args, c.Args)
	several := len(files) > 1 || len(files) == 1 && (strings.Contains(files[0], "*") || c.searchesTree() && !strings.HasSuffix(files[0], ".log"))
	return several || len(files) == 0 && (isFirst && c.searchesTree() || !isFirst && first.lists())
}

// lists reports whether the call prints no file's text, and nothing that its own words do not show.
func (c Call) lists() bool {
	if lines.Among(c.Program, "echo printf") {
		return !slices.ContainsFunc(c.Args, func(arg string) bool { return strings.ContainsAny(strings.Trim(arg, "= "), "$=:") })
	}
	if exec := slices.Index(c.Args, "-exec"); exec >= 0 {
		_, reads := unwrap(c.Args[exec+1:]).inputs()
		return reads
	}
	return lines.Among(c.Program, listers) || c.isGit("status ls-files rev-parse")
}

// listed returns the patterns that the names which the call prints must match.
func (c Call) listed() (patterns []string) {
	switch {
	case c.Program == "find":
		for i, arg := range c.Args[:max(0, len(c.Args)-1)] {
			if lines.Among(arg, "-name -iname") && (i == 0 || !lines.Among(c.Args[i-1], "! -not")) {
				patterns = append(patterns, c.Args[i+1])
			}
		}
	case c.Program == "ls":
		return c.Operands("")
	case c.isGit("ls-files"):
		return c.Operands("")[1:]
	}
	return patterns
}
