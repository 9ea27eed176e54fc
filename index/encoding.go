package index

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"math"
	"strings"
	"unsafe"

	"github.com/pleat/pleat/internal/disk/regular"
	"github.com/pleat/pleat/internal/rank/clues"
	"github.com/pleat/pleat/internal/scan/kinds"
)

// A table's file is two blocks, each after its length and CRC-32. The first is
// the summary, so that a search need read no further. The second has the other
// fields, and the checksums of the postings. Numbers are varints, and each list
// comes after its length.
const (
	blockHeader = 8
	kindBits    = 4
)

type encoder []byte

func (e *encoder) number(value uint64) { *e = binary.AppendUvarint(*e, value) }

func (e *encoder) bytes(data []byte) {
	e.number(uint64(len(data)))
	*e = append(*e, data...)
}

func (e *encoder) block(fill func()) {
	start := len(*e)
	*e = append(*e, make([]byte, blockHeader)...)
	fill()
	body := (*e)[start+blockHeader:]
	binary.BigEndian.PutUint32((*e)[start:], uint32(len(body)))
	binary.BigEndian.PutUint32((*e)[start+4:], crc32.ChecksumIEEE(body))
}

func (t table) encode(sums []checksum) []byte {
	e := make(encoder, 0, len(t.vocabulary)+len(t.wordings)+len(t.numbers)+len(t.lengths)+len(t.templates)+8<<10)
	e.block(func() {
		e.bytes([]byte(t.vocabulary))
		e.bytes(t.wordings)
		e.bytes(t.numbers)
		e.number(uint64(t.unindexed))
		e.number(map[bool]uint64{true: 1}[t.failed])
	})
	e.block(func() {
		e.bytes(t.lengths)
		e.number(uint64(len(t.templates)))
		for n, id := range t.templates {
			e.number(uint64(id)<<kindBits | uint64(t.kinds[n]))
		}
		e.number(uint64(len(t.clues)))
		for _, clue := range t.clues {
			e.number(uint64(clue.Line))
			e.number(math.Float64bits(clue.Score))
		}
		e.number(uint64(len(t.bodies)))
		for _, body := range t.bodies {
			e.number(uint64(body.First))
			e.number(uint64(body.Last))
		}
		e.number(uint64(len(sums)))
		for _, sum := range sums {
			e.number(uint64(sum))
		}
	})
	return e
}

// A decoder reads one block. After an error it gives zeros.
type decoder struct {
	data []byte
	err  error
}

// nextBlock returns the decoder of the block that starts data, and what follows it.
func nextBlock(data []byte) (_ *decoder, rest []byte) {
	if len(data) < blockHeader || int64(binary.BigEndian.Uint32(data)) > int64(len(data)-blockHeader) {
		return &decoder{err: errDamaged}, nil
	}
	end := blockHeader + int(binary.BigEndian.Uint32(data))
	if crc32.ChecksumIEEE(data[blockHeader:end]) != binary.BigEndian.Uint32(data[4:]) {
		return &decoder{err: errDamaged}, nil
	}
	return &decoder{data: data[blockHeader:end]}, data[end:]
}

func (d *decoder) below(limit uint64) uint64 {
	value, size := binary.Uvarint(d.data)
	if size <= 0 || value >= limit {
		d.err = errDamaged
		return 0
	}
	d.data = d.data[size:]
	return value
}

// length reads the length of a list, which has at least a byte for each item.
func (d *decoder) length() int { return min(int(d.below(uint64(len(d.data)))), len(d.data)) }

func (d *decoder) bytes() (data []byte) {
	size := d.length()
	data, d.data = d.data[:size:size], d.data[size:]
	return data
}

// decodeSummary returns a summary that points into data.
func decodeSummary(data []byte) (s summary, rest []byte, _ error) {
	d, rest := nextBlock(data)
	text := d.bytes()
	s.vocabulary = vocabulary(unsafe.String(unsafe.SliceData(text), len(text)))
	s.wordings, s.numbers = d.bytes(), d.bytes()
	s.unindexed, s.failed = int(d.below(math.MaxInt32)), d.below(2) == 1
	if len(text) > 0 && !strings.HasSuffix(string(s.vocabulary), "\n") {
		d.err = errDamaged
	}
	return s, rest, d.err
}

func decodeTable(data []byte) (t table, sums []checksum, err error) {
	if t.summary, data, err = decodeSummary(data); err != nil {
		return table{}, nil, err
	}
	d, _ := nextBlock(data)
	t.lengths = d.bytes()
	t.templates = make([]template, d.length())
	t.kinds = make([]kinds.Kind, len(t.templates))
	for n := range t.templates {
		value := d.below(uint64(len(t.lengths)) << kindBits)
		t.templates[n], t.kinds[n] = template(value>>kindBits), kinds.Kind(value%(1<<kindBits))
	}
	t.clues = make([]clues.Clue, d.length())
	for i := range t.clues {
		t.clues[i].Line = int(d.below(uint64(len(t.templates))))
		t.clues[i].Score = math.Float64frombits(d.below(math.MaxUint64))
	}
	t.bodies = make([]Span, d.length())
	for i := range t.bodies {
		t.bodies[i].First = int(d.below(uint64(len(t.templates))))
		t.bodies[i].Last = int(d.below(uint64(len(t.templates))))
	}
	sums = make([]checksum, d.length())
	for i := range sums {
		sums[i] = checksum(d.below(math.MaxUint32 + 1))
	}
	return t, sums, d.err
}

// readSummary reads the start of a table's file. The summary holds until buffer is used again.
func readSummary(path string, buffer *bytes.Buffer) (summary, error) {
	file, err := regular.Open(path)
	if err != nil {
		return summary{}, err
	}
	defer func() { _ = file.Close() }()
	// Most files fit the first read. A read that fails leaves a block that does not check.
	const usualBytes = 32 << 10
	buffer.Reset()
	buffer.Grow(usualBytes)
	start := buffer.AvailableBuffer()[:usualBytes]
	size, _ := file.Read(start)
	if buffer.Write(start[:size]); size >= blockHeader {
		_, _ = io.CopyN(buffer, file, blockHeader+int64(binary.BigEndian.Uint32(start))-int64(size))
	}
	s, _, err := decodeSummary(buffer.Bytes())
	return s, err
}
