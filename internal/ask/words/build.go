package words

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The files of a model.
const (
	TokenizerFile  = "tokenizer.json"
	VocabularyFile = "vocab.txt"
	WeightsFile    = "model.safetensors"
)

// A File is one file of a model, which is read from its start and perhaps not to its end.
type File interface {
	io.ReadCloser
	// Size is -1 when it is unknown.
	Size() int64
	// Verify reports whether what has been read is what the source meant to give.
	Verify() error
}

// An Opener opens a model's files by name. Its error for one that the model lacks is [fs.ErrNotExist].
type Opener func(name string) (File, error)

// Build reads a model, and returns the file of its table. It calls info once all is read.
func Build(open Opener, info func() Info) ([]byte, error) {
	pieces, err := readPieces(open, TokenizerFile, readTokenizer)
	if errors.Is(err, fs.ErrNotExist) {
		if pieces, err = readPieces(open, VocabularyFile, readVocabularyList); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("there is neither %s nor %s", TokenizerFile, VocabularyFile)
		}
	}
	if err != nil {
		return nil, err
	}
	var vectors matrix
	err = readFile(open, WeightsFile, func(f File) (err error) {
		vectors, err = readEmbeddings(f, f.Size(), pieces)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s", WeightsFile)
	} else if err != nil {
		return nil, err
	}
	if vectors.centre(); vectors.isZero() {
		return nil, fmt.Errorf("%s: its embeddings are all the same", WeightsFile)
	}
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		texts[i] = p.text
	}
	return encode(info(), texts, vectors), nil
}

func readFile(open Opener, name string, read func(File) error) error {
	f, err := open(name)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	if err = read(f); err == nil {
		err = f.Verify()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func readPieces(open Opener, name string, parse func(string) ([]piece, error)) (pieces []piece, err error) {
	err = readFile(open, name, func(f File) error {
		text, err := io.ReadAll(transform.NewReader(io.LimitReader(f, maxVocabularyBytes+1), unicode.BOMOverride(transform.Nop)))
		switch {
		case err != nil:
			return cutShort(err)
		case len(text) > maxVocabularyBytes || f.Size() > maxVocabularyBytes:
			return fmt.Errorf("it is larger than %d MiB", maxVocabularyBytes>>20)
		}
		pieces, err = parse(string(text))
		return err
	})
	return pieces, err
}

// A matrix is rows of one width.
type matrix struct {
	values []float32
	width  int
}

func newMatrix(rows, width int) matrix { return matrix{make([]float32, rows*width), width} }

func (m matrix) len() int { return len(m.values) / m.width }

func (m matrix) row(i int) Vector { return m.values[i*m.width:][:m.width] }

func (m matrix) isZero() bool {
	return !slices.ContainsFunc(m.values, func(value float32) bool { return value != 0 })
}

// centre takes away what all rows have in common, and makes each a unit vector.
// Keeping only the principal components, or whitening them, finds no more answers.
func (m matrix) centre() {
	sums := make([]float64, m.width)
	for i := range m.len() {
		for j, value := range m.row(i) {
			sums[j] += float64(value)
		}
	}
	for i := range m.len() {
		row := m.row(i)
		for j := range row {
			row[j] -= float32(sums[j] / float64(m.len()))
		}
		row.resize(1)
	}
}

// chance measures [Info.Chance], which is higher the fewer dimensions a model uses.
func (m matrix) chance() float64 {
	const pairs, highest = 20_000, 0.5
	random, cosines := rand.New(rand.NewPCG(1, 1)), make([]float32, pairs)
	for i := range cosines {
		cosines[i] = m.row(random.IntN(m.len())).Dot(m.row(random.IntN(m.len())))
	}
	slices.Sort(cosines)
	return min(float64(cosines[pairs-pairs/15]), highest)
}
