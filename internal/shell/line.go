package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pleat/pleat/internal/text/lines"
)

// A Line is what a command line says about its output.
type Line struct {
	// Parts are the commands that may have printed, in order.
	Parts []Part
	// HidesExit is set when the exit status need not be that of a part that failed.
	HidesExit bool
	// SetsExit is set when the line ends with a status of its own making, as with "exit 1".
	SetsExit bool
	// Assigns are the line's NAME=value words, whether they prefix a command or are exported.
	Assigns []string
}

// A Part is one command or pipeline of a line.
type Part struct {
	// Stages are the programs of the pipeline, without their launchers. One that
	// cannot be read is the zero Call.
	Stages []Call
	// Repeats is set inside a loop.
	Repeats bool
	// Diverted is set when stdout goes to a file, so that only stderr is seen.
	Diverted bool
	// loopFiles are what a loop's variable stands for, if the loop's body computes no other word.
	loopFiles []string
}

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

// Calls returns the [Part.Printer] of each part.
func (l Line) Calls() []Call {
	calls := make([]Call, len(l.Parts))
	for i, part := range l.Parts {
		calls[i] = part.Printer()
	}
	return calls
}

// Sole returns the call that printed everything, if there is just one.
func (l Line) Sole() (Call, bool) {
	if len(l.Parts) != 1 {
		return Call{}, false
	}
	return l.Parts[0].Printer(), true
}

// Assigned returns the value that the line last gives a variable, or "".
func (l Line) Assigned(name string) string {
	for _, assign := range slices.Backward(l.Assigns) {
		if value, found := strings.CutPrefix(assign, name+"="); found {
			return value
		}
	}
	return ""
}

// Printer returns the program that wrote the part's lines. A later stage may have cut or sorted them.
func (p Part) Printer() Call { return p.Stages[p.printerAt()] }

// Filtered reports whether a pipe fed the printer, which may have chosen or rewritten lines.
func (p Part) Filtered() bool { return p.printerAt() > 0 }

func (p Part) printerAt() int {
	at := len(p.Stages) - 1
	for at > 0 && lines.Among(p.Stages[at].Program, "head tail sort") {
		at--
	}
	return at
}

func (l *Line) addUnknown() {
	l.Parts, l.HidesExit = append(l.Parts, Part{Stages: []Call{{}}}), true
}

func (l *Line) addScript(script string) {
	if file := parse(script); file != nil {
		l.addSequence(file.Stmts)
	} else {
		l.addUnknown()
	}
}

func (l *Line) addSequence(statements []*syntax.Stmt) {
	before := len(l.Parts)
	for _, statement := range statements {
		l.HidesExit = l.HidesExit || len(l.Parts) > before
		l.addStatement(statement)
	}
}

func (l *Line) addStatement(statement *syntax.Stmt) {
	if statement == nil {
		return
	}
	l.HidesExit = l.HidesExit || statement.Negated || statement.Background
	before := len(l.Parts)
	l.addCommand(statement.Cmd)
	switch stdout, stderr := diverts(statement.Redirs); {
	case stdout && stderr:
		l.Parts = l.Parts[:before]
	case stdout:
		for i := range l.Parts[before:] {
			l.Parts[before+i].Diverted = true
		}
	}
}

func (l *Line) addCommand(command syntax.Command) {
	switch cmd := command.(type) {
	case *syntax.CallExpr:
		l.addAssigns(cmd.Assigns)
		l.addArgv(textsOf(cmd.Args))
	case *syntax.DeclClause:
		l.addAssigns(cmd.Args)
		if !slices.ContainsFunc(cmd.Args, func(arg *syntax.Assign) bool { return arg.Value != nil && arg.Name != nil }) {
			l.Parts = append(l.Parts, Part{Stages: []Call{{Program: cmd.Variant.Value}}}) // it may list variables
		}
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
	case *syntax.ForClause:
		before := len(l.Parts)
		l.addLoop(cmd.Do)
		noteLoopFiles(l.Parts[before:], cmd)
	case *syntax.WhileClause:
		l.addLoop(slices.Concat(cmd.Cond, cmd.Do))
	case *syntax.IfClause:
		for l.HidesExit = true; cmd != nil; cmd = cmd.Else {
			l.addSequence(slices.Concat(cmd.Cond, cmd.Then))
		}
	case *syntax.CaseClause:
		for _, item := range cmd.Items {
			l.addSequence(item.Stmts)
		}
	case *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause, *syntax.FuncDecl, nil:
	default:
		l.addUnknown()
	}
}

func (l *Line) addAssigns(assigns []*syntax.Assign) {
	for _, assign := range assigns {
		if assign.Name != nil && assign.Value != nil {
			l.Assigns = append(l.Assigns, assign.Name.Value+"="+textOf(assign.Value))
		}
	}
}

func (l *Line) addLoop(body []*syntax.Stmt) {
	before := len(l.Parts)
	l.addSequence(body)
	l.HidesExit = true
	for i := range l.Parts[before:] {
		l.Parts[before+i].Repeats = true
	}
}

// addPipe makes one part of both sides, unless the reader passes everything on.
func (l *Line) addPipe(pipe *syntax.BinaryCmd) {
	l.HidesExit = true
	before := len(l.Parts)
	l.addStatement(pipe.X)
	writers := len(l.Parts)
	l.addStatement(pipe.Y)
	switch readers := l.Parts[writers:]; {
	case len(readers) == 0:
		l.Parts = l.Parts[:before]
	case len(readers) == 1 && readers[0].Printer().passesAllOn():
		l.Parts = l.Parts[:writers]
	default:
		joined := Part{Diverted: readers[len(readers)-1].Diverted, loopFiles: filesReadInLoop(l.Parts[before:writers], pipe.Y)}
		for _, part := range l.Parts[before:] {
			joined.Stages = append(joined.Stages, part.Stages...)
		}
		l.Parts = append(l.Parts[:before], joined)
	}
}

func (c Call) passesAllOn() bool {
	return c.Program == "tee" || lines.Among(c.Program, "cat less more") && len(c.Args) == 0
}

// diverts reports which streams the redirections send to a file.
func diverts(redirects []*syntax.Redirect) (stdout, stderr bool) {
	for _, r := range redirects {
		target, isStderr := textOf(r.Word), r.N != nil && r.N.Value == "2"
		isStdout := r.N == nil || r.N.Value == "1"
		switch r.Op {
		case syntax.RdrAll, syntax.AppAll:
			stdout, stderr = true, true
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob:
			toFile := !lines.Among(target, "/dev/stdout /dev/stderr /dev/tty")
			stdout, stderr = stdout || isStdout && toFile, stderr || isStderr && toFile
		case syntax.DplOut:
			if isStderr && target == "1" {
				stderr = stdout
			}
		}
	}
	return stdout, stderr
}

// silentPrograms print nothing when all is well.
const silentPrograms = "cd pushd popd unset source . true : mkdir sleep test [ read wait shift break continue trap touch umask ulimit"

func (l *Line) addArgv(argv []string) {
	for len(argv) > 0 && IsAssignment(argv[0]) {
		l.Assigns, argv = append(l.Assigns, argv[0]), argv[1:]
	}
	call := unwrap(argv)
	for _, word := range argv[:max(0, len(argv)-len(call.Args))] {
		if IsAssignment(word) { // given to env or sudo
			l.Assigns = append(l.Assigns, word)
		}
	}
	script := slices.IndexFunc(call.Args, func(arg string) bool { return isShortFlags(arg) && strings.Contains(arg, "c") }) + 1
	switch {
	case call.Program == "", lines.Among(call.Program, silentPrograms), call.Program == "set" && len(call.Args) > 0:
	case lines.Among(call.Program, "exit false"):
		l.SetsExit = true
	case lines.Among(call.Program, "sh bash zsh dash ksh") && script > 0 && script < len(call.Args):
		l.addScript(call.Args[script])
	default:
		l.Parts = append(l.Parts, Part{Stages: []Call{call}})
	}
}

// IsAssignment reports whether word has the form NAME=value.
func IsAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && syntax.ValidName(name)
}
