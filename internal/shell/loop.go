package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pleat/pleat/internal/text/lines"
)

// noteLoopFiles tells the parts in the body of a loop such as "for f in *.go" which files it goes through.
func noteLoopFiles(body []Part, loop *syntax.ForClause) {
	list, ok := loop.Loop.(*syntax.WordIter)
	if !ok || !computesOnly(loop.Do, list.Name.Value) {
		return
	}
	var files []string
	for _, item := range list.Items {
		named := filesNamedBy(item)
		if len(named) == 0 {
			return
		}
		files = append(files, named...)
	}
	for i := range body {
		body[i].loopFiles = files
	}
}

// computesOnly reports whether every computed word in statements is that variable, and nothing sets one.
func computesOnly(statements []*syntax.Stmt, variable string) bool {
	for _, statement := range statements {
		for node := range syntax.Preorder(statement) {
			switch node := node.(type) {
			case *syntax.ParamExp:
				if node.Param == nil || node.Param.Value != variable || node.Exp != nil || node.Repl != nil || node.Excl {
					return false
				}
			case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.Assign, *syntax.ForClause, *syntax.WhileClause:
				return false
			}
		}
	}
	return true
}

// filesNamedBy returns the file or pattern that a word is, or the patterns of the listing that it runs.
func filesNamedBy(word *syntax.Word) []string {
	listing, ok := word.Parts[0].(*syntax.CmdSubst)
	if !ok || len(word.Parts) > 1 {
		return []string{textOf(word)}
	}
	var l Line
	if l.addSequence(listing.Stmts); len(l.Parts) != 1 {
		return nil
	}
	return l.Parts[0].listed()
}

// filesReadInLoop returns the files that "listing | while read f" goes through, or nil.
func filesReadInLoop(listing []Part, reader *syntax.Stmt) []string {
	loop, ok := reader.Cmd.(*syntax.WhileClause)
	if !ok || len(listing) != 1 || len(loop.Cond) != 1 {
		return nil
	}
	read, ok := loop.Cond[0].Cmd.(*syntax.CallExpr)
	if !ok || len(read.Args) < 2 || read.Args[0].Lit() != "read" || !computesOnly(loop.Do, read.Args[len(read.Args)-1].Lit()) {
		return nil
	}
	return listing[0].listed()
}

// listed returns the patterns that the names which the part prints must match.
func (p Part) listed() []string {
	if slices.ContainsFunc(p.Stages[1:], func(c Call) bool { return !lines.Among(c.Program, "sort head tail uniq") }) {
		return nil
	}
	return p.Stages[0].listed()
}

// resolve puts the files of the part's loop in the place of its variable.
func (p Part) resolve(files []string) (resolved []string) {
	for _, file := range files {
		if strings.Count(file, "$") != 1 || p.loopFiles == nil {
			resolved = append(resolved, file)
			continue
		}
		for _, item := range p.loopFiles {
			resolved = append(resolved, strings.Replace(file, "$", item, 1))
		}
	}
	return resolved
}

// printsHeading reports whether echo or printf prints no setting, given that its variable is the name of a file.
func (c Call) printsHeading() bool {
	return !slices.ContainsFunc(c.Args, func(arg string) bool { return strings.ContainsAny(strings.Trim(arg, "=: "), "=:") })
}
