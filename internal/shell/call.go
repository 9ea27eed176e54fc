package shell

import (
	"path"
	"slices"
	"strings"
)

// A Call is one program and its arguments.
type Call struct {
	// Program has no folder, version or Windows extension: "python" for /usr/bin/python3.12.
	Program string
	Args    []string
}

// Has reports whether the call has one of the flags, alone or as --flag=value.
func (c Call) Has(flags ...string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(flags, arg) || slices.Contains(flags, name)
	})
}

// Matches reports whether c is the pattern's program, with the pattern's flags
// anywhere and its other words as the first operands. Words may hold * and ?.
func (c Call) Matches(pattern Call) bool {
	if c.Program == "" || !matchesWord(pattern.Program, c.Program) {
		return false
	}
	rest := c.Args
	for _, word := range pattern.Args {
		if isFlag(word) {
			if !c.Has(word) {
				return false
			}
			continue
		}
		at := operandAt(rest, word)
		if at < 0 {
			return false
		}
		rest = rest[at+1:]
	}
	return true
}

// operandAt finds word among args, past flags and what may be their values.
func operandAt(args []string, word string) int {
	for i, arg := range args {
		mayBeValue := i > 0 && isFlag(args[i-1]) && !strings.Contains(args[i-1], "=")
		switch {
		case isFlag(arg):
		case matchesWord(word, arg), matchesWord(word, path.Base(arg)):
			return i
		case !mayBeValue:
			return -1
		}
	}
	return -1
}

func matchesWord(pattern, word string) bool {
	matched, _ := path.Match(pattern, word) // a malformed pattern can still be equal
	return matched || pattern == word
}

// isFlag counts cargo's +toolchain as one.
func isFlag(arg string) bool { return len(arg) > 1 && (arg[0] == '-' || arg[0] == '+') }

func isShortFlags(arg string) bool { return len(arg) > 1 && arg[0] == '-' && arg[1] != '-' }

// ParsePattern reads words such as "git log" or "python -m mypy" for [Call.Matches].
func ParsePattern(words string) Call { return unwrap(strings.Fields(words)) }

func programName(file string) string {
	name := Name(strings.ToLower(file))
	for _, extension := range [...]string{".cmd", ".bat"} {
		name = strings.TrimSuffix(name, extension)
	}
	if at := strings.IndexByte(name, '@'); at > 0 {
		name = name[:at] // npx jest@29
	}
	switch stem := strings.TrimRight(name, "0123456789.-"); stem {
	case "python", "pypy", "py":
		return "python"
	case "pip", "pytest", "gcc", "g++", "clang", "clang++":
		return stem
	}
	return name
}
