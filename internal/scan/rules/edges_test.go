package rules

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestNeedsRuleOutNoMatch(t *testing.T) {
	atoms := []string{"a", "b", "ab", " ", `\s`, `\S`, `\t`, ".", "é", "[^a]", "[ b]", "(?i:k)", "(a|)", "( |b)", "(^a|b$)", `\b`, "^", "$", "(?m:^)"}
	repeats := []string{"", "", "", "*", "+", "?", "{0,2}", "{2}"}
	letters := []string{"a", "b", " ", "\t", "é", "K", "\u212a", "\xff"}
	r := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	matches, byEdge := 0, 0
	for range 3000 {
		source := pick("^", "^", "")
		for range r.IntN(4) {
			source += "(?:" + pick(atoms...) + ")" + pick(repeats...)
		}
		source += pick("$", "", "$|^b")
		var p pattern
		if err := p.UnmarshalText([]byte(source)); err != nil {
			t.Fatal(err)
		}
		re := regexp.MustCompile(source)
		for range 30 {
			var line strings.Builder
			for range r.IntN(5) {
				line.WriteString(pick(letters...))
			}
			switch text, needs := line.String(), p.needs(); {
			case re.MatchString(text):
				if matches++; !needs.metBy(text, edgesOf(text)) {
					t.Fatalf("%s matches %q, which was ruled out", source, text)
				}
			case needs.literals.In(text) && !needs.metBy(text, edgesOf(text)):
				byEdge++
			}
		}
	}
	if matches < 1000 || byEdge < 1000 {
		t.Errorf("only %d lines matched and %d were ruled out by an edge", matches, byEdge)
	}
}
