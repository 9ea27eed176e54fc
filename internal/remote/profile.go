package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/config"
	"gopkg.in/ini.v1"
)

// A profile is the chosen section of the shared config and credentials files.
type profile struct {
	config.SharedConfig
	name    string
	found   bool
	sources []any // the environment and the profile, as the SDK's clients take them

	files                       config.LoadSharedConfigOptions // for the SDK, which takes only paths
	temporary                   []string                       // those of them that close deletes
	configFile, credentialsFile *ini.File                      // for what the SDK misreads or leaves out
}

// load fills an empty profile, which must be closed even if that fails.
func (p *profile) load() error {
	p.name = cmp.Or(env("AWS_PROFILE"), env("AWS_DEFAULT_PROFILE"), config.DefaultSharedConfigProfile)
	variables, err := config.NewEnvConfig()
	if err != nil {
		return fmt.Errorf("an AWS variable is wrong: %s; correct or unset it", oneLine(err.Error()))
	}
	if p.configFile, err = p.open(cmp.Or(env("AWS_CONFIG_FILE"), config.DefaultSharedConfigFilename()), &p.files.ConfigFiles); err != nil {
		return err
	}
	if p.credentialsFile, err = p.open(cmp.Or(env("AWS_SHARED_CREDENTIALS_FILE"), config.DefaultSharedCredentialsFilename()), &p.files.CredentialsFiles); err != nil {
		return err
	}
	p.SharedConfig, err = p.resolve()
	p.found, p.sources = err == nil, []any{variables, p.SharedConfig}
	if role, ok := errors.AsType[config.SharedConfigAssumeRoleError](err); ok {
		return fmt.Errorf("the AWS profile %q takes its role from %q, which is missing or has no credentials; check source_profile", p.name, role.Profile)
	}
	if err != nil && !errors.As(err, new(config.SharedConfigProfileNotExistError)) {
		return p.unusable(err)
	}
	return nil
}

func (p *profile) resolve() (config.SharedConfig, error) {
	read := func() (config.SharedConfig, error) {
		return config.LoadSharedConfigProfile(context.Background(), p.name, func(o *config.LoadSharedConfigOptions) { *o = p.files })
	}
	shared, err := read()
	role, ok := errors.AsType[config.SharedConfigAssumeRoleError](err)
	if !ok || p.key(role.Profile, "login_session").Value() == "" {
		return shared, err
	}
	// The SDK's check of a role's source forgets "aws login". This line passes
	// it, and never runs, because the session goes first.
	if err := p.addTemporary(fmt.Appendf(nil, "[%s]\ncredential_process = unused\n", role.Profile), &p.files.CredentialsFiles); err != nil {
		return shared, err
	}
	return read()
}

func (p *profile) unusable(cause error) error {
	return fmt.Errorf("the AWS settings of the profile %q cannot be used: %s; check them with: aws configure list", p.name, oneLine(cause.Error()))
}

// endpoint returns the address that the user has set for a service, if any. The
// SDK's own choice goes wrong when a variable is set but empty, and passes over
// the general settings when it assumes a role.
func (p *profile) endpoint(service string) string {
	if ignore, _, _ := config.GetIgnoreConfiguredEndpoints(context.Background(), p.sources); ignore {
		return ""
	}
	return cmp.Or(env("AWS_ENDPOINT_URL_"+strings.ToUpper(service)), env("AWS_ENDPOINT_URL"),
		p.Services.ServiceValues[service]["endpoint_url"], p.BaseEndpoint, p.key(p.name, "endpoint_url").Value())
}

// addressingStyle is a setting of the AWS CLI that the SDK does not read.
func (p *profile) addressingStyle() string {
	for _, line := range p.key(p.name, "s3").NestedValues() {
		if key, value, _ := strings.Cut(line, "="); strings.EqualFold(strings.TrimSpace(key), "addressing_style") {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// processCommand returns the credential_process that the profile's roles start
// from, as it is written. The SDK strips its first and last quote, even from
// "/my tools/keys" --for "a b".
func (p *profile) processCommand() string {
	first := &p.SharedConfig
	for first.Source != nil {
		first = first.Source
	}
	return p.key(first.Profile, "credential_process").Value()
}

// key returns a setting of any profile, which is empty if it is not there.
func (p *profile) key(profile, name string) *ini.Key {
	key := cmp.Or(findKey(p.credentialsFile, profile, name), findKey(p.configFile, "profile "+profile, name))
	if profile == config.DefaultSharedConfigProfile {
		key = cmp.Or(key, findKey(p.configFile, profile, name))
	}
	return cmp.Or(key, new(ini.Key))
}

func findKey(file *ini.File, section, name string) *ini.Key {
	for _, s := range file.Sections() {
		if slices.Equal(strings.Fields(s.Name()), strings.Fields(section)) && s.HasKey(name) {
			return s.Key(name)
		}
	}
	return nil
}

// open parses a shared file and adds it to paths. It refuses one that is
// unreadable or garbled, which the SDK would skip, and then act as someone else.
func (p *profile) open(path string, paths *[]string) (file *ini.File, _ error) {
	text, err := os.ReadFile(path)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		file, err = ini.LoadSources(ini.LoadOptions{
			AllowNestedValues: true, InsensitiveKeys: true, PreserveSurroundedQuote: true,
			SpaceBeforeInlineComment: true, IgnoreContinuation: true,
			ChildSectionDelimiter: "\n", // the profile a.b inherits nothing from a
		}, text)
	}
	if err != nil {
		// Not the parser's message, which quotes the line, and that may be a key.
		return nil, fmt.Errorf("%s is not a readable AWS settings file; check it with: aws configure list", path)
	}
	// The SDK loses the first section of a file that starts with a byte order mark.
	if text, marked := bytes.CutPrefix(text, []byte("\ufeff")); !marked {
		*paths = append(*paths, path)
	} else if err := p.addTemporary(text, paths); err != nil {
		return nil, fmt.Errorf("%s starts with a byte order mark; save it without one", path)
	}
	return file, nil
}

// addTemporary adds a private file to paths, which lasts until close.
func (p *profile) addTemporary(text []byte, paths *[]string) error {
	file, err := os.CreateTemp("", "pleat-aws-")
	if err != nil {
		return err
	}
	*paths, p.temporary = append(*paths, file.Name()), append(p.temporary, file.Name())
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}

func (p *profile) close() {
	for _, path := range p.temporary {
		_ = os.Remove(path)
	}
}
