package fakesecret

import (
	"maps"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/zricethezav/gitleaks/v8/config"
	"github.com/zricethezav/gitleaks/v8/detect"
)

// ProviderSamples returns a sample for nearly every rule of the detector: text made up to match the rule's pattern,
// with whatever the detector finds in it as the secrets. A rule whose text the detector rejects gets none.
func (g *Generator) ProviderSamples(detector *detect.Detector) ([]Sample, error) {
	var samples []Sample
	for _, id := range slices.Sorted(maps.Keys(detector.Config.Rules)) {
		rule := detector.Config.Rules[id]
		// Samples has realistic forms of the last four. Their patterns also match much that nobody writes.
		if rule.Regex == nil || rule.Path != nil || slices.Contains([]string{"curl-auth-header", "curl-auth-user", "generic-api-key", "private-key"}, id) {
			continue
		}
		text, err := g.matching(rule)
		if err != nil {
			return nil, err
		}
		sample := Sample{Kind: "provider key", Text: text + "\n"}
		for _, finding := range detector.DetectString(sample.Text) {
			if finding.RuleID == id {
				sample.Secrets = append(sample.Secrets, secretPart(id, finding.Secret, finding.Match))
			}
		}
		if sample.Secrets != nil {
			samples = append(samples, sample)
		}
	}
	return samples, nil
}

// secretPart corrects the findings that name the wrong part of their match, or take in a host or a name.
func secretPart(rule, secret, match string) string {
	switch rule {
	case "microsoft-teams-webhook":
		_, secret, _ = strings.Cut(match, "IncomingWebhook/")
	case "slack-webhook-url":
		secret = secret[len(secret)-43:]
	case "gitlab-session-cookie", "sidekiq-sensitive-url":
		secret = secret[strings.IndexAny(secret, "=:")+1:]
	case "jwt-base64":
		secret = match
	}
	return secret
}

// matching makes up a match of the rule. Round the key it writes an ordinary assignment, not random filler.
func (g *Generator) matching(rule config.Rule) (string, error) {
	pattern := strings.NewReplacer(
		`[\w.-]{0,50}?`, "",
		`(?:[ \t\w.-]{0,20})[\s'"]{0,3}`, g.pick("", "_id", "_value", "-login"),
		`(?:=|>|:{1,3}=|\|\||:|=>|\?=|,)[\x60'"\s=]{0,5}`, g.pick("=", ": ", ` = "`, `, '`),
		`(?:[\x60'"\s;]|\\[nr]|$)`, "",
		`|[a-fA-F0-9]{40})`, ")", // a bare commit hash
		`\r\n`, "", `\/\\_`, "_", `hooks.slack.com`, `hooks\.slack\.com`, `xoxe.xox`, `xoxe\.xox`, `.contribsys.com`, `\.contribsys\.com`,
		`SDK.initialize`, `SDK\.initialize`,
	).Replace(rule.Regex.String())
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	g.expand(&text, tree)
	return text.String(), nil
}

func (g *Generator) expand(out *strings.Builder, re *syntax.Regexp) {
	repeat := func(least, most int) {
		for range least + g.rand.IntN(most-least+1) {
			g.expand(out, re.Sub[0])
		}
	}
	switch re.Op {
	case syntax.OpLiteral:
		text := string(re.Rune)
		if re.Flags&syntax.FoldCase != 0 {
			text = g.pick(text, strings.ToLower(text))
		}
		out.WriteString(text)
	case syntax.OpCharClass:
		var members []byte
		for b := byte(' '); b <= '~'; b++ {
			for pair := range slices.Chunk(re.Rune, 2) {
				if pair[0] <= rune(b) && rune(b) <= pair[1] {
					members = append(members, b)
				}
			}
		}
		out.WriteString(g.draw(string(members), 1))
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			g.expand(out, sub)
		}
	case syntax.OpAlternate:
		g.expand(out, re.Sub[g.rand.IntN(len(re.Sub))])
	case syntax.OpQuest:
		repeat(0, 1)
	case syntax.OpStar, syntax.OpPlus:
		repeat(8, 24)
	case syntax.OpRepeat:
		repeat(re.Min, max(re.Max, re.Min+20*min(1, -re.Max)))
	default:
	}
}
