package cmdline

import (
	"strings"
	"testing"
)

func describe(l Line) string {
	var parts []string
	for _, call := range l.Calls {
		parts = append(parts, strings.Join(append([]string{call.Program}, call.Args...), " "))
	}
	for _, flag := range []struct {
		set  bool
		name string
	}{{l.HidesExit, "hides exit"}, {l.Trimmed, "trimmed"}, {l.Filtered, "filtered"}} {
		if flag.set {
			parts = append(parts, "("+flag.name+")")
		}
	}
	return strings.Join(parts, ", ")
}

func TestParse(t *testing.T) {
	for script, want := range map[string]string{
		"/usr/local/go/bin/go test ./...":                "go test ./...",
		"sudo -E -u ci env -u HOME A=1 apt-get update":   "apt-get update",
		"npx --yes -p jest jest@29 --ci":                 "jest --ci",
		"uv run --with pytest python3.12 -m pytest -x":   "pytest -x",
		"python -W error -m coverage run -m unittest":    "unittest",
		"python3 tool.py -m fast":                        "python tool.py -m fast",
		"uv pip install six":                             "uv pip install six",
		"timeout -k 5 60 nice -n 3 cargo test":           "cargo test",
		"git -C sub -c color.ui=always --no-pager log":   "git log",
		`'C:\Tools\Gradle.BAT' build`:                    "gradle build",
		"cd web && CI=1 npm test 2>&1":                   "npm test",
		"export A=1; cd x; go vet && go test":            "go vet, go test",
		`bash -lc "cd api && pytest -k 'a b'"`:           "pytest -k a b",
		"(time make -j $JOBS)":                           "make -j $",
		"pytest; echo done":                              "pytest, echo done, (hides exit)",
		"pytest || true":                                 "pytest, (hides exit)",
		"go test 2>&1 | tee log | tail -n 50":            "go test, (hides exit), (trimmed)",
		"go test -v | grep PASS":                         "grep PASS, (hides exit), (filtered)",
		"find . -name '*.c' | xargs -n 9 grep -n malloc": "grep -n malloc, (hides exit), (filtered)",
		"for d in a b; do ls $d; done":                   ", (hides exit)",
		"echo 'open":                                     ", (hides exit)",
		"env":                                            "env",
		"":                                               "",
	} {
		if got := describe(Parse([]string{script})); got != want {
			t.Errorf("%s\n got %q\nwant %q", script, got, want)
		}
	}
	if got := describe(Parse([]string{"echo", "a; pytest"})); got != "echo a; pytest" {
		t.Errorf("argv was read as shell text: %q", got)
	}
}

func TestMatches(t *testing.T) {
	for _, c := range []struct {
		pattern, command string
		want             bool
	}{
		{"cargo test", "cargo +nightly --locked test", true},
		{"kubectl get", "kubectl -n prod get pods", true},
		{"git log", "git --no-pager grep log", false},
		{"go test", "go run test", false},
		{"go test", "go", false},
		{"node --test", "node --import tsx --test a.ts", true},
		{"node --test", "node app.js", false},
		{"python -m mypy", "uv run mypy .", true},
		{"python report.py", "python3 ./tools/report.py --all", true},
		{"./deploy.sh", "scripts/deploy.sh prod", true},
		{"*-gcc", "arm-none-eabi-gcc -c a.c", true},
	} {
		call, _ := Parse([]string{c.command}).Sole()
		if got := call.Matches(ParsePattern(c.pattern)); got != c.want {
			t.Errorf("%q matches %q = %v", c.pattern, c.command, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`cd a && sudo -u b bash -c "timeout 5 python -m pytest | tail"`)
	f.Fuzz(func(t *testing.T, script string) {
		for _, call := range append(Parse([]string{script}).Calls, Parse(strings.Fields(script)).Calls...) {
			if strings.Contains(call.Program, "/") {
				t.Errorf("program %q has a folder", call.Program)
			}
			call.Matches(ParsePattern(script))
		}
	})
}
