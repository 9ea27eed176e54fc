package redact_test

import (
	"encoding/base64"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/testkit/fakesecret"
	"github.com/pleat/pleat/redact"
)

func TestMaskedValueStaysMasked(t *testing.T) {
	g := fakesecret.New(1)
	head, tail := g.Token(14), g.Token(13)
	secret := head + `/+ &"` + tail
	encode := func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }
	for _, disguise := range []string{
		secret, url.QueryEscape(secret), url.PathEscape(secret), strings.ToLower(url.QueryEscape("/+")) + head, html.EscapeString(secret),
		fmt.Sprintf("%q", secret), encode(secret), encode("a:" + secret), encode("dev:" + secret + "\n"),
		head + "\n" + tail, head[:9] + "..." + tail[4:],
	} {
		for _, size := range []int{1, 1 << 20} {
			got, _ := stream(&builtIn, "DB_PASSWORD='"+secret+"'\n"+strings.Repeat("ordinary line\n", 1000)+"sent "+disguise+"\n", size)
			if _, last, _ := strings.Cut(got, "sent "); len(strings.ReplaceAll(last, redact.Marker, "")) > len("%2f%2b\n") {
				t.Errorf("%q became %q", disguise, last)
			}
		}
	}
}

func TestWordsAreNotLearned(t *testing.T) {
	for _, value := range []string{
		"postgres", "development", "administrator", "localStorage", "password123", "test-secret-key", "12345678", "a1b2c3",
		"0123456789abcdef", "30770201010420" + fakesecret.New(1).Hex(64) + "a00a06082a8648ce3d030107",
	} {
		if got := builtIn.String("DB_PASSWORD=" + value + "\nusing " + value); got != "DB_PASSWORD=<redacted>\nusing "+value {
			t.Errorf("got %q", got)
		}
	}
}

func TestMemoryIsBounded(t *testing.T) {
	g := fakesecret.New(2)
	r := builtIn.ForRun(redact.Run{})
	values := make([]string, 6000)
	for i := range values {
		values[i] = g.Token(24)
		r.String("DB_PASSWORD=" + values[i])
	}
	for i, want := range map[int]bool{0: true, len(values) / 2: false, len(values) - 1: true} {
		if known := r.String(values[i]) == redact.Marker; known != want {
			t.Errorf("value %d is known: %v", i, known)
		}
	}
}

func TestRunSharesWhatItLearns(t *testing.T) {
	g := fakesecret.New(3)
	argument, assigned, setting, inURL, printed := g.Token(12), g.Token(12), g.Token(12), g.Token(12), g.Token(12)
	r := builtIn.ForRun(redact.Run{
		Command: []string{"API_TOKEN='" + assigned + "' deploy --password " + argument},
		Settings: func() [][]byte {
			return [][]byte{[]byte("\ufeffexport DB_PW=\"" + setting + "\" # ours\r\nDSN=postgres://app:" + inURL + "@db/shop\r\nDB_USER=shopkeeper1\r\n")}
		},
	})
	r.String("password: " + printed)
	all := []string{argument, assigned, setting, inURL, printed, "shopkeeper1"}
	want := strings.Repeat("<redacted> ", 5) + "shopkeeper1"
	if got := r.String(strings.Join(all, " ")); got != want {
		t.Errorf("another stream: %q", got)
	}
	if got := strings.Join(r.Args(all), " "); got != want {
		t.Errorf("arguments: %q", got)
	}
	if got := builtIn.String(printed); got != printed {
		t.Errorf("another run: %q", got)
	}
}

func TestLineIsJudgedByItsFile(t *testing.T) {
	const code = `password = "tulip"`
	const diff = "diff --git a/F b/F\n--- a/F\n+++ b/F\n@@ -1,2 +1,2 @@\n x = 1\n"
	for _, c := range []struct{ command, pattern string }{
		{"nl -ba gone.py | sed -n 1,9p | cut -c1-80", "     1\t" + code},
		{"wc -l gone.py && echo --- && awk 'NR<9' gone.py", code},
		{"git show HEAD~1:gone.py | grep pass", code},
		{"grep -rh --include='*.py' pass .", code},
		{"find . -name '*.py' | xargs cat", code},
		{"git blame gone.py", "3f2a9c1e (Dev 2026-01-02 03:04:05 +0000 1) " + code},
		{"grep -rn -A1 pass .", "gone.py:1:" + code + "\ngone.py-2-" + code + "\napp.toml:1:password = \"«tulip»\""},
		{"git diff", strings.ReplaceAll(diff, "F", "gone.py") + "-" + code + "\n+" + code + "\n+ DB_PASSWORD=«daisy»"},
		{"git diff", strings.ReplaceAll(diff, "F", "app.toml") + "-password = \"«tulip»\""},
		{"cat a.py .env", code + "\nDB_PASSWORD=«daisy»"},
		{"make && cat -n a.py", "password = \"«daisy»\"\n     2\t" + code},
		{"(cat a.py; cat .env) | head", code + "\nDB_PASSWORD=«daisy»"},
		{"for f in a.py; do cat $f; done", code},
		{"", "a.py:2:    " + code},
		{"python a.py", "  File \"a.py\", line 2, in main\n    " + code},
		{"go test ./...", "gone_test.go:12: password=«tulip»"},
		{"grep password app.log", "main.go:12: password=«tulip»"},
		{"bash -x a.sh", "+ export DB_PASSWORD=«tulip»"},
		{"cat /run/secrets/db", "«x8Kq2mZp0w»"},
		{"cat /etc/ppp/chap-secrets", "dev * «x8Kq2mZp0wTr7» *"},
		{"az keyvault secret show -n db", "  \"name\": \"db\",\n  \"value\": \"«Tulip-42xq»\""},
		{"terraform output -raw db_password", "«x8Kq2mZp0w»"},
		{"grep ^DB_PASSWORD= .env | cut -d= -f2", "«x8Kq2mZp0w»"},
		{`python -c 'print(load()["api_key"])'`, "loading\n«x8Kq2mZp0w»\nrequest a8Kq2mZp1y done"},
		{"grep -rl password .", "x8Kq2mZp0w.js\nTestPassword2FA"},
		{"cat .curlrc", `user = "dev:«x8Kq2mZp0wTr7»"`},
		{"terraform output -raw bucket", "x8Kq2mZp0w"},
	} {
		files := map[string]string{"a.py": "def main():\r\n    " + code + "\r\n", "a.sh": "export DB_PASSWORD=tulip\n"}
		r := builtIn.ForRun(redact.Run{Command: []string{c.command}, ReadFile: func(name string) []byte { return []byte(files[name]) }})
		input, want := expand(c.pattern)
		for _, size := range []int{1, 1000} {
			if got, _ := stream(r, input+"\n", size); got != want+"\n" {
				t.Errorf("%s:\n got %q\nwant %q", c.command, got, want)
			}
		}
	}
}

func FuzzRunIgnoresHowItIsSplit(f *testing.F) {
	for _, text := range allSamples(1) {
		f.Add(text, uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		run := redact.Run{Command: []string{"grep -rn a .; cat a.py token"}, ReadFile: func(string) []byte { return []byte("password = 'tulip'") }}
		want := builtIn.ForRun(run).String(text)
		var got strings.Builder
		w := builtIn.ForRun(run).NewWriter(&got)
		for chunk := range slices.Chunk([]byte(text), int(size)+7) {
			_, _ = w.Write(chunk)
		}
		w.Pending()
		if _ = w.Close(); got.String() != want || strings.Count(want, "\n") != strings.Count(text, "\n") {
			t.Errorf("%q gives %q whole, and %q in parts", text, want, got.String())
		}
		builtIn.ForRun(redact.Run{Command: []string{text}}).Args(strings.Split(text, " "))
	})
}
