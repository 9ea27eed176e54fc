package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pleat/pleat/internal/text/render"
)

// readFile returns the entries of dir's config.toml by key, and takes the
// user's redaction lists from it.
func (s *Settings) readFile(dir string, table []setting, project bool) map[string]entry {
	if dir == "" {
		return nil
	}
	path := filepath.Join(dir, fileName)
	values, text, err := decodeFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil
	case err != nil && project:
		s.Problems = append(s.Problems, fmt.Errorf("ignoring %w; fix the file", err))
		return nil
	case err != nil:
		if s.salvageRedaction(text); len(s.RedactPatterns) > 0 {
			err = fmt.Errorf("all but %s in %w", render.Counted(len(s.RedactPatterns), "redaction patterns"), err)
		}
		s.Problems = append(s.Problems, RedactionProblem{fmt.Errorf("ignoring %w; fix the file", err)})
		return nil
	}
	problems := len(s.Problems)
	entries := map[string]entry{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		// PLEAT_STASH_TTL and stash-ttl both mean stash_ttl.
		key := strings.TrimPrefix(strings.ReplaceAll(strings.ToLower(name), "-", "_"), "pleat_")
		row := slices.IndexFunc(table, func(row setting) bool { return row.key == key })
		var err error
		switch {
		case row < 0 && key != "redact":
			err = errors.New("there is no such setting; pleat config lists them")
		case project && (row < 0 || !table[row].inProject):
			err = errors.New("a project may set only thresholds, the read mode, fold and leave_alone; move it to your own config.toml")
		case row < 0:
			err = s.readRedaction(values[name])
		default:
			entries[key] = entry{textOf(values[name]), path}
		}
		if err != nil {
			err = fmt.Errorf("ignoring %s in %s: %w", name, path, err)
			if key == "redact" && !project {
				err = RedactionProblem{err}
			}
			s.Problems = append(s.Problems, err)
		}
	}
	// Valid TOML can have the patterns under a misspelt name, or under none.
	if !project && len(s.Problems) > problems && len(s.RedactPatterns) == 0 {
		allowed := s.RedactAllow
		s.salvageRedaction(text)
		if s.RedactAllow = allowed; len(s.RedactPatterns) > 0 {
			s.Problems = append(s.Problems, RedactionProblem{fmt.Errorf("the redaction patterns in %s apply, but are misplaced; write them as patterns under [redact]", path)})
		}
	}
	return entries
}

// textOf spells a value as the environment would.
func textOf(value any) string {
	list, isList := value.([]any)
	if !isList {
		return strings.TrimSpace(fmt.Sprint(value))
	}
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = textOf(item)
	}
	return strings.Join(items, ", ")
}

// decodeFile also returns the file's text, as far as it could be read.
func decodeFile(path string) (values map[string]any, text string, _ error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, "", err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return nil, "", fmt.Errorf("%s: %w", path, err)
	}
	if err = toml.Unmarshal(data, &values); err == nil {
		return values, string(data), nil
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		path = fmt.Sprintf("%s:%d", path, line)
	}
	return nil, string(data), fmt.Errorf("%s: %w", path, err)
}

// readRedaction takes every list that it can, even after a bad one: a typing
// error must not cost the user the other patterns.
func (s *Settings) readRedaction(value any) (err error) {
	misshapen := errors.New("[redact] takes only patterns and allow, each a list of strings")
	section, ok := value.(map[string]any)
	if !ok {
		return misshapen
	}
	targets := map[string]*[]string{"patterns": &s.RedactPatterns, "allow": &s.RedactAllow}
	for key, value := range section {
		list, isList := value.([]any)
		if !isList {
			list = []any{value}
		}
		for _, item := range list {
			text, isText := item.(string)
			if target := targets[strings.ToLower(key)]; target != nil && isText {
				*target = append(*target, text)
			} else {
				err = misshapen
			}
		}
	}
	return err
}
