// Command genrules writes redact's table of provider rules from the gitleaks version in go.mod.
//
// Importing gitleaks' config package at run time would add its start-up cost, and viper's, to every command.
// The table is static data, which costs nothing until a rule is tried.
package main

import (
	"bytes"
	"fmt"
	"go/format"
	"log"
	"os"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

const output = "provider_rules.go"

func main() {
	source, err := generate()
	if err == nil {
		err = os.WriteFile(output, source, 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
}

type rule struct {
	ID      string
	Regex   string
	Path    string
	Entropy float64
	// A rule that starts with no fixed text names the text that stands offset bytes into each match.
	anchors []string
	offset  int
}

// The building blocks of gitleaks' generated patterns.
const (
	anyName    = `[\w.-]{0,50}?`
	operator   = `(?:=|>|:{1,3}=|\|\||:|=>|\?=|,)`
	terminator = `(?:[\x60'"\s;]|\\[nr]|$)`
)

func generate() ([]byte, error) {
	var upstream struct{ Rules []rule }
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &upstream); err != nil {
		return nil, err
	}
	var rules []rule
	for _, r := range upstream.Rules {
		if replacements, ok := adapted[r.ID]; ok {
			for _, replacement := range replacements {
				replacement.ID, replacement.Entropy = r.ID, r.Entropy
				rules = append(rules, replacement)
			}
		} else if r.Path == "" { // output has no file name
			rules = append(rules, r)
		}
	}
	out := bytes.NewBufferString(header)
	for _, r := range append(rules, added...) {
		if err := r.write(out); err != nil {
			return nil, fmt.Errorf("rule %s: %w; adapt it in changes.go", r.ID, err)
		}
	}
	out.WriteString("}\n")
	return format.Source(out.Bytes())
}

// write prints the rule as a pattern that is tried where one of its anchors stands.
// The scanner checks the boundaries of a key itself, and accepts more of them than gitleaks does.
func (r rule) write(out *bytes.Buffer) error {
	named := strings.Contains(r.Regex, operator)
	pattern := strings.ReplaceAll(r.Regex, anyName, "")
	if named {
		pattern = strings.Replace(pattern, terminator, `(?:[^\w/-]|$)`, 1)
	} else {
		for _, end := range []string{terminator, `(?:[^\w-]|\z)`, `(?:[^a-zA-Z0-9+/]|\z)`, `(?:[\x60'"\s;]|\\[nr]|$|\b)`} {
			pattern = strings.TrimSuffix(pattern, end)
		}
		pattern = strings.ReplaceAll(pattern, `\b`, "")
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return err
	}
	anyCase := named || strings.HasPrefix(pattern, "(?i)")
	anchors := r.anchors
	if anchors == nil {
		anchors, _ = prefixes(tree)
		for i := range anchors {
			if anyCase {
				anchors[i] = strings.ToLower(anchors[i])
			}
		}
		// An anchor that starts with another adds nothing.
		slices.Sort(anchors)
		all := slices.Clone(anchors)
		anchors = slices.DeleteFunc(slices.Compact(anchors), func(a string) bool {
			return slices.ContainsFunc(all, func(b string) bool { return a != b && strings.HasPrefix(a, b) })
		})
	}
	if slices.ContainsFunc(anchors, func(a string) bool { return len(a) < 2 }) {
		return fmt.Errorf("%q starts with no fixed text", pattern)
	}
	fmt.Fprintf(out, "{id: %q, anchors: %#v, minLen: %d, ", r.ID, anchors, minLen(tree))
	for _, field := range []struct {
		set  bool
		text string
	}{
		{r.offset > 0, fmt.Sprintf("offset: %d, ", r.offset)},
		{r.Entropy > 0, fmt.Sprintf("entropy: %v, ", r.Entropy)},
		{named, "named: true, "},
		{anyCase, "anyCase: true, "},
		{!named && strings.HasPrefix(strings.TrimPrefix(r.Regex, "(?i)"), `\b`), "wordStart: true, "},
	} {
		if field.set {
			out.WriteString(field.text)
		}
	}
	fmt.Fprintf(out, "pattern: %#q},\n", "^(?:"+pattern+")")
	return nil
}

// prefixes lists the fixed texts with which a match can start, and whether they are the whole match.
func prefixes(re *syntax.Regexp) (texts []string, whole bool) {
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase != 0 {
			return []string{strings.ToLower(string(re.Rune))}, true
		}
		return []string{string(re.Rune)}, true
	case syntax.OpEmptyMatch:
		return []string{""}, true
	case syntax.OpCapture:
		return prefixes(re.Sub[0])
	case syntax.OpQuest:
		texts, whole = prefixes(re.Sub[0])
		return append(texts, ""), whole
	case syntax.OpCharClass:
		const few = 6
		for pair := range slices.Chunk(re.Rune, 2) {
			for c := pair[0]; c <= pair[1] && len(texts) <= few; c++ {
				texts = append(texts, string(c))
			}
		}
		if len(texts) <= few {
			return texts, true
		}
	case syntax.OpAlternate:
		whole = true
		for _, sub := range re.Sub {
			more, all := prefixes(sub)
			texts, whole = append(texts, more...), whole && all
		}
		return texts, whole
	case syntax.OpConcat:
		return concatPrefixes(re.Sub)
	default:
	}
	return []string{""}, false
}

func concatPrefixes(parts []*syntax.Regexp) (texts []string, whole bool) {
	const enough = 12
	texts = []string{""}
	for _, part := range parts {
		tails, all := prefixes(part)
		if len(texts)*len(tails) > enough {
			return texts, false
		}
		var longer []string
		for _, text := range texts {
			for _, tail := range tails {
				longer = append(longer, text+tail)
			}
		}
		if texts = longer; !all {
			return texts, false
		}
	}
	return texts, true
}

func minLen(re *syntax.Regexp) (n int) {
	switch re.Op {
	case syntax.OpLiteral:
		return len(re.Rune)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return 1
	case syntax.OpRepeat:
		return re.Min * minLen(re.Sub[0])
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		for _, sub := range re.Sub {
			n += minLen(sub)
		}
	case syntax.OpAlternate:
		n = minLen(re.Sub[0])
		for _, sub := range re.Sub {
			n = min(n, minLen(sub))
		}
	default:
	}
	return n
}

const header = `// Code generated by internal/genrules. DO NOT EDIT.

// Most of these rules are adapted from gitleaks (https://github.com/gitleaks/gitleaks),
// Copyright (c) 2019 Zachary Rice, under the MIT License: see LICENSE.gitleaks.

package redact

var providerRules = [...]providerRule{
`
