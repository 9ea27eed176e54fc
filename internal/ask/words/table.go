// Package words gives a vector to any word, from a table that is made once from
// a model's input embeddings. No model is run.
package words

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/rank"
)

// A table's file is, in order:
//
//	the line "pleat words 1"
//	a line of JSON: its Info
//	its pieces, one a line, sorted; "##" starts one that continues a word
//	for each piece a row: a float32 scale, and 4 bits for each dimension
//	a CRC-32 of all that
const (
	magic        = "pleat words 1\n"
	continuation = "##"
	scaleBytes   = 4
	// zeroLevel is the middle of the 16 levels of a dimension.
	zeroLevel = 7.5
)

// ErrDamaged is the error of a table that is cut short, changed or of another version.
var ErrDamaged = errors.New("it is damaged")

// Info describes a table.
type Info struct {
	Name string `json:"name"`
	// Source is the revision on the hub, or the folder, that it came from.
	Source     string `json:"source"`
	Pieces     int    `json:"pieces"`
	Dimensions int    `json:"dimensions"`
	// Chance is the cosine that only one pair of words in fifteen exceeds.
	Chance float64 `json:"chance"`
}

func (i Info) rowBytes() int { return scaleBytes + i.Dimensions/2 }

// A Table is safe for concurrent use.
type Table struct {
	Info
	pieces []string
	rows   []byte
}

// ReadFile reads a table.
func ReadFile(path string) (*Table, error) {
	const largest = maxVocabularyBytes + maxPieces*(scaleBytes+maxWidth/2)
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > largest {
		return nil, ErrDamaged
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parse(data)
}

func parse(data []byte) (*Table, error) {
	body := data[:max(0, len(data)-crc32.Size)]
	rest, isTable := bytes.CutPrefix(body, []byte(magic))
	if !isTable || crc32.ChecksumIEEE(body) != binary.BigEndian.Uint32(data[len(body):]) {
		return nil, ErrDamaged
	}
	var t Table
	header, rest, _ := bytes.Cut(rest, []byte("\n"))
	if json.Unmarshal(header, &t.Info) != nil || t.Dimensions < 2 || t.Dimensions > maxWidth || t.Pieces < 1 || t.Pieces > len(rest)/t.rowBytes() {
		return nil, ErrDamaged
	}
	split := len(rest) - t.Pieces*t.rowBytes()
	t.pieces, t.rows = strings.Split(strings.TrimSuffix(string(rest[:split]), "\n"), "\n"), rest[split:]
	if len(t.pieces) != t.Pieces {
		return nil, ErrDamaged
	}
	return &t, nil
}

// encode writes the file of a table, whose pieces are sorted.
func encode(info Info, pieces []string, vectors matrix) []byte {
	info.Pieces, info.Dimensions, info.Chance = len(pieces), vectors.width&^1, vectors.chance()
	header, _ := json.Marshal(info) // strings and numbers always encode
	data := []byte(magic + string(header) + "\n" + strings.Join(pieces, "\n") + "\n")
	for i := range pieces {
		data = appendRow(data, vectors.row(i)[:info.Dimensions])
	}
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// appendRow quantises a vector, with the scale that makes it a unit vector again.
func appendRow(data []byte, v Vector) []byte {
	// This step, in standard deviations, loses least when 16 levels stand for a normal distribution.
	const step = 0.335
	perValue := float64(len(v)) / max(float64(v.Dot(v)), math.SmallestNonzeroFloat32)
	perValue = math.Sqrt(perValue) / step
	levels, squares := make([]byte, len(v)/2), 0.0
	for i, value := range v {
		level := min(max(math.Round(float64(value)*perValue+zeroLevel), 0), 15)
		levels[i/2] |= byte(level) << (i % 2 * 4)
		squares += (level - zeroLevel) * (level - zeroLevel)
	}
	return append(binary.BigEndian.AppendUint32(data, math.Float32bits(float32(1/math.Sqrt(squares)))), levels...)
}

// A Vector is the direction of a word.
type Vector []float32

// Dot is the cosine of the angle between two unit vectors.
func (v Vector) Dot(other Vector) float32 {
	// Four sums let the processor overlap the additions.
	var a, b, c, d float32
	for ; len(v) >= 4 && len(other) >= 4; v, other = v[4:], other[4:] {
		a, b, c, d = a+v[0]*other[0], b+v[1]*other[1], c+v[2]*other[2], d+v[3]*other[3]
	}
	for i, value := range v {
		a += value * other[i]
	}
	return a + b + c + d
}

func (v Vector) resize(length float64) {
	scale := float32(length / math.Sqrt(max(float64(v.Dot(v)), math.SmallestNonzeroFloat32)))
	for i := range v {
		v[i] *= scale
	}
}

// Vector returns the vector of a word in lower case, in the room of reused if it
// can. For a word that the table lacks, it is the sum of the word's pieces, and
// shorter than a unit vector. It is nil if those pieces are too small to mean anything.
func (t *Table) Vector(word string, reused Vector) Vector {
	var room [maxWordPieces]int
	rows := t.split(word, room[:0])
	if len(rows) == 0 {
		return nil
	}
	v := slices.Grow(reused[:0], t.Dimensions)[:t.Dimensions]
	clear(v)
	if len(rows) == 1 {
		t.addRow(v, rows[0], 1)
		return v
	}
	for _, row := range rows {
		t.addRow(v, row, float32(len(strings.TrimPrefix(t.pieces[row], continuation))))
	}
	v.resize(math.Pow(rank.PiecedWord.Value, float64(len(rows)-1)))
	return v
}

func (t *Table) addRow(v Vector, row int, weight float32) {
	data := t.rows[row*t.rowBytes():][:t.rowBytes()]
	scale := weight * math.Float32frombits(binary.BigEndian.Uint32(data))
	var values [16]float32
	for level := range values {
		values[level] = (float32(level) - zeroLevel) * scale
	}
	for i, levels := range data[scaleBytes:] {
		pair := v[2*i:][:2]
		pair[0] += values[levels&15]
		pair[1] += values[levels>>4]
	}
}

const maxWordPieces = 5

// split appends the rows of a word's pieces, each the longest that fits, or none.
func (t *Table) split(word string, rows []int) []int {
	const leastMeanBytes, longestWord = 2, 40
	most := min(maxWordPieces, len(word)/leastMeanBytes)
	if len(word) > longestWord {
		return nil
	}
	for prefix := ""; word != ""; prefix = continuation {
		row, length := t.longestStart(prefix + word)
		if length -= len(prefix); length <= 0 || len(rows) == most {
			return nil
		}
		rows, word = append(rows, row), word[length:]
	}
	return rows
}

// longestStart finds the longest piece with which text starts.
func (t *Table) longestStart(text string) (row, length int) {
	for text != "" {
		row, found := slices.BinarySearch(t.pieces, text)
		if found {
			return row, len(text)
		} else if row == 0 {
			break
		}
		// Any such piece also starts the piece that sorts just before text.
		before, shared := t.pieces[row-1], 0
		for shared < min(len(before), len(text)-1) && before[shared] == text[shared] {
			shared++
		}
		text = text[:shared]
	}
	return 0, 0
}
