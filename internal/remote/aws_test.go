package remote

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7/pkg/credentials"
)

// setAWS replaces the user's AWS settings. The tests only read them; none connects.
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
	for entry := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
}

func TestOrderOfTheCredentialChain(t *testing.T) {
	const (
		keys      = " AWS_ACCESS_KEY_ID=a AWS_SECRET_ACCESS_KEY=b"
		web       = " AWS_WEB_IDENTITY_TOKEN_FILE=token"
		container = " AWS_CONTAINER_CREDENTIALS_RELATIVE_URI=/role"
		profile   = "[default]\naws_access_key_id = a\n"
	)
	for _, c := range []struct {
		variables, config, credentials string
		want                           credentialSource
	}{
		{keys + web + container, "", profile, fromEnvironment},
		{web + container, "", profile, fromWebIdentity},
		{container, "", profile, fromProfile},
		{container + " AWS_PROFILE=work", "[profile work]\nsso_session = team\n", "", fromProfile},
		{container + " AWS_EC2_METADATA_DISABLED=true", "[default]\nregion = eu-west-1\n", "", fromContainer},
		{"", "", "[other]\naws_access_key_id = a\n", fromInstance},
		{"AWS_EC2_METADATA_DISABLED=TRUE", "", "", fromNowhere},
	} {
		setAWS(t, c.variables, c.config, c.credentials)
		if got, err := loadAWS(); err != nil || got.source != c.want {
			t.Errorf("%+v: got %q, %v", c, got.source, err)
		}
	}
}

// noNetwork counts requests and sends none.
type noNetwork struct{ requests int }

func (n *noNetwork) RoundTrip(*http.Request) (*http.Response, error) {
	n.requests++
	return nil, errors.New("no route")
}

func TestAMissingInstanceRoleIsAskedOnce(t *testing.T) {
	setAWS(t, "AWS_EC2_METADATA_DISABLED=true", "", "")
	var network noNetwork
	role := credentials.New(&instanceRole{IAM: credentials.IAM{Endpoint: "http://127.0.0.1:0", Client: &http.Client{Transport: &network}}})
	for range 3 {
		if keys, err := role.GetWithContext(nil); err != nil || !keys.SignerType.IsAnonymous() || network.requests != 1 {
			t.Fatalf("got %+v, %v after %d requests", keys, err, network.requests)
		}
	}
}

func TestEndpointAndRegion(t *testing.T) {
	const config = "[profile work]\nregion = eu-west-1\nendpoint_url = https://profile.example.com\n"
	const services = config + "services = ours\n\n[services ours]\ns3 =\n  endpoint_url = https://services.example.com\nsts =\n  endpoint_url = https://sts.example.com\n"
	for _, c := range []struct{ variables, config, host, region string }{
		{"", config, "s3.amazonaws.com", ""},
		{"AWS_PROFILE=work", config, "profile.example.com", "eu-west-1"},
		{"AWS_PROFILE=work", "\ufeff" + strings.ReplaceAll(services, "\n", "\r\n"), "services.example.com", "eu-west-1"},
		{"AWS_PROFILE=work AWS_ENDPOINT_URL=HTTP://all.example.com:9000/ AWS_DEFAULT_REGION=b", services, "all.example.com:9000", "b"},
		{"AWS_ENDPOINT_URL=http://all.example.com AWS_ENDPOINT_URL_S3=http://s3.example.com AWS_REGION=a AWS_DEFAULT_REGION=b", "", "s3.example.com", "a"},
	} {
		setAWS(t, c.variables, c.config, "")
		if got, err := loadAWS(); err != nil || got.endpoint.Host != c.host || got.region != c.region {
			t.Errorf("%+v: got %+v, %v", c, got, err)
		}
	}
}

func TestBadAWSSettingsAreNamed(t *testing.T) {
	for _, c := range []struct{ variables, config, want string }{
		{"AWS_ACCESS_KEY_ID=a", "", "set both or neither"},
		{"AWS_PROFILE=typo", "", `"typo" does not exist`},
		{"", "[default]\nrole_arn = arn\n", "assumes a role"},
		{"", "[default]\nstray-key-material\n", "not a readable AWS settings file"},
		{"AWS_ENDPOINT_URL=localhost:9000", "", "not a server's address"},
		{"AWS_ENDPOINT_URL=http://localhost:9000/bucket", "", "not a server's address"},
		{"AWS_CA_BUNDLE=missing.pem AWS_ENDPOINT_URL=https://localhost:9000", "", "check AWS_CA_BUNDLE"},
	} {
		setAWS(t, "AWS_EC2_METADATA_DISABLED=true "+c.variables, c.config, "")
		if _, err := openBucket("s3://logs", 0); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "stray") {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
