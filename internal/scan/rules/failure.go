package rules

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// A failure selects the lines that name a failure, or the blocks that report one.
// The groups "name", "scope", "message" and "rule" of its pattern say what failed.
type failure struct {
	selector
	// Message picks the line of a block that says why.
	Message patterns `toml:"message"`
}

// A Mention is a line that names a failure.
type Mention struct {
	// Span starts at that line. It is longer when the rule says where the report ends.
	lines.Span
	Name, Scope, Message string
	// Rule is set for a linter's or compiler's finding, and Name is then its file.
	Rule string
	// MessageLine is the line that says why, or 0 if the rule does not know.
	MessageLine int
	// Style is equal for mentions that one pattern found.
	Style string
}

// Mentions returns the failures that the rule names in the sheet's output, at most limit for each table.
func (r *Rule) Mentions(sheet *Sheet, limit int) (mentions []Mention) {
	for _, f := range r.Failures {
		count := 0
		for m := range f.blocks(sheet, true) {
			if count++; count > limit {
				break
			}
			re := f.Lines.find(m.text)
			groups := groupsOf(re, m.text)
			mention := Mention{
				Span: m.Span, Name: strings.TrimSpace(groups["name"]), Scope: groups["scope"], Message: groups["message"], Rule: groups["rule"], Style: re.String(),
			}
			if re.SubexpIndex("name") < 0 {
				mention.Name = strings.TrimSpace(m.text)
			}
			for n := m.First + 1; n <= m.Last && len(f.Message) > 0 && mention.MessageLine == 0; n++ {
				if f.Message.match(sheet.Text(n)) {
					mention.MessageLine = n
				}
			}
			mentions = append(mentions, mention)
		}
	}
	return mentions
}

// IsVerdict reports whether a line sums up a run, as its footer does, and is no failure in itself.
func (r *Rule) IsVerdict(text string) bool {
	return r.Verdict.match(text) || r.Footer.Fail.match(text) || r.Footer.Pass.match(text)
}

// Recognises reports whether only the rule's tool would print this line.
func (r *Rule) Recognises(text string) bool {
	return r.Output.match(text) || r.IsVerdict(text) ||
		slices.ContainsFunc(r.Failures, func(f failure) bool { return f.isUnconditional() && f.picks(text) }) ||
		slices.ContainsFunc(r.Drop, func(d drop) bool { return d.Count && len(d.If) == 0 && d.Lines.match(text) })
}

func (s selector) isUnconditional() bool { return len(s.After)+len(s.If)+len(s.Containing) == 0 }
