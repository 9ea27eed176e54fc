// Package cmdline finds which programs wrote a command's output. It reads a
// command and never runs or changes one.
package cmdline

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Line is what a command line says about its output.
type Line struct {
	// Calls are the programs that may have printed, without their launchers.
	// One that cannot be read is the zero Call.
	Calls []Call
	// HidesExit is set when the exit status need not be that of a call that failed.
	HidesExit bool
	// Trimmed is set when head or tail chose how much to show.
	Trimmed bool
	// Filtered is set when a pipe fed one of the calls, which may have chosen or rewritten lines.
	Filtered bool
}

// maxScript bounds the shell text that is parsed; a longer one is no simple command.
const maxScript = 16 << 10

// Parse reads argv or, if there is one element, a string for the shell.
func Parse(command []string) Line {
	var l Line
	if len(command) == 1 {
		l.addScript(command[0])
	} else if len(command) > 1 {
		l.addArgv(command)
	}
	return l
}

// Sole returns the call that printed everything, if there is just one.
func (l Line) Sole() (Call, bool) {
	if len(l.Calls) != 1 {
		return Call{}, false
	}
	return l.Calls[0], true
}

func (l *Line) addUnknown() {
	l.Calls, l.HidesExit = append(l.Calls, Call{}), true
}

func (l *Line) addScript(script string) {
	if len(script) > maxScript {
		l.addUnknown()
		return
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		l.addUnknown()
		return
	}
	l.addSequence(file.Stmts)
}

func (l *Line) addSequence(statements []*syntax.Stmt) {
	before := len(l.Calls)
	for _, statement := range statements {
		l.HidesExit = l.HidesExit || len(l.Calls) > before
		l.addStatement(statement)
	}
}

func (l *Line) addStatement(statement *syntax.Stmt) {
	if statement == nil {
		return
	}
	l.HidesExit = l.HidesExit || statement.Negated || statement.Background
	switch cmd := statement.Cmd.(type) {
	case *syntax.CallExpr:
		argv := make([]string, len(cmd.Args))
		for i, word := range cmd.Args {
			argv[i] = literal(word.Parts)
		}
		l.addArgv(argv)
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
			l.addPipe(cmd)
			return
		}
		l.HidesExit = l.HidesExit || cmd.Op == syntax.OrStmt
		l.addStatement(cmd.X)
		l.addStatement(cmd.Y)
	case *syntax.Subshell:
		l.addSequence(cmd.Stmts)
	case *syntax.Block:
		l.addSequence(cmd.Stmts)
	case *syntax.TimeClause:
		l.addStatement(cmd.Stmt)
	case *syntax.DeclClause, nil:
	default:
		l.addUnknown()
	}
}

func (l *Line) addPipe(pipe *syntax.BinaryCmd) {
	l.HidesExit = true
	var reader Line
	reader.addStatement(pipe.Y)
	switch call, _ := reader.Sole(); call.Program {
	case "head", "tail":
		l.Trimmed = true
		l.addStatement(pipe.X)
	case "cat", "tee", "sort", "less", "more":
		l.addStatement(pipe.X)
	default:
		l.Calls, l.Filtered = append(l.Calls, reader.Calls...), true
	}
}

// literal returns a word without its quotes, and with "$" for each expansion.
func literal(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(literal(part.Parts))
		default:
			text.WriteByte('$')
		}
	}
	return text.String()
}

func (l *Line) addArgv(argv []string) {
	switch call := unwrap(argv); call.Program {
	case "", "cd", "pushd", "popd", "set", "unset", "source", ".", "true", ":", "exit", "mkdir", "sleep":
	case "sh", "bash", "zsh", "dash", "ksh":
		at := slices.IndexFunc(call.Args, func(arg string) bool { return isShortFlags(arg) && strings.Contains(arg, "c") })
		if at >= 0 && at+1 < len(call.Args) {
			l.addScript(call.Args[at+1])
			return
		}
		fallthrough
	default:
		l.Calls = append(l.Calls, call)
	}
}
