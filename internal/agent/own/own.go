// Package own recognises output that pleat itself printed, so that neither a
// hook nor the shell entry folds it a second time.
package own

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/shell"
)

// A Share is how much of a command line's output is pleat's.
type Share int

// The shares.
const (
	None Share = iota
	Some
	All
)

// ShareOf judges a line by the programs that it calls.
func ShareOf(line string) Share {
	if !strings.Contains(line, "pleat") && !strings.Contains(line, shell.Name(os.Args[0])) {
		return None
	}
	calls := slices.DeleteFunc(shell.Calls(line), func(words []string) bool { return words[0] == "cd" })
	others := slices.DeleteFunc(slices.Clone(calls), printsOwnOutput)
	switch {
	case len(calls) > 0 && len(others) == 0:
		return All
	case len(others) < len(calls) || namesPleat().MatchString(line):
		return Some
	}
	return None
}

// printsOwnOutput reports whether a call is one of pleat's that has seen to
// redaction itself. "run exec" passes its agent's output on as it comes, and a
// computed word may stand for that.
func printsOwnOutput(words []string) bool {
	if program := shell.Name(words[0]); program != "pleat" && program != shell.Name(os.Args[0]) {
		return false
	}
	verbs := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool { return strings.HasPrefix(word, "-") })
	if len(verbs) > 1 && verbs[0] == "run" {
		return verbs[1] == "status" || verbs[1] == "reconcile"
	}
	return len(verbs) == 0 || verbs[0] != ""
}

// namesPleat recognises pleat behind a launcher, such as timeout or sh -c.
var namesPleat = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bpleat(\.exe)?['"]?\s+(wrap|read|expand-ref|search|diff|capture|output)\b`)
})

// CompleteRef returns the ref of a display that ends in its only banner, and hides nothing but folded lines.
func CompleteRef(text string) (ref cas.Ref, found bool) {
	text = strings.TrimSuffix(text, "\n")
	banner := text[strings.LastIndexByte(text, '\n')+1:]
	_, rest, found := strings.Cut(banner, "; complete output: pleat expand-ref ")
	if !found || !strings.HasPrefix(banner, "[pleat:") || strings.Count(text, "[pleat:") > 1 || strings.Contains(banner, "masked") {
		return ref, false
	}
	word, _, _ := strings.Cut(strings.TrimSuffix(rest, "]"), " ")
	ref, err := cas.ParseRef(word)
	return ref, err == nil
}

// EndsInBanner recognises pleat behind a script or an alias,
// which may have added a few lines of its own.
func EndsInBanner[T string | []byte](text T) bool {
	const tailBytes = 2048
	for line := range strings.Lines(string(text[max(0, len(text)-tailBytes):])) {
		if strings.HasPrefix(line, "[pleat:") {
			return true
		}
	}
	return false
}
