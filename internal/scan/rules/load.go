package rules

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A project's rules arrive with a clone and are read for every command.
const (
	maxFiles     = 100
	maxFileBytes = 64 << 10
)

// A fault is a mistake at one line of a rule.
type fault struct {
	line int
	what string
}

func (f fault) Error() string { return f.what }

// LoadDir reads the rules in dir, which need not exist, and reports each file that it skips.
func LoadDir(dir string) (loaded []*Rule, problems []error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, []error{fmt.Errorf("skipping a folder of compactors: %w", err)}
	}
	for _, entry := range entries {
		if !strings.EqualFold(filepath.Ext(entry.Name()), ".toml") || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if len(loaded)+len(problems) == maxFiles {
			return loaded, append(problems, fmt.Errorf("%s has more than %d compactors; skipping the rest", dir, maxFiles))
		}
		if rule, err := LoadFile(filepath.Join(dir, entry.Name())); err != nil {
			problems = append(problems, fmt.Errorf("%w; skipping this compactor", err))
		} else {
			loaded = append(loaded, rule)
		}
	}
	return loaded, problems
}

// LoadFile reads and checks one rule. An error starts with the file and line.
func LoadFile(path string) (*Rule, error) {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if !isPlain(name, "-_.") {
		return nil, fmt.Errorf("%q: the name of a compactor takes up to %d letters, digits and -_. only", path, maxLabel)
	}
	data, err := readSmall(path)
	if err != nil {
		return nil, err
	}
	rule, err := Parse(name, data)
	if err == nil {
		rule.Path, err = path, Check(rule, data)
	}
	if f := (fault{}); errors.As(err, &f) {
		return nil, fmt.Errorf("%s:%d: %w", path, f.line, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rule, nil
}

func readSmall(path string) ([]byte, error) {
	// Opening a named pipe would wait for ever.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s: a compactor must be a regular file of at most %d KiB", path, maxFileBytes>>10)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(transform.NewReader(io.LimitReader(file, maxFileBytes), unicode.BOMOverride(transform.Nop)))
}

// Parse decodes a rule. Only one that has passed [Check] is safe to apply.
func Parse(name string, data []byte) (*Rule, error) {
	rule := &Rule{Name: name}
	err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(rule)
	if unknown := (*toml.StrictMissingError)(nil); errors.As(err, &unknown) {
		line, _ := unknown.Errors[0].Position()
		return nil, fault{line, fmt.Sprintf("unknown key %.60q", strings.Join(unknown.Errors[0].Key(), "."))}
	}
	if bad := (*toml.DecodeError)(nil); errors.As(err, &bad) {
		line, _ := bad.Position()
		what := strings.TrimPrefix(bad.Error(), "toml: ")
		if strings.HasPrefix(what, "cannot ") && len(bad.Key()) > 0 { // the library names our Go types
			what = fmt.Sprintf("%.60q has a value of the wrong type", strings.Join(bad.Key(), "."))
		}
		return nil, fault{line, what}
	}
	rule.commands, rule.excepted = rule.Command.calls(), rule.Except.calls()
	return rule, err
}
