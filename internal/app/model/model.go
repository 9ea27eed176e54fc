// Package model keeps the word vectors that the user has pulled. [Shelf.Pull]
// is the only thing in pleat that downloads a model.
package model

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/internal/ask/words"
)

// Default is the model that is pulled when none is named, and with which the weights were chosen.
const Default Name = "sentence-transformers/all-MiniLM-L6-v2"

// A Name is a model's name on the hub: OWNER/MODEL, or MODEL alone.
type Name string

func isNameRune(r rune) bool {
	return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9' || strings.ContainsRune("-_.", r)
}

// ParseName follows the hub's rules, which also make a name safe in a path and a URL.
func ParseName(text string) (Name, error) {
	const longest = 96
	parts := strings.Split(strings.TrimSpace(text), "/")
	invalid := func(part string) bool {
		return part == "" || len(part) > longest || strings.Trim(part, "-.") != part || strings.Contains(part, "--") ||
			strings.Contains(part, "..") || strings.ContainsFunc(part, func(r rune) bool { return !isNameRune(r) })
	}
	if len(parts) > 2 || slices.ContainsFunc(parts, invalid) {
		return "", fmt.Errorf("%.120q is not a model's name; write one like %s, or give a folder with --from", text, Default)
	}
	return Name(strings.Join(parts, "/")), nil
}

// flat is the name as one element of a path, as the hub's own cache writes it.
func (n Name) flat() string { return strings.ReplaceAll(string(n), "/", "--") }

// answersTo reports whether text names n, with or without its owner.
func (n Name) answersTo(text string) bool {
	_, model, _ := strings.Cut(string(n), "/")
	return strings.EqualFold(string(n), text) || strings.EqualFold(model, text)
}

// PullCommand returns the command that pulls n.
func (n Name) PullCommand() string {
	switch {
	case n == Default || n == "":
		return "pleat model pull"
	case strings.HasPrefix(string(n), localOwner):
		return "pleat model pull --from DIR"
	}
	return "pleat model pull " + string(n)
}

const extension = ".words"

// A Shelf is the folder of pulled models.
type Shelf struct {
	dir string
	// chosen names the model to use. Without one, that is the one pulled last.
	chosen string
}

// ShelfOf returns the shelf that the settings name.
func ShelfOf(s *settings.Settings) Shelf { return Shelf{s.ModelDir, s.WordModel} }

// Off reports whether the user has turned word vectors off.
func (s Shelf) Off() bool {
	on, err := settings.ParseSwitch(s.chosen)
	return err == nil && !on
}

// Wanted returns the model that the settings name, or else the default.
func (s Shelf) Wanted() Name {
	if name, err := ParseName(s.chosen); err == nil && !s.leavesChoice() {
		return name
	}
	return Default
}

func (s Shelf) leavesChoice() bool {
	on, _ := settings.ParseSwitch(s.chosen)
	return on || s.chosen == ""
}

// A Model is one file on the shelf.
type Model struct {
	Name   Name      `json:"name"`
	Path   string    `json:"path"`
	Bytes  int64     `json:"bytes"`
	Pulled time.Time `json:"pulled"`
	InUse  bool      `json:"in_use"`
}

// List returns the models, the one pulled last first. It reads none of them.
func (s Shelf) List() (models []Model) {
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		flat, isModel := strings.CutSuffix(entry.Name(), extension)
		name, nameErr := ParseName(strings.ReplaceAll(flat, "--", "/"))
		path := filepath.Join(s.dir, entry.Name())
		if info, err := os.Stat(path); isModel && nameErr == nil && err == nil {
			models = append(models, Model{Name: name, Path: path, Bytes: info.Size(), Pulled: info.ModTime()})
		}
	}
	slices.SortStableFunc(models, func(a, b Model) int { return b.Pulled.Compare(a.Pulled) })
	used := slices.IndexFunc(models, func(m Model) bool { return s.leavesChoice() || m.Name.answersTo(s.chosen) })
	if used >= 0 && !s.Off() {
		models[used].InUse = true
	}
	return models
}

// InUse returns the model that questions use.
func (s Shelf) InUse() (Model, bool) {
	for _, m := range s.List() {
		if m.InUse {
			return m, true
		}
	}
	return Model{}, false
}

// Vectors returns the model's vectors, which are not read until they are needed, or nil for the zero Model.
func (m Model) Vectors() *index.WordVectors {
	if m.Path == "" {
		return nil
	}
	return index.OpenWordVectors(m.Path)
}

// Check reads the whole model.
func (m Model) Check() (words.Info, error) {
	table, err := words.ReadFile(m.Path)
	if err != nil {
		return words.Info{}, m.Explain(err)
	}
	return table.Info, nil
}

// Explain words an error in reading the model, with its fix.
func (m Model) Explain(err error) error {
	return fmt.Errorf("cannot read the model %s: %w; run: %s", m.Name, err, m.Name.PullCommand())
}

// Remove deletes the model that text names or, if text is empty, the only one.
func (s Shelf) Remove(text string) (Model, error) {
	models := slices.DeleteFunc(s.List(), func(m Model) bool { return text != "" && !m.Name.answersTo(text) })
	if exact := slices.IndexFunc(models, func(m Model) bool { return string(m.Name) == text }); exact >= 0 {
		models = models[exact:][:1]
	}
	switch {
	case len(models) == 0:
		return Model{}, fmt.Errorf("no model%s has been pulled; see pleat model ls", strings.TrimRight(fmt.Sprintf(" %.120s", text), " "))
	case len(models) > 1:
		return Model{}, errors.New("there are several models; give one's full name from pleat model ls")
	}
	return models[0], os.Remove(models[0].Path)
}
