package redact_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/testkit/fakesecret"
)

// structuredPatterns are secrets whose name is elsewhere, or that stand in a well-known place. See expand.
var structuredPatterns = []string{
	// A name and a value.
	"env:\n- name: DB_PASSWORD\n  value: «tulip»\n- name: DB_USER\n  value: shop",
	"env:\n  - value: \"«tulip-42»\"\n    name: DB_PASSWORD",
	"{\n  \"Name\": \"/shop/db/password\",\n  \"Type\": \"String\",\n  \"Value\": \"«tulip»\"\n}",
	"     7\t- name: DB_PASSWORD\n     8\t  value: «tulip»",
	"k8s/app.yaml:7:  - name: DB_PASSWORD\nk8s/app.yaml-8-    value: «tulip»",
	"2026-01-02T03:04:05.678Z - name: DB_PASSWORD\n2026-01-02T03:04:05.679Z   value: «tulip»",
	"   - name: DB_PASSWORD\n-    value: «tulip»\n+    value: «daisy»",
	"  ~ env {\n        name  = \"DB_PASSWORD\"\n      ~ value = \"«tulip»\" -> \"«daisy»\"\n    }",
	"variable \"db_password\" {\n  type    = string\n  default = \"«tulip»\"\n}",
	"<key>Password</key>\n<string>«tulip»</string>\n<key>User</key>\n<string>shop</string>",
	"<property>\n  <name>fs.s3a.secret.key</name>\n  <value>«TOKEN»</value>\n</property>",
	`[{"value":"«tulip»","name":"DB_PASSWORD"},{"value":"shop","name":"DB_USER"}]`,
	`{"adminPassword":{"value":"«tulip»"},"adminUser":{"value":"shop"}}`,
	"ParameterKey=DBPassword,ParameterValue=«tulip» ParameterKey=Stage,ParameterValue=prod",
	// Marked as sensitive.
	"  \"dsn\": {\n    \"value\": \"«tulip-42»\",\n    \"type\": \"string\",\n    \"sensitive\": true\n  }",
	"  \"db\": {\n    \"sensitive\": true,\n    \"value\": {\n      \"login\": \"«tulip»\"\n    }\n  },\n  \"port\": \"5432\"",
	`{"dsn":{"value":"«tulip»","type":"string","sensitive":true},"host":{"value":"db-1"}}`,
	// Values on later lines.
	"password: |\n  «tulip»\n\n  «daisy»\nuser: shop",
	"  - client_secret: >-\n      «TOKEN»\n    user: shop",
	"password:\n  «Tulip-42xq»\nuser: shop",
	"api_keys:\n  - «TOKEN»\n  - «a8Kq2mZp0xW7»\nuser: shop",
	"args:\n  - --password\n  - «Tulip-42xq»\n  - Other-42xq",
	"test:\n  - redis-cli\n  - -a\n  - «tulip»\n  - ping",
	"[\n  \"curl\",\n  \"-u\",\n  \"dev:«tulip»\",\n  \"example.com\"\n]",
	"Access key ID,Secret access key\nAKIAEXAMPLE,«TOKEN»",
	"│ (index) │ password │\n├─────────┼──────────┤\n│ 0       │ '«TOKEN»' │",
	"<setting name=\"SmtpPassword\" serializeAs=\"String\">\n  <value>«tulip»</value>",
	"password = <<EOT\n«tulip»\nEOT\nuser = shop",
	"password = \"\"\"\n«tulip»\"\"\"\nuser = shop",
	"id,password,email\n1,«Tulip-42xq»,a@example.com\n2,\"«x8Kq,2mZp»\",b@example.com\ndone",
	" name | password \n------+----------\n dev  | «Tulip-42xq»\n(1 row)",
	"     1\tid\tpassword\n     2\t7\t«Tulip-42xq»\n     3\tspawn(gzip_cmd)",
	"     1\tpassword\n     2\tdirect=1)",
	"id\tpassword\n7\t«Tulip-42xq»",
	"│ DB_PASSWORD │ «Tulip-42xq» │\n smtp_password | «Daisy-42xq»\n smtp_host | Mail-42xq",
	"passwords:\n  admin: «x8Kq2mZp0w»\n  owner_id: a8Kq2mZp1y\nbuild: b8Kq2mZp2z",
	"┃ user ┃ password ┃\n┡━━━━━━╇━━━━━━━━━━┩\n│ dev  │ «Tulip-42xq» │",
	"name  password    role \n----  ----------  -----\nann   «Tulip-42xq»  Admin-42xq",
	"  name    password\n0  ann  «Tulip-42xq»",
	"│ DB_PASSWORD │ «Tulip-42xq» │\n│ S3_REGION │ eu-west-1 │\n│ oauth2_url │ none │",
	"INSERT INTO u(name,password,role) VALUES('a, b','«Tulip-42xq»','Admin-42xq'),(lower('B'),'«Daisy-42xq»',NULL);",
	"INSERT INTO `u` (`id`, `api_key`)\nVALUES\n  (1, '«TOKEN»'),\n  (2, '«a8Kq2mZp0xW7»');\n(3, 'b8Kq2mZp1yW8')",
	"COPY public.u (id, password, role) FROM stdin;\n1\t«Tulip-42xq»\tAdmin-42xq\n\\.",
	// Dumps of objects and lists.
	"  [\"password\":\"User\":private]=>\n  string(10) \"«Tulip-42xq»\"\n  [\"role\"]=>\n  string(10) \"Admin-42xq\"",
	"    [password:protected] => «Tulip-42xq»",
	`a:2:{s:8:"password";s:5:"«tulip»";s:4:"host";s:2:"db";}`,
	"  'X-Api-Key',\n  '«x8Kq2mZp0wTr7»',\n  'password',\n  'address1',",
	"  \"--requirepass\",\n  \"«Tulip-42xq»\",\n  \"Other-42xq\"",
	"1) \"masterauth\"\n2) \"«x8Kq2mZp0wTr7»\"",
	"password\n  String is too short [type=string_too_short, input_value='«tulip»', input_type=str]",
	// A generated word next to a strong name, in any other syntax.
	"user%5Bname%5D=a8Kq2mZp1y&user%5Bpassword%5D=«x8Kq2mZp0wTr7»&page=2",
	"smtp_password,«x8Kq2mZp0wTr7»",
	"DB_PASSWORD   false   «x8Kq2mZp0wTr7»",
	"  {\"db_password\"=>\n    \"«x8Kq2mZp0wTr7»\"}}",
	"Content-Disposition: form-data; name=\"password\"\r\n\r\n«x8Kq2mZp0wTr7»\r\n--a8Kq2mZp1y--",
	"Invalid password\n    request: a8Kq2mZp1y\npassword reset for b8Kq2mZp2z",
	"example.com\tFALSE\t/\tTRUE\t0\tsid\t«x8Kq2mZp0wTr7»\nexample.com\tFALSE\t/\tTRUE\t0\ttheme\tdark",
	"key=«666E2C69A9DFB3763144B618BB90F121321F45BFD8F8725BF6F19E44CEC9A40A»",
	// Kubernetes Secrets.
	"secretGenerator:\n- name: db\n  literals:\n  - smtp=«tulip»\n  files:\n  - tls=./tls.crt\nvars:\n- mode=fast",
	"apiVersion: v1\ndata:\n  dsn: «dHVsaXA=»\n  user: «c2hvcA==»\nkind: Secret\nmetadata:\n  name: db",
	"kind: Secret\nstringData:\n  dsn: \"«tulip»\"\n  app.ini: |\n    «[db]»\ntype: Opaque",
	"{\n  \"apiVersion\": \"v1\",\n  \"data\": {\n    \"dsn\": \"«dHVsaXA=»\"\n  },\n  \"kind\": \"Secret\"\n}",
	`{"apiVersion":"v1","data":{"dsn":"«dHVsaXA=»","user":"«c2hvcA==»"},"kind":"Secret","metadata":{"name":"db"}}`,
	// XML.
	`<property name="hibernate.connection.password">«tulip»</property>`,
	`<wsse:Password Type="text">«tulip»</wsse:Password>`,
	`<password><![CDATA[«a<b tulip»]]></password>`,
	`<name>db.password</name><value>«tulip»</value><name>db.user</name><value>shop</value>`,
	`<password value="«tulip»"/>`,
	"<password>\n  «Tulip-42xq»\n</password>",
	// A key in hex.
	"priv:\n    «6b:1f:00:c2:9a:»\n    «77:03»\npub:\n    04:9c:e1",
	// Credential files and directives.
	"machine example.com\n  login dev\n  password «tulip»\nmachine b.example.com",
	"db.example.com:5432:*:app:«tulip»",
	"dev:«$apr1$x8Kq2mZp$TOKEN»",
	"requirepass «tulip»\nENV DB_PASSWORD «daisy»",
	`define('DB_PASSWORD', '«Tulip-42xq»'); {password, "«Daisy-42xq»"}`,
	`poll example.com user "dev" password "«Tulip-42xq»" ssl`,
	"secret: «MyS3cretKey»",
	"password    «x8Kq2mZp!w»",
	"CREATE USER b IDENTIFIED BY '«tulip»'; ALTER USER c IDENTIFIED WITH sha256_password BY '«daisy»';",
	"SET PASSWORD FOR 'a'@'%' = '«x8Kq2mZp0w»'; your token is: «TOKEN».",
	`echo "::add-mask::«tulip»"`,
	"jdbc:oracle:thin:scott/«tiger»@db:1521/shop",
	"DB_PW=«tulip» GITHUB_PAT=«x8Kq2mZp0w» DB_PASSWORD_RO=«a8Kq2mZp0xW» sendemail.smtppass=«daisy»",
	"DB_PASSWORD: ${DB_PASSWORD:-«Tulip-42xq»}",
	// Passwords with symbols and spaces.
	"SECRET_KEY=«k3x9w2m1z8&ja=x8Kq2mZp0w»\nSECRET_KEY=«=bx8Kq2mZp1w»\nDB_PASSWORD=\"«$Y%n#x8Kq2mZp»\"",
	"password: «correct horse battery staple»",
	`docker run -e "DB_PASSWORD=«two words»" shop`,
}

func TestGeneratedPasswordsGoWhole(t *testing.T) {
	const samples = 200
	for _, syntax := range fakesecret.Syntaxes() {
		g, shown := fakesecret.New(9), 0
		for _, alphabet := range fakesecret.Alphabets() {
			for range samples {
				if sample := syntax.Write(g.Password(alphabet)); sample.Shows(builtIn.String(sample.Text), 8) {
					shown++
				}
			}
		}
		if all := samples * len(fakesecret.Alphabets()); shown*200 >= all {
			t.Errorf("%s: %d of %d passwords leave eight characters in view", syntax.Name, shown, all)
		}
	}
}

func TestLookAheadIsBounded(t *testing.T) {
	var buf bytes.Buffer
	w := builtIn.NewWriter(&buf)
	write := func(text, wantPassed, wantPending string) {
		t.Helper()
		buf.Reset()
		if _, _ = w.Write([]byte(text)); buf.String() != wantPassed || string(w.Pending()) != wantPending {
			t.Errorf("%.40q passes on %.40q, with %q pending", text, buf.String(), w.Pending())
		}
	}
	const plain = "data:\n  mode: on\n- name: PORT\n  value: 8080\n"
	write(plain, plain, "")
	write("host:\n  value: db-1.internal\n", "host:\n", "  value: ")
	write("ready\n", "  value: db-1.internal\nready\n", "")
	siblings := strings.Repeat("  note: x\n", 63)
	write("host:\n  value: db-2.internal\n"+siblings, "host:\n", "  value: ")
	write("  note: y\n", "  value: db-2.internal\n"+siblings+"  note: y\n", "")
}
