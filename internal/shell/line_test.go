package shell

import (
	"strings"
	"testing"
)

func describe(l Line) string {
	var parts []string
	for _, part := range l.Parts {
		var stages []string
		for _, call := range part.Stages {
			stages = append(stages, strings.Join(append([]string{call.Program}, call.Args...), " "))
		}
		text := strings.Join(stages, " | ")
		if part.Repeats {
			text += " (repeats)"
		}
		if part.Diverted {
			text += " (diverted)"
		}
		parts = append(parts, text)
	}
	if l.HidesExit {
		parts = append(parts, "(hides exit)")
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
		"go test 2>&1 | tee log | tail -n 50":            "go test | tail -n 50, (hides exit)",
		"go test -v | grep PASS":                         "go test -v | grep PASS, (hides exit)",
		"find . -name '*.c' | xargs -n 9 grep -n malloc": "find . -name *.c | grep -n malloc, (hides exit)",
		"for d in a b; do (cd $d; ls); done":             "ls (repeats), (hides exit)",
		"if [ -f a ]; then cat a; else echo no; fi":      "cat a, echo no, (hides exit)",
		"make >/dev/null 2>&1 && make test >log":         "make test (diverted)",
		"cat a.go; export -p; set; set -e":               "cat a.go, export, set, (hides exit)",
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

func TestReads(t *testing.T) {
	for script, want := range map[string]bool{
		"sed -n 1,700p big.py":                        true,
		"git -C x blame a.go":                         true,
		"rg -nC3 open":                                true,
		"pytest -v 2>&1 | tail -n 300":                true,
		"ps aux | grep node | sort":                   true,
		"cargo build --help":                          true,
		`psql -c "SELECT * FROM orders LIMIT 100;"`:   true,
		"curl -s localhost/items | jq 'map(.name)'":   true,
		"grep -rn open .":                             false,
		"tail -f app.log":                             false,
		"cat a.py | python":                           false,
		"make test | tee log":                         false,
		"cat a b > c":                                 false,
		"du -h":                                       false,
		`psql -c "SELECT * FROM orders WHERE id > 4"`: false,
	} {
		if got := Parse([]string{script}).Parts[0].Reads(); got != want {
			t.Errorf("%s: reads = %v", script, got)
		}
	}
}

func TestWindow(t *testing.T) {
	for script, want := range map[string]Window{
		"cat a.py":                           {First: 1},
		"cat a.py b.py":                      {},
		"sed -n '500,1230p' a.py":            {First: 500, Most: 731},
		"sed -n '500,$p' a.py":               {First: 500},
		"sed -n '1,9p;40,50p' a.py":          {},
		"sed -n -e 1,9p -e 40,50p a.py":      {},
		"sed -n '/^class/,/^def/p' a.py":     {},
		"tail -n +200 a.py | head -n 50":     {First: 200, Most: 50},
		"head -900 a.py | tail -n +801":      {First: 801, Most: 100},
		"tail -20 a.py":                      {Most: 20},
		"awk 'NR>=40 && NR<=90' a.py":        {First: 40, Most: 51},
		"git show HEAD:a.py | sed -n 7,+10p": {First: 7, Most: 11},
		"make | head":                        {Most: 10},
	} {
		if got := Parse([]string{script}).Parts[0].Window(); got != want {
			t.Errorf("%s: got %+v, want %+v", script, got, want)
		}
	}
}

func TestAssigned(t *testing.T) {
	for _, command := range [][]string{{"A=off make"}, {"export A=off; make"}, {"cd x && env A='off' make"}, {"A=off", "make"}, {"bash", "-c", "A=off make"}} {
		if got := Parse(command).Assigned("A"); got != "off" {
			t.Errorf("%q assigns %q", command, got)
		}
	}
	if got := Parse([]string{"make A=off"}).Assigned("A"); got != "" {
		t.Errorf("an argument was taken for an assignment: %q", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`cd a && sudo -u b bash -c "timeout 5 python -m pytest | tail"`)
	f.Fuzz(func(t *testing.T, script string) {
		for _, call := range append(Parse([]string{script}).Calls(), Parse(strings.Fields(script)).Calls()...) {
			if strings.Contains(call.Program, "/") {
				t.Errorf("program %q has a folder", call.Program)
			}
			call.Matches(ParsePattern(script))
		}
	})
}
