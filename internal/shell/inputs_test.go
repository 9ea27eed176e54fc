package shell

import (
	"strings"
	"testing"
)

func TestInputsOf(t *testing.T) {
	// A ? stands for anything else that the line may print, and a : for the names that a search adds.
	for line, want := range map[string]string{
		"nl -ba a.go | sed 's/^ *//' | cut -c 1-80":                "a.go",
		"wc -l a.go && echo '== a ==' && cat a.go":                 "a.go",
		"sed -n 1,9p a.go; tail -n 3 .env":                         "a.go .env",
		"(cat a.go; cat .env) | head":                              "a.go .env",
		"git diff HEAD~1 a.go b.go":                                "a.go b.go",
		"git log -p -3 -- a.go":                                    "a.go",
		`for f in *.go b.py; do echo "== $f"; nl "$f"; done`:       "*.go b.py",
		`for f in $(find . -name '*.go' | sort); do cat $f; done`:  "*.go",
		`for f in a b; do cat src/$f.go .env; done`:                "src/a.go src/b.go .env",
		`for f in *.go; do echo $TOKEN; cat $f; done`:              "$ ?",
		`for f in *.go; do f=.env; cat $f; done`:                   "$",
		`for f in $(cat list); do cat $f; done`:                    "$",
		`git ls-files '*.go' | while read -r f; do cat "$f"; done`: "*.go",
		`ls -a | while read -r f; do cat "$f"; done`:               "$",
		"git diff":                                  "?",
		"cat a.go; cat < .env":                      "a.go ?",
		"cat a.go; echo $TOKEN":                     "a.go ?",
		"cat a.go; env | sort":                      "a.go ?",
		"cat a.go; ls -a | xargs cat":               "a.go ?",
		"find . -name '*.go' | xargs cat":           "*.go",
		"find . -name '*.go' -exec cat {} +":        "*.go",
		"cat a.go; find . -name '*.go' -exec env ;": "a.go ?",
		"grep -n -A 2 token a.go":                   "a.go",
		"grep -rn token":                            ". :",
		"grep -rh --include='*.go' token src .env":  "*.go .env",
		"rg -t go token":                            "*.go :",
		"go test ./... | rg token":                  "?",
	} {
		in := InputsOf([]string{line})
		got := in.Files
		if !in.Complete {
			got = append(got, "?")
		}
		if in.NamesFiles {
			got = append(got, ":")
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
