package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/credentials/endpointcreds"
	"github.com/aws/aws-sdk-go-v2/credentials/logincreds"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/aws-sdk-go-v2/credentials/ssocreds"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"
	"github.com/kballard/go-shellquote"
)

// An identity is the first link of the AWS credential chain that is set up. If
// that one then fails, so does the request: trying the next would act as someone else.
type identity struct {
	provider aws.CredentialsProvider // nil if requests are unsigned
	source   string                  // its name in messages
	advice   string                  // the next move when it fails
	// An optional provider that fails at first leaves requests unsigned, which a
	// public bucket takes. It is tried once, or every request off EC2 would wait for it.
	optional bool
	tried    sync.Once
}

// keys returns empty credentials for a request that is to be unsigned.
func (id *identity) keys(ctx context.Context) (aws.Credentials, error) {
	if id.optional {
		id.tried.Do(func() {
			// A request that timed out says nothing about the provider.
			if _, err := id.provider.Retrieve(context.WithoutCancel(ctx)); err != nil {
				id.provider = nil
			}
		})
	}
	if id.provider == nil {
		return aws.Credentials{}, nil
	}
	return id.provider.Retrieve(ctx)
}

func loadIdentity(p *profile, base aws.Config) (*identity, error) {
	key, secret := env("AWS_ACCESS_KEY_ID"), env("AWS_SECRET_ACCESS_KEY")
	switch {
	case key != "" && secret != "":
		return &identity{source: "AWS_ACCESS_KEY_ID", provider: credentials.NewStaticCredentialsProvider(key, secret, env("AWS_SESSION_TOKEN"))}, nil
	case key != "" || secret != "":
		return nil, errors.New("only one of AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY is set; set both or neither")
	case (p.key(p.name, "aws_access_key_id").Value() == "") != (p.key(p.name, "aws_secret_access_key").Value() == ""):
		return nil, fmt.Errorf("the AWS profile %q has only one of aws_access_key_id and aws_secret_access_key; set both or neither", p.name)
	case !p.found && p.name != config.DefaultSharedConfigProfile:
		return nil, fmt.Errorf("the AWS profile %q does not exist; check AWS_PROFILE and AWS_DEFAULT_PROFILE", p.name)
	}
	provider, err := loadChain(p, base)
	if errors.As(err, new(config.AssumeRoleTokenProviderNotSetError)) {
		return nil, fmt.Errorf(`the AWS profile %q needs an MFA code, which pleat cannot ask for; first run: eval "$(aws configure export-credentials --format env)"`, p.name)
	} else if err != nil {
		return nil, p.unusable(err)
	}
	id := &identity{provider: provider, source: "the AWS profile", advice: "renew them, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"}
	switch {
	case env(webIdentityVariable) != "":
		id.source = webIdentityVariable
	case provides[*ssocreds.Provider](provider):
		id.advice = "run: aws sso login"
	case provides[*logincreds.Provider](provider):
		id.advice = "run: aws login"
	case provides[*endpointcreds.Provider](provider):
		id.source = "the container's role"
	case provides[*ec2rolecreds.Provider](provider):
		id.source, id.optional = "the instance's role", true
	}
	return id, nil
}

const webIdentityVariable = "AWS_WEB_IDENTITY_TOKEN_FILE"

func provides[P aws.CredentialsProvider](provider aws.CredentialsProvider) bool {
	return aws.IsCredentialsProvider(provider, *new(P))
}

// loadChain lets the SDK choose a provider.
func loadChain(p *profile, base aws.Config) (aws.CredentialsProvider, error) {
	process := aws.NewCredentialsCache(processcreds.NewProviderCommand(credentialProcess(p.processCommand()),
		func(o *processcreds.Options) { o.Timeout = -1 })) // the watchdog is the one time limit
	withOurProcess := func(provider aws.CredentialsProvider) aws.CredentialsProvider {
		if provides[*processcreds.Provider](provider) {
			return process
		}
		return provider
	}
	adjustSTS := func(o *sts.Options) {
		o.Credentials, o.BaseEndpoint = withOurProcess(o.Credentials), nil
		if endpoint := p.endpoint("sts"); endpoint != "" {
			o.BaseEndpoint = &endpoint
		}
	}
	loaded, err := config.LoadDefaultConfig(context.Background(), func(o *config.LoadOptions) error {
		o.Region, o.HTTPClient, o.Retryer, o.Logger = base.Region, base.HTTPClient, base.Retryer, logging.Nop{}
		o.SharedConfigFiles, o.SharedCredentialsFiles = p.files.ConfigFiles, p.files.CredentialsFiles
		if p.found && env(webIdentityVariable) == "" { // a profile named here would go before that variable
			o.SharedConfigProfile = p.name
		}
		o.DefaultsModeOptions.Mode = aws.DefaultsModeLegacy // "auto" would ask the metadata service right now
		o.EC2RoleCredentialOptions = func(o *ec2rolecreds.Options) { o.Client = newMetadataClient(base) }
		o.WebIdentityRoleCredentialOptions = func(o *stscreds.WebIdentityRoleOptions) { o.Client = sts.NewFromConfig(base, adjustSTS) }
		o.AssumeRoleCredentialOptions = func(o *stscreds.AssumeRoleOptions) {
			if client, ok := o.Client.(*sts.Client); ok {
				o.Client = sts.New(client.Options(), adjustSTS)
			}
		}
		return nil
	})
	return withOurProcess(loaded.Credentials), err
}

// metadataTimeout is the AWS CLI's default. Off EC2, nothing answers at all.
const metadataTimeout = time.Second

func newMetadataClient(base aws.Config) *imds.Client {
	return imds.NewFromConfig(base, func(o *imds.Options) {
		o.HTTPClient = &http.Client{Timeout: metadataTimeout, Transport: &http.Transport{}} // never through a proxy
		o.Retryer = aws.NopRetryer{}
		if strings.EqualFold(env("AWS_EC2_METADATA_DISABLED"), "true") {
			o.ClientEnableState = imds.ClientDisabled
		}
	})
}

// A credentialProcess runs as it does under the AWS CLI, with no shell. The SDK
// would also hand it our stdin, which may be an MCP session, and our stderr,
// where nothing would mask what it prints.
type credentialProcess string

func (c credentialProcess) NewCommand(ctx context.Context) (*exec.Cmd, error) {
	words, err := splitCommand(string(c))
	if err == nil && len(words) == 1 {
		if _, missing := exec.LookPath(words[0]); missing != nil && strings.Contains(words[0], " ") {
			words, err = splitCommand(words[0]) // the quotes were around the whole command
		}
	}
	if err != nil || len(words) == 0 {
		return nil, errors.New("its credential_process is empty or has an unclosed quote")
	}
	return exec.CommandContext(ctx, words[0], words[1:]...), nil
}

func splitCommand(command string) ([]string, error) {
	if runtime.GOOS == "windows" {
		command = strings.ReplaceAll(command, `\`, `\\`) // there it separates folders
	}
	return shellquote.Split(command)
}
