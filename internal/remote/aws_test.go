package remote

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// setAWS replaces the user's AWS settings. The metadata service is off, and on loopback if a test turns it on.
func setAWS(t *testing.T, variables, config, credentials string) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	for name, text := range map[string]string{"AWS_CONFIG_FILE": config, "AWS_SHARED_CREDENTIALS_FILE": credentials} {
		path := filepath.Join(t.TempDir(), "aws")
		t.Setenv(name, path)
		if text != "" {
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", "http://127.0.0.1:0")
	for entry := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
}

func TestASilentMetadataServiceIsTriedOnce(t *testing.T) {
	var requests atomic.Int64
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		<-r.Context().Done()
	}))
	defer silent.Close()
	setAWS(t, "AWS_EC2_METADATA_DISABLED= AWS_EC2_METADATA_SERVICE_ENDPOINT="+silent.URL, "", "")
	s, err := loadAWS()
	if err != nil {
		t.Fatal(err)
	}
	for range 3 {
		if keys, err := s.identity.keys(t.Context()); err != nil || keys.HasKeys() {
			t.Fatalf("got %+v, %v", keys, err)
		}
	}
	if n := requests.Load(); n < 1 || n > 2 { // for a token, and then without one
		t.Errorf("it was asked %d times", n)
	}
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	setAWS(t, "", windows("[default]\nRegion = eu-west-1\ns3 =\n\taddressing_style = Path\n"),
		windows("[default]\nAWS_ACCESS_KEY_ID = KEY\naws_secret_access_key = s\n"))
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	s, err := loadAWS()
	if err != nil {
		t.Fatal(err)
	}
	if keys, err := s.identity.keys(t.Context()); keys.AccessKeyID != "KEY" || s.region != "eu-west-1" || !s.server.bucketInPath {
		t.Errorf("got %+v, %+v, %v", s, keys, err)
	}
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", temp)
	if _, err := loadAWS(); err == nil {
		t.Error("a folder passed for a credentials file")
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("copies were left: %v", left)
	}
}

func TestEndpointAndRegion(t *testing.T) {
	const config = "[profile work]\nregion = eu-west-1\nendpoint_url = https://profile.example.com\n"
	const services = config + "services = ours\n\n[services ours]\ns3 =\n  endpoint_url = https://services.example.com\nsts =\n  endpoint_url = https://sts.example.com\n"
	for _, c := range []struct{ variables, config, host, region string }{
		{"", config, "Amazon S3", ""},
		{"AWS_PROFILE=work", config, "profile.example.com", "eu-west-1"},
		{"AWS_PROFILE=work", "\ufeff" + strings.ReplaceAll(services, "\n", "\r\n"), "services.example.com", "eu-west-1"},
		{"AWS_DEFAULT_PROFILE=work AWS_ENDPOINT_URL=", services, "services.example.com", "eu-west-1"},
		{"AWS_PROFILE=work AWS_IGNORE_CONFIGURED_ENDPOINT_URLS=true", services, "Amazon S3", "eu-west-1"},
		{"AWS_PROFILE=work AWS_ENDPOINT_URL=HTTP://all.example.com:9000/ AWS_DEFAULT_REGION=b", services, "all.example.com:9000", "b"},
		{"AWS_ENDPOINT_URL=http://all.example.com AWS_ENDPOINT_URL_S3=http://s3.example.com AWS_REGION=a AWS_DEFAULT_REGION=b", "", "s3.example.com", "a"},
	} {
		setAWS(t, c.variables, c.config, "")
		if got, err := loadAWS(); err != nil || got.server.String() != c.host || got.region != c.region {
			t.Errorf("%+v: got %+v, %v", c, got, err)
		}
	}
}

func TestBadAWSSettingsAreNamed(t *testing.T) {
	for _, c := range []struct{ variables, config, want string }{
		{"AWS_ACCESS_KEY_ID=a", "", "set both or neither"},
		{"AWS_PROFILE=typo", "", `"typo" does not exist`},
		{"", "[default]\nrole_arn = arn\nsource_profile = gone\n", `takes its role from "gone"`},
		{"", "[default]\nrole_arn = arn\ncredential_source = Ec2InstanceMetadata\nmfa_serial = arn\n", "needs an MFA code"},
		{"", "[default]\naws_access_key_id = stray\n", "partial credentials"},
		{"", "[default]\nsso_session = gone\n", "SSO session section, gone"},
		{"", "[default]\ns3 =\n  addressing_style = host\n", "write auto, path or virtual"},
		{"", "[default]\nregion = EU (Ireland)\n", "not the name of a region"},
		{"", "[default]\naws_access_key_id =\naws_secret_access_key = stray\n", "has only one of"},
		{"AWS_USE_FIPS_ENDPOINT=maybe", "", "AWS_USE_FIPS_ENDPOINT"},
		{"", "[default]\nstray-key-material\n", "not a readable AWS settings file"},
		{"AWS_ENDPOINT_URL=localhost:9000", "", "not a server's address"},
		{"AWS_ENDPOINT_URL=http://me:stray@localhost:9000", "", "not a server's address"},
		{"AWS_CA_BUNDLE=missing.pem AWS_ENDPOINT_URL=https://localhost:9000", "", "check AWS_CA_BUNDLE"},
	} {
		setAWS(t, c.variables, c.config, "")
		if _, err := openBucket("s3://logs", 0); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "stray") {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
