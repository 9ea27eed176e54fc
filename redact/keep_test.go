package redact_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/testkit/fakesecret"
)

// In each text, <hexN> and <b64:N> stand for N random hex digits and N encoded bytes, and <uuid> for a UUID.
var ordinaryOutput = map[string]string{
	"digests": `commit <hex40> (HEAD -> main)
index <hex7>..<hex7> 100644
Digest: sha256:<hex64>
FROM docker://alpine:3.20@sha256:<hex64>
<hex32>  dist/app.tar.gz
request <uuid> took 1712345678901234 us
trace_id=<hex32> span_id=<hex16> ts=1712345678901234567
pleat expand-ref <hex12> --lines 1-9
tx 0x<hex64>
NETLIFY_COMMIT_REF=<hex40>
SENTRY_RELEASE=<hex64>
GPG_KEY=<hex40>
key: Linux-x64-node-<hex64>
Cache restored from key: setup-go-Linux-<hex64>
msg="evicted" key=<hex24>
cache_key=<hex32> idempotency_key=<uuid>
Bump sourcegraph to <hex40>`,
	"examples in manuals": `# e.g. 'ftp://foo:bar@ftp.example.org/'
-u <uri>   Server URI on format redis://user:password@host:port/dbnum
<protocol>://[<user>[:<password>]@]<hostname>[:<port>]
.B --passphrase \fIstring\fR
echo master | git bundle create a.bundle --stdin
openssl passwd can now produce other kinds of output
parser.add_argument('--token', '--api-key', dest='api_key')
"ClientToken": "<uuid>", "lastModifiedSecret": 1556311319.069
aws waf update --lock-token <uuid>
arn:aws:secretsmanager:us-west-2:123456789012:secret:Shop1-x8Kq2m
AUTH_HEADER=Authorization API_KEY_HEADER=X-Api-Key
BUILD_API=com.amazonaws.sqs
{"progressToken": "abc123"}
aHR0cHM6Ly93d3cuZXhhbXBsZS5vcmcvZ3VpZGUvaW5zdGFsbA==
run it with -o secret_access_key=X\n\nThe options
INSERT INTO users (name, password) VALUES ($1, $2), (:name, crypt(:password, gen_salt('bf')))`,
	"checksums": `golang.org/x/text v0.3.0 h1:<b64:32>
golang.org/x/text v0.3.0/go.mod h1:<b64:32>
      "integrity": "sha512-<b64:64>",
    resolution: {integrity: sha512-<b64:64>}
  integrity sha1-<b64:20>
    hash = "sha256-<b64:32>";
checksum = "<hex64>"
shop/cart.py,sha256=<b64:32>,1204
256 SHA256:<b64:32> dev@host (ED25519)
Content-MD5: <b64:16>
ETag: W/"<b64:30>"
js-tokens@4.0.0:
    "js-tokens": "^4.0.0",
    "jsonwebtoken": "9.0.2",
    "registry-auth-token": "^5.0.1",
    "secret": "~1.2.3",
  registry-auth-token: 5.0.2
  comma-separated-tokens: 2.0.3
      cookie: 0.7.1
 + next-auth 4.24.5`,
	"public data": `<img src="data:image/png;base64,<b64:900>">
//# sourceMappingURL=data:application/json;charset=utf-8;base64,<b64:600>
   "image/png": "iVBORw0KGgoA<b64:600>\n",
iVBORw0KGgoA<b64:48>
<b64:57>
<b64:57>
ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAA<b64:33> dev@host
-----BEGIN CERTIFICATE-----
<b64:48>
<b64:48>
<b64:26>
-----END CERTIFICATE-----
gpgsig -----BEGIN PGP SIGNATURE-----
 
 <b64:48>
 -----END PGP SIGNATURE-----
    certificate-authority-data: LS0tLS1CRUdJTiBDRVJU<b64:300>
    "NextToken": "<b64:90>",
x-amz-id-2: <b64:57>
"nextPageToken": "<b64:60>", "endCursor": "<b64:36>"`,
	"names": `--- PASS: TestHandshakeClientECDHERSAAES128GCMSHA256WithX25519/TLSv12 (0.01s)
--- PASS: TestTokenRefresh/expired_token_is_replaced (0.00s)
PASS: test_password_reset
tests/test_auth.py::test_api_key[float64-Int64-UInt8-NaT-ms-tz0] PASSED [ 12%]
test auth::token::tests::rejects_bad_signature ... ok
xxXXXxsxxxxXxxxsssxxXxxXXxxxxxsxxxXXxxxxxxXxx [ 40%]
TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256
_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE9_M_createERmm
_RNvCs1a2B3c4D5e6_7mycrate3fooINtNtB4_3vec3VecpEE
?basic_ios@DU?$char_traits@D@std@@QEAAXH_NPEAVKxJzWq3mQvT7bXy9ZkPw4@Z
shop::auth::Token::verify::h<hex16>
	at com.example.auth.TokenService$$EnhancerBySpringCGLIB$$<hex8>.refresh(TokenService.java:41)
auth.(*Token).Refresh(0xc000123456, {0x7ff6a1, 0x20})
	/home/dev/shop/internal/auth/token.go:41 +0x1d4
internal/auth/secret.go:12:3: undefined: token
src/password.ts(4,7): error TS2322
pod/checkout-api-7d9f8b6c5d-x2x9k   1/1   Running
default-token-x7k2p   kubernetes.io/service-account-token   3   4d
secretName: shop-tls-2026
secret/db-credentials created
arn:aws:secretsmanager:eu-west-1:123456789012:secret:prod/db-Ab3xYz
pi_<tok24> cus_<tok14> toolu_01<tok22>
/var/folders/x7/<tok32>/T/go-build123/b001/exe/main
/nix/store/<tok32>-glibc-2.39/lib
C:\Users\dev\AppData\Local\Temp\<tok32>\out.txt
https://docs.example.com/document/d/<tok44>/edit
dist/assets/index-<tok32>.js
ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/`,
	"settings": `MAX_TOKENS=4096 SORT_KEY=name
api_key=cfg.key
Authorization: Bearer ${TOKEN}
Authorization: Bearer $TOKEN
Authorization: Bearer <token>
AUTHORIZATION: basic ***
token: ${{ secrets.DEPLOY }}
password: "{{ vault_password }}"
password: *pw
password: &pw ${DB_PASSWORD}
password: !Ref DatabasePassword
password: !secret db_password
API_TOKEN=deploy-${STAGE}-${TOKEN}
API_TOKEN="$PREFIX"'-'"$SUFFIX"
token: v1-${{ secrets.DEPLOY }}
Server={host};Password={password};Db={db}
Server={0};Password={1};Pwd={os.environ['DB2']};
API_TOKEN=
API_TOKEN= make test
API_TOKEN=$(cat token.txt)
API_KEY=your-api-key-here
TOKEN_FILE=/run/secrets/token
SSH_KEY=~/.ssh/id_ed25519
PRIVATE_KEY=/etc/ssl/private/server
PWD=/home/dev/shop
PWD=/Users/jdoe/src/api OLDPWD=/__w/my-svc/my-svc
declare -x PWD="/c/Users/jdoe/x9"
id-token: write
persist-credentials: false
"input_tokens": 123456789, "token_type": "bearer", "eos_token": "</s>"
"key": "user:1234:profile"
api_key_env: OPENAI_API_KEY
secret: shop-tls
postgres://app:${DB_PASSWORD}@db/shop
https://example.com:8443/@scope/name and ssh://git@example.com:22/a.git
db://u:

x
@cached
docker run -u 1000:1000 -p 8080:80 --name mysql -p3306:3306 mysql
  -u 1000:1000 \
git push -u origin main:main; date -u +%H:%M; mkdir -p a; mysql -p shop
curl -u "$USER:$PASS" example.com`,
	"code": `token := os.Getenv("API_TOKEN")
	Password: cfg.Password,
	Token:    token,
	password string
	apiKey = strings.TrimSpace(apiKey)
	secret := make([]byte, 32)
	if token == expected && password != "" {
	fmt.Printf("token=%s password=%q\n", token, password)
	log.Print("password: " + password)
	url := base + "?api_key=" + key + "&x=1"
	if bytes.HasPrefix(b, []byte("-----BEGIN RSA PRIVATE` + ` KEY-----")) {
		return parsePKCS1PrivateKeyFromDER(block.Bytes)
	}
def connect(user, password=None):
    self.password = password
    token = await get_token()
    client = Client(api_key=api_key, token=user_token)
    password = request.form["password"]
    password: Optional[str] = None
    access_token: str
    secret_key = settings.SECRET_KEY
  password: string;
  apiKey: process.env.API_KEY,
  token: user?.token,
  credentials: 'include',
  headers: { Authorization: ` + "`Bearer ${token}`" + ` },
  "password": "Enter your password",
<li key={item.id}><input type="password" name="password"></li>
    pub secret: Vec<u8>,
    password: &dyn Provider
<Login password={password2} />
    let token = Token::new(kind);
    private String password;
$password = $_POST['password'];
const ACCESS_TOKEN_HEADER = "access_token"
    password: SecretStr
ORDER_KEY=created_at
	GetToken: func(ctx context.Context) string {
	names := []string{"PASS", "CREDENTIAL"}
  this.credentials = credentials3;
  const exclamationToken = !questionToken && scan();
const TOKEN_KEY = "auth_token"
s.handleIncomingRequest123(w)`,
	"messages": `error: invalid token: unexpected end of input
SyntaxError: Unexpected token: punc
FATAL: password authentication failed for user "app"
Enter password: 
password: authentication failed
Authorization: required
Authorization header is missing
  --password PASSWORD   the database password
  --token string        API token
use --password or --password-stdin
pass: 12 fail: 0
tests/test_auth.py::test_reset_password: AssertionError
tests/test_auth.py::TestLogin::rejects_bad_password: PermissionError
auth.LoginTest.testResetPassword: NullPointerException
test_client_secret: SKIPPED
{"password": ["This field is required."]}
{"errors":{"password":"is too short"}}
{:password=>["is too short (minimum is 8 characters)"]}
{'new_password': ['Ensure this field has at least 8 characters.']}
password: can't be blank
{"password": "密码", "secret": "••••••••"}
Author: A Developer <dev@example.com>`,
	"names of things": `existingSecret: postgres-credentials
existingSecret: "pg-auth"
credentialsSecret: s3creds
  password: Passwort
  -W, --password           force password prompt
  --pass <password>  Alias of -a
--from-file=ssh-privatekey=path/to/id_rsa
tlsSecret: ingress-tls-v2
secretKey: password
existingSecretPasswordKey: "redis-password"
imagePullSecrets:
  - name: registry-v2
secrets:
  - db_password_v2
  resetPassword: ResetPayload!
"showPassword": "Show",
"password": "Mot de passe",
<string name="password_hint">At least eight characters</string>
<string name="password">Passwort</string>
"generate-password": "latest",
"@inquirer/password": "workspace:*"
PASSWORD_MIN_LENGTH=12 PASSWORD_REGEX=^(?=.*[a-z]).{8,}$
--- FAIL: TestLogin/password=short (0.00s)
FAILED tests/test_auth.py::test_login[password:too-short] - assert False
test_reset_password: FAILED
VGhlIHF1aWNrIGJyb3duIGZveCBqdW1wcyBvdmVyIHRoZSBsYXp5IGRvZyBhZ2Fpbg==
ports: 4000 4001 4002 4008
5432 6379 8080 9200
private_key: Ed25519PrivateKey
password: Argon2Hash
{"token": "Token", "secret": "Secret"}
a row is identified by its key`,
	"records": `- name: LOG_FORMAT
  value: logfmt-v2
- name: DB_PASSWORD
  valueFrom:
    secretKeyRef:
      name: db-credentials
      key: password
- name: DB_HOST
  value: db-1.internal
- name: DB_PASSWORD_FILE
  value: /run/secrets/db
- name: API_TOKEN
  value: "{{ .Values.token }}"
---
apiVersion: v1
data:
  greeting: aGVsbG8gdGhlcmU=
kind: ConfigMap
---
  "address": {
    "value": "10.0.0.12",
    "sensitive": false
  },
  "next": {
    "sensitive": true
  }
password:
  type: string
  description: The password of the account
password: >
  The password that is used to sign in.
key: |
  linux-node-20
id,password_changed,token_count
1,2026-01-02,1200
[{"name":"DB_PASSWORD","valueFrom":"arn:aws:ssm:x"},{"name":"PORT","value":"8080"}]`,
	"numbers": `1712345678901234 1712345678901 20260102030405
0.4111111111111111 4111111111111111.5 v1-4111111111111111
"id": 4111111111111111
4111111111111112 9111111111111110
1000 4111 1111 1111 1111 1004 1005`,
}

func fillRandom(g *fakesecret.Generator, text string) string {
	fill := map[string]func(int) string{"<hex%d>": g.Hex, "<b64:%d>": g.Base64, "<tok%d>": g.Token}
	text = strings.ReplaceAll(text, "<uuid>", "<hex8>-<hex4>-<hex4>-<hex4>-<hex12>")
	parts := strings.SplitAfter(text, ">")
	for i, part := range parts {
		start := max(0, strings.LastIndex(part, "<"))
		for format, random := range fill {
			var n int
			if _, err := fmt.Sscanf(part[start:], format, &n); err == nil {
				parts[i] = part[:start] + random(n)
			}
		}
	}
	return strings.Join(parts, "")
}

func TestOrdinaryOutputIsKept(t *testing.T) {
	for name, template := range ordinaryOutput {
		t.Run(name, func(t *testing.T) {
			for seed := uint64(0); seed < 100 && !t.Failed(); seed++ {
				text := fillRandom(fakesecret.New(seed), template)
				got := strings.Split(builtIn.String(text), "\n")
				for i, want := range strings.Split(text, "\n") {
					if got[i] != want {
						t.Errorf("\n%.200s\n%.200s", want, got[i])
					}
				}
			}
		})
	}
}
