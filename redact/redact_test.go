package redact_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/zricethezav/gitleaks/v8/detect"

	"github.com/pleat/pleat/internal/testkit/fakesecret"
	"github.com/pleat/pleat/redact"
)

var builtIn redact.Redactor

func newRedactor(t testing.TB, o redact.Options) *redact.Redactor {
	t.Helper()
	r, err := redact.New(o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func checkMasked(t *testing.T, r *redact.Redactor, sample fakesecret.Sample) {
	t.Helper()
	got := r.String(sample.Text)
	switch {
	case sample.Leaks(got):
		t.Errorf("%s leaks:\n%s%s", sample.Kind, sample.Text, got)
	case strings.Count(got, "\n") != strings.Count(sample.Text, "\n"):
		t.Errorf("the line count changed:\n%s%s", sample.Text, got)
	case r.String(got) != got:
		t.Errorf("a second run changes %q to %q", got, r.String(got))
	}
}

func TestEveryKindIsMasked(t *testing.T) {
	for seed := range uint64(40) {
		for _, sample := range fakesecret.New(seed).Samples() {
			checkMasked(t, &builtIn, sample)
		}
	}
}

func TestWhatGitleaksFindsIsMasked(t *testing.T) {
	detector, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(8) {
		samples, err := fakesecret.New(seed).ProviderSamples(detector)
		if err != nil || len(samples) < 190 {
			t.Fatalf("%d samples, error %v", len(samples), err)
		}
		for _, sample := range samples {
			checkMasked(t, &builtIn, sample)
		}
	}
}

// expand turns a pattern into an input and its redaction. «Guillemets» mark a secret, in which
// TOKEN, HEX and GITHUB stand for made-up ones.
func expand(pattern string) (input, want string) {
	g := fakesecret.New(1)
	fill := strings.NewReplacer("TOKEN", g.Token(24), "HEX", g.Hex(40), "GITHUB", g.GitHubToken(), "LONG", g.Base64(48),
		"AWS", "AKIA"+strings.ToUpper(g.Token(16)))
	for {
		before, rest, found := strings.Cut(pattern, "«")
		before = strings.ReplaceAll(before, "KEY-BLOCK", "PRIVATE KEY")
		input, want = input+before, want+before
		if !found {
			return input, want
		}
		var secret string
		secret, pattern, _ = strings.Cut(rest, "»")
		input, want = input+fill.Replace(secret), want+redact.Marker
	}
}

func TestOnlyTheValueIsMasked(t *testing.T) {
	for _, pattern := range slices.Concat(maskedPatterns, structuredPatterns) {
		input, want := expand(pattern)
		got, masked := builtIn.Bytes([]byte(input))
		if string(got) != want || masked != strings.Count(pattern, "«") {
			t.Errorf("\n  in: %q\n got: %q (%d masked)\nwant: %q", input, got, masked, want)
		}
	}
}

var maskedPatterns = []string{
	"Authorization: Bearer «TOKEN»\r\nAccept: */*\r\n",
	"authorization: basic «ZGV2OmRldg==»",
	`Authorization: Digest «username="dev", response="HEX"»`,
	`curl -H 'Authorization: AWS4-HMAC-SHA256 «Credential=AWS/x, Signature=HEX»' example.com`,
	`req.Header.Set("Authorization", "Bearer «TOKEN»")`,
	"AUTHORIZATION: Splunk «TOKEN»",
	"sent Bearer «TOKEN» upstream",
	`curl -H "Cookie: «a=1; sid=TOKEN»" example.com`,
	"Cookie: «sid=abc» status=200",
	"Set-Cookie: sid=«TOKEN»; Path=/; Secure",
	`{"set-cookie":["sid=«TOKEN»; Path=/"]}`,
	"curl -b '«sid=abc»' example.com",
	"amqp://guest:«guest»@queue/",
	"postgres://app:«p@ss/w0rd»@db/shop and redis://:«p#1x»@cache",
	"mysql://app:«a@b»@db/shop",
	"smtp://dev@example.com:«tulip»@mail.example.com:587",
	"https://«HEX»@example.com/a.git",
	"https://«GITHUB»:x-oauth-basic@example.com/a.git",
	"https://x-access-token:«GITHUB»@example.com/a.git",
	"curl -u dev:«tulip» example.com | sort -u a:b",
	"curl -sSu dev:«tulip» example.com",
	"curl -udev:«tulip» example.com",
	"curl -u «TOKEN»: example.com",
	"curl example.com \\\n  -u dev:«tulip» \\\n  -d a=1",
	`["curl", "--user", "dev:«tulip»"]`,
	"sshpass -p «tulip» ssh -p 2222 host",
	"redis-cli -h cache -a «tulip» ping",
	"openssl rsa -passin pass:«tulip»",
	"login --password «tulip» --token=«TOKEN»",
	"machine example.com login dev password «tulip»",
	"POSTGRES_PASSWORD=«postgres» POSTGRES_USER=postgres",
	"API_TOKEN=«supersecretvalue»",
	"MAPS_KEY=«abc123def456»",
	"SESSION_SECRET=«keyboard» npm start",
	"SECRET_KEY_BASE=«HEX»",
	"GITHUB_TOKEN_2=«TOKEN»",
	"DB_PASS=«tulip»",
	"[![cover](https://example.com/badge.svg?token=«KxR9-5XT3»)](https://example.com)",
	`{"card_number": «41111111` + `11111111», "feature": 41111111` + `11111111}`,
	"MY_KEY=«swordfish» TOKEN=«abc123»",
	`"secret": "«topsecret»", "api_key": "«my-secret-token»"`,
	"client_secret: «super_secret_value»\ndb_password: «MySecretPass»\npassword: «$ecret123»",
	"connecting user=dev password=«tulipgarden», host=db",
	"CREATE USER app WITH PASSWORD '«tulip»';",
	"https://api.telegram.org/bot123456789:«ATOKEN0123456789»",
	"password=«hunter2»",
	"api_key=«abc123»",
	"token=«abc123def»",
	"password: «swordfish»",
	"password: «123456»",
	"password = «swordfish»",
	"  - DB_PASSWORD=«a(b)c;d1»",
	"PASSWORD: '«it''s-mine»'",
	`password = "«correct horse battery staple»" # rotate`,
	`"password": "«a\"b1»",`,
	"password=\"«never closed»\nnext",
	`password: str = "«tulip»"`,
	`+ DB_PASSWORD='«ab'\''Tulip42xq»' make`,
	`DB_PASSWORD='«ab'"'"'Tulip42xq»'`,
	`DB_PASSWORD='«'\''Tulip 42'\''»' make`,
	`+ export 'DB_PASSWORD=«ab'\''Tulip 42»'`,
	`docker run -e 'DB_PASSWORD=«ab'\''Tulip42xq»' shop`,
	`sh -c 'DB_PASSWORD='\''«Tulip 42»'\'' make'`,
	`{"cmd":"DB_PASSWORD='«ab'\\''Tulip42xq»'","cwd":"a"}`,
	`{"cmd":"DB_PASSWORD='«tulip»'","cwd":"a"}`,
	`curl -u 'dev:«ab'\''Tulip42xq»' example.com`,
	`mysql -p'«ab»'«Tulip42xq» shop`,
	`DB_PASSWORD='«ab»'«"Tulip 42"» make`,
	`DB_PASSWORD="«ab"'!'"Tulip42xq»" make`,
	`DB_PASSWORD=«ab\ Tulip\'42xq» make`,
	`DB_PASSWORD=«ab'Tulip 42'» make`,
	`DB_PASSWORD="« Tulip42xq»"`,
	`+ export 'DB_PASSWORD=« Tulip42xq»'`,
	`DB_PASSWORD='«ab\'"'"'Tulip42xq»'`,
	`DB_PASSWORD='«Tulip42xq'\''${x}»'`,
	`password = """«Tulip42xq»""" # rotate`,
	`password = '''«it's a tulip»'''`,
	`password = """« a "tulip"»"""`,
	`{"toml":"password = \"\"\"«Tulip42xq»\"\"\"\n"}`,
	"password: '«ab''!Tulip»'",
	"password: &pw «Tulip42xq»",
	"password: !!str «Tulip42xq»",
	`password: &db-password !!str "«two words»"`,
	"password: !<tag:yaml.org,2002:str> &pw «swordfish»",
	"password: «&Tulip42xq» was refused",
	"Server=h;Password={«ab;Tulip42xq»};Db=x",
	`Pwd={«a}}b Tulip\»};Db=x`,
	"Server=h;PWD={«Tulip42xq»}",
	`Server=h;Password="«ab""Tulip42xq»";Db=x`,
	`DB_PASSWORD="«Tulip42${x»"`,
	`DB_PASSWORD='«tulip${x»' API_SECRET=«${A}Tulip42xq»`,
	"DB_PASSWORD=«密码很长的密码» MAPS_KEY=«ひみつのかぎ»",
	`{"password": "«очень тайно»"}`,
	"password: «비밀의정원»\npostgres://app:«郁金香»@db",
	`{"password": "«life is too short»", "passphrase": ["«this is the one»"]}`,
	`{"password": "«is too short Tulip42xq»"} DB_PASSWORD="«is too short»"`,
	"mysql::server::root_password: «Tulip42xq»\ntest_password: «Tulip42xq»\npassword: «TulipError»",
	`os.environ["API_KEY"] = "«TOKEN»"`,
	`'secret' => '«TOKEN»',`,
	`<add key="ClearTextPassword" value="«tulip»" />`,
	`{User:dev Password:«hunter2» Port:5432}`,
	`Config { api_key: Some("«TOKEN»") }`,
	`"auth": "«ZGV2OnR1bGlwMTIz»"`,
	"ENV API_KEY «TOKEN»",
	"level=info token=«TOKEN» user=dev",
	"/cb?code=7&access_token=«TOKEN»#top",
	"/a?X-Amz-Signature=«HEX»&X-Amz-Date=20260101T000000Z",
	"next=%2Fa%3Fapi_key%3D«TOKEN»%26page%3D2",
	`{"Output":"API_TOKEN=«TOKEN»\n"}`,
	`{"Output":"key\n«AWS»\n"}`,
	"(«GITHUB»), «AWS».",
	"git clone https://example.com/«GITHUB»/a",
	"DATADOG_CLIENT=«HEX»",
	"A=1\x00API_TOKEN=«TOKEN»\x00HOME=/home/dev\x00",
	"session_«LONG»",
	"-----BEGIN RSA KEY-BLOCK-----\nProc-Type: 4,ENCRYPTED\n\n«LONG»\n«ab1Q»\n-----END RSA KEY-BLOCK-----\ndone\n",
	"-----BEGIN KEY-BLOCK-----\n«LONG»\nwarning: disk is full\n«AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABAAAAMwAAAAtzc2gtZW»\nexit status 1\nFAIL\n",
	"+-----BEGIN KEY-BLOCK-----\n+«LONG»\n+«LONG»\n",
	"PRIVATE_KEY=\"-----BEGIN KEY-BLOCK-----\n«MIIEnotarealkeybody»\n-----END KEY-BLOCK-----\"\n",
	`"private_key": "-----BEGIN KEY-BLOCK-----\n«LONG\nLONG\nab1Q»\n-----END KEY-BLOCK-----\n", "type": "account"`,
	"-----BEGIN CERTIFICATE-----\nAPI_TOKEN=«TOKEN»\n",
}

func TestSourceMasksOnlyCertainSecrets(t *testing.T) {
	r := newRedactor(t, redact.Options{Source: true})
	g := fakesecret.New(2)
	for _, sample := range g.Samples() {
		if sample.Kind == "private key" {
			checkMasked(t, r, sample)
		} else if got := r.String(sample.Text); got != sample.Text {
			t.Errorf("%q became %q", sample.Text, got)
		}
	}
	input, want := expand(`token := "«GITHUB»" // not AKIAIOSFODNN7` + "EXAMPLE")
	if got := r.String(input); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOptions(t *testing.T) {
	r := newRedactor(t, redact.Options{
		Patterns: []string{`ticket-(\d+)`, `^pin \d{4}$`, `acted`, ""},
		Allow:    []string{`^demo-`, ""},
		Literals: []string{`open "sesame" now`, "first-line-1\n{\nsecond-line-2", ""},
	})
	for _, pattern := range []string{
		"ticket-«12» and ticket-«345»",
		"a\n«pin 1234»\r\nno pin 1234",
		"API_TOKEN=demo-abc123 DB_PASSWORD=«hunter2»",
		`say «open "sesame" now», «open \"sesame\" now» or «open+%22sesame%22+now»`,
		"«first-line-1»\n{\n  «second-line-2»\n",
		"ex«acted»",
	} {
		input, want := expand(pattern)
		if got := r.String(input); got != want || r.String(got) != got {
			t.Errorf("got %q, then %q, want %q", got, r.String(got), want)
		}
	}
}

func TestBadPatternLeavesTheOtherRules(t *testing.T) {
	r, err := redact.New(redact.Options{Patterns: []string{"(", "tulip"}, Allow: []string{"["}})
	if err == nil || !strings.Contains(err.Error(), `"("`) || !strings.Contains(err.Error(), `"["`) || strings.Contains(err.Error(), "\n") {
		t.Errorf("error %q does not name both patterns in one line", err)
	}
	input, want := expand("«tulip» «GITHUB»")
	if got := r.String(input); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestArgs(t *testing.T) {
	for _, pattern := range []string{
		"curl|-u|dev:«two words»|example.com",
		"curl|-H|Authorization: Bearer «TOKEN»|-H|Cookie: «a=1; b=2»|example.com",
		"deploy|--password|«two words»|--password=«three more words»|--token|«TOKEN»|--verbose",
		`deploy|--password|«a"b'c d»|now`,
		"deploy|--password|«tulip;»|--api-key|«a,b=c1234»",
		"env|DB_PASSWORD=«two words»|make",
		"sh|-c|export API_TOKEN=«TOKEN»; mysql -p«tulip» shop",
		"API_TOKEN=«TOKEN» make deploy",
		"sh|-c|DB_PASSWORD=«tulip» make deploy",
		"aws|configure|set|aws_secret_access_key|«TOKEN»",
		"docker|run|-u|1000:1000|--password-stdin|-p|80:80||a b",
		"grep|-rn|password|internal/auth",
		"login|--password|--verbose",
		"openssl|enc|-aes128|-k|«two words»|-in|a.txt",
		"bin/gh|secret|set|DEPLOY|--body|«tulip»",
		"echo «tulip» ¦ docker login -u me --password-stdin",
		"docker login -u me --password-stdin <<< '«tulip»'",
		"echo 'root:«tulip»' ¦ sudo chpasswd; echo done ¦ tee a.txt",
		"kubectl|create|secret|generic|db|--from-literal=dsn=«tulip»|-n|shop",
		"aws|ssm|put-parameter|--name|/shop/dsn|--value|«tulip»|--type|SecureString",
		"htpasswd|-bc|users|dev|«tulip»",
		"sqlplus|-S|scott/«tiger»@db",
		"acmectl|login|dev|«TOKEN»",
		"acmectl|push|-w|«TOKEN»|--label|«TOKEN»",
		"go|test|-run|TestX509CRLv2|./auth",
	} {
		input, want := expand(pattern)
		argv := strings.Split(input, "|")
		argv[0], input, want = strings.ReplaceAll(argv[0], "¦", "|"), strings.ReplaceAll(input, "¦", "|"), strings.ReplaceAll(want, "¦", "|")
		if got := strings.Join(builtIn.Args(argv), "|"); got != want || strings.Join(argv, "|") != input {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSecretValues(t *testing.T) {
	g := fakesecret.New(3)
	token, hex := g.Token(20), g.Hex(40)
	got := redact.SecretValues([]string{
		"GH_TOKEN=" + token, "MAPS_KEY=" + hex, "DB_PASSWORD=correct horse", "npm_config__authToken=a=b=c=1234",
		"PWD=/Users/jdoe/src/api", "OLDPWD=/data1/jdoe/llm", "SSH_AUTH_SOCK=/tmp/ssh-abc123/agent.7", "MAX_TOKENS=40960000", "API_TOKEN=short",
		"GOOGLE_APPLICATION_CREDENTIALS=/home/dev/key.json", "USE_TOKEN=disabled", "PGPASSWORD=postgres", "GPG_KEY=" + hex,
		"GITHUB_SHA=" + hex, "TOKEN_URL=https://example.com/token", "GIT_AUTHOR_NAME=Some Developer", "SORT_KEY=created_at",
		"API_TOKEN=${OTHER_TOKEN}", "GIT_CONFIG_KEY_0=safe.directory", "=C:=C:\\", "NOVALUE",
		"AUTH_HEADER=Authorization", "STORAGE_KEY=localStorage", "CSRF_TOKEN_HEADER=X-CSRF-Token", "JWT_SECRET=development",
		"TLS_SECRET=ingress-tls-v2", "DB_PASSWORD=password123", "DATABASE_URL=postgres://app:Tulip%4042xq@db/shop",
	})
	if want := []string{token, hex, "correct horse", "a=b=c=1234", "Tulip%4042xq", "Tulip@42xq"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBytesCopiesOnlyToMask(t *testing.T) {
	clean := []byte("nothing here\n")
	if out, masked := builtIn.Bytes(clean); &out[0] != &clean[0] || masked != 0 {
		t.Error("clean input was copied")
	}
	input, _ := expand("a\nAPI_TOKEN=«TOKEN»\nb")
	dirty := []byte(input)
	builtIn.Bytes(dirty)
	if !bytes.Equal(dirty, []byte(input)) {
		t.Errorf("the input became %q", dirty)
	}
}

type failingWriter struct{ err error }

func (f failingWriter) Write([]byte) (int, error) { return 0, f.err }

func TestWriterReportsErrors(t *testing.T) {
	full := errors.New("disk full")
	w := builtIn.NewWriter(failingWriter{full})
	if _, err := w.Write([]byte("a\n")); !errors.Is(err, full) || !errors.Is(w.Close(), full) {
		t.Errorf("Write: %v, Close: %v", err, w.Close())
	}
}
