package remote

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"gopkg.in/ini.v1"
)

// awsSettings are what the AWS variables and shared files say.
type awsSettings struct {
	endpoint         *url.URL
	region, caBundle string
	source           credentialSource
}

// A credentialSource is a link of the AWS credential chain, named for messages.
type credentialSource string

const (
	fromEnvironment credentialSource = "AWS_ACCESS_KEY_ID"
	fromWebIdentity credentialSource = "AWS_WEB_IDENTITY_TOKEN_FILE"
	fromProfile     credentialSource = "the AWS profile"
	fromContainer   credentialSource = "the container's role"
	fromInstance    credentialSource = "the instance's role"
	fromNowhere     credentialSource = ""
)

// loadAWS reads the environment and the shared files, and connects nowhere.
func loadAWS() (awsSettings, error) {
	p, err := loadProfile()
	if err != nil {
		return awsSettings{}, err
	}
	s := awsSettings{
		region:   cmp.Or(env("AWS_REGION"), env("AWS_DEFAULT_REGION"), p.keys["region"]),
		caBundle: cmp.Or(env("AWS_CA_BUNDLE"), p.keys["ca_bundle"]),
	}
	if s.source, err = chooseSource(p); err != nil {
		return s, err
	}
	// minio-go turns the default into the host of the bucket's region.
	endpoint := cmp.Or(env("AWS_ENDPOINT_URL_S3"), env("AWS_ENDPOINT_URL"), p.s3Endpoint, p.keys["endpoint_url"], "https://s3.amazonaws.com")
	s.endpoint, err = url.Parse(endpoint)
	if err != nil || s.endpoint.Host == "" || strings.Trim(s.endpoint.Path, "/") != "" || s.endpoint.User != nil ||
		s.endpoint.Scheme != "http" && s.endpoint.Scheme != "https" {
		return s, fmt.Errorf("the S3 endpoint %q is not a server's address; set AWS_ENDPOINT_URL to one such as https://s3.example.com:9000", endpoint)
	}
	return s, nil
}

func env(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// chooseSource returns the first link of the chain that is set up. If that one
// then fails, so does the request: trying the next would act as someone else.
func chooseSource(p profile) (credentialSource, error) {
	switch {
	case env("AWS_ACCESS_KEY_ID") != "" && env("AWS_SECRET_ACCESS_KEY") != "":
		return fromEnvironment, nil
	case env("AWS_ACCESS_KEY_ID") != "" || env("AWS_SECRET_ACCESS_KEY") != "":
		return "", errors.New("only one of AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY is set; set both or neither")
	case env("AWS_WEB_IDENTITY_TOKEN_FILE") != "":
		return fromWebIdentity, nil
	case !p.found && p.name != defaultProfile:
		return "", fmt.Errorf("the AWS profile %q does not exist; check AWS_PROFILE", p.name)
	case p.keys["role_arn"] != "":
		return "", fmt.Errorf(`the AWS profile %q assumes a role, which pleat cannot; first run: eval "$(aws configure export-credentials --format env)"`, p.name)
	case cmp.Or(p.keys["aws_access_key_id"], p.keys["sso_session"], p.keys["sso_start_url"], p.keys["credential_process"]) != "":
		return fromProfile, nil
	case cmp.Or(env("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"), env("AWS_CONTAINER_CREDENTIALS_FULL_URI")) != "":
		return fromContainer, nil
	case !strings.EqualFold(env("AWS_EC2_METADATA_DISABLED"), "true"):
		return fromInstance, nil
	}
	return fromNowhere, nil
}

// metadataTimeout is the AWS SDKs' default. Off EC2, nothing answers at all.
const metadataTimeout = time.Second

func (s credentialSource) credentials() *credentials.Credentials {
	switch s {
	case fromEnvironment:
		return credentials.NewStaticV4(env("AWS_ACCESS_KEY_ID"), env("AWS_SECRET_ACCESS_KEY"), env("AWS_SESSION_TOKEN"))
	case fromProfile:
		return credentials.NewFileAWSCredentials("", "")
	case fromWebIdentity, fromContainer:
		return credentials.NewIAM("") // it tells the two apart by the same variables
	case fromInstance:
		return credentials.New(&instanceRole{IAM: credentials.IAM{
			Endpoint: strings.TrimSuffix(env("AWS_EC2_METADATA_SERVICE_ENDPOINT"), "/"),
			Client:   &http.Client{Timeout: metadataTimeout, Transport: &http.Transport{}}, // never through a proxy
		}})
	}
	return credentials.NewStaticV4("", "", "")
}

// An instanceRole that is not there gives unsigned requests, which a public
// bucket takes. It is asked once, or every request off EC2 would wait for it.
type instanceRole struct {
	credentials.IAM
	found, absent bool
}

func (r *instanceRole) RetrieveWithCredContext(cc *credentials.CredContext) (credentials.Value, error) {
	keys, err := r.IAM.RetrieveWithCredContext(cc)
	if r.found = r.found || err == nil; !r.found {
		r.absent = true
		return credentials.Value{SignerType: credentials.SignatureAnonymous}, nil
	}
	return keys, err
}

func (r *instanceRole) IsExpired() bool { return !r.absent && r.IAM.IsExpired() }

func (s awsSettings) newClient() (*minio.Client, error) {
	secure := s.endpoint.Scheme == "https"
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, err
	}
	transport.ResponseHeaderTimeout, transport.TLSHandshakeTimeout = 0, 0 // the watchdog is the one time limit
	if secure && s.caBundle != "" {
		transport.TLSClientConfig.RootCAs = x509.NewCertPool()
		if pem, err := os.ReadFile(s.caBundle); err != nil || !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("no certificate can be read from %s; check AWS_CA_BUNDLE", s.caBundle)
		}
	}
	const tries = 3 // as in the AWS SDKs; minio-go's ten take seconds to report a server that is down
	return minio.New(s.endpoint.Host, &minio.Options{
		Creds: s.source.credentials(), Secure: secure, Region: s.region, Transport: transport, MaxRetries: tries,
	})
}

// A profile is one section of the shared config and credentials files, merged.
type profile struct {
	name       string
	found      bool
	keys       map[string]string
	s3Endpoint string // from the services section that it names
}

const defaultProfile = "default"

func loadProfile() (profile, error) {
	p := profile{name: cmp.Or(env("AWS_PROFILE"), defaultProfile), keys: map[string]string{}}
	config, err := loadSharedFile("AWS_CONFIG_FILE", "config")
	if err != nil {
		return p, err
	}
	secrets, err := loadSharedFile("AWS_SHARED_CREDENTIALS_FILE", "credentials")
	if err != nil {
		return p, err
	}
	if p.name == defaultProfile {
		p.merge(config, defaultProfile)
	}
	p.merge(config, "profile "+p.name)
	p.merge(secrets, p.name)
	for _, line := range config.Section("services " + p.keys["services"]).Key("s3").NestedValues() {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "endpoint_url" {
			p.s3Endpoint = strings.TrimSpace(value)
		}
	}
	return p, nil
}

func (p *profile) merge(file *ini.File, name string) {
	if section, err := file.GetSection(name); err == nil {
		p.found = true
		for _, key := range section.Keys() {
			p.keys[key.Name()] = key.Value()
		}
	}
}

func loadSharedFile(variable, name string) (*ini.File, error) {
	path := env(variable)
	if path == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return ini.Empty(), nil
		}
		path = filepath.Join(home, ".aws", name)
	}
	file, err := ini.LoadSources(ini.LoadOptions{Loose: true, AllowNestedValues: true, InsensitiveKeys: true}, path)
	if err != nil {
		// Not the parser's message, which quotes the line, and that may be a key.
		return nil, fmt.Errorf("%s is not a readable AWS settings file; check it with: aws configure list", path)
	}
	return file, nil
}
