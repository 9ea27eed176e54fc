package shell

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pleat/pleat/internal/text/lines"
)

// BuildsOrTests reports whether the call is known to build or test, and then to end by itself.
func (c Call) BuildsOrTests() bool {
	name, args := c.Program, c.Args
	if slices.ContainsFunc(args, neverEnds) {
		return false
	}
	starts := func(verbs string) bool { return len(args) > 0 && lines.Among(args[0], verbs) }
	switch name {
	case "pytest":
		return !slices.ContainsFunc(args, keepsPytestRunning)
	case "tox":
		if starts("run") {
			args = args[1:]
		}
		return !slices.ContainsFunc(args, shipsOrServes)
	case "jest", "tsc", "ctest", "rspec", "phpunit", "mypy", "eslint", "unittest":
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
		return starts("-m") && len(args) > 1 && lines.Among(args[1], "pytest unittest") && Call{args[1], args[2:]}.BuildsOrTests()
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

// Installs reports whether the call is known to fetch or install packages or images.
func (c Call) Installs() bool {
	for _, tool := range [...]struct{ programs, verbs string }{
		{"npm pnpm yarn bun", "install i ci add update"},
		{"pip uv poetry pdm pipenv", "install sync add lock download wheel pip"},
		{"apt apt-get dnf yum apk brew conda mamba micromamba", "install add update upgrade create"},
		{"go cargo gem bundle composer dotnet", "install get mod fetch update restore"},
		{"docker podman", "build pull"},
	} {
		if operands := pastFlags(c.Args, ""); lines.Among(c.Program, tool.programs) {
			return len(operands) > 0 && lines.Among(operands[0], tool.verbs)
		}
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

// IsBrief reports whether the call is one of the small commands that agents put round a build, none of which is a server.
func (c Call) IsBrief() bool {
	return c.Searches() || lines.Among(c.Program, "ls pwd git find fd tree wc which date rm cp mv ln chmod stat du diff gofmt")
}
