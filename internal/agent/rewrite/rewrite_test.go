package rewrite

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/shell"
)

var open = Setting{Pleat: "pleat", IsProgram: func(string) bool { return true }}

var wrapped = []string{
	"go test ./...", "go test -run 'A|B' \"./a b\" 2>&1", "make", "make -j 4 -C src test V=1", "npm run test:unit", "yarn build",
	"cargo clippy --all", "python3 -m pytest tests/*.py", "./gradlew :app:test", "mvn -q clean verify", ".venv/bin/pytest ~/t",
	"pytest -rf --ff", "make -f ci.mk build-all", "go test ./deploy", "go test -fuzz F -fuzztime=5s", "tox run -e py312", "zig build test",
}

var untouched = []string{
	"git diff > a.patch", "grep x f | wc -l", "v=$(git rev-parse HEAD)", "cat <<E\ngo test\nE", "for d in a b; do ls $d; done | sort",
	"cd sub", "export A=1", "job &", "go test &", "go test > out", "go test < in", "go test | tail", "go test && git push",
	"go test; ls", "go test\nls", "cd a && go test", "A=1 go test", "! go test", "time go test", "(go test)", "go test $PKG",
	"go test $(go list)", "go test `x`", "go test \"$a\"", "go test <(x)", "go test {a,b}", "go test 'open", "2>&1 go test",
	"go test 2>err", "make() { :; }", "# make", "", "pleat wrap -- go test", "sudo make", "git push origin",
	"go run .", "make deploy", "make test install", "npm publish", "npm run deploy", "mvn deploy", "cargo publish", "python x.py",
	"npm test -- --watch", "tsc -w", "cmake --build b --target install",
	"npm run build:deploy", "yarn build:andPublish", "make build-and-push", "pnpm test:ui", "tox -e release", "zig build run",
	"pytest -f", "pytest -xf", "python -m pytest --looponfail", "pytest --trace", "gradle -t build", "go test -fuzz=F", "tsc --Watch",
}

func TestOnlyPlainBuildsAndTestsAreWrapped(t *testing.T) {
	for _, line := range wrapped {
		if got, _ := open.Wrap(line); got != "pleat wrap -- "+line {
			t.Errorf("%q became %q", line, got)
		}
	}
	for _, line := range untouched {
		if got, ok := open.Wrap(line); ok {
			t.Errorf("%q became %q", line, got)
		}
	}
}

func TestPermissionsKeepTheirMeaning(t *testing.T) {
	for _, c := range []struct {
		rules, line          string
		neverPrompts, isSafe bool
	}{
		{`"deny": ["Bash(git push *)", "Read(*)", "WebFetch"]`, "go test", false, true},
		{`"deny": ["Bash(go test *)"]`, "go test", true, false},
		{`"deny": ["Bash(go test:*)"]`, "go   'test' ./...", false, false},
		{`"deny": ["Bash(make)"]`, "/usr/bin/make test", false, false},
		{`"ask": ["Bash(* -race *)"]`, "go test -race", false, false},
		{`"ask": ["Bash"]`, "make", false, false},
		{`"deny": ["*"]`, "make", false, false},
		{`"deny": ["Bash(pleat *)"]`, "make", false, false},
		{`}, "sandbox": {"excludedCommands": ["make"]`, "make test", false, false},
		// No new prompt for what was allowed, and no lost one for what was not.
		{`"allow": ["Bash(go test *)"]`, "go test ./...", false, false},
		{`"allow": ["Bash(go test:*)"]`, "go test", false, false},
		{`"allow": ["Bash(make test)"]`, "make test 2>&1", false, false},
		{`"allow": ["Bash(pleat wrap *)"]`, "make", false, false},
		{`"allow": ["Bash(go test *)"]`, "go test ./...", true, true},
		{`"allow": ["Bash(go test *)", "Bash(pleat wrap -- go test *)"]`, "go test ./...", false, true},
		{`"allow": ["Bash"]`, "make", false, true},
	} {
		path := filepath.Join(t.TempDir(), "settings.json")
		if err := os.WriteFile(path, []byte("\uFEFF{\"permissions\": {"+c.rules+"}}\r\n// mine"), 0o600); err != nil {
			t.Fatal(err)
		}
		rules, err := LoadRules(path, path+".missing")
		if err != nil {
			t.Fatal(err)
		}
		setting := open
		setting.Rules, setting.NeverPrompts = rules, c.neverPrompts
		if _, ok := setting.Wrap(c.line); ok != c.isSafe {
			t.Errorf("with %s, wrapping %q is %v", c.rules, c.line, ok)
		}
	}
}

func TestAliasesAndFunctionsAreNotPrograms(t *testing.T) {
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	for text, isProgram := range map[string]bool{
		"alias m='sh -x'\nssh() { :; }\nalias ssh=x": true,
		"alias -- sh='sh -e'":                        false,
		"sh () {\n:\n}":                              false,
		`eval $'sh () \n{ \n    :\n}' > /dev/null`:   false,
		"function sh {":                              false,
	} {
		home := t.TempDir()
		dir := filepath.Join(home, ".claude", "shell-snapshots")
		if os.MkdirAll(dir, 0o700) != nil || os.WriteFile(filepath.Join(dir, "snapshot-bash-1.sh"), []byte(text), 0o600) != nil {
			t.Fatal("cannot write the snapshot")
		}
		if check := ProgramCheck(home, home); check("sh") != isProgram || check("./absent") || check("no-such-program") {
			t.Errorf("wrong after %q", text)
		}
	}
}

// Whatever is wrapped must still be one command, with the same words after the prefix.
func FuzzWrap(f *testing.F) {
	for _, line := range slices.Concat(wrapped, untouched) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		got, ok := open.Wrap(line)
		if !ok {
			return
		}
		want := append([]string{"pleat", "wrap", "--"}, shell.Plain(line)...)
		if !slices.Equal(shell.Plain(got), want) || len(shell.Calls(got)) != 1 || !strings.HasSuffix(got, strings.TrimLeft(line, " \t")) {
			t.Errorf("%q became %q", line, got)
		}
	})
}
