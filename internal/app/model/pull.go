package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pleat/pleat/internal/ask/words"
	"github.com/pleat/pleat/internal/disk/aside"
)

// A Pull says which model to get, and from where.
type Pull struct {
	// Name is by default the wanted model or, with From, made from the folder's name.
	Name string
	// From is a folder to read instead of the hub.
	From string
	// Progress is told how much of the weights has been downloaded.
	Progress func(done, total int64)
	// Warn is told of a file that could not be verified.
	Warn func(...error)
}

// localOwner starts the name of a model that came from a folder without one.
const localOwner = "local/"

// Pull builds a model's table, and puts it on the shelf in one step.
func (s Shelf) Pull(ctx context.Context, p Pull) (Model, error) {
	name, err := p.name(s.Wanted())
	if err != nil {
		return Model{}, err
	}
	if s.dir == "" {
		return Model{}, errors.New("no cache folder is known; set PLEAT_MODEL_DIR")
	}
	unwritable := func(err error) error { return fmt.Errorf("%w; set PLEAT_MODEL_DIR to a writable folder", err) }
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return Model{}, unwritable(err)
	}
	table, err := p.build(ctx, name)
	if err != nil {
		return Model{}, fmt.Errorf("cannot pull %s: %w", name, err)
	}
	s.removeAbandoned()
	path := filepath.Join(s.dir, name.flat()+extension)
	if err := (aside.Writer{Dir: s.dir, Sync: true}).WriteBytes(path, table); err != nil {
		return Model{}, unwritable(err)
	}
	used, _ := s.InUse()
	return Model{Name: name, Path: path, Bytes: int64(len(table)), Pulled: time.Now(), InUse: used.Path == path}, nil
}

func (p Pull) name(wanted Name) (Name, error) {
	if p.Name != "" || p.From == "" {
		return ParseName(cmp.Or(p.Name, string(wanted)))
	}
	dir, _ := filepath.Abs(p.From)
	parts := strings.FieldsFunc(filepath.Base(dir), func(r rune) bool { return !isNameRune(r) || r == '-' || r == '.' })
	return ParseName(localOwner + strings.TrimRight(fmt.Sprintf("%.80s", cmp.Or(strings.Join(parts, "-"), "model")), "-"))
}

// An adviceError ends in the user's next move.
type adviceError struct{ error }

func (p Pull) build(ctx context.Context, name Name) (table []byte, err error) {
	if p.From == "" && isSet("HF_HUB_OFFLINE") {
		if p.From = cachedSnapshot(name); p.From == "" {
			return nil, errors.New("HF_HUB_OFFLINE is set, and the hub's cache lacks the model; unset it, or use --from DIR")
		}
	}
	if p.From != "" {
		dir, _ := filepath.Abs(p.From)
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("%s is not a folder; give the one that holds %s", p.From, words.WeightsFile)
		}
		table, err = words.Build(folder(dir).open, func() words.Info { return words.Info{Name: string(name), Source: dir} })
	} else {
		h := &hub{Pull: p, ctx: ctx, name: name}
		table, err = words.Build(h.open, func() words.Info { return words.Info{Name: string(name), Source: h.commit} })
	}
	if _, advised := errors.AsType[adviceError](err); err != nil && !advised {
		err = fmt.Errorf("%w; use a whole safetensors model with a WordPiece vocabulary, such as %s", err, Default)
	}
	return table, err
}

// removeAbandoned deletes what a killed pull left.
func (s Shelf) removeAbandoned() {
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		isTemp := aside.IsTemp(entry.Name()) && filepath.Ext(entry.Name()) == "" && entry.Name()[0]-'0' < 10
		if info, err := entry.Info(); isTemp && err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(s.dir, entry.Name()))
		}
	}
}

// A folder holds a model's files.
type folder string

func (f folder) open(name string) (words.File, error) {
	path := filepath.Join(string(f), name)
	// Opening a pipe would wait for ever.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	file, err := os.Open(path)
	return localFile{file, info.Size()}, err
}

type localFile struct {
	*os.File
	size int64
}

func (f localFile) Size() int64   { return f.size }
func (f localFile) Verify() error { return nil }
