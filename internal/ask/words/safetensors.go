package words

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/x448/float16"
)

// The limits of a model. The largest WordPiece model in common use has 501,153 rows of 768.
const (
	maxHeaderBytes = 16 << 20
	maxRows        = 600_000
	maxWidth       = 1024
)

// A tensor is one entry of a safetensors header.
type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int64  `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

var errCutShort = errors.New("it is cut short")

// valueReader returns the size of one value of a tensor, and what reads it.
func (t tensor) valueReader() (size int64, read func([]byte) float32) {
	switch le := binary.LittleEndian; t.Type {
	case "F64":
		return 8, func(b []byte) float32 { return float32(math.Float64frombits(le.Uint64(b))) }
	case "F32":
		return 4, func(b []byte) float32 { return math.Float32frombits(le.Uint32(b)) }
	case "BF16":
		return 2, func(b []byte) float32 { return math.Float32frombits(uint32(le.Uint16(b)) << 16) }
	case "F16":
		return 2, func(b []byte) float32 { return float16.Frombits(le.Uint16(b)).Float32() }
	case "I8":
		return 1, func(b []byte) float32 { return float32(int8(b[0])) }
	}
	return 0, nil
}

// findEmbeddings reads the header of a safetensors file of that size, and
// returns the tensor that has a row for each token.
func findEmbeddings(r io.Reader, fileSize int64) (tensor, error) {
	var start [8]byte
	if _, err := io.ReadFull(r, start[:]); err != nil {
		return tensor{}, cutShort(err)
	}
	length := binary.LittleEndian.Uint64(start[:])
	switch {
	case string(start[:]) == "version ":
		return tensor{}, errors.New("it is only a Git LFS pointer, which git lfs pull replaces with the file")
	case length > maxHeaderBytes:
		return tensor{}, errors.New("it is not a safetensors file")
	}
	data := make([]byte, length)
	if _, err := io.ReadFull(r, data); err != nil {
		return tensor{}, cutShort(err)
	}
	var header map[string]tensor
	if json.Unmarshal(data, &header) != nil {
		return tensor{}, errors.New("its header is not that of a safetensors file")
	}
	if _, quantised := header["mapping"]; quantised {
		return tensor{}, errors.New("its tokens share embeddings through a mapping, which is not read")
	}
	var found []tensor
	for name, t := range header {
		if fileSize >= 0 && t.Offsets[1] > fileSize-int64(len(start)+len(data)) {
			return tensor{}, errCutShort
		}
		// These are the names in BERT and its kin, in model2vec, and in sentence-transformers' static models.
		if strings.HasSuffix(name, "word_embeddings.weight") || name == "embeddings" || name == "embedding.weight" {
			found = append(found, t)
		}
	}
	if len(found) != 1 {
		return tensor{}, fmt.Errorf("it has %d tensors of word embeddings, not one", len(found))
	}
	return found[0], found[0].check()
}

func (t tensor) check() error {
	size, _ := t.valueReader()
	switch {
	case size == 0:
		return fmt.Errorf("its embeddings are of type %.20q, not F64, F32, F16, BF16 or I8", t.Type)
	case len(t.Shape) != 2 || t.Shape[0] < 1 || t.Shape[1] < 2:
		return errors.New("its embeddings are not a table of vectors")
	case t.Shape[0] > maxRows || t.Shape[1] > maxWidth:
		return fmt.Errorf("its embeddings are %d by %d, and the limit is %d by %d", t.Shape[0], t.Shape[1], maxRows, maxWidth)
	case t.Offsets[0] < 0 || t.Offsets[1]-t.Offsets[0] != t.Shape[0]*t.Shape[1]*size:
		return errors.New("the size of its embeddings does not fit their shape")
	}
	return nil
}

// readEmbeddings reads a safetensors file as far as the end of its embeddings,
// and returns the rows of pieces, in their order. The file's size may be -1 for unknown.
func readEmbeddings(r io.Reader, fileSize int64, pieces []piece) (matrix, error) {
	t, err := findEmbeddings(r, fileSize)
	if err != nil {
		return matrix{}, err
	}
	places := make(map[int]int, len(pieces))
	for place, p := range pieces {
		if places[p.id] = place; int64(p.id) >= t.Shape[0] {
			return matrix{}, fmt.Errorf("it has %d embeddings, fewer than the vocabulary has tokens", t.Shape[0])
		}
	}
	if _, err := io.CopyN(io.Discard, r, t.Offsets[0]); err != nil {
		return matrix{}, cutShort(err)
	}
	size, read := t.valueReader()
	m, data := newMatrix(len(pieces), int(t.Shape[1])), make([]byte, t.Shape[1]*size)
	rows := bufio.NewReaderSize(io.LimitReader(r, t.Offsets[1]-t.Offsets[0]), 256<<10)
	for id := range int(t.Shape[0]) {
		if _, err := io.ReadFull(rows, data); err != nil {
			return matrix{}, cutShort(err)
		}
		if place, wanted := places[id]; wanted {
			row := m.row(place)
			for i := range row {
				row[i] = read(data[int64(i)*size:])
			}
			// NaN fails this comparison too.
			if !(row.Dot(row) < 1e12) {
				return matrix{}, fmt.Errorf("embedding %d has a value that is infinite, huge or not a number", id)
			}
		}
	}
	return m, nil
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return err
}
