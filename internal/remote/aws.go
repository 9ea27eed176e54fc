package remote

import (
	"cmp"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// awsSettings are what the AWS variables and shared files say.
type awsSettings struct {
	region   string // empty if the bucket has to tell
	server   server
	identity *identity
	client   *s3.Client
}

// firstRegion is where requests go until a bucket has named its own.
const firstRegion = "us-east-1"

// loadAWS reads the environment and the shared files, and connects nowhere.
func loadAWS() (awsSettings, error) {
	p := new(profile)
	defer p.close()
	if err := p.load(); err != nil {
		return awsSettings{}, err
	}
	s := awsSettings{region: cmp.Or(env("AWS_REGION"), env("AWS_DEFAULT_REGION"), p.Region)}
	if s.region != "" && !smithyhttp.ValidHostLabel(s.region) {
		return s, fmt.Errorf("%q is not the name of a region; set AWS_REGION to one such as eu-west-1", s.region)
	}
	client, err := newHTTPClient(cmp.Or(env("AWS_CA_BUNDLE"), p.CustomCABundle))
	if err != nil {
		return s, err
	}
	base := aws.Config{Region: cmp.Or(s.region, firstRegion), ConfigSources: p.sources, HTTPClient: client, Retryer: newRetryer}
	if s.identity, err = loadIdentity(p, base); err != nil {
		return s, err
	}
	if s.server, err = chooseServer(p); err != nil {
		return s, err
	}
	s.client = s3.NewFromConfig(base, s.server.apply, plainRequests)
	return s, nil
}

// env drops the spaces and line ends that a pasted value brings along.
func env(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// A server is where requests go.
type server struct {
	endpoint     *url.URL // nil for Amazon's
	bucketInPath bool     // and not in the host
}

func chooseServer(p *profile) (server, error) {
	style := strings.ToLower(cmp.Or(p.addressingStyle(), "auto"))
	if !slices.Contains([]string{"auto", "path", "virtual"}, style) {
		return server{}, fmt.Errorf("the AWS profile %q has the addressing_style %q; write auto, path or virtual", p.name, style)
	}
	text := p.endpoint("s3")
	if text == "" {
		return server{bucketInPath: style == "path"}, nil
	}
	endpoint, err := url.Parse(text)
	if err != nil || !isServer(endpoint) {
		if at := strings.LastIndex(text, "@"); at >= 0 {
			text = "…" + text[at:] // a password may come before it
		}
		return server{}, fmt.Errorf("the S3 endpoint %q is not a server's address; set AWS_ENDPOINT_URL to one such as https://s3.example.com:9000", text)
	}
	if style == "auto" {
		return server{endpoint, !wantsBucketInHost(endpoint.Hostname())}, nil
	}
	return server{endpoint, style == "path"}, nil
}

func (s server) String() string {
	if s.endpoint == nil {
		return "Amazon S3"
	}
	return s.endpoint.Host
}

func (s server) apply(o *s3.Options) {
	o.BaseEndpoint, o.UsePathStyle = nil, s.bucketInPath
	if s.endpoint != nil {
		o.BaseEndpoint = new(s.endpoint.String())
		// These choose among Amazon's servers, and the SDK refuses them beside a named one.
		o.EndpointOptions.UseDualStackEndpoint, o.EndpointOptions.UseFIPSEndpoint = aws.DualStackEndpointStateDisabled, aws.FIPSEndpointStateDisabled
	}
}

func isServer(u *url.URL) bool {
	isWeb := u.Scheme == "http" || u.Scheme == "https"
	return isWeb && u.Host != "" && u.User == nil && u.RawQuery == "" && u.Fragment == ""
}

// wantsBucketInHost is true of Amazon, where only such a name leads to the
// bucket's region, and of Alibaba Cloud, which takes nothing else.
func wantsBucketInHost(host string) bool {
	return slices.ContainsFunc([]string{".amazonaws.com", ".amazonaws.com.cn", ".aliyuncs.com"}, func(domain string) bool {
		return strings.HasSuffix(strings.ToLower(host), domain)
	})
}

// plainRequests leaves out what servers other than Amazon's refuse: the newer
// checksums, which a blob's hash makes needless, and a signed Accept-Encoding,
// which Google's proxies rewrite.
func plainRequests(o *s3.Options) {
	o.RequestChecksumCalculation, o.ResponseChecksumValidation = aws.RequestChecksumCalculationWhenRequired, aws.ResponseChecksumValidationWhenRequired
	o.APIOptions = append(o.APIOptions, func(stack *middleware.Stack) error {
		_, _ = stack.Finalize.Remove("DisableAcceptEncodingGzip") // not every request has it
		return nil
	})
}

func newHTTPClient(caBundle string) (*awshttp.BuildableClient, error) {
	var authorities *x509.CertPool // nil means the system's
	if caBundle != "" {
		authorities = x509.NewCertPool()
		if pem, err := os.ReadFile(caBundle); err != nil || !authorities.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("no certificate can be read from %s; check AWS_CA_BUNDLE", caBundle)
		}
	}
	return awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) {
		t.TLSClientConfig.RootCAs = authorities
		t.TLSHandshakeTimeout = 0 // the watchdog is the one time limit
		t.DisableCompression = true
	}), nil
}

// newRetryer makes the SDK's three tries, but its pauses would take seconds to report a server that is down.
func newRetryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.Backoff = retry.BackoffDelayerFunc(func(try int, _ error) (time.Duration, error) {
			return time.Duration(try) * 200 * time.Millisecond, nil
		})
	})
}
