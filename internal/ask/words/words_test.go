package words_test

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/x448/float16"

	"github.com/pleat/pleat/internal/ask/words"
	"github.com/pleat/pleat/internal/testkit/fakemodel"
)

func read(t testing.TB, table []byte) (*words.Table, error) {
	dir := t.TempDir()
	fakemodel.Files{"table": table}.Save(t, dir)
	return words.ReadFile(filepath.Join(dir, "table"))
}

func tableOf(t testing.TB, files fakemodel.Files) *words.Table {
	t.Helper()
	data, buildErr := files.Build()
	table, parseErr := read(t, data)
	if err := errors.Join(buildErr, parseErr); err != nil {
		t.Fatal(err)
	}
	return table
}

func animals() fakemodel.Model {
	return fakemodel.New("walrus pinniped", "violin Fiddle", "##es", "1984")
}

func TestEachFormOfAModelKeepsItsMeanings(t *testing.T) {
	m, le := animals(), binary.LittleEndian
	with := func(tensor, dtype string, put func([]byte, float32) []byte) fakemodel.Files {
		return fakemodel.Files{words.TokenizerFile: m.Tokenizer(), words.WeightsFile: m.Weights(tensor, dtype, put)}
	}
	for form, files := range map[string]fakemodel.Files{
		"BERT": m.Files(),
		"vocab.txt with a BOM and CRLF": {
			words.VocabularyFile: []byte("\ufeff" + strings.Join(m.Tokens, "\r\n")), words.WeightsFile: m.Files()[words.WeightsFile],
		},
		"model2vec in F16": with("embeddings", "F16", func(b []byte, v float32) []byte { return le.AppendUint16(b, float16.Fromfloat32(v).Bits()) }),
		"model2vec in I8":  with("embeddings", "I8", func(b []byte, v float32) []byte { return append(b, byte(int8(v*16))) }),
		"static in F64":    with("embedding.weight", "F64", func(b []byte, v float32) []byte { return le.AppendUint64(b, math.Float64bits(float64(v))) }),
		"BF16":             with("bert.embeddings.word_embeddings.weight", "BF16", func(b []byte, v float32) []byte { return le.AppendUint16(b, uint16(math.Float32bits(v)>>16)) }),
	} {
		table := tableOf(t, files)
		for _, c := range []struct {
			a, b        string
			least, most float32
		}{
			{"walrus", "walrus", 0.999, 1.001}, {"walrus", "pinniped", 0.4, 0.6}, {"violin", "fiddle", 0.4, 0.6},
			{"walrus", "violin", -0.15, 0.15}, {"walruses", "pinniped", 0.3, 0.6},
		} {
			if got := table.Vector(c.a, nil).Dot(table.Vector(c.b, nil)); got < c.least || got > c.most {
				t.Errorf("%s: the cosine of %s and %s is %.2f", form, c.a, c.b, got)
			}
		}
		for _, word := range []string{"", "kangaroo", "walrusx", "es", "1984"} {
			if table.Vector(word, nil) != nil {
				t.Errorf("%s: %q has a vector", form, word)
			}
		}
	}
}

func TestUnusableModelIsRefusedWithItsReason(t *testing.T) {
	m := animals()
	good := m.Files()
	weights := func(data []byte) fakemodel.Files {
		return fakemodel.Files{words.TokenizerFile: good[words.TokenizerFile], words.WeightsFile: data}
	}
	constant := func(value float32) fakemodel.Files {
		return weights(m.Weights("embeddings", "F32", func(b []byte, _ float32) []byte { return fakemodel.PutF32(b, value) }))
	}
	for want, files := range map[string]fakemodel.Files{
		"neither tokenizer.json nor vocab.txt": {words.WeightsFile: good[words.WeightsFile]},
		"no model.safetensors":                 weights(nil),
		`"BPE", and only WordPiece`:            {words.TokenizerFile: []byte(`{"model": {"type": "BPE"}}`)},
		"not a tokenizer's JSON":               {words.TokenizerFile: []byte("<html>")},
		"Git LFS pointer":                      weights([]byte("version https://git-lfs.github.com/spec/v1\n")),
		"not a safetensors file":               weights([]byte("<html>Please log in</html>")),
		"cut short":                            weights(good[words.WeightsFile][:len(good[words.WeightsFile])/2]),
		"0 tensors of word embeddings":         weights(m.Weights("conv.weight", "F32", fakemodel.PutF32)),
		`of type "U64"`:                        weights(m.Weights("embeddings", "U64", fakemodel.PutF32)),
		"does not fit their shape":             weights(m.Weights("embeddings", "F16", fakemodel.PutF32)),
		"fewer than the vocabulary":            weights(fakemodel.New().Files()[words.WeightsFile]),
		"not a number":                         constant(float32(math.NaN())),
		"all the same":                         constant(1),
	} {
		if _, err := files.Build(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDamagedTableIsRefused(t *testing.T) {
	data, err := animals().Files().Build()
	if err != nil {
		t.Fatal(err)
	}
	for at := 0; at < len(data); at += 997 {
		changed := slices.Clone(data)
		changed[at] ^= 1
		for _, damaged := range [][]byte{changed, data[:at]} {
			if _, err := read(t, damaged); !errors.Is(err, words.ErrDamaged) {
				t.Errorf("damage at byte %d gives %v", at, err)
			}
		}
	}
}

func FuzzTableWithAGoodChecksum(f *testing.F) {
	f.Add([]byte(`{"pieces": 2, "dimensions": 2}`+"\n##cd\nab\n?\x00\x00\x00a?\x00\x00\x00b"), "abcd")
	f.Add([]byte(`{"pieces": 1, "dimensions": 3}`+"\n\n?\x00\x00\x00a"), "ab")
	f.Fuzz(func(t *testing.T, body []byte, word string) {
		data := append([]byte("pleat words 1\n"), body...)
		table, err := read(t, binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data)))
		if err != nil {
			return
		}
		if v := table.Vector(word, nil); v != nil && len(v) != table.Dimensions {
			t.Errorf("%q has %d dimensions of %d", word, len(v), table.Dimensions)
		}
	})
}
