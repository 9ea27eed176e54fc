package fakesecret

import (
	"encoding/json"
	"html"
	"strings"
)

const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

// An Alphabet is what a generator of passwords draws from, and how many characters.
type Alphabet struct {
	Name              string
	members           string
	shortest, longest int
}

// Alphabets returns those of Django's secret keys, of a usual password manager, and of all printable ASCII.
func Alphabets() []Alphabet {
	return []Alphabet{
		{"Django key", lower + digits + "!@#$%^&*(-_=+)", 50, 50},
		{"Common symbols", lower + upper + digits + "!@#$%^&*", 12, 32},
		{"All symbols", lower + upper + digits + punctuation, 12, 32},
	}
}

// Password returns a generated password.
func (g *Generator) Password(a Alphabet) string {
	return g.draw(a.members, a.shortest+g.rand.IntN(a.longest-a.shortest+1))
}

// A Syntax is a way to write a password down.
type Syntax struct {
	Name   string
	format string
	escape func(string) string
}

// Syntaxes returns the common ones. Those that people type have nothing escaped, as people leave it.
func Syntaxes() []Syntax {
	asJSON := func(s string) string {
		quoted, _ := json.Marshal(s) // a string always encodes
		return string(quoted[1 : len(quoted)-1])
	}
	return []Syntax{
		{"dotenv", "SECRET_KEY=§", nil},
		{"dotenv, in double quotes", `DB_PASSWORD="§"`, nil},
		{"dotenv, in single quotes", `DB_PASSWORD='§'`, nil},
		{"shell", "export DB_PASSWORD='§'", strings.NewReplacer("'", `'\''`).Replace},
		{"flag", "deploy --password § --verbose", nil},
		{"YAML", "  password: §", nil},
		{"YAML, quoted", "  password: '§'", strings.NewReplacer("'", "''").Replace},
		{"Compose", "      - DB_PASSWORD=§", nil},
		{"name and value", "- name: DB_PASSWORD\n  value: §", nil},
		{"JSON", `{"user":"app","password":"§","port":5432}`, asJSON},
		{"TOML", `password = "§"`, asJSON},
		{"INI", "password = §", nil},
		{"properties", "spring.datasource.password=§", nil},
		{"XML", "<password>§</password>", html.EscapeString},
		{"URL", "postgres://app:§@db.example.com:5432/shop", nil},
		{"connection string", "Server=db;Password=§;Encrypt=true", nil},
		{"log line", "level=info password=§ user=app", nil},
		{".netrc", "machine example.com\n  login app\n  password §", nil},
	}
}

// Write returns a sample that holds the password.
func (s Syntax) Write(password string) Sample {
	if s.escape != nil {
		password = s.escape(password)
	}
	return Sample{s.Name, strings.Replace(s.format, "§", password, 1) + "\n", []string{password}}
}

// Shows reports whether redacted still holds n characters in a row of a secret of the sample.
func (s Sample) Shows(redacted string, n int) bool {
	for _, secret := range s.Secrets {
		for i := 0; i+n <= len(secret); i++ {
			if strings.Contains(redacted, secret[i:i+n]) {
				return true
			}
		}
	}
	return false
}
