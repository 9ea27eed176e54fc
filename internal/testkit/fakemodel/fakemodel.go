// Package fakemodel makes tiny embedding models, in the files that real ones come in.
package fakemodel

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/ask/words"
)

// Width is the number of dimensions of a model.
const Width = 384

// A Model has one vector for each token.
type Model struct {
	Tokens  []string
	Vectors [][]float32
}

// New returns a model in which the words of each group, such as "walrus pinniped",
// are near each other, and no nearer than chance to any other word.
func New(groups ...string) (m Model) {
	// Unrelated tokens show how near chance comes.
	const unrelated = 200
	groups = append([]string{"[PAD]", "[UNK]"}, groups...)
	for n := range unrelated {
		groups = append(groups, fmt.Sprintf("zq%c%c", 'a'+n/26, 'a'+n%26))
	}
	random := rand.New(rand.NewPCG(1, 1))
	scatter := func(around []float32) []float32 {
		v := make([]float32, Width)
		for i := range v {
			v[i] = around[i] + float32(random.NormFloat64())
		}
		return v
	}
	for _, group := range groups {
		meaning := scatter(make([]float32, Width))
		for word := range strings.FieldsSeq(group) {
			m.Tokens, m.Vectors = append(m.Tokens, word), append(m.Vectors, scatter(meaning))
		}
	}
	return m
}

// Tokenizer returns the model's tokenizer.json.
func (m Model) Tokenizer() []byte {
	ids := map[string]int{}
	for id, token := range m.Tokens {
		ids[token] = id
	}
	vocabulary, _ := json.Marshal(ids) // strings and numbers always encode
	return fmt.Appendf(nil, `{"model": {"type": "WordPiece", "continuing_subword_prefix": "##", "vocab": %s}}`, vocabulary)
}

// Weights returns a model.safetensors, with each value as put appends it. Other
// tensors lie before and after the embeddings, as in a transformer.
func (m Model) Weights(tensor, dtype string, put func([]byte, float32) []byte) []byte {
	const other = 64
	data := make([]byte, other)
	for _, v := range m.Vectors {
		for _, value := range v {
			data = put(data, value)
		}
	}
	header := fmt.Sprintf(`{"__metadata__": {"format": "pt"},
		"before": {"dtype": "I8", "shape": [%d], "data_offsets": [0, %[1]d]},
		%q: {"dtype": %q, "shape": [%d, %d], "data_offsets": [%[1]d, %[6]d]},
		"after": {"dtype": "I8", "shape": [%[1]d], "data_offsets": [%[6]d, %[7]d]}}`,
		other, tensor, dtype, len(m.Vectors), Width, len(data), len(data)+other)
	file := append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
	return append(append(file, data...), make([]byte, other)...)
}

// PutF32 appends a value of the type F32.
func PutF32(data []byte, value float32) []byte {
	return binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
}

// Files are the contents of a model's files, by name.
type Files map[string][]byte

// Files returns the model as BERT and its kin are published.
func (m Model) Files() Files {
	return Files{"tokenizer.json": m.Tokenizer(), "model.safetensors": m.Weights("embeddings.word_embeddings.weight", "F32", PutF32)}
}

// Save writes the files into dir, which it makes.
func (f Files) Save(t testing.TB, dir string) {
	t.Helper()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, data := range f {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// Build returns the table that a pull would make of the files.
func (f Files) Build() ([]byte, error) {
	return words.Build(func(name string) (words.File, error) {
		if f[name] == nil {
			return nil, fs.ErrNotExist
		}
		return download{bytes.NewReader(f[name])}, nil
	}, func() words.Info { return words.Info{Name: "fake"} })
}

// A download does not know its size, like a reply that comes in chunks.
type download struct{ *bytes.Reader }

func (download) Close() error  { return nil }
func (download) Size() int64   { return -1 }
func (download) Verify() error { return nil }

// Table saves the model as a pull would, and returns its path.
func (m Model) Table(t testing.TB) string {
	t.Helper()
	table, err := m.Files().Build()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	Files{"fake.words": table}.Save(t, dir)
	return filepath.Join(dir, "fake.words")
}
