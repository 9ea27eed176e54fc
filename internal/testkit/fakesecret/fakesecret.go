// Package fakesecret makes up secrets for tests and benchmarks, so that none has to be committed.
package fakesecret

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
)

// A Sample is output that holds a made-up secret.
type Sample struct {
	Kind string
	Text string
	// Secrets are the parts of Text that must not survive: one value, or the lines of a private key.
	Secrets []string
}

// Leaks reports whether redacted still holds a secret of the sample, or either half of a long one.
func (s Sample) Leaks(redacted string) bool {
	for _, secret := range s.Secrets {
		parts := []string{secret}
		if half := len(secret) / 2; half >= 12 {
			parts = []string{secret[:half], secret[half:]}
		}
		for _, part := range parts {
			if strings.Contains(redacted, part) {
				return true
			}
		}
	}
	return false
}

// A Generator makes the same secrets for the same seed.
type Generator struct{ rand *rand.Rand }

// New returns a Generator.
func New(seed uint64) *Generator {
	return &Generator{rand.New(rand.NewPCG(seed, seed))} //nolint:gosec // These secrets protect nothing.
}

const (
	digits = "0123456789"
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

func (g *Generator) draw(alphabet string, n int) string {
	out := make([]byte, n)
	for i := range out {
		out[i] = alphabet[g.rand.IntN(len(alphabet))]
	}
	return string(out)
}

func (g *Generator) pick(choices ...string) string { return choices[g.rand.IntN(len(choices))] }

// Token returns n random letters and digits.
func (g *Generator) Token(n int) string { return g.draw(lower+upper+digits, n) }

// Hex returns n random hex digits.
func (g *Generator) Hex(n int) string { return g.draw(digits+"abcdef", n) }

// Base64 returns n random bytes, encoded.
func (g *Generator) Base64(n int) string {
	raw := make([]byte, n)
	for i := range raw {
		raw[i] = byte(g.rand.Uint32() & 0xff)
	}
	return base64.StdEncoding.EncodeToString(raw)
}

// GitHubToken returns a personal access token.
func (g *Generator) GitHubToken() string { return "ghp_" + g.Token(36) }

// password returns one that a person chose, or one that a password manager did.
func (g *Generator) password() string {
	if g.rand.IntN(2) == 0 {
		return g.pick("Maple", "orbit", "Tiger", "velvet") + g.pick("", "-", "_") + g.pick("harbor", "Stone") + g.draw(digits, 2) + g.pick("", "!")
	}
	return g.Token(4) + g.draw(digits, 1) + g.draw(lower+upper+digits+"!*^~+", 4+g.rand.IntN(12)) + g.Token(1)
}

func (g *Generator) key() string {
	return g.pick(g.Token(20), g.Token(43), g.Hex(32), g.Hex(40), g.Hex(64), g.Base64(32))
}

func (g *Generator) jwt() string {
	encode := func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) }
	return encode(`{"alg":"HS256","typ":"JWT"}`) + "." + encode(`{"sub":"`+g.Token(12)+`"}`) + "." + encode(g.Token(32))
}

func (g *Generator) card() string {
	number := g.pick("4", "51", "55", "2221", "6011", "3530", "34", "37")
	length := 16
	if number == "34" || number == "37" {
		length = 15
	}
	number += g.draw(digits, length-len(number)-1)
	sum := 0
	for i := range len(number) {
		d := int(number[len(number)-1-i] - '0')
		if i%2 == 0 {
			d = d*2%10 + d/5
		}
		sum += d
	}
	number += digits[(10-sum%10)%10:][:1]
	groups := []string{number[:4], number[4:8], number[8:12], number[12:]}
	if length == 15 {
		groups = []string{number[:4], number[4:10], number[10:]}
	}
	return strings.Join(groups, g.pick("", " ", "-"))
}

// Samples returns one sample of every kind of secret that has no provider, in each of the places where it turns up.
func (g *Generator) Samples() []Sample {
	var samples []Sample
	add := func(kind string, secret func() string, formats ...string) {
		for _, format := range formats {
			value := secret()
			samples = append(samples, Sample{kind, strings.Replace(format, "§", value, 1) + "\n", []string{value}})
		}
	}
	add("header", g.key, "Authorization: Bearer §", "> authorization: token §", "Proxy-Authorization: Basic §",
		`{"Authorization": "Bearer §"}`, "map[Authorization:[Bearer §]]", `curl -H 'X-Api-Key: §' https://example.com`,
		`curl -H "Authorization: §" https://example.com`, "Cookie: theme=dark; sid=§", "< Set-Cookie: sid=§; Path=/; HttpOnly")
	add("URL", g.password, "postgres://app:§@db.example.com:5432/shop", "fatal: cannot access 'https://dev:§@example.com/a.git/'",
		"REDIS_URL=redis://:§@cache:6379/0", "app:§@tcp(db:3306)/shop")
	add("flag", g.password, "curl -s -u admin:§ https://example.com", "curl --user 'admin:§' https://example.com",
		"+ deploy --password § --verbose", "deploy --db-password=§", "mysql -uroot -p§ shop", "docker login -u dev -p § example.com")
	add("password", g.password, "DB_PASSWORD=§", "export PGPASSWORD='§'", "  password: §", `{"user":"dev","password":"§"}`,
		`password = "§"`, "Server=db;User Id=sa;Password=§;Encrypt=true", "<password>§</password>", `{"body":"{\"password\":\"§\"}"}`,
		"host=db password=§ dbname=shop")
	add("assignment", g.key, "API_TOKEN=§", "+CLIENT_SECRET=§", `export MAPS_KEY="§"`, "api_key=§", "  access_token: §",
		`  "clientSecret": "§",`, "secret_key = '§'", "GET /v1/items?api_key=§&page=2 200", "aws_secret_access_key = §",
		"//registry.example.com/:_authToken=§", `{"name":"API_TOKEN","value":"§"}`, "config/app.env:3:SIGNING_KEY=§")
	add("JWT", g.jwt, "§", "session § expired", `{"id":"§"}`)
	add("card", g.card, "§", "charged § for 12.00", `{"number":"§"}`, "7,dev,§,12/29")
	add("random", func() string { return g.pick(g.Token(40), g.Token(64), g.Base64(30), g.Base64(48)) }, "§", "generated § in 2ms", `["§"]`)
	return append(samples, g.privateKeys()...)
}

func (g *Generator) privateKeys() (samples []Sample) {
	for _, layout := range []struct {
		line, separator string
		cut             bool
	}{
		{"%s", "\n", false}, {"%s", "\r\n", false}, {"%s", "\n", true}, {"+%s", "\n", false}, {"    %s", "\n", true},
		{"2026-01-02T03:04:05.678Z %s", "\n", false}, {"keys/id.pem-7-%s", "\n", false}, {`  "%s\n" +`, "\n", false},
		{`{"Action":"output","Output":"%s\n"}`, "\n", false}, {"%s", `\n`, false}, {"%s", `\n`, true}, {"%s", " ", false},
	} {
		label := g.pick("", "RSA ", "EC ", "OPENSSH ") + "PRIVATE KEY"
		body := []string{g.Base64(48), g.Base64(48), g.Base64(48), g.Base64(7 + g.rand.IntN(30))}
		lines := append([]string{"-----BEGIN " + label + "-----"}, body...)
		if !layout.cut {
			lines = append(lines, "-----END "+label+"-----")
		}
		for i := range lines {
			lines[i] = fmt.Sprintf(layout.line, lines[i])
		}
		text := strings.Join(lines, layout.separator)
		if layout.separator == `\n` {
			text = `{"pem":"` + text + `\n"}`
		}
		samples = append(samples, Sample{"private key", text + "\n", body})
	}
	return samples
}
