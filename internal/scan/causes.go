package scan

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
)

// A causeKey is equal for failures that have one cause.
type causeKey struct {
	kind    FailureKind
	where   string // a position, a rule or a difference
	wording lines.Template
}

// group sorts failures into causes. Two have one cause when their messages agree but for values
// and they arise at the same place, or when they show the same difference, or break the same rule.
func (r *Report) group(failures []*Failure) (causes []Cause) {
	known := map[causeKey]int{}
	for _, f := range failures {
		keys := r.causeKeys(f)
		at := len(causes)
		for _, key := range slices.Backward(keys) {
			if i, ok := known[key]; ok {
				at = i
			}
		}
		if at == len(causes) {
			causes = append(causes, Cause{})
		}
		causes[at].Failures = append(causes[at].Failures, f)
		for _, key := range keys {
			if _, ok := known[key]; !ok {
				known[key] = at
			}
		}
	}
	return causes
}

func (r *Report) causeKeys(f *Failure) []causeKey {
	switch {
	case f.Rule != "":
		return []causeKey{{kind: f.Kind, where: f.Rule}}
	case f.Kind == Finding || f.InData:
		return []causeKey{{kind: f.Kind, wording: wordingOf(f.Text, nil)}}
	case f.Text == "":
		// Nothing says why it failed, so only its name can tell.
		return []causeKey{{kind: f.Kind, where: "untold", wording: lines.TemplateOf(f.Name)}}
	}
	key := causeKey{kind: f.Kind, wording: wordingOf(f.Text, f.words)}
	if f.Message > 0 {
		text, _ := r.Line(f.Message)
		key.wording = wordingOf(text, f.words)
	}
	p, isPlaced := r.userPosition(f.Place)
	if isPlaced {
		key.where = p.String()
	}
	// A further error sets a failure apart. Without a position, so does any other line.
	isValue := false
	for _, n := range r.reportLines(f) {
		text, _ := r.Line(n)
		switch kind := r.Kind(n); {
		case n == f.Message || kind.IsFrame() || kind == kinds.Failed:
		case isPlaced && (kind < kinds.Error || strings.HasPrefix(text, "E") && !namesException(text)):
		case isValue && !isComparison(text):
			key.wording = key.wording*31 + lines.Template(min(1, strings.Count(text, " ")))
		default:
			key.wording = key.wording*31 + wordingOf(text, f.words)
		}
		isValue = strings.HasSuffix(text, ":") && isComparison(text)
	}
	keys := []causeKey{key}
	if f.Kind == Test {
		for _, difference := range r.differences(f) {
			keys = append(keys, causeKey{kind: f.Kind, where: "differs " + difference})
		}
	}
	return keys
}

// wordingOf returns the template of a message less its values. The words of the test's
// own name are values too, and so is a last word that a colon sets off.
func wordingOf(text string, name []string) lines.Template {
	if p, ok := kinds.PositionIn(text); ok && p.Start == 0 {
		text = text[p.End:]
	}
	words := strings.Fields(lines.WithoutValues(text[:min(len(text), 1000)]))
	if last := strings.LastIndex(text, ": "); last > 0 && len(words) > 2 && strings.TrimSpace(text[last+2:]) == words[len(words)-1] {
		words = words[:len(words)-1]
	}
	var own []string
	for _, word := range name {
		own = append(own, strings.FieldsFunc(strings.ToLower(word), func(r rune) bool { return r == '/' || r == '-' })...)
	}
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(own, strings.ToLower(strings.Trim(word, ":,."))) })
	return lines.TemplateOf(strings.Join(words, " "))
}

// Wording returns the template of the message of f, which failures with other causes may share.
func (f *Failure) Wording() lines.Template { return wordingOf(f.Text, nil) }

// Position returns where f arises in the user's code, if it says.
func (r *Report) Position(f *Failure) (kinds.Position, bool) { return r.userPosition(f.Place) }
