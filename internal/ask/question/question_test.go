package question

import (
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for _, want := range [][]string{
		{"why did it fail", "which Go version ran"},
		{"timeout", "connection refused"},
		{"Why did it fail?", "How long did it take?"},
		{"为什么失败", "用了哪个版本"},
		{"After the install, which packages were outdated?"},
		{"The build broke, which file is to blame?"},
		{"Which test failed, and why?"},
		{`where is "expected 1, got 2" printed`},
		{"what did add(1, 2) return"},
		{"which of [a, b] was picked"},
		{"did 1,420 tests pass"},
		{"what's the compiler's version", "what's in the cache"},
	} {
		if got := Split(strings.Join(want, ", ")); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAboutFailure(t *testing.T) {
	for text, want := range map[string]bool{
		"why did it fail?": true, "What went wrong": true, "why?": true, "为什么失败": true,
		"which version ran": false, "why is the cache used": false,
	} {
		if got := Parse(text).AboutFailure; got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func FuzzSplitKeepsEveryWord(f *testing.F) {
	for _, seed := range []string{"a, b; c? d\ne", `"a, b`, "((a, b), c", "it's, 'x, y'", "，；？", "\xff,\xfe", "「a，b」，c"} {
		f.Add(seed)
	}
	bare := strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "", ",", "", ";", "", "，", "", "；", "")
	f.Fuzz(func(t *testing.T, prompt string) {
		var kept string
		for _, q := range Split(prompt) {
			if len(Parse(q).Concepts) > maxConcepts || !strings.Contains(prompt, q) {
				t.Errorf("%q gives %q", prompt, q)
			}
			kept += bare.Replace(q)
		}
		if want := bare.Replace(prompt); kept != want {
			t.Errorf("%q keeps %q, want %q", prompt, kept, want)
		}
	})
}
