// Package settings resolves pleat's settings once: the environment, then the
// project's file, then the user's, then the default. A bad value is reported
// and skipped, so that it never stops a command.
package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/fold"
)

// Settings are the values in force.
type Settings struct {
	Threshold, ReadThreshold fold.Tokens
	Mode                     fold.Mode
	// FoldOff is set when every output is to be shown whole, and LeaveAlone lists the commands whose output is.
	FoldOff    bool
	LeaveAlone []string
	// LiveDelay is how long a command runs before anything is printed of it.
	LiveDelay time.Duration

	StashDir                       string
	StashLimits                    cas.Limits
	MaxStdoutBytes, MaxStderrBytes int64

	LazyIndex           bool
	ModelDir, WordModel string
	EmbedModel          string
	OllamaHost          string
	EmbedAllowRemote    bool
	EmbedTimeout        time.Duration
	SearchTimeout       time.Duration

	Session    string
	SessionTTL time.Duration

	Remote        string
	RemoteTimeout time.Duration

	RedactPatterns, RedactAllow []string

	// ConfigDir is the user's folder for pleat, and ProjectDir the nearest
	// .pleat at or above the current folder that holds settings or compactors.
	// Either may be "".
	ConfigDir, ProjectDir string

	// Values lists each setting with where it came from, and Problems what was skipped.
	Values   []Value
	Problems []error
}

// A Value is one setting, for display.
type Value struct {
	Key    string `json:"key"`
	Env    string `json:"env,omitempty"`
	Text   string `json:"value"`
	Origin string `json:"origin"`
}

const (
	fileName    = "config.toml"
	byDefault   = "default"
	rulesFolder = "compactors"
)

// Load resolves the settings of this process.
func Load() *Settings {
	s := &Settings{ConfigDir: configDir(), ProjectDir: projectDir()}
	table := s.table()
	user := s.readFile(s.ConfigDir, table, false)
	project := s.readFile(s.ProjectDir, table, true)
	for _, row := range table {
		s.resolve(row, []entry{
			{strings.TrimSpace(os.Getenv(row.env)), row.env},
			project[row.key],
			user[row.key],
		})
	}
	for _, list := range []struct {
		key    string
		values []string
	}{{"redact.patterns", s.RedactPatterns}, {"redact.allow", s.RedactAllow}} {
		value := Value{Key: list.key, Origin: byDefault}
		if len(list.values) > 0 {
			// Not the entries: a pattern may well spell out the secret that it masks.
			value.Text, value.Origin = fmt.Sprintf("%d listed", len(list.values)), s.UserFile()
		}
		s.Values = append(s.Values, value)
	}
	return s
}

// An entry is a setting as somebody wrote it.
type entry struct{ text, origin string }

func (s *Settings) resolve(row setting, entries []entry) {
	for _, e := range entries {
		if e.text == "" {
			continue
		}
		err := row.set(e.text)
		if err == nil {
			s.Values = append(s.Values, Value{row.key, row.env, e.text, e.origin})
			return
		}
		where := e.origin
		if where != row.env {
			where = row.key + " in " + where
		}
		s.Problems = append(s.Problems, fmt.Errorf("ignoring %s: %w", where, err))
	}
	text := row.fallback()
	if text != "" {
		_ = row.set(text) // a test parses every default
	}
	s.Values = append(s.Values, Value{row.key, row.env, text, byDefault})
}

// ChosenThresholds returns the two thresholds, or 0 for one that nobody has set.
func (s *Settings) ChosenThresholds() (command, read fold.Tokens) {
	chosen := func(key string, threshold fold.Tokens) fold.Tokens {
		if slices.ContainsFunc(s.Values, func(v Value) bool { return v.Key == key && v.Origin != byDefault }) {
			return threshold
		}
		return 0
	}
	return chosen("disclose_threshold", s.Threshold), chosen("read_disclose_threshold", s.ReadThreshold)
}

// UserFile returns where the user's config.toml belongs.
func (s *Settings) UserFile() string { return filepath.Join(s.ConfigDir, fileName) }

// RuleDirs returns the folders of TOML compactors, the user's and then the project's.
func (s *Settings) RuleDirs() []string {
	var dirs []string
	for _, dir := range []string{s.ConfigDir, s.ProjectDir} {
		if dir != "" {
			dirs = append(dirs, filepath.Join(dir, rulesFolder))
		}
	}
	return dirs
}

func configDir() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "pleat")
}

// projectDir passes over a .pleat that holds only evidence, which a capture
// makes wherever it runs.
func projectDir() string {
	for _, dir := range PleatDirs() {
		for _, name := range []string{fileName, rulesFolder} {
			if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
				return dir
			}
		}
	}
	return ""
}

// PleatDirs returns each .pleat at or above the current folder, the nearest
// first. It looks no higher than the root of a repository.
func PleatDirs() (dirs []string) {
	dir, err := os.Getwd()
	for err == nil {
		if info, err := os.Stat(filepath.Join(dir, ".pleat")); err == nil && info.IsDir() {
			dirs = append(dirs, filepath.Join(dir, ".pleat"))
		}
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil || filepath.Dir(dir) == dir {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dirs
}
