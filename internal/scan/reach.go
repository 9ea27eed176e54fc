package scan

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/scan/rules"
	"github.com/pleat/pleat/internal/shell"
	"github.com/pleat/pleat/internal/text/lines"
)

// A reach is what a rerun is known to have run. Calling a test fixed that was left out is the worse mistake.
type reach struct {
	// passed has the words that end the names of its passing tests, with those lines.
	passed map[string][]string
	// selections are the arguments by which its command picks tests that the first one did not.
	selections []string
	// fewer is set when it ran fewer tests, or names each passing test, so that silence means not run.
	fewer bool
	after *Report
}

func newReach(before, after *Report, stopped bool) reach {
	r := reach{passed: map[string][]string{}, after: after, selections: newSelections(before.run.Command, after.run.Command)}
	named := 0
	for n, text := range after.Doc.Lines(after.Doc.All()) {
		kind := after.Kind(n)
		isResult := kind == kinds.Pass && !announcesTest(text) || kind == kinds.Plain && passesByShape(text)
		if !isResult || lines.ContainsAny(text, "SKIP", "skipped", "ignored", "○", "↓") || isPassFooter(text) {
			continue
		}
		if !strings.HasPrefix(text, "ok  \t") && !lines.StartsWithAny(lines.TrimIndent(text), "PASS ", ".") && !strings.HasSuffix(text, " tests)") {
			named++
		}
		for _, word := range nameWords(text) {
			r.passed[word] = append(r.passed[word], text)
		}
	}
	ran := after.testsRun()
	r.fewer = named > 0 && ran == 0 || ran > 0 && ran < before.testsRun() || stopped && ran == 0 ||
		after.run.Exit != nil && rules.WasStopped(*after.run.Exit)
	return r
}

// covers reports whether the rerun came to what failed in f.
func (r reach) covers(f *Failure) bool {
	selected := slices.ContainsFunc(r.selections, func(selection string) bool { return selects(selection, f.Scope+" "+f.Name) })
	switch {
	case f.Kind == Error:
		return true
	case f.Kind == Test && r.hasPassed(f):
		return true
	case len(r.selections) > 0:
		return selected && (f.Kind == Finding || !r.skipsPackage(f))
	}
	return f.Kind == Finding || !r.fewer && !r.skipsPackage(f)
}

func (r reach) hasPassed(f *Failure) bool {
	words := nameWords(lines.Steady(f.Name))
	if len(words) == 0 {
		return false
	}
	// A list of results may leave out the suite, so the last few words are enough.
	const enough = 3
	return slices.ContainsFunc(r.passed[words[len(words)-1]], func(text string) bool {
		have := nameWords(text)
		missing := func(word string) bool { return !slices.Contains(have, word) }
		return !slices.ContainsFunc(words[max(0, len(words)-enough):], missing) || len(have) <= enough && !slices.ContainsFunc(have[1:], func(word string) bool { return !slices.Contains(words, word) })
	})
}

// skipsPackage reports whether the rerun gives verdicts on Go packages, but none on that of f.
func (r reach) skipsPackage(f *Failure) bool {
	content := r.after.Doc.Content()
	if f.Scope == "" || !lines.ContainsAny(content, "ok  \t", "FAIL\t") {
		return false
	}
	return !strings.Contains(content, "\t"+f.Scope+"\t") || r.ranNothingIn(f.Scope)
}

func (r reach) ranNothingIn(scope string) bool {
	_, rest, _ := strings.Cut(r.after.Doc.Content(), "\t"+scope+"\t")
	verdict, _, _ := strings.Cut(rest, "\n")
	return strings.Contains(verdict, "[no test")
}

// newSelections returns the paths, names and patterns that only the later command has.
func newSelections(before, after []string) (selections []string) {
	const selecting = "-k -run -t -g -R -m -n --run --filter --grep --tests --test --testNamePattern --test-name-pattern --example -e -Dtest --gtest_filter"
	operands := func(command []string) (all []string) {
		for _, call := range shell.Parse(command).Calls() {
			for i, arg := range call.Args {
				flag, value, _ := strings.Cut(arg, "=")
				afterFlag := i > 0 && strings.HasPrefix(call.Args[i-1], "-") && !lines.Among(call.Args[i-1], selecting+" -v -q -x -s -- -race -vv")
				switch {
				case lines.Among(flag, selecting) && value != "":
					all = append(all, value)
				case !strings.HasPrefix(arg, "-") && !lines.IsNumber(arg) && (!afterFlag || strings.Contains(arg, "/")):
					all = append(all, arg)
				}
			}
		}
		return all
	}
	known := operands(before)
	if len(before) == 0 {
		return nil
	}
	return slices.DeleteFunc(operands(after), func(arg string) bool { return slices.Contains(known, arg) || strings.Trim(arg, "./") == "" })
}

// selects reports whether a path, name or pattern picks the test of this name.
func selects(selection, name string) bool {
	name = strings.ToLower(name)
	for alternative := range strings.SplitSeq(strings.ReplaceAll(strings.ToLower(selection), " or ", "|"), "|") {
		pieces := strings.FieldsFunc(alternative, func(r rune) bool { return strings.ContainsRune(` ^$()*\/.:#[]`, r) })
		if len(pieces) > 0 && !slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(name, piece) }) {
			return true
		}
	}
	return false
}
