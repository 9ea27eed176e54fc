// Package rewrite decides which of Claude Code's commands may be run through
// pleat wrap. The prefix must change neither what a command means nor what the
// user's permission rules say about it, so any doubt leaves the command alone.
package rewrite

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pleat/pleat/internal/shell"
)

// A Setting is all that is known of where a command will run.
type Setting struct {
	// Pleat is the shell word that runs pleat.
	Pleat string
	Rules Rules
	// NeverPrompts holds in the mode in which allow rules make no difference.
	NeverPrompts bool
	// IsProgram reports whether a name runs a program, not an alias or a function.
	IsProgram func(name string) bool
}

// Candidate reports whether line is a plain build or test command.
func Candidate(line string) bool {
	return !strings.ContainsAny(line, "\r\n#") && buildsOrTests(shell.Plain(line))
}

// Wrap returns line behind pleat wrap, if that is safe.
func (s Setting) Wrap(line string) (string, bool) {
	if !Candidate(line) {
		return "", false
	}
	words, prefix := shell.Plain(line), s.Pleat+" wrap -- "
	line = strings.TrimLeft(line, " \t")
	unquoted := strings.Join(words, " ")
	bare := strings.Join(append([]string{shell.Name(words[0])}, words[1:]...), " ")
	if s.Rules.mightRestrict(line, unquoted, bare, prefix+line, "pleat wrap -- "+unquoted) {
		return "", false
	}
	if !s.NeverPrompts && s.Rules.allow(line) != s.Rules.allow(prefix+line) {
		return "", false
	}
	if !s.IsProgram(words[0]) {
		return "", false
	}
	return prefix + line, true
}

func buildsOrTests(words []string) bool {
	if len(words) == 0 || slices.ContainsFunc(words[1:], neverEnds) {
		return false
	}
	name, args := shell.Name(words[0]), words[1:]
	starts := func(verbs string) bool { return len(args) > 0 && slices.Contains(strings.Fields(verbs), args[0]) }
	switch name {
	case "pytest":
		return !slices.ContainsFunc(args, keepsPytestRunning)
	case "tox":
		if starts("run") {
			args = args[1:]
		}
		return !slices.ContainsFunc(args, shipsOrServes)
	case "jest", "tsc", "ctest", "rspec", "phpunit", "mypy", "eslint":
		return true
	case "go":
		return starts("build test vet") && (!hasFlag(args, "fuzz") || hasFlag(args, "fuzztime"))
	case "cargo":
		return starts("build test check clippy nextest")
	case "dotnet", "swift", "bazel":
		return starts("build test")
	case "zig":
		return starts("test") || starts("build") && onlyBuildTargets(args) && !hasFlag(args, "fuzz")
	case "mix":
		return starts("compile test")
	case "vitest", "golangci-lint":
		return starts("run")
	case "cmake":
		return starts("--build") && onlyBuildTargets(args[min(2, len(args)):])
	case "python", "python3":
		return starts("-m") && len(args) > 1 && (args[1] == "pytest" && buildsOrTests(args[1:]) || args[1] == "unittest")
	case "npm", "pnpm", "yarn", "bun":
		if starts("run") {
			args = args[1:]
		}
		return len(args) > 0 && isBuildTarget(args[0])
	case "make", "ninja", "mvn", "mvnw":
		return onlyBuildTargets(args)
	case "gradle", "gradlew":
		return onlyBuildTargets(args) && !slices.Contains(args, "-t") // short for --continuous
	}
	return false
}

func neverEnds(arg string) bool {
	arg = strings.ToLower(arg)
	return strings.Contains(arg, "watch") || slices.Contains([]string{"-w", "--continuous", "--pdb", "--ui", "--listen-on-stdin"}, arg)
}

// keepsPytestRunning also finds -f, short for --looponfail, among switches as in -xf.
func keepsPytestRunning(arg string) bool {
	switches, isFlag := strings.CutPrefix(arg, "-")
	return arg == "--looponfail" || arg == "--trace" || isFlag && strings.HasPrefix(strings.TrimLeft(switches, "dlqsvx"), "f")
}

func hasFlag(args []string, name string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return flag == "-"+name || flag == "--"+name
	})
}

// shipsOrServes reports whether a name, such as "build:deploy", says that it does more than build.
func shipsOrServes(name string) bool {
	verbs := strings.Fields("debug deploy dev install migrate open preview publish push release run serve server ship start ui upload")
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(verbs, word) || strings.Contains(word, "deploy") || strings.Contains(word, "publish")
	})
}

func onlyBuildTargets(args []string) bool {
	for i, arg := range args {
		isValue := i > 0 && slices.Contains([]string{"-C", "-f", "-j", "-pl", "--tests", "--config"}, args[i-1])
		if !isValue && !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") && !isBuildTarget(arg) {
			return false
		}
	}
	return true
}

// isBuildTarget also accepts "test:unit", "build-all" and Gradle's ":app:test".
func isBuildTarget(target string) bool {
	if strings.HasPrefix(target, ":") {
		target = target[strings.LastIndex(target, ":")+1:]
	}
	if shipsOrServes(target) {
		return false
	}
	if i := strings.IndexAny(target, ":-_"); i >= 0 {
		target = target[:i]
	}
	return slices.Contains(strings.Fields("all assemble build check clean compile lint package test tests typecheck verify"), target)
}
