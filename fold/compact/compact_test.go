package compact

import (
	"testing"

	"github.com/pleat/pleat/internal/text/lines"
)

func TestNamesSource(t *testing.T) {
	for script, want := range map[string]bool{
		"cat -n a.go b.PY":                 true,
		"cd sub && head -n 40 a.rs":        true,
		"tail -20 a.ts":                    true,
		"sed -n '10,90p' a.go":             true,
		"sed -n -e 1p a.go":                true,
		"nl -ba a.c | head -50":            true,
		"git -C x show HEAD~1:cmd/a.go":    true,
		"git cat-file -p main:a.go":        true,
		"cat deploy.sh rotate-secrets.sh":  true,
		"cat env/run.sh envoy.sh env.py":   true,
		"cat secrets.sh":                   false,
		"cat a.go ci/env2.sh":              false,
		"head .env.prod.bash":              false,
		"cat AWS_Credentials.ps1":          false,
		"git show HEAD:vars.sh":            false,
		"cat .envrc":                       false,
		"cat a.go .env":                    false,
		"cat a.go -":                       false,
		"cat a.go; env":                    false,
		"cat a.py | python":                false,
		"sed -n /a.go/p":                   false,
		"git show HEAD -- a.go":            false,
		"git show ':/fix the bug in a.go'": false,
		"python a.py":                      false,
	} {
		if got := NamesSource([]string{script}, ""); got != want {
			t.Errorf("NamesSource(%q) = %v", script, got)
		}
	}
}

func TestIsSourceByContent(t *testing.T) {
	const function = "fn weigh(p: &Parcel) -> u32 {\n    let kilos = p.kilos;\n    if kilos > 30 {\n        return 0;\n    }\n    kilos\n}\n"
	for _, c := range []struct {
		text string
		exit int
		want bool
	}{
		{"#!/bin/sh\necho hi\n", 0, true},
		{"// Licence.\n\npackage depot\n", 0, true},
		{"from depot import belt\n", 0, true},
		{function, 0, true},
		{function, 1, false},
		{"@@ -1,7 +1,7 @@\n" + function, 0, false},
		{"# Weights\n\n```rust\n" + function + "```\n", 0, false},
		{"{\n  \"type\": {\n    \"if\": 1,\n    \"for\": 2\n  }\n}\n", 0, false},
		{"if it rains, stay in (please)\nfor the belts get wet\nand stop\nwhile the parcels wait\n", 0, false},
		{"import finished in 3 s\n", 0, false},
	} {
		if got := IsSource(Input{Doc: lines.New([]byte(c.text)), Exit: &c.exit}); got != c.want {
			t.Errorf("IsSource(%q, exit %d) = %v", c.text, c.exit, got)
		}
	}
}

func TestEnvFileIsNeverCompacted(t *testing.T) {
	if !IsSource(Input{Doc: lines.New([]byte("A=1\n")), File: "env.sh"}) {
		t.Error("env.sh is open to compaction")
	}
}
