package main

import "fmt"

const (
	assigned = `(?:[ \t\w.-]{0,20})[\s'"]{0,3}` + operator + `[\x60'"\s=]{0,5}`
	uuid     = `[a-z0-9]{8}(?:-[a-z0-9]{4}){3}-[a-z0-9]{12}`
)

// adapted replaces the gitleaks rules that do not fit the scanner as they stand.
// In every pattern the first group, if there is one, is the secret.
var adapted = map[string][]rule{
	// The scanner has its own code for these.
	"curl-auth-header":      nil,
	"curl-auth-user":        nil,
	"generic-api-key":       nil,
	"private-key":           nil,
	"sidekiq-sensitive-url": nil,

	// These start with no fixed text.
	"azure-ad-client-secret": {{Regex: `[\w~.]{3}\dQ~[\w~.-]{31,34}`, anchors: each("0123456789", "%cQ~"), offset: 3}},
	"hashicorp-tf-api-token": {{Regex: `[a-zA-Z0-9]{14}\.atlasv1\.[\w=-]{60,70}`, anchors: []string{".atlasv1."}, offset: 14}},
	"maxmind-license-key":    {{Regex: `\b[A-Za-z0-9]{6}_[A-Za-z0-9]{29}_mmk`, anchors: []string{"_mmk"}, offset: 36}},
	"facebook-access-token":  {{Regex: `(?i)facebook` + assigned + `(\d{15,16}[|%][\w-]{27,40})` + terminator}},

	// An anchor of two bytes is sought only where a value starts, and this key also stands in URL paths.
	"twilio-api-key": {{Regex: `SK[0-9a-fA-F]{32}`, anchors: each("0123456789abcdefABCDEF", "SK%c")}},

	// These would mask the wrong part, or too much: to Sourcegraph's rule every commit hash is a token.
	"aws-amazon-bedrock-api-key-short-lived": {{Regex: `bedrock-api-key-[A-Za-z0-9+/]{28,}={0,2}`}},
	"gitlab-session-cookie":                  {{Regex: `_gitlab_session=([0-9a-z]{32})`}},
	"jwt-base64":                             {{Regex: `\bZXlK[\w/+-]{45,}={0,2}`}},
	"microsoft-teams-webhook":                {{Regex: `IncomingWebhook/([a-z0-9]{32}/` + uuid + `)`}},
	"slack-webhook-url":                      {{Regex: `hooks\.slack\.com/(?:services|workflows|triggers)/([A-Za-z0-9+/]{43,})`}},
	"sonar-api-token":                        {{Regex: `(?i)sonar[_.-]?(?:login|token)` + assigned + `((?:sq[upa]_)?[\w=-]{40})` + terminator}},
	"sourcegraph-access-token":               {{Regex: `(?i)\bsgp_(?:(?:[a-f0-9]{16}|local)_)?[a-f0-9]{40}`}},
	"atlassian-api-token": {
		{Regex: `(?i)(?:atlassian|confluence|jira)` + assigned + `([a-z0-9]{20}[a-f0-9]{4})` + terminator},
		{Regex: `\bATATT3[\w=-]{186,}`},
	},
}

// added are key formats that gitleaks lacks, or knows at one exact length only.
var added = []rule{
	{ID: "aws-key-id", Regex: `\b(?:AKIA|ASIA)[A-Z0-9]{16}`, Entropy: 3},
	{ID: "discord-webhook", Regex: `discord(?:app)?\.com/api/webhooks/\d{17,20}/([\w-]{60,})`},
	{ID: "docker-token", Regex: `\bdckr_(?:pat|oat)_[\w-]{27,}`, Entropy: 3},
	{ID: "github-token", Regex: `\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_[A-Za-z0-9]{22}_\w{20,})`, Entropy: 3},
	{ID: "google-oauth", Regex: `\b(?:ya29\.[\w.-]{40,}|GOCSPX-[\w-]{28,})`, Entropy: 3},
	{ID: "groq-key", Regex: `\bgsk_[A-Za-z0-9]{48,}`, Entropy: 3},
	{ID: "hugging-face-token", Regex: `\bhf_[A-Za-z0-9]{34,}`, Entropy: 3},
	{ID: "jwt", Regex: `\beyJ[\w-]{10,}={0,2}\.[\w-]*={0,2}\.[\w-]{10,}(?:\.[\w-]{10,}){0,2}={0,2}`, Entropy: 3},
	{ID: "model-api-key", Regex: `\bsk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{32,}|[A-Za-z0-9]{32,})`, Entropy: 3},
	{ID: "stripe-webhook-secret", Regex: `\bwhsec_[A-Za-z0-9+/]{32,}={0,2}`, Entropy: 3},
	{ID: "supabase-key", Regex: `\b(?:sbp_[a-f0-9]{40}|sb_secret_[\w-]{30,})`, Entropy: 3},
	{ID: "telegram-url", Regex: `telegram\.org/bot\d{5,16}` + operator + `(A[\w-]{34})`},
	{ID: "xai-key", Regex: `\bxai-[A-Za-z0-9]{80}`, Entropy: 3},
}

func each(characters, format string) (texts []string) {
	for _, c := range characters {
		texts = append(texts, fmt.Sprintf(format, c))
	}
	return texts
}
